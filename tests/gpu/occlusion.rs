//! Culling never changes a pixel. `Rig::picture` checks that for every picture; these tests go looking for trouble.

use crate::random::{self, pick};
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, assert_same, atlas, block, cases, numbered, stage};
use proptest::prelude::*;
use std::cell::{Cell, RefCell};
use throng::{Blend, Color, Culling, Filter, GpuOptions, Group, Order, Scene, Sprite, Vec2, demos};

#[test]
fn random_crowds_give_the_same_bytes_with_culling_on_and_off() {
    let (rig, sums) = (RefCell::new(Rig::new([1, 1])), Cell::new((0, 0)));
    proptest!(cases(120), |(seed: u64, width in 1_u32..200, height in 1_u32..140)| {
        let (rng, rig) = (&mut fastrand::Rng::with_seed(seed), &mut rig.borrow_mut());
        rig.resize([width, height]).unwrap();
        let kinds: [(usize, &[f32]); 4] = [(3000, &[0.4, 3.0, 10.0]), (900, &[25.0]), (200, &[4.0, 30.0, 150.0]), (30, &[5.0, 400.0, 1e5])];
        let (count, sizes) = pick(rng, &kinds);
        let mut scene = random::model(rng, rig.size(), count, sizes).build();
        let camera = random::camera(rng, rig.size()).snap(rng.u8(..5) == 0);
        rig.picture_from(&mut scene, &camera);
        sums.set((sums.get().0 + rig.counters().visible, sums.get().1 + rig.counters().drawn));
    });
    let (visible, drawn) = sums.get();
    assert!(drawn * 4 < visible * 3, "too little was hidden to prove anything: {drawn} of {visible} drawn");
}

#[test]
fn so_do_crowds_with_every_feature_under_every_camera() {
    let (rig, sums) = (RefCell::new(Rig::new([131, 97])), Cell::new((0, 0)));
    proptest!(cases(60), |(seed: u64)| {
        let (rng, rig) = (&mut fastrand::Rng::with_seed(seed), &mut rig.borrow_mut());
        let kinds: [(usize, &[f32]); 3] = [(1500, &[3.0, 10.0]), (400, &[25.0]), (60, &[4.0, 30.0, 150.0])];
        let (count, sizes) = pick(rng, &kinds);
        let mut model = random::populated(random::rich_art(rng).0, rng, rig.size(), count, sizes);
        random::use_every_feature(&mut model);
        let camera = random::rich_camera(rng, rig.size());
        rig.picture_from(&mut model.build(), &camera);
        sums.set((sums.get().0 + rig.counters().visible, sums.get().1 + rig.counters().drawn));
    });
    let (visible, drawn) = sums.get();
    assert!(drawn * 10 < visible * 9, "too little was hidden to prove anything: {drawn} of {visible} drawn");
}

/// Whether a small red sprite at the middle of a 64x64 view is drawn behind what `cover` adds. Where it is, it must
/// also show, so that a renderer which dropped it would change the picture.
fn drawn_behind(rig: &mut Rig, cover: impl FnOnce(&mut Scene, Sprite) -> (Group, Sprite)) -> bool {
    let (mut scene, back, white) = stage();
    let (group, sprite) = cover(&mut scene, block(white, [16, 16, 32, 32], BLUE));
    let group = scene.add_group(group);
    scene.add(group, sprite).unwrap();
    let (without, drawn_without) = (rig.picture(&mut scene), rig.counters().drawn);
    scene.add(back, block(white, [30, 30, 4, 4], RED)).unwrap();
    let (shows, drawn) = (rig.picture(&mut scene) != without, rig.counters().drawn > drawn_without);
    assert_eq!(drawn, shows);
    drawn
}

/// The cover, with an image of this many texels a side in its 32 pixels.
fn with_image(scene: &mut Scene, cover: Sprite, side: u32, filter: Filter, alpha: impl Fn(u32, u32) -> u8) -> Sprite {
    let image = scene.add_image(atlas(side, side, |x, y| BLUE.with_alpha(alpha(x, y))).filter(filter)).unwrap();
    Sprite::new(image).at(cover.position).scale(32.0 / side as f32)
}

macro_rules! rules {
    ($($name:ident: $drawn:literal, |$scene:pat_param, $cover:ident| $group:expr, $sprite:expr;)*) => {
        $(#[test]
        fn $name() {
            assert_eq!(drawn_behind(&mut Rig::new([64, 64]), |$scene, $cover| ($group, $sprite)), $drawn);
        })*
    };
}

rules! {
    an_opaque_sprite_hides: false, |_, cover| Group::new(), cover;
    a_turned_opaque_sprite_hides: false, |_, cover| Group::new(), cover.rotation(0.6);
    the_opaque_blend_hides_whatever_its_alpha: false, |scene, cover| Group::new(),
        with_image(scene, cover, 4, Filter::Linear, |_, _| 0).blend(Blend::Opaque).tint(BLUE.with_alpha(9));
    a_hole_elsewhere_still_hides: false, |scene, cover| Group::new(),
        with_image(scene, cover, 32, Filter::Linear, |x, y| if (x, y) == (5, 5) { 0 } else { 255 });
    a_translucent_tint_hides_nothing: true, |_, cover| Group::new(), cover.tint(BLUE.with_alpha(254));
    a_translucent_group_hides_nothing: true, |_, cover| Group::new().tint(Color::WHITE.with_alpha(254)), cover;
    added_light_hides_nothing: true, |_, cover| Group::new(), cover.blend(Blend::Additive);
    a_hidden_sprite_hides_nothing: true, |_, cover| Group::new(), cover.hidden(true);
    an_invalid_sprite_hides_nothing: true, |_, cover| Group::new(), cover.depth(f32::NAN);
    a_sprite_behind_hides_nothing: true, |_, cover| Group::new().layer(-1), cover;
    one_faintly_translucent_texel_lets_through: true, |scene, cover| Group::new(),
        with_image(scene, cover, 32, Filter::Nearest, |x, y| if (x, y) == (17, 14) { 254 } else { 255 });
    a_hole_smaller_than_a_field_block_lets_through: true, |scene, cover| Group::new(),
        with_image(scene, cover, 96, Filter::Nearest, |x, y| if (x, y) == (49, 46) { 0 } else { 255 });
    the_filter_carries_a_hole_beyond_its_texel: true, |scene, cover| Group::new(),
        with_image(scene, cover, 2, Filter::Linear, |x, _| if x == 0 { 0 } else { 255 }).at([25.0, 32.0]);
    a_crop_is_judged_by_the_part_that_it_shows: true, |scene, cover| Group::new(),
        with_image(scene, cover, 32, Filter::Linear, |x, _| if x < 16 { 255 } else { 99 }).crop([0.5, 0.0, 1.0, 1.0]);
    a_flip_moves_the_hole: true, |scene, cover| Group::new(),
        with_image(scene, cover, 32, Filter::Linear, |x, _| if x < 16 { 0 } else { 255 }).at([24.0, 32.0]).flip_x(true);
    half_a_cell_is_not_covered: true, |_, cover| Group::new(), cover.at([47.0, 32.0]);
    the_corner_of_a_turned_sprites_bounds_is_not_covered: true, |_, cover| Group::new(), cover.at([48.0, 48.0]).rotation(0.8);
}

#[test]
fn the_clear_part_of_an_opaque_blend_sprite_still_draws() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([16, 16]), stage());
    scene.background = GREEN;
    let clear = scene.add_image(atlas(1, 1, |_, _| Color::TRANSPARENT)).unwrap();
    scene.add(group, block(clear, [0, 0, 16, 16], RED).blend(Blend::Opaque)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::BLACK);
}

#[test]
fn crowds_are_thinned_at_every_size_from_8_pixels_to_the_whole_target() {
    let mut rig = Rig::new([301, 203]);
    let rng = &mut fastrand::Rng::with_seed(2);
    for size in [8.0, 13.0, 32.0, 75.0, 200.0, 600.0_f32] {
        let (mut scene, group, _) = stage();
        let alpha = |x, y| if (Vec2::new(x as f32, y as f32) - 19.5).length() < 19.0 { 255 } else { 0 };
        let disc = scene.add_image(atlas(40, 40, |x, y| Color::WHITE.with_alpha(alpha(x, y)))).unwrap();
        let count = (100.0 * (301.0 + size) * (203.0 + size) / (size * size)) as u32;
        let at =
            |rng: &mut fastrand::Rng| Vec2::new(rng.f32(), rng.f32()) * (Vec2::new(301.0, 203.0) + size) - size / 2.0;
        let sprites = (0..count)
            .map(|i| Sprite::new(disc).at(at(rng)).scale(size / 40.0).rotation(i as f32).tint(numbered(i * 99)));
        scene.add_batch(group, sprites).unwrap();
        rig.picture(&mut scene);
        let counters = rig.counters();
        assert!(counters.drawn * 3 < counters.visible, "{size} px: {counters:?}");
    }
}

#[test]
fn of_a_thousand_sprites_that_fill_the_target_one_is_drawn() {
    for [width, height] in [[1366, 767], [8192, 64]] {
        let (mut rig, (mut scene, group, white)) = (Rig::new([width, height]), stage());
        scene.add_batch(group, (0..1000).map(|i| block(white, [0, 0, width, height], numbered(i)))).unwrap();
        let camera = rig.camera();
        assert_pixels(&rig.shot(&mut scene, &camera, Culling::Auto), |_, _| numbered(999));
        assert_eq!(rig.counters().drawn, 1);
    }
}

#[test]
fn a_y_sorted_crowd_is_cut_down_to_what_shows() {
    let mut rig = Rig::with(GpuOptions { pipeline_statistics: true, ..Default::default() }, [240, 135]);
    let options = demos::Options { sprites: Some(8000), size: Some(rig.size()), ..Default::default() };
    let mut army = demos::find("army").unwrap().build(&options).unwrap();
    let [(all, all_fragments), (culled, fragments)] = [Culling::Off, Culling::Occlusion]
        .map(|culling| (rig.shot(&mut army.scene, &army.camera, culling), rig.stats().invocations.unwrap().fragments));
    assert_same(&culled, &all);
    assert!(fragments * 2 < all_fragments, "{fragments} of {all_fragments} fragments");
}

#[test]
fn the_camera_may_jump_between_crowds_every_frame() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([48, 48]), stage());
    scene.edit_group(group).unwrap().order = Order::Y;
    let crowd = |i: u32| block(white, [i % 2 * 1000 + i * 7 % 43, i * 11 % 41, 9, 9], numbered(i));
    scene.add_batch(group, (0..4000).map(crowd)).unwrap();
    let cameras = [24.0, 1024.0].map(|x| rig.camera().center([x, 24.0]));
    let wanted = cameras.map(|camera| rig.shot(&mut scene, &camera, Culling::Off));
    for frame in 0..6 {
        rig.draw(&mut scene, &cameras[1 - frame % 2]).unwrap();
        assert_same(&rig.shot(&mut scene, &cameras[frame % 2], Culling::Auto), &wanted[frame % 2]);
    }
}

#[test]
fn a_long_turned_sprite_slides_past_each_edge_and_a_far_one_grows_into_view() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([40, 30]), stage());
    let bar = scene.add(group, Sprite::new(white).scale_xy([60.0, 2.0]).pivot([0.0, 0.0]).rotation(0.7)).unwrap();
    let mut visible = [0, 0];
    for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        for step in 0..40 {
            scene.edit(bar).unwrap().at(direction * step as f32 * 1.7);
            rig.picture(&mut scene);
            visible[rig.counters().visible as usize] += 1;
        }
    }
    assert!(visible[0] > 20 && visible[1] > 20, "{visible:?}");
    scene.edit(bar).unwrap().set(block(white, [500, 500, 1, 1], GREEN)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::BLACK);
    scene.edit(bar).unwrap().scale(2000.0);
    assert_pixels(&rig.picture(&mut scene), |_, _| GREEN);
}

#[test]
fn quads_that_rounding_has_bent_change_no_pixel() {
    let (mut rig, rng) = (Rig::new([64, 64]), &mut fastrand::Rng::with_seed(4));
    for case in 0..60 {
        let (mut scene, back, white) = stage();
        scene.add_batch(back, (0..64 * 64).map(|i| block(white, [i % 64, i / 64, 1, 1], numbered(i)))).unwrap();
        // Far out and magnified, each corner rounds by up to a pixel. Barely turned and snapped, one corner jumps.
        let (far, zoom) = if case % 2 == 0 { (60_000.0, 512.0) } else { (0.0, 1.0) };
        let to_view =
            throng::Affine2::from_scale(Vec2::splat(zoom)) * throng::Affine2::from_translation(Vec2::splat(-far));
        let front = scene.add_group(Group::new().order(Order::Depth).transform(to_view));
        for _ in 0..6 {
            let [at, size] = [(); 2].map(|()| Vec2::new(rng.u8(8..56).into(), rng.u8(8..30).into()) + 0.5);
            let turn = if case % 2 == 0 { rng.f32() } else { (rng.f32() - 0.5) * 3e-4 };
            let sprite = Sprite::new(white)
                .at(at / zoom + far)
                .scale_xy((size.floor() + rng.f32() * 0.004) / zoom)
                .pivot([0.0, 0.0]);
            scene.add(front, sprite.rotation(turn).flip_x(rng.bool()).flip_y(rng.bool()).tint(BLUE)).unwrap();
        }
        let camera = rig.camera().snap(case % 4 == 1);
        rig.picture_from(&mut scene, &camera);
    }
}

#[test]
fn a_sliver_or_a_vast_quad_is_not_trusted_to_hide_anything() {
    let mut rig = Rig::new([8, 1]);
    for (size, drawn) in [([20.0, 0.6], 1), ([20.0, 0.4], 2), ([60_000.0, 9.0], 1), ([70_000.0, 9.0], 2)] {
        let (mut scene, group, white) = stage();
        scene
            .add_batch(group, [block(white, [2, 0, 2, 1], RED), block(white, [0, 0, 8, 1], BLUE).scale_xy(size)])
            .unwrap();
        assert_pixels(&rig.picture(&mut scene), |_, _| BLUE);
        assert_eq!(rig.counters().drawn, drawn, "{size:?}");
    }
}

#[test]
fn turned_sprites_of_a_sheet_without_clear_borders_are_trimmed_and_no_pixel_changes() {
    let mut rig = Rig::with(GpuOptions { pipeline_statistics: true, ..Default::default() }, [400, 300]);
    let mut scene = Scene::new();
    let sheet = crate::rig::painted(20, 20, |x, y| Color::rgb(x as u8 * 12, y as u8 * 12, 255));
    let image =
        scene.add_image(throng::Atlas::from_picture(sheet).unwrap().region("a", [2, 2, 16, 12]).unwrap()).unwrap();
    let (group, rng) = (scene.add_group(Group::new().order(Order::Y)), &mut fastrand::Rng::with_seed(1));
    // Eighths of a turn about whole pixels put many pixel centres exactly on edges.
    let sprites = (0..6000).map(|_| {
        let angle = pick(rng, &[1.0, 3.0, 0.37, 2.6]) * std::f32::consts::FRAC_PI_4;
        let sprite = Sprite::new(image).at([rng.i32(-9..409) as f32, rng.i32(-9..309) as f32]).rotation(angle);
        sprite.scale(pick(rng, &[2.0, 2.0, 2.0, 1.0, 0.3])).flip_x(rng.bool()).tint(Color::rgb(rng.u8(..), 255, 255))
    });
    scene.add_batch(group, sprites).unwrap();

    let camera = rig.camera();
    let [(whole, whole_cost), (trimmed, trimmed_cost)] = [Culling::View, Culling::Occlusion].map(|culling| {
        let picture = rig.shot(&mut scene, &camera, culling);
        let stats = rig.finish().unwrap();
        (picture, stats.invocations.unwrap().fragments / stats.counters.drawn)
    });
    assert_same(&trimmed, &whole);
    assert!(trimmed_cost * 3 < whole_cost * 2, "fragments for each quad: {trimmed_cost} of {whole_cost}");
}

#[test]
fn specks_of_a_sheet_cover_each_pixel_once() {
    let (mut rig, (mut scene, ..)) = (Rig::new([64, 64]), stage());
    let sheet = atlas(4, 4, |_, _| Color::WHITE).region("tile", [1, 1, 2, 2]).unwrap();
    let tile = Sprite::new(scene.add_image(sheet).unwrap()).tint(Color::rgb(100, 100, 100)).blend(Blend::Additive);
    let group = scene.add_group(Group::new());
    let at = |index: i32| [index % 80, index / 80].map(|cell| (cell - 40) as f32 * 2.0);
    scene.add_batch(group, (0..80 * 80).map(|index| tile.at(at(index)).flip_x(index % 3 == 0))).unwrap();
    // A tile has under 6 pixels at each of these zooms, and the first puts pixel centres on its corners.
    for (zoom, rotation) in [(0.5, 0.0), (0.83, 0.0), (0.7, 0.4), (1.1, 2.3)] {
        let camera = rig.camera().center([0.0; 2]).zoom(zoom).rotation(rotation);
        let picture = rig.picture_from(&mut scene, &camera);
        assert_pixels(&picture, |_, _| Color::rgb(100, 100, 100));
    }
}
