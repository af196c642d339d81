//! Agreement with the hardware, deep stacks, and the cuts that bound its memory.

use super::Rig;
use crate::random::{self, pick};
use crate::rig::{GREEN, RED, assert_pixels, assert_same, block, bytes, custom, numbered, stage};
use fastrand::Rng;
use throng::glam::DVec4;
use throng::{
    Area, Blend, Camera, Clear, Color, Culling, Filter, Format, Group, Pass, Raster, RgbaImage, Scene, Sprite, Vec2,
};

fn both(rig: &mut Rig, scene: &mut Scene, camera: &Camera) -> [RgbaImage; 2] {
    [Raster::Indirect, Raster::Tiled].map(|raster| {
        rig.settings().raster = raster;
        rig.picture_from(scene, camera)
    })
}

#[test]
fn it_covers_the_very_pixels_that_the_hardware_does() {
    let (mut rig, rng) = (Rig::new([301, 299]), &mut Rng::with_seed(1));
    for _ in 0..30 {
        let (mut scene, _, white) = stage();
        for i in 0..60 {
            // Corners on half pixels, so that upright and slanting edges pass through pixel centres. None leaves the
            // target, where hardware may cut it and move its corners.
            let mut half = |most: i32| Vec2::new(rng.i32(-most..most) as f32, rng.i32(-most..most) as f32) / 2.0;
            let transform = throng::Affine2::from_cols(half(24), half(24), half(100) + 150.0);
            let group = scene.add_group(Group::new().transform(transform));
            scene
                .add(group, Sprite::new(white).pivot([0.0; 2]).scale(pick(rng, &[1.0, 2.0, 4.0])).tint(numbered(i)))
                .unwrap();
        }
        let [indirect, tiled] = both(&mut rig, &mut scene, &Camera::new([301, 299]));
        assert_same(&tiled, &indirect);
    }
}

#[test]
fn shallow_scenes_agree_with_the_hardware_within_two_levels() {
    let (mut rig, mut lit) = (Rig::new([90, 70]), 0);
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = random::model(rng, rig.size(), 9, &[9.0, 30.0]);
        // At a texel's very edge, the nearest texel is a matter of rounding. `reference` covers that filter.
        model.art.iter_mut().for_each(|(_, art)| art.filter = Filter::Linear);
        let [indirect, tiled] = both(&mut rig, &mut model.build(), &random::camera(rng, [90, 70]));
        let worst = indirect.iter().zip(tiled.iter()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(worst <= Some(2), "seed {seed}: {worst:?}");
        lit += tiled.pixels().filter(|pixel| pixel[2] > 0).count();
    }
    assert!(lit > 30_000);
}

/// Whole-pixel blocks, painted from the back in 64 bits, with no rounding and with a target's clamping.
fn assert_true_within_one_level(rig: &mut Rig, mut scene: Scene, blocks: &[([u32; 4], Color, Blend)]) {
    let [width, height] = rig.size();
    let unit = |color| DVec4::from(bytes(color).map(f64::from)) / 255.0;
    let mut pixels = vec![unit(scene.background); (width * height) as usize];
    for &([left, top, across, down], color, blend) in blocks {
        let color = unit(color).with_w(1.0) * unit(color).w;
        for (x, y) in (left..width.min(left + across)).flat_map(|x| (top..height.min(top + down)).map(move |y| (x, y)))
        {
            let behind = &mut pixels[(y * width + x) as usize];
            *behind = match blend {
                Blend::Additive => (*behind + color.with_w(0.0)).min(DVec4::ONE),
                Blend::Multiply => *behind * (color + 1.0 - color.w).with_w(1.0),
                Blend::Screen => *behind + color - *behind * color,
                _ => color + *behind * (1.0 - color.w),
            };
        }
    }
    for (index, (got, wanted)) in rig.picture(&mut scene).pixels().zip(pixels).enumerate() {
        assert!(
            DVec4::from(got.0.map(f64::from)).abs_diff_eq(wanted * 255.0, 1.0),
            "pixel {index} is {got:?}, not {}",
            wanted * 255.0
        );
    }
}

/// `count` faint blocks of up to this size, anywhere in the rig.
fn check_faint_blocks(rig: &mut Rig, count: usize, side: u32, blends: &[Blend], material: bool) {
    let ((mut scene, group, white), rng, [width, height]) = (stage(), &mut Rng::with_seed(count as u64), rig.size());
    let blocks = Vec::from_iter((0..count).map(|_| {
        let rect = [rng.u32(..width), rng.u32(..height), rng.u32(1..=side), rng.u32(1..=side)];
        (rect, Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(1..14)), pick(rng, blends))
    }));
    let material = material.then(|| scene.add_material(custom("return f.color;")).unwrap());
    let sprite = |&(rect, color, blend): &([u32; 4], Color, Blend)| {
        let mut sprite = block(white, rect, color).blend(blend);
        sprite.material = material;
        sprite
    };
    scene.add_batch(group, blocks.iter().map(sprite)).unwrap();
    assert_true_within_one_level(rig, scene, &blocks);
}

#[test]
fn deep_translucent_stacks_are_within_one_level_of_the_truth() {
    let mut rig = Rig::new([70, 45]);
    check_faint_blocks(&mut rig, 4000, 60, &[Blend::Alpha], false);
    check_faint_blocks(&mut rig, 4000, 60, &[Blend::Alpha, Blend::Additive, Blend::Additive, Blend::Additive], false);
    check_faint_blocks(&mut rig, 4000, 60, &[Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen], false);
    check_faint_blocks(&mut rig, 2000, 60, &[Blend::Alpha, Blend::Additive], true);
}

#[test]
fn a_tile_takes_any_number_of_sprites() {
    check_faint_blocks(&mut Rig::new([32, 32]), 150_000, 1, &[Blend::Alpha, Blend::Screen], false);
    // None of these closes a pixel, and each adds a level to a quarter of them.
    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 2]), stage());
    let sprite =
        |i: u32| block(white, [0, 0, 2, 1], Color::rgb(u8::from(i.is_multiple_of(1000)), 0, 0)).blend(Blend::Additive);
    scene.add_batch(group, (0..200_000).map(sprite)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, y| Color::rgb(if y == 0 { 200 } else { 0 }, 0, 0));
}

#[test]
fn millions_of_sprites_go_through_in_chunks_and_regions() {
    let mut rig = Rig::new([1950, 64]);
    check_faint_blocks(&mut rig, 4_300_000, 1, &[Blend::Alpha], false);
}

#[test]
fn an_8k_target_takes_no_more_scratch_memory_than_1080p_and_has_no_seams() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1920, 1080]), stage());
    scene.add(group, Sprite::new(white).scale(1e6).rotation(0.3).tint(RED)).unwrap();
    scene.add(group, block(white, [1001, 1003, 5000, 3000], GREEN)).unwrap();
    let small = (rig.shot(&mut scene, &Camera::new([1920, 1080]), Culling::Auto), rig.counters().buffer_bytes).1;
    rig.resize([7680, 4320]).unwrap();
    let picture = rig.shot(&mut scene, &Camera::new([7680, 4320]), Culling::Auto);
    assert_pixels(&picture, |x, y| if (1001..6001).contains(&x) && (1003..4003).contains(&y) { GREEN } else { RED });
    // The second frame in flight has staging memory of its own.
    assert!(rig.counters().buffer_bytes <= small + (1 << 20));
}

#[test]
fn passes_of_both_kinds_draw_over_each_other_in_any_format() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2000, 3]), stage());
    scene.add(group, Sprite::new(white).scale(1e4).tint(Color::rgba(250, 120, 30, 90))).unwrap();
    let pass = |(i, raster): (u32, _)| {
        Pass::new().raster(raster).clear(Clear::Keep).viewport(Area::Pixels([i * 25, 1, 1990, 9]))
    };
    for format in [Format::Rgba8, Format::Srgb8, Format::Half] {
        rig.set_format(format).unwrap();
        let [plain, mixed] = [[Raster::Indirect; 3], [Raster::Tiled, Raster::Indirect, Raster::Tiled]].map(|rasters| {
            scene.passes = (0..).zip(rasters).map(pass).collect();
            rig.picture(&mut scene)
        });
        assert!(plain.iter().zip(mixed.iter()).all(|(a, b)| a.abs_diff(*b) <= 2) && mixed[(1999, 2)][0] > 100);
        assert_eq!((rig.counters().draw_calls, rig.counters().drawn), (1, 3));
    }
}

#[test]
fn culling_changes_no_byte_of_a_crowd_with_every_feature() {
    let mut rig = Rig::new([131, 97]);
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = random::populated(random::rich_art(rng).0, rng, rig.size(), 900, &[3.0, 20.0, 90.0]);
        random::use_every_feature(&mut model);
        let camera = random::rich_camera(rng, rig.size());
        assert!(rig.picture_from(&mut model.build(), &camera).pixels().any(|pixel| pixel[0] > 0));
    }
}

#[test]
fn a_gpus_shader_and_long_laps_give_the_bytes_of_lavapipes() {
    let size = [320, 180];
    let mut short = Rig::new(size);
    let mut long = Rig::overridden(
        throng::testing::Overrides { force_hardware_laps: true, force_hardware_shaders: true, ..Default::default() },
        size,
    );
    // lavapipe's limit on loops is reached by how deep a tile is, so these are as deep as it allows in one lap.
    for (name, sprites) in
        [("crowd", 500_000), ("dust", 500_000), ("army", 200_000), ("smoke", 20_000), ("materials", 3000)]
    {
        let options = throng::demos::Options { sprites: Some(sprites), size: Some(size), ..Default::default() };
        let mut demo = throng::demos::find(name).unwrap().build(&options).unwrap();
        let [long, short] = [&mut long, &mut short].map(|rig| rig.shot(&mut demo.scene, &demo.camera, Culling::Auto));
        assert!(long == short, "{name}");
    }
    // One tile that is deeper than a GPU's lap, and whose every quad counts.
    long.resize([32, 32]).unwrap();
    check_faint_blocks(&mut long, 70_000, 1, &[Blend::Alpha], false);
}
