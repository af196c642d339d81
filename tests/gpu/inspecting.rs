//! The settings that show what the renderer does.

use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, assert_same, block, bytes, numbered, stage};
use throng::{Area, Camera, Clear, Color, Culling, Group, Order, Pass, Pick, Raster, Settings};

#[test]
fn overdraw_counts_the_fragments_that_are_drawn() {
    let mut rig = Rig::new([300, 8]);
    let (mut scene, group, white) = stage();
    scene.background = BLUE;
    scene.add_batch(group, (1..300).map(|left| block(white, [left, 0, 300, 8], RED.with_alpha(9)))).unwrap();
    rig.settings().overdraw = true;
    let camera = rig.camera();
    for raster in [Raster::Indirect, Raster::Tiled] {
        rig.settings().raster = raster;
        assert_pixels(&rig.shot(&mut scene, &camera, Culling::View), |x, _| Settings::heat(x.min(255) as u8));
    }
    scene.add(group, block(white, [0, 0, 300, 8], GREEN).scale(900.0)).unwrap();
    assert_pixels(&rig.shot(&mut scene, &camera, Culling::Occlusion), |_, _| Settings::heat(1));
    assert_eq!([8, 64, 255].map(Settings::heat), [Color::rgb(255, 32, 8), Color::rgb(255, 255, 64), Color::WHITE]);
}

#[test]
fn the_highlight_marks_selected_sprites_alone_and_keeps_their_alpha() {
    let mut rig = Rig::new([32, 16]);
    let (mut scene, group, white) = stage();
    scene.background = Color::TRANSPARENT;
    scene.add(group, block(white, [0, 0, 20, 16], RED.with_alpha(128)).selected(true)).unwrap();
    scene.add(group, block(white, [16, 0, 16, 16], GREEN)).unwrap();
    for raster in [Raster::Indirect, Raster::Tiled] {
        (rig.settings().raster, rig.settings().highlight) = (raster, false);
        let plain = rig.picture(&mut scene);
        rig.settings().highlight = true;
        for (x, y, pixel) in rig.picture(&mut scene).enumerate_pixels() {
            assert!(pixel[3] == plain[(x, y)][3] && (*pixel == plain[(x, y)]) == (x >= 16), "{x}, {y}");
        }
    }
}

#[test]
fn frozen_culling_draws_what_the_old_camera_would_from_anywhere() {
    let mut rig = Rig::new([64, 64]);
    let (mut scene, _, white) = stage();
    let group = scene.add_group(Group::new().order(Order::Depth));
    let mut add = |rect, number, depth| scene.add(group, block(white, rect, numbered(number)).depth(depth)).unwrap();
    // A wall that is sorted in front, one sprite behind it, one beside it, and one out of view.
    let [wall, hidden, _, outside] = [
        add([0, 0, 40, 64], 0, 1.0),
        add([12, 12, 8, 8], 1, 0.0),
        add([48, 12, 8, 8], 2, 0.0),
        add([96, 12, 8, 8], 3, 0.0),
    ];
    let near = rig.camera();
    let far = rig.camera().zoom(0.25);
    let whole = rig.picture_from(&mut scene, &near);
    for (culling, raster, drawn) in [
        (Culling::Auto, Raster::Indirect, 2),
        (Culling::View, Raster::Indirect, 3),
        (Culling::Auto, Raster::Tiled, 3),
        (Culling::Off, Raster::Indirect, 4),
    ] {
        (rig.settings().freeze_culling, rig.settings().raster) = (true, raster);
        assert_same(&rig.shot(&mut scene, &near, culling), &whole);
        let picking = scene.pick(Pick::within([0.0; 2], [64.0; 2])).unwrap();
        let afar = rig.shot(&mut scene, &far, culling);
        assert_eq!(
            (rig.counters().visible, rig.counters().passes, scene.picked(&picking).unwrap().len()),
            (drawn, 1, drawn as usize)
        );
        assert_eq!(afar[(49, 28)].0, bytes(if drawn == 4 { numbered(3) } else { Color::BLACK }));
        rig.settings().freeze_culling = false;
        assert_eq!(rig.shot(&mut scene, &far, culling)[(49, 28)].0, bytes(numbered(3)));
    }

    // It follows the scene, and leaves a pass with its own camera alone.
    rig.settings().freeze_culling = true;
    rig.shot(&mut scene, &near, Culling::Auto);
    scene.remove(wall).unwrap();
    let own = Pass::new().camera(Camera::new([8, 8]).center(scene.get(outside).unwrap().position.as_dvec2()));
    scene.passes = vec![Pass::new(), own.viewport(Area::Pixels([0, 0, 8, 8])).clear(Clear::Keep)];
    let afar = rig.shot(&mut scene, &far, Culling::Auto);
    let at = far.world_to_screen(scene.get(hidden).unwrap().position).as_uvec2();
    assert_eq!(
        [afar[(at.x, at.y)].0, afar[(4, 4)].0, afar[(49, 28)].0],
        [numbered(1), numbered(3), Color::BLACK].map(bytes)
    );
}
