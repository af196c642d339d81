//! Flipbooks, tweens, flight, lifetimes and emitters, against still sprites that a plain model has placed.

use super::Rig;
use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, assert_pixels, assert_same, atlas, block, numbered, stage};
use std::f32::consts::PI;
use std::time::Duration;
use throng::{
    Blend, Color, Curve, Direction, Ease, Emitter, Flipbook, Grid, Group, ImageId, Order, Play, RgbaImage, Scene,
    Spawn, Sprite, Tween, Vec2, Vec4,
};

type Function<T> = fn(T) -> f32;

const DAY: u64 = 86_400_000;

fn at(scene: &mut Scene, milliseconds: u64) -> &mut Scene {
    scene.clock = Duration::from_millis(milliseconds);
    scene
}

fn frames(scene: &mut Scene) -> Vec<ImageId> {
    let sheet = scene.add_atlas(atlas(3, 1, |x, _| numbered(x)).grid("", Grid::new([1, 1])).unwrap()).unwrap();
    scene.images(sheet).unwrap().to_vec()
}

#[test]
fn flipbooks_show_each_frame_for_its_own_time_on_any_day() {
    let mut rig = Rig::new([8, 1]);
    for day in [0, 10, 4000] {
        let (mut scene, group, white) = stage();
        let book = Flipbook::new(frames(&mut scene).into_iter().zip([0.1, 0.2, 0.1]));
        // The frame of each tenth of a second.
        let cases = [
            (Direction::Forward, false, 1.0, 0.0, "011201120112"),
            (Direction::Forward, true, 1.0, 0.0, "011222222222"),
            (Direction::Reverse, false, 1.0, 0.0, "211021102110"),
            (Direction::PingPong, false, 1.0, 0.0, "011211011211"),
            (Direction::PingPong, true, 1.0, 0.0, "011211000000"),
            (Direction::Forward, false, 0.5, 0.0, "001111220011"),
            (Direction::Forward, false, 1.0, 0.75, "201120112011"),
            (Direction::Reverse, true, 1.0, -0.5, "222110000000"),
        ];
        at(&mut scene, day * DAY);
        for (x, &(direction, once, speed, phase, _)) in (0..).zip(&cases) {
            let flipbook = scene.add_flipbook(book.clone().direction(direction).once(once)).unwrap();
            let id = scene.add(group, block(white, [x, 0, 1, 1], Color::WHITE)).unwrap();
            scene.edit(id).unwrap().play(Play::new(flipbook).speed(speed).phase(phase)).unwrap();
        }
        // Out of order, at each tenth's first and last millisecond; and after ten days of looping.
        for (tenth, more) in [7, 0, 11, 3, 1, 9, 2, 8, 4, 10, 6, 5]
            .into_iter()
            .flat_map(|tenth| [(tenth, 0), (tenth, 99), (tenth, 10 * DAY)])
        {
            let picture = rig.picture(at(&mut scene, day * DAY + tenth * 100 + more));
            let shown = |(_, once, _, _, shown): (_, bool, _, _, &str)| {
                shown.as_bytes()[if once && more > DAY { 11 } else { tenth as usize }]
            };
            assert_pixels(&picture, |x, _| numbered((shown(cases[x as usize]) - b'0').into()));
        }
    }
}

/// Pictures of the same sprites may differ where an edge passes within rounding of a pixel's centre.
#[track_caller]
pub fn assert_alike(got: &RgbaImage, wanted: &RgbaImage, most: usize) {
    let differ = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 1);
    let (wrong, lit) = (
        got.pixels().zip(wanted.pixels()).filter(differ).count(),
        wanted.pixels().filter(|pixel| pixel.0[..3] != [0; 3]).count(),
    );
    assert!(wrong <= most && lit > 20 * most, "{wrong} of {lit} lit pixels differ");
}

#[test]
fn tweens_and_flight_match_a_plain_model_and_the_tenth_day_is_the_first() {
    let mut rig = Rig::new([96, 96]);
    let eases: [(Ease, Function<f32>); 4] = [
        (Ease::Linear, |t| t),
        (Ease::In(Curve::Cubic), |t| t * t * t),
        (Ease::InOut(Curve::Sine), |t| (1.0 - (t * PI).cos()) / 2.0),
        (Ease::Out(Curve::Back), |t| 1.0 + 2.70158 * (t - 1.0).powi(3) + 1.70158 * (t - 1.0).powi(2)),
    ];
    let plans = [
        Tween::new(1.0).delay(0.25),
        Tween::new(0.4).repeat(1).yoyo(true),
        Tween::new(0.5).repeat(2),
        Tween::new(0.7).delay(-1.0).forever().yoyo(true),
    ];
    let progress = |tween: Tween, seconds: f32| {
        let legs = ((seconds - tween.delay) / tween.seconds).max(0.0);
        let (leg, t) = match tween.repeat {
            Some(more) if legs >= more as f32 + 1.0 => (more, 1.0),
            _ => (legs as u32, legs.fract()),
        };
        if tween.yoyo && leg % 2 == 1 { 1.0 - t } else { t }
    };
    let cases = Vec::from_iter(
        (0..16).map(|i| (Vec2::new((i % 4) as f32, (i / 4) as f32) * 22.0 + 9.3, plans[i % 4], eases[i / 4])),
    );
    let (shift, grown, tints) =
        (Vec2::new(8.0, 5.0), Vec2::new(14.0, 6.0), [Color::rgb(250, 40, 0), Color::rgb(30, 200, 240)]);
    let [mut first, mut tenth] = [0, 10].map(|day| {
        let (mut scene, group, white) = stage();
        at(&mut scene, day * DAY).edit_group(group).unwrap().order = Order::Y;
        for &(home, tween, (ease, _)) in &cases {
            let (id, tween) =
                (scene.add(group, Sprite::new(white).at(home).scale(8.0).tint(tints[0])).unwrap(), tween.ease(ease));
            let mut edit = scene.edit(id).unwrap();
            edit.tween_position(home + shift, tween)
                .unwrap()
                .tween_scale(grown, tween)
                .unwrap()
                .tween_rotation(4.0, tween)
                .unwrap();
            edit.tween_tint(tints[1], tween).unwrap().launch([2.0, -3.0], [0.0, 4.0]);
        }
        scene
    });
    for milliseconds in [0, 130, 610, 970, 1420, 2300] {
        let ((mut model, group, white), seconds) = (stage(), milliseconds as f32 / 1000.0);
        model.edit_group(group).unwrap().order = Order::Y;
        for &(home, tween, (_, curve)) in &cases {
            let t = curve(progress(tween, seconds));
            let [r, g, b, _] =
                Vec4::from(tints[0]).lerp(tints[1].into(), t).to_array().map(|channel| (channel * 255.0).round() as u8);
            let sprite = Sprite::new(white).at(home + shift * t + Vec2::new(2.0, 2.0 * seconds - 3.0) * seconds);
            model
                .add(
                    group,
                    sprite.scale_xy(Vec2::splat(8.0).lerp(grown, t)).rotation(4.0 * t).tint(Color::rgb(r, g, b)),
                )
                .unwrap();
        }
        let picture = rig.picture(at(&mut first, milliseconds));
        assert_alike(&picture, &rig.picture(&mut model), 2);
        assert_same(&rig.picture(at(&mut tenth, 10 * DAY + milliseconds)), &picture);
    }
}

#[test]
fn a_tween_starts_from_where_the_last_one_has_got_to_and_survives_defragmentations_and_regrouping() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([40, 1]), stage());
    let others = Vec::from_iter((0..200).map(|_| scene.add(group, Sprite::new(white).hidden(true)).unwrap()));
    let id = scene.add(group, block(white, [0, 0, 1, 1], RED)).unwrap();
    let mut check = |scene: &mut Scene, milliseconds, wanted: u32| {
        assert_pixels(&rig.picture(at(scene, milliseconds)), |x, _| if x == wanted { RED } else { Color::BLACK });
        assert!((scene.edit(id).unwrap().position_now().x - 0.5 - wanted as f32).abs() < 1e-3);
    };
    scene.edit(id).unwrap().tween_position([20.5, 0.5], 1.0).unwrap();
    assert_eq!(scene.get(id).unwrap().position.x, 20.5);
    check(&mut scene, 500, 10);
    scene.edit(id).unwrap().tween_position([30.5, 0.5], 1.0).unwrap();
    others.into_iter().for_each(|other| scene.remove(other).unwrap());
    check(&mut scene, 750, 15);
    let front = scene.add_group(Group::new());
    scene.regroup(id, front).unwrap();
    scene.edit(id).unwrap().launch([-8.0, 0.0], [0.0; 2]);
    check(&mut scene, 1000, 18);
    scene.edit(id).unwrap().launch([4.0, 0.0], [0.0; 2]);
    check(&mut scene, 1250, 24);
    scene.edit(id).unwrap().stop();
    check(&mut scene, 9000, 24);
    assert_refused(scene.edit(id).unwrap().tween_rotation(1.0, 0.0), &["a tween must be over 0 seconds"]);
    assert_refused(scene.edit(id).unwrap().tween_rotation(1.0, Tween::new(1.0).delay(f32::NAN)), &["a delay", "NaN"]);
    assert_refused(scene.add_flipbook(Flipbook::new([])), &["a flipbook must be over 0 seconds"]);
    let foreign = stage();
    let foreign = { foreign.0 }.add_flipbook(Flipbook::at_rate(&[foreign.2], 1.0)).unwrap();
    assert_refused(scene.edit(id).unwrap().play(foreign), &["stale flipbook"]);
}

#[test]
fn a_sprite_flies_in_on_the_right_frame_overtakes_in_the_sort_and_leaves_when_its_time_is_up() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([4, 4]), stage());
    scene.edit_group(group).unwrap().order = Order::Y;
    scene.add(group, block(white, [0, 0, 2, 4], BLUE)).unwrap();
    let id = scene.add(group, block(white, [0, 0, 4, 6], GREEN).at([2.0, -1002.0])).unwrap();
    scene.edit(id).unwrap().launch([0.0, 120.0], [0.0; 2]);
    scene.remove_after(id, 1.0).unwrap();
    scene.remove_after(id, 504.0 / 60.0).unwrap();
    for (frame, visible, left, right) in [
        (499, 1, BLUE, Color::BLACK),
        (500, 2, BLUE, GREEN),
        (502, 2, GREEN, GREEN),
        (504, 1, BLUE, Color::BLACK),
        (502, 1, BLUE, Color::BLACK),
    ] {
        scene.clock = Duration::from_secs(frame) / 60;
        let picture = rig.picture(&mut scene);
        assert_eq!(
            (rig.counters().visible, picture[(0, 0)].0, picture[(3, 0)].0),
            (visible, crate::rig::bytes(left), crate::rig::bytes(right)),
            "{frame}"
        );
    }
    assert!(!scene.has(id) && scene.len() == 1);
}

#[test]
fn particles_match_a_plain_model_on_any_day_and_younger_ones_are_in_front() {
    let mut rig = Rig::new([96, 64]);
    for (rate, releases, start) in
        [(20.0, None, 0), (20.0, None, 10 * DAY), (7.0, Some(9), 0), (16.0, Some(3), 0), (1.0, Some(1), 0)]
    {
        let (mut scene, group, white) = stage();
        let sprite = Sprite::new(white).at([8.2, 50.1]).scale(6.0);
        let mut emitter = Emitter::stream(sprite, rate)
            .delay(0.1)
            .life([1.0; 2])
            .speed([90.0; 2])
            .direction([-0.9; 2])
            .gravity([0.0, 120.0]);
        emitter = emitter.rotation([0.3; 2]).spin([2.0; 2]).scale([1.5; 2]).sizes([1.0, 2.0, 0.5]).colors([RED, BLUE]);
        emitter.releases = releases;
        scene.add_emitter(group, &emitter).unwrap();
        assert_eq!(scene.len(), releases.unwrap_or(99).min(rate as u32) as usize);
        for milliseconds in [230, 1020, 1710] {
            let (mut model, group, white) = stage();
            // Ten days are a whole number of releases, and by then the stream is full.
            let numbers = if start > 0 { -30..60 } else { 0..releases.unwrap_or(60) as i32 };
            for age in numbers
                .map(|number| milliseconds as f32 / 1000.0 - 0.1 - number as f32 / rate)
                .filter(|age| (0.0..1.0).contains(age))
            {
                let size = 9.0 * if age < 0.5 { 1.0 + 2.0 * age } else { 3.5 - 3.0 * age };
                let flown = Vec2::from_angle(-0.9) * 90.0 * age + Vec2::Y * 60.0 * age * age;
                let tint = Color::rgb(((1.0 - age) * 255.0).round() as u8, 0, (age * 255.0).round() as u8);
                model
                    .add(
                        group,
                        Sprite::new(white).at(sprite.position + flown).scale(size).rotation(0.3 + 2.0 * age).tint(tint),
                    )
                    .unwrap();
            }
            let picture = rig.picture(at(&mut scene, start + milliseconds));
            assert_eq!(rig.counters().visible, model.len() as u64, "{rate} at {milliseconds}");
            if !model.is_empty() {
                assert_alike(&picture, &rig.picture(&mut model), 1);
            }
        }
    }
}

#[test]
fn an_emitter_fills_its_shape_evenly_by_its_seed_and_can_be_stopped_and_replaced() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([40, 40]), stage());
    let dot = Sprite::new(white).at([20.0; 2]).tint(Color::rgb(1, 0, 0)).blend(Blend::Additive);
    let shapes: [(Spawn, Function<Vec2>, f32); 3] = [
        (Spawn::Rect(Vec2::new(30.0, 10.0)), |at| (at.abs() - Vec2::new(15.0, 5.0)).max_element(), 300.0),
        (Spawn::Disc(12.0), |at| at.length() - 12.0, 452.4),
        (Spawn::Ring(10.0, 18.0), |at| (at.length() - 14.0).abs() - 4.0, 703.7),
    ];
    for (spawn, outside, area) in shapes {
        let [first, again, other] = [1, 1, 2].map(|seed| {
            let batch =
                scene.add_emitter(group, &Emitter::burst(dot, (area * 100.0) as u32).spawn(spawn).seed(seed)).unwrap();
            let picture = rig.picture(&mut scene);
            scene.remove_batch(batch).map(|()| picture).unwrap()
        });
        assert!(first == again && first != other);
        for (x, y, pixel) in first.enumerate_pixels() {
            let outside = outside(Vec2::new(x as f32, y as f32) - 19.5);
            assert!(
                if outside > 0.71 { pixel[0] == 0 } else { outside > -0.71 || (60..145).contains(&pixel[0]) },
                "{spawn:?} {x} {y} {pixel:?}"
            );
        }
    }

    let book = Flipbook::at_rate(&frames(&mut scene), 1.0);
    let book = scene.add_flipbook(book).unwrap();
    let stream = scene
        .add_emitter(group, &Emitter::stream(block(white, [0, 0, 40, 40], Color::WHITE), 10.0).flipbook(book))
        .unwrap();
    assert_eq!(at(&mut scene, 2050).stop_emitter(stream).unwrap(), 1.0);
    for (milliseconds, visible, color) in
        [(2050, 10, numbered(0)), (2550, 5, numbered(1)), (2950, 1, numbered(2)), (3001, 0, Color::BLACK)]
    {
        assert_pixels(&rig.picture(at(&mut scene, milliseconds)), |_, _| color);
        assert_eq!(rig.counters().visible, visible);
    }
    for (emitter, cause) in [
        (Emitter::stream(dot, f32::NAN), "a rate"),
        (Emitter::stream(dot, 1e12), "too many sprites"),
        (Emitter::burst(dot, 1).life([0.0, 1.0]), "a particle's life"),
        (Emitter::burst(dot, 1).sizes([1.0; 5]), "1 to 4 sizes"),
    ] {
        assert_refused(scene.add_emitter(group, &emitter), &[cause]);
    }
}
