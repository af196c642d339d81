//! The whole scene is within reach of ordinary systems.

use crate::art::BLOB;
use crate::rig::{self, CAMERA, Rig, tagged};
use bevy_app::Update;
use bevy_camera::visibility::RenderLayers;
use bevy_camera::{Camera, ClearColor, Viewport};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_math::{UVec2, Vec2};
use bevy_time::TimeUpdateStrategy;
use bevy_transform::components::Transform;
use std::time::Duration;
use throng::bevy::{ThrongScene, ThrongSprite, to_scene};
use throng::{Group, Lighting, Pick, Scene, Sprite};

const RED: throng::Color = throng::Color::rgb(255, 0, 0);

fn square(color: Color, x: f32, z: f32) -> impl Bundle {
    (ThrongSprite::from_color(color, Vec2::splat(20.0)), Transform::from_xyz(x, 30.0, z))
}

#[test]
fn a_groups_layer_is_its_z_and_lights_fall_on_entities() {
    let mut rig = Rig::new();
    rig.world().insert_resource(ClearColor(Color::BLACK));
    for (x, z) in [(-40.0, 1.9), (0.0, 2.0), (40.0, 2.5)] {
        rig.world().spawn(square(Color::WHITE, x, z));
    }
    rig.run(1);
    let mut scene = rig.scene();
    let (group, bar) = (scene.add_group(Group::new().layer(2)), scene.shapes().unwrap().rect([160.0, 6.0]));
    scene.add(group, bar.at(to_scene(Vec2::new(0.0, 30.0))).tint(RED)).unwrap();
    let reds = |rig: &mut Rig| {
        let picture = rig.picture();
        [56, 96, 136, 170].map(|x| picture[(x, 34)].0 == [255, 0, 0, 255])
    };
    assert_eq!(reds(&mut rig), [true, false, false, true]);
    rig.scene().edit_group(group).unwrap().layer = 3;
    assert_eq!(reds(&mut rig), [true; 4]);
    rig.scene().set_render_layers(group, RenderLayers::layer(1));
    assert_eq!(reds(&mut rig), [false; 4]);

    let mut scene = rig.scene();
    scene.lighting = Some(Lighting::new(throng::Color::rgb(0, 0, 100)));
    let lamps = scene.add_group(Group::new());
    scene.add(lamps, Sprite::light(30.0).at(to_scene(Vec2::new(-40.0, 30.0))).tint(RED)).unwrap();
    let picture = rig.picture();
    assert!(picture[(56, 34)][0] > 200, "{:?}", picture[(56, 34)]);
    assert_eq!(picture[(136, 34)].0, [0, 0, 100, 255]);
}

#[test]
fn systems_draw_for_one_frame_in_all_cameras_and_pick_entities() {
    let mut rig = Rig::new();
    rig.world().insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    let half = |order, x| {
        let viewport =
            Viewport { physical_position: UVec2::new(x, 0), physical_size: UVec2::new(96, 128), ..Default::default() };
        Camera { order, viewport: Some(viewport), ..Default::default() }
    };
    tagged(rig.world(), CAMERA).insert(half(0, 96));
    let second = rig.world().spawn((rig::camera(), half(1, 0))).id();
    let entity = rig.world().spawn(square(Color::WHITE, 0.0, 0.0)).id();
    let group = rig.scene().add_group(Group::new());
    rig.app.add_systems(Update, move |mut scene: ResMut<ThrongScene>| {
        let dot = scene.shapes().unwrap().rect([8.0, 8.0]).tint(RED);
        scene.add_once(group, dot).unwrap();
    });
    let picture = rig.picture();
    assert!([48, 144].iter().all(|&x| picture[(x, 64)].0 == [255, 0, 0, 255]));
    assert_eq!(rig.scene().len(), 1);

    let (clock, corner) = (rig.scene().clock, rig.scene().view(second).unwrap().corner);
    let picking = rig.scene().pick(Pick::at(corner + throng::Vec2::new(48.0, 34.0))).unwrap();
    rig.run(3);
    assert_eq!(Entity::from_bits(rig.scene().picked(&picking).unwrap()[0].user), entity);
    assert_eq!(rig.scene().clock - clock, Duration::from_millis(30));
}

#[test]
fn entities_and_batches_come_back_after_the_scene_is_emptied_or_replaced() {
    let mut rig = Rig::new();
    let empty = rig.picture();
    rig.world().spawn(square(Color::WHITE, 0.0, 0.0));
    rig.world().spawn(throng::bevy::ThrongBatch::from_image(BLOB).with([Default::default()]));
    let shown = rig.picture();
    assert!(shown != empty);
    let mut scene = rig.scene();
    scene.groups().into_iter().for_each(|group| scene.remove_group(group).unwrap());
    assert!(rig.picture() == shown);
    **rig.scene() = Scene::new();
    assert!(rig.picture() == shown);
}
