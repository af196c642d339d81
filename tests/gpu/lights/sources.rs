//! Lights as sprites: their shapes, their number, and what they leave alone.

use super::Rig;
use super::model::{AMBIENT, SIZE, center, floor, in_own_space, levels, lit_by, shine};
use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_same, atlas, block, stage};
use throng::{
    Affine2, Color, DirectionalLight, Error, Filter, Group, LightSource, Lighting, Mesh, Pass, Pick, Scene, Sprite,
    Stage, Vec2, Vec3,
};

#[test]
fn points_and_spots_add_to_the_ambient_and_directional_light() {
    let (mut rig, (mut scene, group, _)) = (Rig::new(SIZE), floor());
    let lights = [
        Sprite::light(30.0).at([20.0, 20.0]).tint(Color::rgb(255, 160, 40)),
        Sprite::light(LightSource::point(9.0).strength(3.0)).at([64.0, 32.0]).tint(GREEN.with_alpha(100)),
        Sprite::light(12.0).at([40.3, 50.0]).scale_xy([3.0, 0.7]).rotation(0.5).tint(BLUE).height(20.0),
        Sprite::light(LightSource::spot(60.0, 0.9)).at([90.0, 5.0]).rotation(2.2),
        Sprite::light(LightSource::spot(25.0, 4.0)).at([25.0, 45.0]).flip_x(true).tint(RED),
        // This one lies outside the view, and reaches into it.
        Sprite::light(50.0).at([120.0, 70.0]).tint(Color::rgb(9, 200, 200)),
    ];
    scene.add_batch(group, lights).unwrap();
    scene.add(group, Sprite::light(99.0).hidden(true)).unwrap();
    let moon = DirectionalLight::new([1.0, 0.3]).color(Color::rgb(8, 20, 16)).strength(1.5);
    scene.lighting = Some(Lighting::new(AMBIENT).directional(moon));
    assert_near(&rig.picture(&mut scene), |x, y| lit_by(&lights, center(x, y)) + levels(moon.color) * 1.5);
    let stats = *rig.finish().unwrap();
    assert_eq!([stats.counters.lights, stats.counters.visible, stats.counters.passes], [6, 1, 1]);
    assert_eq!(stats.stage_ms(Stage::Lights).is_some(), stats.gpu_ms.is_some());
}

#[test]
fn a_group_moves_tints_dims_and_hides_its_lights() {
    let (mut rig, (mut scene, ..)) = (Rig::new(SIZE), floor());
    let transform = Affine2::from_scale_angle_translation([1.5, 0.8].into(), 0.4, [30.0, 10.0].into());
    let group = scene.add_group(Group::new().transform(transform).tint(Color::rgb(255, 51, 255)).opacity(0.5));
    let light = Sprite::light(LightSource::spot(40.0, 2.0)).at([3.0, 9.0]);
    scene.add(group, light).unwrap();
    let own = |x, y| shine(&light, transform.inverse().transform_point2(center(x, y)));
    assert_near(&rig.picture(&mut scene), |x, y| levels(AMBIENT) + own(x, y) * Vec3::new(0.5, 0.1, 0.5));
    scene.edit_group(group).unwrap().visible = false;
    assert_near(&rig.picture(&mut scene), |_, _| levels(AMBIENT));
}

#[test]
fn an_image_shines_from_its_pivot() {
    let (mut rig, (mut scene, group, _)) = (Rig::new(SIZE), floor());
    let texel = |x: u32, y: u32| Color::rgba(60 * x as u8, 200 * y as u8, 99, 255 - 40 * x as u8);
    let window = scene.add_image(atlas(4, 2, texel).filter(Filter::Nearest)).unwrap();
    let light = Sprite::new(window).shining(LightSource::image(30.0)).pivot([0.25, 0.5]);
    let lights = [light.at([20.0, 20.0]), light.at([70.0, 40.0]).rotation(std::f32::consts::FRAC_PI_2).flip_x(true)];
    scene.add_batch(group, lights).unwrap();
    let point = Sprite::light(20.0).at([40.0, 30.0]).tint(RED);
    scene.add(group, point).unwrap();
    assert_near(&rig.picture(&mut scene), |x, y| {
        // The right edge is three texels from the pivot, and lies at the radius.
        let texels = lights.iter().map(|light| in_own_space(light, center(x, y)) * 3.0 + 1.0);
        let inside = texels.filter(|at| at.cmpge(Vec2::ZERO).all() && at.x < 4.0 && at.y < 2.0);
        lit_by(&[point], center(x, y)) + inside.map(|at| levels(texel(at.x as u32, at.y as u32))).sum::<Vec3>()
    });
}

#[test]
fn each_of_any_number_of_lights_on_one_sprite_counts() {
    let mut rig = Rig::new([100, 100]);
    for count in [17, 257, 10_000] {
        let (mut scene, group, _) = floor();
        let lights = (0..count).map(|index| Sprite::light(0.9).at(center(index % 100, index / 100)).tint(RED));
        scene.add_batch(group, lights).unwrap();
        let red = |x, y| if y * 100 + x < count { levels(RED) } else { Vec3::ZERO };
        assert_near(&rig.picture(&mut scene), |x, y| levels(AMBIENT) + red(x, y));
        assert_eq!(rig.counters().lights, u64::from(count));
    }
}

#[test]
fn a_pile_of_lights_deeper_than_any_loop_limit_adds_up() {
    let mut rig = Rig::new([40, 8]);
    for (count, source) in [(70_000, LightSource::point(1e4)), (3000, LightSource::image(1e4))] {
        let (mut scene, group, white) = floor();
        // The pile has a share of the red each, and a few of its lights have a fair part of the green.
        let light = |index| match index % (count / 10) {
            0 => Sprite::new(white).shining(source.strength(0.06)).tint(GREEN),
            _ => Sprite::new(white).shining(source.strength(0.8 / (count - 10) as f32)).tint(RED),
        };
        scene.add_batch(group, (1..=count).map(light)).unwrap();
        assert_near(&rig.picture(&mut scene), |_, _| levels(AMBIENT) + Vec3::new(0.8, 0.6, 0.0) * 255.0);
    }
}

#[test]
fn lights_draw_nothing_hide_nothing_and_are_not_picked() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), stage());
    scene.add(group, block(white, [0, 0, 8, 8], RED).user(7)).unwrap();
    let without = rig.picture(&mut scene);
    let cover = block(white, [0, 0, 96, 64], GREEN);
    let light = scene.add(group, cover.shining(LightSource::image(2.0))).unwrap();
    for lighting in [None, Some(Lighting::new(Color::WHITE))] {
        scene.lighting = lighting;
        assert_same(&rig.picture(&mut scene), &without);
        assert_eq!(rig.counters().lights, u64::from(scene.lighting.is_some()));
        let picks = [Pick::at([4.0, 4.0]), Pick::within([0.0; 2], [90.0; 2])].map(|pick| scene.pick(pick).unwrap());
        rig.picture(&mut scene);
        for picking in picks {
            assert_eq!(Vec::from_iter(scene.picked(&picking).unwrap().iter().map(|hit| hit.user)), [7]);
        }
    }
    scene.edit(light).unwrap().light(None).unwrap();
    assert_eq!(scene.get(light).unwrap(), cover);
    assert_near(&rig.picture(&mut scene), |_, _| levels(GREEN));
}

#[test]
fn lights_cost_no_dispatch_and_no_image_without_lighting() {
    let (mut rig, (mut scene, _, _)) = (Rig::without_blocks(SIZE), floor());
    scene.lighting = None;
    let mut cost = |scene: &mut Scene| {
        rig.picture(scene);
        let counters = rig.counters();
        [counters.dispatches, counters.target_bytes]
    };
    let without = cost(&mut scene);
    let lamps = scene.add_group(Group::new());
    scene.add(lamps, Sprite::light(40.0)).unwrap();
    assert_eq!(cost(&mut scene), without);
}

#[test]
fn bad_lights_are_counted_and_bad_lighting_is_refused() {
    let (mut rig, (mut scene, group, _)) = (Rig::new(SIZE), floor());
    let good = Sprite::light(40.0).at([40.0, 30.0]);
    let invalid = [good.shining(f32::NAN), good.at(Vec2::INFINITY), good.shining(LightSource::spot(9.0, f32::NAN))];
    let dark = [good.shining(0.0), good.shining(-5.0), good.scale(0.0), good.tint(Color::TRANSPARENT)];
    scene.add_batch(group, invalid.into_iter().chain(dark)).unwrap();
    let id = scene.add(group, good).unwrap();
    assert_near(&rig.picture(&mut scene), |x, y| lit_by(&[good], center(x, y)));
    assert_eq!([rig.counters().invalid, rig.counters().lights], [3, 1]);

    // A light without an image can neither be drawn nor shine with one.
    assert!(matches!(scene.edit(id).unwrap().light(None), Err(Error::UnknownImage(_))));
    assert!(matches!(scene.add(group, Sprite::light(LightSource::image(9.0))), Err(Error::UnknownImage(_))));

    let camera = rig.camera();
    let with = |light| Lighting::new(AMBIENT).directional(light);
    scene.lighting = Some(with(DirectionalLight::new([1.0, 0.0]).strength(f32::NAN)));
    assert_refused(rig.draw(&mut scene, &camera), &["lighting.directional[0]", "strength"]);
    scene.lighting = None;
    scene.passes = vec![Pass::new().lighting(with(DirectionalLight::new([f32::NAN, 0.0])))];
    assert_refused(rig.draw(&mut scene, &camera), &["pass", "lighting.directional[0]", "direction"]);
}

#[test]
fn after_prepare_lights_come_and_go_without_a_new_pipeline() {
    let (mut rig, (mut scene, group, white)) = (Rig::with(Default::default(), SIZE), floor());
    let windows = scene.add_group(Group::new().visible(false));
    scene.add(windows, Sprite::new(white).shining(LightSource::image(9.0))).unwrap();
    let camera = rig.camera();
    rig.prepare(&mut scene, &camera).unwrap();
    let edits: [&dyn Fn(&mut Scene); 3] =
        [&|_| {}, &|scene| _ = scene.add(group, Sprite::light(9.0)).unwrap(), &|scene| {
            scene.edit_group(windows).unwrap().visible = true;
        }];
    for (lights, edit) in (0..).zip(edits) {
        edit(&mut scene);
        rig.draw(&mut scene, &camera).unwrap();
        assert_eq!([rig.counters().pipelines_made, rig.counters().lights], [0, lights]);
    }
}

#[test]
fn lights_with_shadows_pile_up_in_a_scene_without_blockers() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([40, 8]), floor());
    let light = Sprite::light(LightSource::point(1e4).strength(0.002).shadows(true)).tint(RED);
    scene.add_batch(group, vec![light; 300]).unwrap();
    assert_near(&rig.picture(&mut scene), |_, _| levels(AMBIENT) + levels(RED) * 0.6);
}

#[test]
fn a_light_that_has_a_mesh_shines_as_any_other_and_is_drawn_once_it_stops() {
    let (mut rig, (mut scene, ground, white)) = (Rig::new(SIZE), floor());
    let mesh = scene.add_mesh(&Mesh::convex(&[Vec2::ZERO, Vec2::X * 9.0, Vec2::Y * 9.0])).unwrap();
    let (light, own) = (Sprite::new(white).at([40.0, 30.0]).tint(RED).shining(25.0), scene.add_group(Group::new()));
    for group in [ground, own] {
        let id = scene.add(group, light.mesh(mesh)).unwrap();
        assert_near(&rig.picture(&mut scene), |x, y| lit_by(&[light], center(x, y)));
        scene.edit(id).unwrap().light(None).unwrap();
        assert_eq!(rig.picture(&mut scene)[(42, 32)].0, [AMBIENT.r, 0, 0, 255]);
        scene.remove(id).unwrap();
    }
}
