//! Bloom, blur, grades and materials between the world and the HUD, and trails.

use super::Rig;
use crate::errors::assert_refused;
use crate::rig::{
    BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, atlas, block, bytes, custom, painted, stage,
};
use std::time::Duration;
use throng::{
    Area, Atlas, Blend, Bloom, Camera, Clear, Color, Effect, Format, Group, GroupId, ImageId, Lut, Material, Pass,
    Pick, RgbaImage, Scene, Sprite, Vec3,
};

const SIZE: [u32; 2] = [45, 27];

fn invert() -> Effect {
    Effect::grade(Lut::from_fn(2, |color| 1.0 - color).unwrap())
}

/// A red block whose `user` value is 1, partly under a green one of a HUD, whose value is 2.
fn world_and_hud() -> (Scene, [GroupId; 2], ImageId) {
    let (mut scene, world, white) = stage();
    let hud = scene.add_group(Group::new().screen([0.0, 0.0]));
    scene.add(world, block(white, [2, 2, 6, 4], RED).user(1)).unwrap();
    scene.add(hud, block(white, [6, 0, 4, 4], GREEN).user(2)).unwrap();
    (scene, [world, hud], white)
}

/// What [`invert`] makes of a picture of [`world_and_hud`].
fn inverted(plain: &RgbaImage) -> impl Fn(u32, u32) -> Color {
    |x, y| match plain[(x, y)].0 {
        [0, 255, 0, _] => GREEN,
        [r, g, b, a] => Color::rgba(255 - r, 255 - g, 255 - b, a),
    }
}

#[test]
fn neutral_effects_change_no_byte() {
    let (mut rig, (mut scene, [world, hud], white)) = (Rig::new(SIZE), world_and_hud());
    let noise = scene.add_image(atlas(8, 8, |x, y| Color::rgba(x as u8 * 31, y as u8 * 29, 77, 200))).unwrap();
    scene.add(world, Sprite::new(noise).at([20.3, 12.6]).scale(2.7).rotation(0.4)).unwrap();
    // The tiled rasteriser rounds the world before it draws the HUD, which only an opaque HUD cannot show.
    let alpha = if Rig::TILED { 255 } else { 100 };
    scene.add(hud, block(white, [10, 8, 30, 8], BLUE.with_alpha(alpha))).unwrap();
    let material = scene.add_material(Material::flash()).unwrap();
    let plain = rig.picture(&mut scene);

    let identity = Effect::grade(Lut::from_fn(5, |color| color).unwrap());
    scene.effects = vec![Effect::blur(0.0), Bloom::new().intensity(0.0).into(), identity];
    assert_same(&rig.picture(&mut scene), &plain);
    rig.assert_draws(1);
    // These are not known to be neutral, and so they run.
    scene.effects = vec![Effect::material(material), Bloom::new().threshold(1.0).into(), invert(), invert()];
    assert_same(&rig.picture(&mut scene), &plain);
    rig.assert_draws(2);
    assert_eq!(rig.counters().passes, 1);
}

#[test]
fn effects_keep_the_framing_spare_the_hud_and_hide_nothing_from_picks() {
    let (mut rig, (mut scene, [world, hud], _)) = (Rig::new(SIZE), world_and_hud());
    let half = |x| Pass::new().only([world]).viewport(Area::Fraction([x, 0.0, 0.5, 1.0]));
    let split = vec![half(0.0), half(0.5), Pass::new().only([hud]).clear(Clear::Keep)];
    let mut pixel_art = Camera::pixel_art([16, 9]);
    pixel_art.size = [48, 27];
    for (camera, passes, scale) in
        [(Camera::new(SIZE), vec![], 1.0), (Camera::new([80, 20]), split, 1.0), (pixel_art, vec![], 3.0)]
    {
        rig.resize(camera.size).unwrap();
        let camera = if passes.is_empty() { camera } else { camera.center([20.0, 10.0]) };
        (scene.passes, scene.effects) = (passes, vec![]);
        let plain = rig.picture_from(&mut scene, &camera);
        scene.effects = vec![invert()];
        let pickings = [3.5, 6.5].map(|x| scene.pick(Pick::at([x * scale, 2.5 * scale])).unwrap());
        assert_pixels(&rig.picture_from(&mut scene, &camera), inverted(&plain));
        rig.finish().unwrap();
        assert_eq!(pickings.map(|picking| scene.picked(&picking).unwrap()[0].user), [1, 2]);
    }
}

#[test]
fn a_pass_overrides_the_effects_and_a_hud_behind_the_world_is_covered() {
    let (mut rig, (mut scene, [_, hud], _)) = (Rig::new(SIZE), world_and_hud());
    let plain = rig.picture(&mut scene);
    (scene.effects, scene.passes) = (vec![invert()], vec![Pass::new().effects([])]);
    assert_same(&rig.picture(&mut scene), &plain);
    // A pause menu has its effects change all that lies under it.
    scene.passes =
        vec![Pass::new().except([hud]).effects([]), Pass::new().only([hud]).clear(Clear::Keep).effects([invert()])];
    assert_pixels(&rig.picture(&mut scene), inverted(&plain));

    scene.passes.clear();
    scene.edit_group(hud).unwrap().layer = -1;
    let picture = rig.picture(&mut scene);
    assert_eq!([picture[(9, 0)].0, picture[(7, 3)].0], [[255, 0, 255, 255], [0, 255, 255, 255]]);
}

#[test]
fn a_blur_is_a_gaussian_of_any_radius_that_stays_in_its_viewport() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([300, 9]), stage());
    // The left view has an edge from black to white in its middle, and the right one is evenly coloured.
    scene.add(group, block(white, [125, 0, 200, 9], Color::WHITE)).unwrap();
    let (even, camera) = (Color::rgb(201, 99, 3), Camera::new([250, 9]));
    let right = Pass::new().only([]).viewport(Area::Pixels([250, 0, 50, 9])).clear(Clear::Color(even));
    scene.passes = vec![right, Pass::new().camera(camera).viewport(Area::Pixels([0, 0, 250, 9]))];
    for radius in [1.0, 1.9, 2.0, 7.0, 24.0] {
        scene.effects = vec![Effect::blur(radius)];
        let bell = |offset: i32| (-0.5 * (offset as f32 / radius).powi(2)).exp();
        let wanted = |x: u32| 255.0 * (125 - x as i32..200).map(bell).sum::<f32>() / (-200..200).map(bell).sum::<f32>();
        for (x, _, pixel) in rig.picture(&mut scene).enumerate_pixels() {
            let is_right =
                if x < 250 { (f32::from(pixel[1]) - wanted(x)).abs() < 3.0 } else { pixel.0 == [201, 99, 3, 255] };
            assert!(is_right, "with radius {radius}, column {x} is {pixel:?} and not {}", wanted(x));
        }
    }
}

#[test]
fn white_glows_widely_smoothly_and_alike_wherever_it_lies() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([257, 255]), stage());
    let spark = scene.add(group, block(white, [0, 0, 9, 9], Color::rgb(150, 150, 150))).unwrap();
    let grey = rig.picture(&mut scene);
    scene.effects = vec![Effect::bloom()];
    assert_same(&rig.picture(&mut scene), &grey);

    scene.edit(spark).unwrap().tint(Color::WHITE);
    let mut profile = |shift: u32| {
        scene.edit(spark).unwrap().at([shift as f32 + 100.5, shift as f32 + 100.5]);
        let picture = rig.picture(&mut scene);
        Vec::from_iter((5..80).map(|offset| i32::from(picture[(100 + shift + offset, 100 + shift)][0])))
    };
    let first = profile(0);
    assert!(first[0] > 50 && first[40] > 2 && first.is_sorted_by(|near, far| near >= far), "{first:?}");
    for shift in [1, 2, 7, 21] {
        let moved = profile(shift);
        assert!(first.iter().zip(&moved).all(|(a, b)| (a - b).abs() <= 3), "{first:?} became {moved:?}");
    }
}

#[test]
fn a_grade_follows_its_curves_and_cube_in_any_format() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([16, 16]), stage());
    let color = |x: u32, y: u32| Color::rgb(x as u8 * 17, y as u8 * 17, (x * y) as u8);
    let image = scene.add_image(atlas(16, 16, color)).unwrap();
    scene.add(group, Sprite::new(image).at([8.0, 8.0])).unwrap();
    // The curves halve each channel, and the cube turns the channels round.
    let mut text = String::from("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 3\n0 0 0\n1 1 1\n");
    text.extend((0..27).map(|i| [i / 3 % 3, i / 9, i % 3].map(|at| format!("{} ", at as f32 / 2.0)).concat() + "\n"));
    scene.effects = vec![Effect::Grade { lut: Lut::from_cube(&text).unwrap(), strength: 0.75 }];
    for format in [Format::Rgba8, Format::Half] {
        rig.set_format(format).unwrap();
        assert_near(&rig.picture(&mut scene), |x, y| {
            let Color { r, g, b, .. } = color(x, y);
            let from = Vec3::from([r, g, b].map(f32::from));
            from.lerp(Vec3::new(from.y, from.z, from.x) / 2.0, 0.75)
        });
    }
}

#[test]
fn a_material_sees_the_picture_its_data_and_the_ground() {
    let (mut rig, (mut scene, _, _)) = (Rig::new(SIZE), world_and_hud());
    let body = "return vec4(image(f.uv - vec2(3.0 / f.size.x, 0.0)).r, f.data.x, (f.position.x + 0.5) / 255.0, 1.0);";
    let material = scene.add_material(custom(body)).unwrap();
    scene.effects = vec![Effect::Material { material, data: [0.2, 0.0, 0.0, 0.0].into() }];
    scene.passes = vec![Pass::new().viewport(Area::Pixels([5, 7, 40, 20]))];
    let picture = rig.picture_from(&mut scene, &Camera::new(SIZE).center([22.0, 10.0]));
    // The block starts at the viewport's left edge, past which the picture is clamped.
    let row = Vec::from_iter((5..15).map(|x| picture[(x, 12)].0));
    assert_eq!(row, Vec::from_iter((0..10).map(|x| [if x < 9 { 255 } else { 0 }, 51, x + 3, 255])));
}

#[test]
fn prepared_effects_need_no_pipeline_as_they_and_the_hud_come_and_go() {
    let (mut rig, (mut scene, [_, hud], _)) = (Rig::new(SIZE), world_and_hud());
    let camera = rig.camera();
    scene.effects = vec![Effect::blur(0.0), Bloom::new().intensity(0.0).into()];
    rig.prepare(&mut scene, &camera).unwrap();
    for (radius, intensity, visible) in [(1.0, 0.0, true), (9.0, 1.0, true), (0.0, 1.0, false), (0.0, 0.0, true)] {
        scene.effects = vec![Effect::blur(radius), Bloom::new().intensity(intensity).into()];
        scene.edit_group(hud).unwrap().visible = visible;
        rig.picture(&mut scene);
    }
    assert_eq!(rig.totals().counters.pipelines_made, 0);
}

#[test]
fn a_prepared_pass_may_apply_effects_to_what_its_target_has_kept() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), stage());
    let (target, camera) = (scene.add_image(Atlas::target(SIZE, Format::Rgba8).unwrap()).unwrap(), rig.camera());
    scene.add(group, block(white, [0, 0, 2, 2], RED).blend(Blend::Additive)).unwrap();
    scene.passes = vec![Pass::new().target(target).clear(Clear::Keep).effects([Effect::blur(1.0)])];
    rig.prepare(&mut scene, &camera).unwrap();
    rig.draw(&mut scene, &camera).unwrap();
    assert_eq!(rig.counters().pipelines_made, 0);
}

#[test]
fn a_trail_keeps_its_hue_and_is_gone_on_time_at_any_frame_rate() {
    let mut rig = Rig::new([2, 2]);
    for (format, fps) in [(Format::Rgba8, 10), (Format::Rgba8, 150), (Format::Srgb8, 10), (Format::Half, 10)] {
        let (mut scene, ink, white) = stage();
        scene.background = Color::TRANSPARENT;
        let (target, shown) = (scene.add_image(Atlas::screen_target(format)).unwrap(), scene.add_group(Group::new()));
        scene.add(shown, Sprite::new(target).at([1.0, 1.0])).unwrap();
        scene.passes = vec![Pass::new().only([ink]).target(target).trail(1.0), Pass::new().only([shown])];
        scene.add_once(ink, block(white, [0, 0, 2, 2], Color::rgb(255, 80, 0))).unwrap();
        let camera = rig.camera();
        for frame in 0..=fps {
            scene.clock = Duration::from_secs(frame) / fps as u32;
            let [red, green, _, alpha] = rig.render(&mut scene, &camera).unwrap()[(1, 1)].0;
            if frame == fps / 2 {
                assert!(red >= 250 && green.abs_diff(80) <= 8 && alpha.abs_diff(128) <= 1, "{red} {green} {alpha}");
            }
        }
        assert_pixels(&rig.read_premultiplied().unwrap(), |_, _| Color::TRANSPARENT);
    }
}

#[test]
fn a_translucent_veil_leaves_no_ghost_and_spares_what_it_does_not_cover() {
    let mut rig = Rig::new([256, 2]);
    let (paper, camera) = (Color::rgb(0, 255, 90), rig.camera());
    // The last veil is opaque, and its group is faded instead.
    for (format, alpha, opacity) in [(Format::Rgba8, 40, 1.0), (Format::Srgb8, 40, 1.0), (Format::Rgba8, 255, 0.16)] {
        let (mut scene, group, white) = stage();
        scene.edit_group(group).unwrap().opacity = opacity;
        let target = scene.add_image(Atlas::target([256, 2], format).unwrap()).unwrap();
        let ramp = |x: u32| Color::rgb(x as u8, x as u8, x as u8);
        scene.update_image(target, &painted(256, 2, |x, _| ramp(x))).unwrap();
        scene.add(group, block(white, [0, 0, 256, 1], paper.with_alpha(alpha))).unwrap();
        scene.passes = vec![Pass::new().target(target).clear(Clear::Keep)];
        for _ in 0..60 {
            rig.draw(&mut scene, &camera).unwrap();
        }
        let reading = scene.read_target(target).unwrap();
        rig.render(&mut scene, &camera).unwrap();
        // A device may decode sRGB so roughly that a pixel goes back and forth between the two nearest levels.
        // The half floats in which a faded group is flattened do the same.
        let slack = u8::from(format == Format::Srgb8 || opacity < 1.0);
        for (x, y, pixel) in reading.picture().unwrap().unwrap().enumerate_pixels() {
            let (wanted, slack) = if y == 0 { (bytes(paper), slack) } else { (bytes(ramp(x)), 0) };
            assert!((0..4).all(|at| pixel[at].abs_diff(wanted[at]) <= slack), "{format:?} has {pixel:?} at {x}, {y}");
        }
    }
}

#[test]
fn wrong_effects_and_trails_are_refused_with_their_place() {
    let (mut rig, (mut scene, _, _)) = (Rig::new(SIZE), world_and_hud());
    let camera = rig.camera();
    scene.effects = vec![Effect::bloom(), Effect::blur(f32::NAN)];
    assert_refused(rig.draw(&mut scene, &camera), &["effects[1]", "radius must be from 0 to 4096"]);
    scene.effects.clear();

    let target = scene.add_image(Atlas::screen_target(Format::Rgba8)).unwrap();
    let reader = scene.add_material(Material::flash().map(target).unwrap()).unwrap();
    for (pass, cause) in [
        (Pass::new().effects([Bloom::new().intensity(-1.0).into()]), "intensity"),
        (Pass::new().target(target).effects([Effect::material(reader)]), "samples its own target"),
        (Pass::new().trail(1.0), "needs a target"),
        (Pass::new().target(target).trail(0.0), "more than 0 seconds"),
    ] {
        scene.passes = vec![pass];
        assert_refused(rig.draw(&mut scene, &camera), &["pass 0", cause]);
    }
}

/// One mesh is enough layers for a pass to need a working image, which its world and its HUD must agree on.
#[test]
fn a_lone_translucent_mesh_shows_through_effects_in_the_world_or_the_hud_and_is_foreseen() {
    for mesh_is_in_hud in [false, true] {
        let (mut rig, (mut scene, world, white)) = (Rig::new([4, 2]), stage());
        let hud = scene.add_group(Group::new().screen([0.0, 0.0]));
        let square = scene.add_mesh(&throng::Mesh::grid([1.0; 2], [1; 2])).unwrap();
        let [left, right] = [0, 2].map(|x| block(white, [x, 0, 2, 2], Color::WHITE.with_alpha(51)));
        scene.add(world, if mesh_is_in_hud { left } else { left.mesh(square) }).unwrap();
        scene.add(hud, if mesh_is_in_hud { right.mesh(square) } else { right }).unwrap();
        scene.effects = vec![invert()];
        let camera = rig.camera();
        rig.prepare(&mut scene, &camera).unwrap();
        assert_near(&rig.picture(&mut scene), |x, _| Vec3::splat(if x < 2 { 204.0 } else { 255.0 }));
        assert_eq!(rig.totals().counters.pipelines_made, 0);
    }
}
