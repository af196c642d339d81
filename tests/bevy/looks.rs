//! A `ThrongSprite` looks as Bevy's `Sprite` does.

use crate::art::{self, BLOB, SHEET, TILE};
use crate::rig::{CAMERA, Native, Twins, tagged};
use bevy_asset::Assets;
use bevy_camera::ClearColor;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Rect, Vec2, Vec3, primitives::Rectangle};
use bevy_mesh::{Mesh, Mesh2d};
use bevy_render::view::Msaa;
use bevy_sprite::{Anchor, BorderRect, SliceScaleMode, Sprite, SpriteImageMode, SpriteScalingMode, TextureSlicer};
use bevy_sprite_render::{ColorMaterial, MeshMaterial2d};
use bevy_transform::components::Transform;
use bevy_ui::{BackgroundColor, Node, UiTargetCamera, px};
use throng::Raster;

/// The middle of a cell of a grid of six by four.
fn cell(index: usize) -> Transform {
    Transform::from_xyz((index % 6) as f32 * 32.0 - 80.0, 48.0 - (index / 6) as f32 * 32.0, index as f32)
}

fn turned(transform: Transform, radians: f32, scale: [f32; 2]) -> Transform {
    transform.with_rotation(Quat::from_rotation_z(radians)).with_scale(Vec2::from(scale).extend(1.0))
}

/// Sprites whose edges are clear, so that multisampling changes none of them.
pub fn spawn_blobs(world: &mut World) {
    let blob = || Sprite::from_image(BLOB);
    let tinted = |color| Sprite { color, ..blob() };
    let sprites = [
        blob(),
        tinted(Color::srgb(0.9, 0.3, 0.1)),
        tinted(Color::linear_rgba(0.1, 0.5, 1.0, 0.5)),
        tinted(Color::srgba(1.0, 1.0, 1.0, 0.01)),
        tinted(Color::srgba(0.0, 0.0, 0.0, 0.99)),
        Sprite { flip_x: true, ..blob() },
        Sprite { flip_y: true, custom_size: Some(Vec2::new(21.0, 11.0)), ..blob() },
        Sprite::from_atlas_image(SHEET, art::frame(1)),
        Sprite { flip_x: true, flip_y: true, ..Sprite::from_atlas_image(SHEET, art::frame(3)) },
        Sprite { rect: Some(Rect::new(32.0, 0.0, 48.0, 16.0)), ..Sprite::from_image(SHEET) },
        Sprite { rect: Some(Rect::new(16.0, 0.0, 48.0, 16.0)), ..Sprite::from_atlas_image(SHEET, art::frame(1)) },
        Sprite { custom_size: Some(Vec2::new(40.0, 10.0)), ..Sprite::from_atlas_image(SHEET, art::frame(9)) },
    ];
    for (index, sprite) in sprites.into_iter().enumerate() {
        world.spawn((sprite.clone(), turned(cell(index), 0.0, [1.7; 2])));
        let anchor = [Anchor::CENTER, Anchor::BOTTOM_LEFT, Anchor(Vec2::new(0.3, 0.1))][index % 3];
        let scale = [[2.6, 1.9], [-1.5, 1.5], [0.8, 0.7], [2.0, -2.2]][index % 4];
        world.spawn((sprite, anchor, turned(cell(index + 12), index as f32 * 0.9 + 0.3, scale)));
    }
    // A turned child of a stretched parent is sheared, and so is a sprite that is tilted two ways.
    let child = (
        Sprite { flip_x: true, ..blob() },
        Anchor::TOP_CENTER,
        turned(Transform::from_xyz(3.0, 4.0, 1.0), 0.7, [1.0; 2]),
    );
    world.spawn((blob(), turned(Transform::from_xyz(-60.0, 0.0, 40.0), 0.2, [2.5, 1.2]), children![child]));
    let tilt = Quat::from_rotation_x(0.8) * Quat::from_rotation_y(2.5);
    world.spawn((blob(), Transform::from_xyz(30.0, 0.0, 80.0).with_rotation(tilt).with_scale(Vec3::splat(3.0))));
}

#[test]
fn tinted_translucent_scaled_and_turned_sprites_look_as_bevys_do() {
    let mut twins = Twins::new();
    twins.edit(spawn_blobs).compare("blobs");
    twins.edit(|world| world.insert_resource(ClearColor(Color::WHITE))).compare("blobs on white");
    twins.edit(|world| world.insert_resource(ClearColor(Color::BLACK))).compare("blobs on black");
    twins.ours.settings().renderer.raster = Raster::Tiled;
    twins.compare_again("tiled blobs");
}

#[test]
fn every_image_mode_looks_as_bevys_does() {
    use SpriteScalingMode::*;
    let tile =
        |size: [f32; 2], image_mode| Sprite { custom_size: Some(size.into()), image_mode, ..Sprite::from_image(TILE) };
    let slicer = |mode| TextureSlicer {
        border: BorderRect { min_inset: Vec2::new(2.0, 1.0), max_inset: Vec2::new(4.0, 3.0) },
        center_scale_mode: mode,
        sides_scale_mode: mode,
        max_corner_scale: 1.0,
    };
    let mut sprites = Vec::new();
    for mode in [FillCenter, FillStart, FillEnd, FitCenter, FitStart, FitEnd] {
        sprites.push(tile([24.0, 8.0], SpriteImageMode::Scale(mode)));
        sprites.push(tile([12.0, 16.0], SpriteImageMode::Scale(mode)));
    }
    sprites.extend([
        tile([24.0, 16.0], SpriteImageMode::Sliced(slicer(SliceScaleMode::Stretch))),
        tile([28.0, 18.0], SpriteImageMode::Sliced(slicer(SliceScaleMode::Tile { stretch_value: 1.0 }))),
        tile([28.0, 22.0], SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 }),
        tile([28.0, 16.0], SpriteImageMode::Tiled { tile_x: true, tile_y: false, stretch_value: 2.0 }),
        Sprite { rect: Some(Rect::new(3.0, 2.0, 9.0, 6.0)), ..tile([18.0, 12.0], SpriteImageMode::Auto) },
        Sprite { rect: Some(Rect::new(-5.0, -3.0, 21.0, 19.0)), ..Sprite::from_image(TILE) },
        Sprite::from_color(Color::srgba(1.0, 0.5, 0.0, 0.6), Vec2::new(20.0, 10.0)),
        Sprite::sized(Vec2::new(-6.0, 14.0)),
        Sprite::sized(Vec2::ZERO),
    ]);
    let mut twins = Twins::new();
    for (name, flip, anchor) in [("modes", false, Anchor::CENTER), ("flipped modes", true, Anchor::TOP_RIGHT)] {
        twins.edit(|world| {
            for entity in Vec::from_iter(world.query_filtered::<Entity, With<Anchor>>().iter(world)) {
                world.despawn(entity);
            }
            for (index, sprite) in sprites.iter().enumerate() {
                world.spawn((Sprite { flip_x: flip, flip_y: flip, ..sprite.clone() }, anchor, cell(index)));
            }
        });
        twins.compare(name);
    }
}

#[test]
fn a_default_camera_shows_sprites_between_bevys_own_and_under_its_ui() {
    let mut twins = Twins::new();
    twins.edit(|world| {
        spawn_blobs(world);
        let camera = tagged(world, CAMERA).insert(Msaa::default()).id();
        let bar = |color, y: f32, z| {
            (Sprite::from_color(color, Vec2::new(180.0, 10.0)), Transform::from_xyz(0.0, y, z), Native)
        };
        world.spawn(bar(Color::srgb(0.0, 0.3, 0.6), 44.0, -0.5));
        world.spawn(bar(Color::srgba(1.0, 1.0, 0.0, 0.7), 16.0, 200.0));
        let mesh = Mesh2d(world.resource_mut::<Assets<Mesh>>().add(Rectangle::new(10.0, 120.0)));
        let opaque = MeshMaterial2d(world.resource_mut::<Assets<ColorMaterial>>().add(Color::srgb(0.6, 0.0, 0.2)));
        world.spawn((mesh.clone(), opaque.clone(), Transform::from_xyz(-80.0, 0.0, 0.0)));
        world.spawn((mesh, opaque, Transform::from_xyz(48.0, 0.0, 300.0)));
        let panel = Node { left: px(20), top: px(70), width: px(150), height: px(20), ..Default::default() };
        world.spawn((panel, BackgroundColor(Color::srgba(0.2, 0.8, 0.3, 0.8)), UiTargetCamera(camera)));
    });
    // Bevy takes a few frames to ready its meshes and materials.
    twins.ours.run(3);
    twins.bevys.run(3);
    twins.compare("default camera");
}
