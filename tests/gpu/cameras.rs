//! Perspective, ordering by view, and pixel art. `reference` has every projection at random.

use super::Rig;
use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, assert_pixels, assert_same, atlas, block, numbered, stage};
use std::f32::consts::PI;
use throng::glam::Mat4;
use throng::{
    Area, Blend, Camera, Clear, Color, Facing, Filter, Group, Order, Pass, Perspective, Projection, Sprite, Vec2,
};

fn eye(size: [u32; 2], pitch: f32) -> Camera {
    Camera::with(
        size,
        Projection::Perspective(Perspective { distance: 100.0, pitch, far: 1000.0, ..Default::default() }),
    )
}

#[test]
fn the_frustum_drops_what_is_behind_beside_and_beyond() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([32, 32]), stage());
    for facing in [Facing::Camera, Facing::Upright, Facing::Ground] {
        let places = [[0.0, 0.0], [0.0, 200.0], [0.0, 115.0], [300.0, 0.0], [-300.0, 0.0], [0.0, -1100.0]];
        scene.add_batch(group, places.map(|at| Sprite::new(white).at(at).scale(10.0).facing(facing))).unwrap();
    }
    assert_eq!(rig.picture_from(&mut scene, &eye([32, 32], 0.3))[(16, 16)].0, [255; 4]);
    assert_eq!((rig.counters().visible, rig.counters().invalid), (3, 0));
}

#[test]
fn ground_tiles_meet_exactly_also_where_they_pass_under_the_eye() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([64, 48]), stage());
    let tile = |i: i32| Sprite::new(white).at([(i % 30 * 40 - 580) as f32, (i / 30 * 40 - 580) as f32]).scale(40.0);
    scene
        .add_batch(group, (0..900).map(|i| tile(i).facing(Facing::Ground).tint(Color::WHITE.with_alpha(128))))
        .unwrap();
    for step in 0..8 {
        let mut camera = eye([64, 48], 0.9).rotation(step as f32 * 0.41);
        camera.zoom_about([32.0, 24.0], 1.0 + step as f32);
        assert_pixels(&rig.picture_from(&mut scene, &camera), |_, _| Color::rgb(128, 128, 128));
    }
}

#[test]
fn view_and_distance_put_the_nearer_in_front_as_the_camera_orbits() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([9, 9]), stage());
    let sprites =
        [([0.0, 3.0], 0.0, RED), ([0.0, -3.0], 0.0, GREEN), ([3.0, 0.0], 0.0, BLUE), ([0.0, 0.0], 2.0, Color::WHITE)];
    scene
        .add_batch(
            group,
            sprites.map(|(at, height, color)| Sprite::new(white).at(at).height(height).scale(50.0).tint(color)),
        )
        .unwrap();
    let flat = Camera::with([9, 9], Projection::Flat);
    for (order, camera, front) in [
        (Order::View, eye([9, 9], 0.3), RED),
        (Order::View, eye([9, 9], 1.5).rotation(PI), GREEN),
        (Order::View, eye([9, 9], 0.3).rotation(-PI / 2.0), BLUE),
        (Order::View, eye([9, 9], 0.3).y_up(true), GREEN),
        (Order::View, flat.rotation(PI), GREEN),
        (Order::View, Camera::with([9, 9], Projection::Isometric).rotation(-0.5), BLUE),
        (Order::Y, flat.y_up(true), GREEN),
        (Order::Distance, eye([9, 9], 0.3), RED),
        (Order::Distance, eye([9, 9], 1.5), Color::WHITE),
    ] {
        scene.edit_group(group).unwrap().order = order;
        assert_eq!(rig.picture_from(&mut scene, &camera)[(4, 4)].0, crate::rig::bytes(front), "{order:?} {camera:?}");
    }
}

#[test]
fn an_orthographic_matrix_draws_as_the_flat_camera_does() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([32, 16]), stage());
    let image = scene.add_image(atlas(4, 4, |x, y| numbered(y * 4 + x)).filter(Filter::Nearest)).unwrap();
    scene.add(group, Sprite::new(image).at([9.0, 6.0]).scale(2.0)).unwrap();
    let matrix = throng::glam::camera::rh::proj::vulkan::orthographic(0.0, 32.0, 0.0, 16.0, -1.0, 1.0);
    let flat = rig.picture_from(&mut scene, &Camera::new([32, 16]).y_up(true));
    assert_eq!(flat[(5, 6)].0, crate::rig::bytes(numbered(0)));
    assert_same(&rig.picture_from(&mut scene, &Camera::with([32, 16], Projection::Matrix(matrix)).y_up(true)), &flat);

    for (camera, cause) in [
        (Camera::with([32, 16], Projection::Matrix(Mat4::ZERO)), "matrix"),
        (Camera::with([32, 16], Projection::Matrix(Mat4::NAN)), "matrix"),
        (
            Camera::with([32, 16], Projection::Perspective(Perspective { near: 0.0, ..Default::default() })),
            "0 < near < far",
        ),
        (eye([32, 16], 1.0).snap(true), "cannot snap"),
        (Camera::pixel_art([0, 9]), "resolution"),
        (Camera::pixel_art([90_000, 9]), "90000x9"),
    ] {
        assert_refused(rig.draw(&mut scene, &camera), &[cause]);
    }
}

#[test]
fn under_snapping_a_followed_sprite_stands_still_and_the_scenery_moves_as_one() {
    let mut rig = Rig::new([25, 24]);
    for (zoom, side) in [(1.0, 5), (1.0, 4), (3.0, 3)] {
        let (mut scene, group, _) = stage();
        let image = scene.add_image(atlas(side, side, |x, y| numbered((y * 5 + x) * 9))).unwrap();
        let scenery = scene.add_group(Group::new());
        scene.add_batch(scenery, [[-1.3, 1.5], [1.6, -0.8]].map(|at| Sprite::new(image).at(at))).unwrap();
        let hero = scene.add(group, Sprite::new(image)).unwrap();
        let [followed, passed] = [group, scenery].map(|shown| {
            scene.passes = vec![Pass::new().only([shown])];
            Vec::from_iter((0..21).map(|step| {
                let at = Vec2::new(0.05, -0.025) * step as f32;
                scene.edit(hero).unwrap().at(at);
                rig.picture_from(&mut scene, &Camera::new([25, 24]).center(at.as_dvec2()).zoom(zoom).snap(true))
            }))
        });
        followed.iter().for_each(|picture| assert_same(picture, &followed[0]));
        // The lit pixels, counted from the first of them.
        let pattern = |picture: &throng::RgbaImage| {
            let lit: Vec<_> = picture.pixels().enumerate().filter(|(_, pixel)| pixel[0] > 0).collect();
            Vec::from_iter(lit.iter().map(|&(at, pixel)| (at - lit[0].0, *pixel)))
        };
        assert!(passed[0] != passed[20] && passed.iter().all(|picture| pattern(picture) == pattern(&passed[0])));
    }
}

#[test]
fn a_resolution_is_enlarged_by_a_whole_factor_between_black_bars() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([8, 6]), stage());
    scene.background = BLUE;
    scene.add(group, block(white, [2, 1, 5, 3], RED).rotation(0.5)).unwrap();
    let small = rig.picture(&mut scene);
    let small = |x, y| bytemuck::pod_read_unaligned(&small[(x, y)].0);
    for (size, scale, [left, top]) in
        [([8, 6], 1, [0, 0]), ([29, 19], 3, [2, 0]), ([17, 40], 2, [0, 14]), ([4, 2], 1, [-2, -2])]
    {
        rig.resize(size).unwrap();
        let picture = rig.picture_from(&mut scene, &Camera::pixel_art([8, 6]));
        assert_pixels(&picture, |x, y| {
            match [(x, left), (y, top)].map(|(at, start)| (at as i32 - start).div_euclid(scale)) {
                [x @ 0..8, y @ 0..6] => small(x as u32, y as u32),
                _ => Color::BLACK,
            }
        });
    }

    // A later pass at the same resolution works on what is there.
    let shade = scene.add_group(Group::new());
    scene.add(shade, block(white, [0, 0, 8, 6], Color::rgb(255, 255, 0)).blend(Blend::Multiply)).unwrap();
    scene.passes = vec![
        Pass::new().only([group]),
        Pass::new().only([shade]).clear(Clear::Keep).scissor(Area::Pixels([0, 0, 8, 12])),
    ];
    rig.resize([16, 12]).unwrap();
    let picture = rig.picture_from(&mut scene, &Camera::pixel_art([8, 6]));
    assert_pixels(&picture, |x, y| if x < 8 { Color { b: 0, ..small(x / 2, y / 2) } } else { small(x / 2, y / 2) });
}
