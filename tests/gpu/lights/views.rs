//! Lights under every kind of camera and pass.

use super::Rig;
use super::model::{AMBIENT, SIZE, center, floor, levels, lit_by};
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_same, block, stage};
use throng::{
    Area, Atlas, Camera, Clear, Color, Culling, DVec2, Effect, Facing, Format, Group, LightSource, Lighting, Lut, Pass,
    PassLighting, Perspective, Projection, Sprite, Vec2, Vec3,
};

fn lamps() -> [Sprite; 3] {
    [
        Sprite::light(30.0).at([10.0, 5.0]).tint(RED),
        Sprite::light(LightSource::spot(50.0, 1.2)).at([-30.0, -20.0]).rotation(0.6).tint(GREEN),
        // Under perspective this one reaches behind the eye.
        Sprite::light(120.0).at([0.0, 90.0]).tint(BLUE),
    ]
}

#[test]
fn lights_lie_on_the_ground_under_every_camera() {
    let (mut rig, (mut scene, group, _)) = (Rig::new(SIZE), floor());
    scene.add_batch(group, lamps()).unwrap();
    let eye = Projection::Perspective(Perspective { distance: 70.0, pitch: 0.9, ..Perspective::default() });
    for projection in [Projection::Flat, Projection::Isometric, eye] {
        for (y_up, turn) in [(false, 0.0), (true, 0.7)] {
            let camera = Camera::with(SIZE, projection).center([3.0, -2.0]).zoom(1.3).y_up(y_up).rotation(turn);
            let ground = |x, y| camera.screen_to_world(center(x, y));
            assert_near(&rig.picture_from(&mut scene, &camera), |x, y| lit_by(&lamps(), ground(x, y)));
        }
    }
}

#[test]
fn a_light_of_a_hud_shines_on_the_ground_under_it() {
    let (mut rig, (mut scene, ..)) = (Rig::new(SIZE), floor());
    let (hud, lantern) = (scene.add_group(Group::new().screen([0.0; 2])), Sprite::light(20.0).at([70.0, 20.0]));
    scene.add(hud, lantern).unwrap();
    let camera = Camera::with(SIZE, Projection::Isometric).center([50.0, 9.0]).zoom(3.0);
    assert_near(&rig.picture_from(&mut scene, &camera), |x, y| lit_by(&[lantern], center(x, y)));
}

#[test]
fn each_pass_has_its_own_lights_and_lighting() {
    let (mut rig, (mut scene, ground, _)) = (Rig::new(SIZE), floor());
    let (lamps, [first, second, shown]) = (lamps(), [(); 3].map(|()| scene.add_group(Group::new())));
    scene.add_batch(first, lamps[..2].to_vec()).unwrap();
    scene.add(second, lamps[2]).unwrap();
    let target = scene.add_image(Atlas::target([48, 32], Format::Rgba8).unwrap()).unwrap();
    scene.add(shown, Sprite::new(target)).unwrap();
    let camera = Camera::new([48, 32]).center([0.0; 2]);
    let quarter = |x, y| Pass::new().camera(camera).viewport(Area::Fraction([x, y, 0.5, 0.5]));
    let dusk = Color::rgb(90, 60, 0);
    scene.passes = vec![
        Pass::new().camera(camera).only([ground, second]).target(target),
        quarter(0.0, 0.0).only([ground, first]),
        quarter(0.5, 0.0).except([shown]).lighting(Lighting::new(dusk)),
        quarter(0.0, 0.5).only([shown]).lighting(PassLighting::Unlit),
        quarter(0.5, 0.5).only([ground]),
    ];
    assert_near(&rig.picture(&mut scene), |x, y| {
        let ground = camera.screen_to_world(center(x % 48, y % 32));
        match [x / 48, y / 32] {
            [0, 0] => lit_by(&lamps[..2], ground),
            [1, 0] => lit_by(&lamps, ground) - levels(AMBIENT) + levels(dusk),
            [0, _] => lit_by(&lamps[2..], ground),
            _ => levels(AMBIENT),
        }
    });
    assert_eq!([rig.counters().passes, rig.counters().lights], [5, 6]);
}

#[test]
fn each_of_the_most_passes_has_its_own_light_map() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([256, 1]), floor());
    let light = Sprite::light(300.0).tint(RED);
    scene.add(group, light).unwrap();
    let pixel =
        |x| Pass::new().viewport(Area::Pixels([x, 0, 1, 1])).camera(Camera::new([1, 1]).center([f64::from(x), 0.0]));
    scene.passes = (0..256).map(pixel).collect();
    assert_near(&rig.picture(&mut scene), |x, _| lit_by(&[light], Vec2::new(x as f32, 0.0)));
    assert_eq!(rig.counters().lights, 256);
}

#[test]
fn effects_take_the_lit_world_and_leave_the_hud() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), floor());
    scene.add_batch(group, lamps()).unwrap();
    let hud = scene.add_group(Group::new().screen([0.0; 2]));
    scene.add(hud, block(white, [0, 0, 20, 20], GREEN)).unwrap();
    let swap = |color: Vec3| Vec3::new(color.z, color.x, color.y);
    scene.effects = vec![Effect::grade(Lut::from_fn(2, swap).unwrap())];
    // A second pass that keeps the picture shows that the first one's two parts leave its plans alone.
    scene.passes = vec![Pass::new(), Pass::new().only([hud]).clear(Clear::Keep)];
    let wanted = |x, y| if x < 20 && y < 20 { levels(GREEN) } else { swap(lit_by(&lamps(), center(x, y))) };
    assert_near(&rig.picture(&mut scene), wanted);
    assert_eq!([rig.counters().passes, rig.counters().lights], [2, 3]);
}

#[test]
fn light_has_the_pixels_of_pixel_art_and_snaps_with_them() {
    let (mut rig, (mut scene, group, _)) = (Rig::new(SIZE), floor());
    let light = Sprite::light(9.0).tint(RED);
    scene.add(group, light.at([10.3, 7.8])).unwrap();
    let camera = Camera::pixel_art([24, 16]).center([12.2, 7.9]);
    let wanted = |x, y| lit_by(&[light.at([10.0, 8.0])], center(x / 4, y / 4));
    assert_near(&rig.picture_from(&mut scene, &camera), wanted);
}

#[test]
fn far_from_the_origin_looks_like_the_origin() {
    let mut rig = Rig::new(SIZE);
    let [near, far] = [DVec2::ZERO, DVec2::new(3e11, -7e10)].map(|origin| {
        let (mut scene, group, _) = floor();
        scene.edit_group(group).unwrap().origin = origin;
        scene.add_batch(group, lamps()).unwrap();
        rig.picture_from(&mut scene, &Camera::new(SIZE).center(origin + 0.25).zoom(2.0))
    });
    assert_same(&far, &near);
    assert_near(&near, |x, y| lit_by(&lamps(), (center(x, y) - Vec2::new(48.0, 32.0)) / 2.0 + 0.25));
}

#[test]
fn a_standing_sprite_takes_light_from_a_foot_below_the_view() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), floor());
    let light = Sprite::light(6.0).at([48.0, 122.5]).tint(RED);
    scene.add(group, light).unwrap();
    let pole = Sprite::new(white).at(light.position).pivot([0.5, 1.0]).scale_xy([4.0, 149.0]).facing(Facing::Upright);
    scene.add(group, pole).unwrap();
    let ground = |x, y| if (46..50).contains(&x) { center(x, 122) } else { center(x, y) };
    assert_near(&rig.picture(&mut scene), |x, y| lit_by(&[light], ground(x, y)));
}

#[test]
fn a_raised_sprite_takes_light_from_the_ground_below_the_view() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), stage());
    scene.lighting = Some(Lighting::new(AMBIENT));
    let light = Sprite::light(6.0).at([48.0, 72.0]).tint(RED);
    scene.add_batch(group, [light, block(white, [0, 12, 96, 64], Color::WHITE).height(12.0)]).unwrap();
    assert_near(&rig.picture(&mut scene), |x, y| lit_by(&[light], center(x, y + 12)));
}

#[test]
fn frozen_culling_leaves_the_lights_to_the_live_camera() {
    let (mut rig, (mut scene, group, _)) = (Rig::new(SIZE), floor());
    let light = Sprite::light(30.0).at([340.0, 30.0]);
    scene.add(group, light).unwrap();
    rig.settings().freeze_culling = true;
    rig.picture(&mut scene);
    let camera = rig.camera().center([348.0, 32.0]);
    let picture = rig.shot(&mut scene, &camera, Culling::Auto);
    assert_near(&picture, |x, y| lit_by(&[light], center(x + 300, y)));
}
