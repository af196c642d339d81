//! Pictures whose every pixel is known.

use super::Rig;
use crate::model::Art;
use crate::rig::{BLUE, GREEN, RED, assert_pixels, assert_same, atlas, block, numbered, painted, stage};
use std::f32::consts::FRAC_PI_2;
use throng::{Blend, Camera, Color, DVec2, Filter, Group, Order, Sprite, Tiling, Vec2};

#[test]
fn flips_turns_pivots_crops_and_height_follow_the_conventions() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([4, 4]), stage());
    let image = scene.add_image(atlas(2, 2, |x, y| numbered(y * 2 + x)).filter(Filter::Nearest)).unwrap();
    let plain = Sprite::new(image).at([2.0, 2.0]);
    let id = scene.add(group, plain).unwrap();
    for (sprite, rows) in [
        (plain, "..../.01./.23./...."),
        (plain.rotation(FRAC_PI_2), "..../.20./.31./...."),
        (plain.height(1.0), ".01./.23./..../...."),
        (plain.pivot([0.0, 0.0]), "..../..../..01/..23"),
        (plain.pivot([0.0, 0.0]).flip_x(true), "..../..../10../32.."),
        (plain.pivot([0.0, 0.0]).scale_xy([1.0, -1.0]), "..23/..01/..../...."),
        (plain.pivot([0.0, 0.0]).flip_y(true).rotation(FRAC_PI_2), "..../..../..02/..13"),
        (plain.crop([0.5, 0.0, 1.0, 1.0]).scale(2.0), ".11./.11./.33./.33."),
    ] {
        scene.edit(id).unwrap().set(sprite).unwrap();
        let digit = |x: u32, y: u32| char::from(rows.as_bytes()[(y * 5 + x) as usize]).to_digit(10);
        assert_pixels(&rig.picture(&mut scene), |x, y| digit(x, y).map_or(Color::BLACK, numbered));
    }
}

#[test]
fn blends_give_what_art_tools_give() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([4, 1]), stage());
    scene.add(group, block(white, [1, 0, 3, 1], BLUE)).unwrap();
    for (x, blend) in (0..).zip([Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::Opaque]) {
        scene.add(group, block(white, [x, 0, 1, 1], Color::rgba(255, 255, 0, 128)).blend(blend)).unwrap();
    }
    assert_pixels(&rig.picture(&mut scene), |x, _| Color::rgb(128, 128, [0, 127, 255, 0][x as usize]));
}

#[test]
fn an_export_has_straight_alpha_and_keeps_added_light() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([3, 1]), stage());
    scene.background = Color::TRANSPARENT;
    scene.add(group, block(white, [0, 0, 1, 1], Color::WHITE.with_alpha(128))).unwrap();
    scene.add(group, block(white, [1, 0, 1, 1], Color::rgb(100, 0, 0)).blend(Blend::Additive)).unwrap();
    let picture = rig.render(&mut scene, &Camera::new([3, 1])).unwrap();
    assert_pixels(&picture, |x, _| [Color::WHITE.with_alpha(128), RED.with_alpha(100), Color::TRANSPARENT][x as usize]);
}

#[test]
fn atlas_neighbours_never_bleed_in() {
    let mut rig = Rig::new([256, 256]);
    for (filter, order, mipmaps) in [
        (Filter::Linear, Order::Creation, false),
        (Filter::Nearest, Order::Creation, false),
        (Filter::Linear, Order::Y, false),
        (Filter::Linear, Order::Creation, true),
    ] {
        let (mut scene, group, _) = stage();
        scene.edit_group(group).unwrap().order = order;
        let image = Art { mipmaps, ..Art::new(painted(6, 5, |_, _| GREEN), filter, true) }.add_to(&mut scene);
        let swept = |i: u32| {
            let at = Vec2::new((i % 16) as f32, (i / 16) as f32) * 16.125 + 6.0;
            Sprite::new(image).at(at).flip_x(i & 1 != 0).flip_y(i & 2 != 0).rotation((i >> 2 & 1) as f32 * FRAC_PI_2)
        };
        scene.add_batch(group, (0..256).map(swept)).unwrap();
        for zoom in [0.13, 0.5, 1.0, 1.37, 9.0, 200.0] {
            let picture = rig.picture_from(&mut scene, &Camera::new([256, 256]).zoom(zoom).center([118.9, 118.9]));
            assert!(picture.pixels().any(|pixel| pixel[1] == 255));
            assert_pixels(&picture, |x, y| if picture[(x, y)][1] == 0 { Color::BLACK } else { GREEN });
        }
    }
}

#[test]
fn nearest_texels_stay_square_even_on_pixel_centres_and_a_lone_texel_stays_flat() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([32, 32]), stage());
    let texels = atlas(8, 8, |x, y| numbered(y * 8 + x));
    let image = scene.add_image(texels.clone().filter(Filter::Nearest)).unwrap();
    let id = scene.add(group, Sprite::new(image).scale(4.0)).unwrap();
    for (order, center, flip) in [
        (Order::Creation, 16.0, false),
        (Order::Creation, 16.5, false),
        (Order::Creation, 16.5, true),
        (Order::Y, 16.5, true),
    ] {
        scene.edit_group(group).unwrap().order = order;
        scene.edit(id).unwrap().at([center; 2]).flip_x(flip);
        assert_pixels(&rig.picture(&mut scene), |x, y| numbered(y / 4 * 8 + if flip { 7 - x / 4 } else { x / 4 }));
    }
    let one = scene.add_image(texels.region("one", [3, 2, 1, 1]).unwrap()).unwrap();
    scene.edit(id).unwrap().image(one).unwrap().scale(100.0).at([-10.0, 40.0]);
    assert_pixels(&rig.picture(&mut scene), |_, _| numbered(19));
}

#[test]
fn translucent_tiles_cover_every_pixel_once() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([48, 48]), stage());
    let tile = scene.add_image(atlas(7, 7, |_, _| Color::WHITE.with_alpha(128))).unwrap();
    let laid = |i: u32| {
        Sprite::new(tile)
            .at([(i % 40 * 7) as f32, (i / 40 * 7) as f32])
            .rotation((i % 7) as f32 * FRAC_PI_2)
            .flip_x(i.is_multiple_of(3))
    };
    scene.add_batch(group, (0..1600).map(laid)).unwrap();
    for (zoom, rotation, snap) in [(1.0, 0.0, false), (0.37, 0.0, false), (2.3, 0.5, false), (1.3, 0.0, true)] {
        for step in 0..8 {
            let center = DVec2::new(0.25, 0.5) * f64::from(step) + 140.0;
            let camera = Camera::new([48, 48]).center(center).zoom(zoom).rotation(rotation).snap(snap);
            assert_pixels(&rig.picture_from(&mut scene, &camera), |_, _| Color::rgb(128, 128, 128));
        }
    }
}

#[test]
fn a_white_shape_on_clear_black_has_no_dark_fringe() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([40, 40]), stage());
    scene.background = Color::WHITE;
    let shape =
        scene.add_image(atlas(5, 5, |x, y| if (x + y) % 3 == 0 { Color::WHITE } else { Color::TRANSPARENT })).unwrap();
    scene.add(group, Sprite::new(shape).at([20.3, 19.6]).scale(6.1).rotation(0.4)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::WHITE);
}

#[test]
fn snapping_keeps_a_linear_sprite_sharp() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([9, 9]), stage());
    let checks = scene.add_image(atlas(3, 3, |x, y| if (x + y) % 2 == 0 { RED } else { BLUE })).unwrap();
    let id = scene.add(group, Sprite::new(checks).at([4.5, 4.5])).unwrap();
    let sharp = rig.picture(&mut scene);
    scene.edit(id).unwrap().move_by([-0.3, -0.4]);
    assert_same(&rig.picture_from(&mut scene, &Camera::new([9, 9]).center([4.1, 3.8]).snap(true)), &sharp);
}

#[test]
fn far_from_the_origin_looks_like_the_origin() {
    let mut rig = Rig::new([64, 64]);
    let [near, far] = [0.0, 1e12].map(|origin| {
        let (mut scene, _, _) = stage();
        let tile = scene.add_image(atlas(8, 8, |x, y| Color::rgb(x as u8 * 30, y as u8 * 30, 0))).unwrap();
        let group = scene.add_group(Group::new().origin([origin, -origin]));
        scene
            .add_batch(
                group,
                (0..100).map(|i| Sprite::new(tile).at([(60_000 + i % 10 * 8) as f32, (i / 10 * 8) as f32])),
            )
            .unwrap();
        rig.picture_from(&mut scene, &Camera::new([64, 64]).center([origin + 60_036.375, 35.8125 - origin]).zoom(1.7))
    });
    assert!(near.pixels().filter(|pixel| pixel[0] > 0).count() > 3000);
    assert_same(&far, &near);
}

#[test]
fn values_that_are_not_finite_are_skipped_and_counted_and_zeros_are_harmless() {
    let mut rig = Rig::new([8, 8]);
    let fields: [fn(Sprite, f32) -> Sprite; 14] = [
        |sprite, value| sprite.at([value, 4.0]),
        |sprite, value| sprite.at([4.0, value]),
        |sprite, value| sprite.scale_xy([value, 2.0]),
        |sprite, value| sprite.scale_xy([2.0, value]),
        Sprite::rotation,
        Sprite::height,
        Sprite::depth,
        |sprite, value| sprite.pivot([value, 0.5]),
        |sprite, value| sprite.crop([value, 0.0, 1.0, 1.0]),
        |sprite, value| sprite.crop([0.0, 0.0, 1.0, value]),
        |sprite, value| sprite.nine_slice([value, 1.0]),
        |sprite, value| sprite.tiled([1.0, value]),
        |sprite, value| sprite.tiled(Tiling::new([1.0; 2]).offset([value, 0.0])),
        |sprite, value| sprite.tiled(Tiling::new([1.0; 2]).velocity([0.0, value])),
    ];
    for (value, invalid) in
        [(f32::NAN, 14), (f32::INFINITY, 14), (f32::NEG_INFINITY, 14), (0.0, 0), (-0.0, 0), (1e30, 0)]
    {
        let (mut scene, group, white) = stage();
        scene.edit_group(group).unwrap().order = Order::Iso;
        scene.add_batch(group, fields.map(|set| set(block(white, [3, 3, 2, 2], RED), value))).unwrap();
        let picture = rig.picture(&mut scene);
        assert_eq!(
            (rig.counters().invalid, picture[(3, 3)][0]),
            (invalid, if invalid == 0 { 255 } else { 0 }),
            "{value}"
        );

        scene.edit_group(group).unwrap().origin.x = f64::NAN;
        assert_pixels(&rig.picture(&mut scene), |_, _| Color::BLACK);
        assert_eq!(rig.counters().invalid, 14);
    }
}
