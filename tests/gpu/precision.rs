//! Faint layers add up, at any depth and in any format.

use super::Rig;
use crate::rig::{assert_same, atlas, block, bytes, painted, stage};
use std::time::Duration;
use throng::{
    Area, Atlas, Blend, Clear, Color, Compute, Culling, Field, Format, Group, GroupId, ImageId, Pass, Precision, Scene,
    Sprite, StepShader,
};

const SIZE: [u32; 2] = [4, 4];

fn grey(level: u8, alpha: u8) -> Color {
    Color::rgba(level, level, level, alpha)
}

/// Covers the whole target this many times.
fn stack(scene: &mut Scene, group: GroupId, image: ImageId, tint: Color, layers: usize) -> throng::BatchId {
    let sprite = Sprite::new(image).at([2.0, 2.0]).scale_xy(4.0 / scene.image_size(image).unwrap()).tint(tint);
    scene.add_batch(group, vec![sprite; layers]).unwrap()
}

/// The level that this many layers of a grey leave over another, when blended exactly in a format's own way.
fn exact(format: Format, behind: u8, level: u8, alpha: f64, layers: usize) -> f64 {
    let linear = format != Format::Rgba8;
    let decode = |level: u8| match f64::from(level) / 255.0 {
        value if !linear => value,
        value if value < 0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    255.0
        * match decode(level) + (decode(behind) - decode(level)) * (1.0 - alpha).powi(layers as i32) {
            value if !linear => value,
            value if value < 0.0031308 => value * 12.92,
            value => 1.055 * value.powf(1.0 / 2.4) - 0.055,
        }
}

#[track_caller]
fn assert_grey(rig: &mut Rig, scene: &mut Scene, wanted: f64) {
    for pixel in rig.picture(scene).pixels() {
        assert!(pixel.0[..3].iter().all(|&got| (f64::from(got) - wanted).abs() <= 3.0), "{pixel:?} is not {wanted}");
    }
}

#[test]
fn faint_tints_and_textures_are_within_three_levels_at_any_depth() {
    let mut rig = Rig::new(SIZE);
    for format in [Format::Rgba8, Format::Srgb8, Format::Half] {
        rig.set_format(format).unwrap();
        for (behind, level) in [(0, 96), (255, 0), (200, 7), (30, 250)] {
            for (alpha, layers) in [(5, 400), (1, 2000), (1, 100), (2, 30), (60, 50)] {
                for faint_texture in [false, true] {
                    let (mut scene, group, white) = stage();
                    scene.background = grey(behind, 255);
                    let smoke = scene.add_image(atlas(3, 3, |_, _| grey(level, alpha))).unwrap();
                    let (image, tint) = if faint_texture { (smoke, Color::WHITE) } else { (white, grey(level, alpha)) };
                    stack(&mut scene, group, image, tint, layers);
                    assert_grey(&mut rig, &mut scene, exact(format, behind, level, f64::from(alpha) / 255.0, layers));
                }
            }
        }
    }
}

#[test]
fn added_light_sums_within_a_percent_on_a_float_target() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    rig.set_format(Format::Half).unwrap();
    let point = block(white, [0, 0, 1, 1], grey(255, 3)).blend(Blend::Additive);
    scene.add_batch(group, vec![point; 100_000]).unwrap();
    rig.picture(&mut scene);
    let sum = rig.read_floats().unwrap()[(0, 0)][0];
    assert!((sum / (100_000.0 * 3.0 / 255.0) - 1.0).abs() < 0.01, "{sum}");
}

#[test]
fn added_light_is_clamped_before_what_covers_it_in_eight_bit_formats() {
    let mut rig = Rig::new(SIZE);
    for format in [Format::Rgba8, Format::Srgb8] {
        rig.set_format(format).unwrap();
        let (mut scene, group, white) = stage();
        scene.add_batch(group, vec![block(white, [0, 0, 4, 4], Color::WHITE).blend(Blend::Additive); 5]).unwrap();
        stack(&mut scene, group, white, grey(0, 1), 300);
        assert_grey(&mut rig, &mut scene, exact(format, 255, 0, 1.0 / 255.0, 300));
    }
}

#[test]
fn layers_add_up_whatever_makes_them_faint() {
    type Fade = fn(&mut Scene, GroupId, throng::BatchId);
    let ways: [(Fade, f64); 7] = [
        (|scene, _, batch| scene.edit_batch(batch).unwrap().tints().fill(grey(96, 2)), 2.0),
        (|scene, group, _| scene.edit_group(group).unwrap().tint = grey(255, 2), 2.0),
        (
            |scene, group, batch| {
                scene.edit_batch(batch).unwrap().tints().fill(grey(96, 3));
                scene.edit_group(group).unwrap().tint = grey(255, 128);
            },
            3.0 * 128.0 / 255.0,
        ),
        (
            |scene, _, batch| {
                let node = scene.add_node([0.0, 0.0]).unwrap();
                scene.edit_node(node).unwrap().tint(grey(255, 2));
                scene.attach(batch, node).unwrap();
            },
            2.0,
        ),
        (
            |scene, _, batch| {
                scene.edit_batch(batch).unwrap().tints().fill(grey(96, 16));
                let node = scene.add_node([0.0, 0.0]).unwrap();
                scene.edit_node(node).unwrap().tint(grey(255, 23));
                scene.attach(batch, node).unwrap();
            },
            16.0 * 23.0 / 255.0,
        ),
        (
            |scene, _, batch| {
                for index in 0..150 {
                    let mut sprite = scene.edit_in_batch(batch, index).unwrap();
                    sprite.tint(grey(96, 2)).tween_tint(grey(96, 255), throng::Tween::new(1.0).delay(5.0)).unwrap();
                }
            },
            2.0,
        ),
        (
            |scene, _, batch| {
                let fade = StepShader::new("fade", "void update(inout Agent a) { a.tint.a = 2.0 / 255.0; }").unwrap();
                scene.start_compute(batch, Compute::new(fade, [Field::Tint]), |_| Default::default()).unwrap();
                scene.clock += Duration::from_millis(20);
            },
            2.0,
        ),
    ];
    let mut rig = Rig::new(SIZE);
    for (fade, alpha) in ways {
        let (mut scene, group, white) = stage();
        let batch = stack(&mut scene, group, white, grey(96, 255), 150);
        assert_grey(&mut rig, &mut scene, 96.0);
        fade(&mut scene, group, batch);
        assert_grey(&mut rig, &mut scene, exact(Format::Rgba8, 0, 96, alpha / 255.0, 150));
    }
}

#[test]
fn a_faint_image_keeps_its_colour_however_it_joins_the_scene() {
    let smoke = || painted(8, 8, |_, _| grey(96, 2));
    let solid = || painted(8, 8, |_, _| Color::WHITE);
    let ways: [&dyn Fn(&mut Scene) -> ImageId; 5] = [
        &|scene| {
            scene.pack_image(Atlas::from_picture(solid()).unwrap()).unwrap();
            scene.pack_image(Atlas::from_picture(smoke()).unwrap()).unwrap()
        },
        &|scene| scene.add_image(Atlas::from_picture(smoke()).unwrap().mipmaps()).unwrap(),
        &|scene| scene.add_image(Atlas::pack([("a".into(), smoke()), ("b".into(), solid())]).unwrap()).unwrap(),
        &|scene| {
            let image = scene.add_image(Atlas::from_picture(solid()).unwrap()).unwrap();
            scene.update_image(image, &smoke()).map(|()| image).unwrap()
        },
        &|scene| {
            let image = scene.pack_image(Atlas::from_picture(solid()).unwrap()).unwrap();
            scene.update_image(image, &smoke()).map(|()| image).unwrap()
        },
    ];
    let mut rig = Rig::new(SIZE);
    for add in ways {
        let (mut scene, group, _) = stage();
        let image = add(&mut scene);
        stack(&mut scene, group, image, Color::WHITE, 1500);
        assert_grey(&mut rig, &mut scene, 96.0);
        assert_eq!(scene.image_texels(image).unwrap()[(0, 0)].0, [1, 1, 1, 2]);
    }
}

#[test]
fn a_pass_that_keeps_its_target_adds_to_it_within_its_area_and_channels() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), stage());
    scene.background = Color::rgb(10, 20, 30);
    scene.add_batch(group, vec![Sprite::new(white).scale(100.0).tint(grey(200, 1)); 3000]).unwrap();
    let pass = Pass::new().clear(Clear::Keep).viewport(Area::Pixels([1, 2, 2, 9])).channels([true, false, true, true]);
    scene.passes = vec![pass];
    for (x, y, pixel) in rig.picture(&mut scene).enumerate_pixels() {
        let wanted = if (1..3).contains(&x) && y >= 2 { [200, 20, 200, 255] } else { bytes(scene.background) };
        assert!(pixel.0.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1), "{x}, {y}: {pixel:?}");
    }
}

#[test]
fn a_scene_that_is_no_longer_faint_draws_as_one_that_never_was() {
    let soft = |x: u32, y: u32| Color::rgba(40 + x as u8 * 20, 200, y as u8 * 30, [90, 170][(x + y) as usize % 2]);
    let build = || {
        let (mut scene, group, _) = stage();
        let image = scene.add_image(atlas(8, 8, soft)).unwrap();
        let sprite = |i| Sprite::new(image).at([16.0, 16.0]).scale(4.0).rotation(i as f32);
        let batch = scene.add_batch(group, (0..12).map(sprite)).unwrap();
        (scene, group, image, batch)
    };
    let mut rig = Rig::new([32, 32]);
    let fresh = rig.picture(&mut build().0);
    let (mut scene, group, image, batch) = build();
    let ghost = scene.add(group, Sprite::new(image).tint(grey(9, 9))).unwrap();
    scene.edit_batch(batch).unwrap().tints()[3].a = 7;
    scene.update_image(image, &painted(8, 8, |_, _| grey(96, 2))).unwrap();
    rig.picture(&mut scene);
    scene.update_image(image, &painted(8, 8, soft)).unwrap();
    scene.edit_batch(batch).unwrap().tints()[3].a = 255;
    rig.picture(&mut scene);
    scene.remove(ghost).unwrap();
    assert_same(&rig.picture(&mut scene), &fresh);

    // A text that has gone leaves its glyphs cached, and a fade that has ended its record.
    let font = scene.default_font().unwrap();
    let text = scene.add_text(group, &throng::Text::new(font, "fine print").size(5.0)).unwrap();
    scene.edit_in_batch(batch, 5).unwrap().tint(grey(255, 0)).tween_tint(Color::WHITE, 0.5).unwrap();
    rig.picture(&mut scene);
    scene.remove_batch(text).unwrap();
    let fading = rig.picture(&mut scene);
    scene.clock = Duration::from_secs(1);
    assert_same(&rig.picture(&mut scene), &fresh);
    scene.clock = Duration::ZERO;
    assert_same(&rig.picture(&mut scene), &fading);
}

#[test]
fn only_faint_scenes_pay_for_a_working_image_and_users_may_decline_it() {
    let (mut rig, (mut scene, _, white)) = (Rig::new([256, 256]), stage());
    let group = scene.add_group(Group::new());
    let batch = stack(&mut scene, group, white, grey(96, 255), 2000);
    let target_bytes = |rig: &mut Rig, scene: &mut Scene| {
        let camera = rig.camera();
        (rig.shot(scene, &camera, Culling::Auto)[(0, 0)][0], rig.counters().target_bytes)
    };
    target_bytes(&mut rig, &mut scene);
    let (_, solid) = target_bytes(&mut rig, &mut scene);
    scene.edit_batch(batch).unwrap().tints().fill(grey(96, 1));
    rig.settings().precision = Precision::Target;
    assert_eq!(target_bytes(&mut rig, &mut scene), (if Rig::TILED { 96 } else { 0 }, solid));
    rig.settings().precision = Precision::Fine;
    let (level, faint) = target_bytes(&mut rig, &mut scene);
    assert!(level.abs_diff(96) <= 1 && (faint > solid) != Rig::TILED);
}
