//! Picks agree with what is drawn.

use super::Rig;
use crate::errors::assert_refused;
use crate::random::{self, between};
use crate::rig::{RED, assert_pixels, atlas, block, custom, numbered, stage};
use std::time::Duration;
use throng::{
    Area, Atlas, Camera, Clear, Color, Filter, Format, Found, Group, Hit, Material, Order, Pass, Pick, Scene, Sprite,
    Vec2,
};

fn ask(rig: &mut Rig, scene: &mut Scene, camera: &Camera, picks: impl IntoIterator<Item = Pick>) -> Vec<Vec<Hit>> {
    let pickings = Vec::from_iter(picks.into_iter().map(|pick| scene.pick(pick).unwrap()));
    rig.draw(scene, camera).unwrap();
    assert!(pickings.iter().all(|picking| scene.picked(picking).is_none()), "nothing has waited for the frame");
    rig.finish().unwrap();
    pickings.iter().map(|picking| scene.picked(picking).unwrap().to_vec()).collect()
}

fn users(hits: &[Hit]) -> Vec<u64> {
    hits.iter().map(|hit| hit.user).collect()
}

#[test]
fn the_top_sprite_is_the_one_drawn_there_in_any_viewport_under_any_camera() {
    let (mut rig, mut hits) = (Rig::new([60, 44]), 0);
    for seed in 0..10 {
        let (rng, (mut scene, group, _)) = (&mut fastrand::Rng::with_seed(seed), stage());
        scene
            .edit_group(group)
            .map(|group| *group = random::rich_group(rng, [60, 44]).tint(Color::WHITE).visible(true).order(Order::Y))
            .unwrap();
        let holed = scene
            .add_image(
                atlas(3, 3, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::TRANSPARENT })
                    .filter(Filter::Nearest),
            )
            .unwrap();
        for user in 1..80 {
            let sprite = Sprite::new(holed)
                .at([between(rng, 0.0, 60.0), between(rng, 0.0, 44.0)])
                .scale(between(rng, 2.0, 5.0))
                .rotation(rng.f32());
            let id = scene.add(group, sprite.tint(Color::rgb(user, 0, 0)).user(user.into())).unwrap();
            scene.edit(id).unwrap().launch([between(rng, -9.0, 9.0), 3.0], [0.0; 2]);
        }
        scene.clock = Duration::from_millis(700);
        let inset =
            Pass::new().viewport(Area::Pixels([31, 9, 25, 30])).camera(Camera::new([60, 44]).zoom(1.7).rotation(0.8));
        scene.passes = vec![
            Pass::new(),
            inset,
            Pass::new().viewport(Area::Pixels([0, 20, 26, 22])).camera(Camera::pixel_art([8, 6]).center([30.0, 20.0])),
        ];
        let (camera, pixels) =
            (random::rich_camera(rng, [60, 44]), Vec::from_iter((0..120).map(|_| (rng.u32(..60), rng.u32(..44)))));
        let found =
            ask(&mut rig, &mut scene, &camera, pixels.iter().map(|&(x, y)| Pick::at([x as f32 + 0.9, y as f32])));
        let picture = rig.read_premultiplied().unwrap();
        for (&pixel, found) in pixels.iter().zip(found) {
            assert_eq!(
                users(&found),
                Vec::from_iter(Some(u64::from(picture[pixel][0])).filter(|&user| user > 0)),
                "seed {seed} at {pixel:?}"
            );
            hits += found.len();
        }
    }
    assert!(hits > 400, "{hits}");
}

#[test]
fn alpha_bounds_rectangles_materials_and_passes_each_have_their_say() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([40, 40]), stage());
    let (nothing, hud) = (
        scene.add_material(custom("return vec4(0.0);")).unwrap(),
        scene.add_group(Group::new().screen([0.0; 2]).clip([30.0, 0.0, 40.0, 9.0])),
    );
    let floor = scene.add(group, block(white, [0, 0, 20, 20], RED).user(u64::MAX)).unwrap();
    let pile = [
        block(white, [0, 0, 9, 9], RED.with_alpha(60)).user(1),
        block(white, [0, 0, 5, 5], RED).material(nothing).user(2),
    ];
    let pile = scene
        .add_batch(group, pile.into_iter().chain([block(white, [20, 28, 20, 4], RED).rotation(0.785).user(3)]))
        .unwrap();
    scene.add(hud, block(white, [0, 0, 40, 40], RED).user(4)).unwrap();
    let target = scene.add_image(Atlas::target([8, 8], Format::Half).unwrap()).unwrap();
    scene.passes = vec![
        Pass::new().target(target).camera(Camera::new([8, 8]).center([30.0; 2])),
        Pass::new().only([group]),
        Pass::new().only([hud]).clear(Clear::Keep),
    ];
    scene.add_once(group, block(white, [0, 0, 40, 40], RED)).unwrap();
    let cases: [(Pick, &[u64]); 10] = [
        (Pick::at([2.0, 2.0]), &[1]),
        (Pick::at([2.0, 2.0]).alpha(0.5), &[u64::MAX]),
        (Pick::at([2.0, 2.0]).alpha(0.0), &[2]),
        (Pick::at([35.0, 2.0]).alpha(0.0), &[4]),
        (Pick::at([-1.0, 2.0]), &[]),
        (Pick::at([4.0, 4.0]).pass(0), &[3]),
        (Pick::within([99.0, 99.0], [-9.0, -9.0]), &[u64::MAX, 1, 2, 3, 4]),
        (Pick::within([5.0, 5.0], [26.0, 26.0]), &[u64::MAX, 1, 3]),
        // Inside the turned sprite's bounds, and beside the sprite.
        (Pick::within([22.0, 34.0], [26.0, 38.0]), &[]),
        (Pick::within([20.0, 0.0], [27.0, 20.0]), &[]),
    ];
    let found = ask(&mut rig, &mut scene, &Camera::new([40, 40]), cases.map(|case| case.0));
    cases.iter().zip(&found).for_each(|((pick, wanted), found)| assert_eq!(users(found), *wanted, "{pick:?}"));
    assert_eq!(
        (found[1][0].found, found[5][0].found, found[3][0].group),
        (Found::Sprite(floor), Found::InBatch(pile, 2), hud)
    );
    assert_refused(scene.pick(Pick::at([f32::NAN, 0.0])), &["finite"]);
    assert_refused(scene.pick(Pick::at([0.0; 2]).pass(3)), &["pass 3"]);
}

#[test]
fn an_answer_follows_its_sprites_through_what_happens_while_it_is_on_its_way() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    let ids = Vec::from_iter((0..1000).map(|i| scene.add(group, Sprite::new(white).scale(9.0).user(i)).unwrap()));
    let (batch, gone) = (
        scene.add_batch(group, (1000..1003).map(|i| Sprite::new(white).scale(9.0).user(i))).unwrap(),
        scene.add_group(Group::new()),
    );
    scene.add(gone, Sprite::new(white).scale(9.0)).unwrap();
    let picking = scene.pick(Pick::within([0.0; 2], [1.0; 2])).unwrap();
    rig.draw(&mut scene, &Camera::new([1, 1])).unwrap();

    (0..1000).filter(|i| i % 100 != 7).for_each(|i| scene.remove(ids[i]).unwrap());
    scene.remove_group(gone).unwrap();
    let heir = scene.add_group(Group::new());
    [group, heir].into_iter().for_each(|group| _ = scene.add(group, Sprite::new(white).scale(9.0)).unwrap());
    // The answer comes by itself as frames go on.
    (0..3).for_each(|_| _ = rig.draw(&mut scene, &Camera::new([1, 1])).unwrap());
    let wanted = (7..1000)
        .step_by(100)
        .map(|i| (Found::Sprite(ids[i]), i as u64))
        .chain((0..3).map(|i| (Found::InBatch(batch, i), 1000 + i as u64)));
    assert_eq!(
        Vec::from_iter(scene.picked(&picking).unwrap().iter().map(|hit| (hit.found, hit.user))),
        Vec::from_iter(wanted)
    );

    // So does one whose renderer has gone.
    let picking = scene.pick(Pick::at([0.0; 2])).unwrap();
    Rig::new([1, 1]).draw(&mut scene, &Camera::new([1, 1])).unwrap();
    rig.picture(&mut scene);
    assert_eq!(scene.picked(&picking).unwrap()[0].group, heir);
}

#[test]
fn a_pick_looks_through_the_groups_that_it_leaves_out() {
    let (mut rig, (mut scene, _, white)) = (Rig::new([1, 1]), stage());
    // Their indices need two words of the mask.
    let groups = Vec::from_iter((0..40).map(|_| scene.add_group(Group::new())));
    (0..)
        .zip(&groups)
        .for_each(|(user, &group)| _ = scene.add(group, Sprite::new(white).scale(9.0).user(user)).unwrap());
    let (at, within) = (Pick::at([0.0; 2]), Pick::within([0.0; 2], [1.0; 2]));
    let some = [groups[3], groups[35], groups[35], groups[39]];
    let picks = [at.only(some), at.except(groups[20..].to_vec()), within.only(some), at.only([])];
    let pickings = picks.map(|pick| scene.pick(pick).unwrap());
    scene.remove_group(groups[39]).unwrap();
    let heir = scene.add_group(Group::new().layer(-1));
    scene.add(heir, Sprite::new(white).scale(9.0)).unwrap();
    rig.picture(&mut scene);
    assert_eq!(pickings.map(|picking| users(scene.picked(&picking).unwrap())), [&[35][..], &[19], &[3, 35], &[]]);
    assert_refused(scene.pick(at.only(some)), &["stale group"]);
}

#[test]
fn blocks_change_no_answer() {
    let mut rigs = [false, true].map(|blocks| {
        Rig::overridden(throng::testing::Overrides { force_blocks: Some(blocks), ..Default::default() }, [400, 300])
    });
    let mut hits = 0;
    for seed in 0..6 {
        let [without, with] = rigs.each_mut().map(|rig| {
            let (rng, (mut scene, group, white)) = (&mut fastrand::Rng::with_seed(seed), stage());
            *scene.edit_group(group).unwrap() = random::rich_group(rng, [400, 300]).tint(Color::WHITE).visible(true);
            let mut point = || Vec2::new(between(rng, 0.0, 400.0), between(rng, 0.0, 300.0));
            for user in 0..200 {
                let id = scene.add(group, Sprite::new(white).at(point()).scale_xy(point() / 4.0).user(user)).unwrap();
                if user == 150 && seed % 2 == 0 {
                    scene.edit(id).unwrap().tween_position(point(), 2.0).unwrap();
                }
            }
            scene.clock = Duration::from_secs(1);
            let corners = Vec::from_iter((0..10).map(|_| point()));
            let camera = random::rich_camera(rng, [400, 300]);
            rig.draw(&mut scene, &camera).unwrap();
            let picks = corners.iter().flat_map(|&at| [Pick::at(at), Pick::within(at, at + 30.0)]);
            Vec::from_iter(ask(rig, &mut scene, &camera, picks).iter().map(|found| users(found)))
        });
        assert_eq!(with, without, "seed {seed}");
        hits += with.concat().len();
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn the_selected_flag_reaches_materials() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([8, 1]), stage());
    let material = scene.add_material(Material::selection(RED, 1.0)).unwrap();
    let dot = |x: u32| Sprite::new(white).at(Vec2::new(x as f32, 0.0) + 0.5).tint(numbered(0)).material(material);
    let [_, picked] = [1, 5].map(|x| scene.add(group, dot(x)).unwrap());
    scene.edit(picked).unwrap().selected(true);
    assert_pixels(&rig.picture(&mut scene), |x, _| {
        [Color::BLACK, numbered(0), RED][[0, 1, 0, 0, 2, 1, 2, 0][x as usize]]
    });
}
