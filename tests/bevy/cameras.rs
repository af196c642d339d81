//! Each kind of camera shows throng's sprites where it shows Bevy's.

use crate::art::BLOB;
use crate::looks::spawn_blobs;
use crate::rig::{self, CAMERA, SCREEN, Tag, Twins, assert_alike, tagged};
use bevy_asset::{Assets, Handle, uuid_handle};
use bevy_camera::visibility::RenderLayers;
use bevy_camera::{
    Camera, ClearColorConfig, CompositingSpace, Hdr, ImageRenderTarget, OrthographicProjection, Projection,
    RenderTarget, ScalingMode, Viewport,
};
use bevy_color::Color;
use bevy_core_pipeline::tonemapping::Tonemapping;
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::{Quat, UVec2, Vec2, Vec3};
use bevy_sprite::Sprite;
use bevy_transform::components::Transform;
use bevy_window::{Window, WindowRef, WindowResolution};

fn set(twins: &mut Twins, bundle: impl Bundle + Clone) -> &mut Twins {
    twins.edit(|world| _ = tagged(world, CAMERA).insert(bundle.clone()))
}

fn flat() -> OrthographicProjection {
    OrthographicProjection::default_2d()
}

/// Blobs that face the camera, at different z.
fn spawn_row(world: &mut World, color: impl Fn(f32) -> Color) {
    for i in (0..8).map(|i| i as f32) {
        let transform =
            Transform::from_xyz(i * 22.0 - 77.0, (i * 2.0).sin() * 30.0, i * 10.0).with_scale(Vec3::splat(3.0));
        world.spawn((Sprite { color: color(i), ..Sprite::from_image(BLOB) }, transform));
    }
}

#[test]
fn projections_scale_factors_and_sizes_show_what_they_do_for_bevy() {
    let mut twins = Twins::new();
    twins.edit(|world| spawn_row(world, |_| Color::WHITE)).compare("row");
    let moved = Transform::from_xyz(10.3, -7.1, 5.0).with_rotation(Quat::from_rotation_z(0.4));
    set(&mut twins, (moved, Projection::from(OrthographicProjection { scale: 1.3, ..flat() }))).compare("moved");
    let stretched = OrthographicProjection {
        scaling_mode: ScalingMode::Fixed { width: 150.0, height: 200.0 },
        viewport_origin: Vec2::new(0.3, 0.6),
        ..flat()
    };
    set(&mut twins, Projection::from(stretched)).compare("stretched");
    let shallow = OrthographicProjection { near: -42.0, far: -12.0, viewport_origin: Vec2::new(0.6, 0.4), ..flat() };
    set(&mut twins, Projection::from(shallow)).compare("near and far");
    let eye = Transform::from_xyz(30.0, -40.0, 200.0).looking_at(Vec3::ZERO, Vec3::Y);
    set(&mut twins, (eye, Projection::Perspective(Default::default()))).compare("perspective");
    let dense = RenderTarget::Image(ImageRenderTarget { handle: SCREEN, scale_factor: 1.5 });
    set(&mut twins, (Transform::IDENTITY, Projection::from(flat()), dense)).compare("scale factor");
    for size in [[301, 77], [64, 200]] {
        twins.edit(|world| world.resource_mut::<Assets<Image>>().insert(&SCREEN, rig::target(size)).unwrap());
        // Bevy's camera learns of the new size a frame after the texture has it.
        twins.ours.run(1);
        twins.bevys.run(1);
        twins.compare(&format!("resized to {}", size[0]));
    }
}

#[test]
fn several_cameras_each_show_their_own_layers_in_their_own_place() {
    const MAP: Handle<Image> = uuid_handle!("00000000-0000-0000-0000-0000000000c1");
    let mut twins = Twins::new();
    twins.edit(|world| {
        spawn_blobs(world);
        // These lie between the others in z.
        for (layer, x) in [(1, -70.0), (2, -20.0), (70, 40.0)] {
            let transform = Transform::from_xyz(x, 10.0, 12.5).with_scale(Vec3::splat(6.0));
            world.spawn((Sprite::from_image(BLOB), transform, RenderLayers::none().with(layer)));
        }
        let viewport = |position: [u32; 2], size: [u32; 2]| {
            Some(Viewport {
                physical_position: position.into(),
                physical_size: UVec2::from(size),
                ..Default::default()
            })
        };
        tagged(world, CAMERA).insert(Camera { viewport: viewport([0, 0], [97, 128]), ..Default::default() });
        // Clearing would wipe the whole target, and not only the viewport.
        let over = |order| Camera { order, clear_color: ClearColorConfig::None, ..Default::default() };
        let right = Camera { viewport: viewport([97, 20], [95, 90]), ..over(1) };
        world.spawn((
            rig::camera(),
            right,
            RenderLayers::from_layers(&[0, 1]),
            Transform::from_xyz(-50.0, 0.0, 0.0),
            Tag(1),
        ));
        world.spawn((rig::camera(), over(2), RenderLayers::none().with(70), Tag(2)));
        world.resource_mut::<Assets<Image>>().insert(&MAP, rig::target([4050, 40])).unwrap();
        let map =
            (Camera { order: -1, ..Default::default() }, RenderTarget::from(MAP), RenderLayers::from_layers(&[0, 2]));
        world.spawn(rig::camera()).insert(map);
    });
    twins.compare("four cameras");
    assert_alike("second target", &twins.ours.read(&MAP), &twins.bevys.read(&MAP));
    twins.edit(|world| _ = tagged(world, Tag(1)).insert(RenderLayers::from_layers(&[1, 2]))).compare("other layers");
    twins.edit(|world| tagged(world, Tag(2)).get_mut::<Camera>().unwrap().is_active = false).compare("inactive");
    twins.edit(|world| tagged(world, Tag(1)).despawn()).compare("despawned camera");
    assert_eq!(twins.ours.scene().passes.len(), 3);
}

#[test]
fn hdr_tonemapping_and_compositing_spaces_give_bevys_colours() {
    let mut twins = Twins::new();
    twins.edit(|world| spawn_row(world, |i| Color::linear_rgba(1.0 + i, 1.0, 0.3 * i, 1.0 - i * 0.1)));
    set(&mut twins, (Hdr, Tonemapping::Reinhard)).compare("hdr");
    twins.ours.settings().renderer.raster = throng::Raster::Tiled;
    twins.compare_again("tiled hdr");

    let mut twins = Twins::new();
    twins.edit(|world| spawn_row(world, |i| Color::srgb(1.0, i / 8.0, 0.7)));
    set(&mut twins, CompositingSpace::Srgb).compare("srgb compositing");
    // Bevy maps each sprite before it blends, and throng all of them together, so these must not overlap.
    twins.edit(|world| {
        let mut sprites = world.query_filtered::<&mut Transform, Without<Camera>>();
        sprites.iter_mut(world).for_each(|mut transform| transform.scale = Vec3::splat(1.5));
        tagged(world, CAMERA).remove::<CompositingSpace>().insert(Tonemapping::AcesFitted);
    });
    twins.compare("tonemapping without hdr");
}

#[test]
fn a_minimised_window_is_left_out_and_its_camera_keeps_up_with_edits() {
    let mut twins = Twins::new();
    twins.edit(|world| spawn_row(world, |_| Color::WHITE)).compare("before minimising");
    twins.edit(|world| {
        let window = world.spawn(Window { resolution: WindowResolution::new(0, 0), ..Default::default() }).id();
        tagged(world, CAMERA).insert((RenderTarget::Window(WindowRef::Entity(window)), Projection::from(flat())));
    });
    for _ in 0..3 {
        twins.edit(|world| {
            let mut sprites = world.query_filtered::<&mut Transform, Without<Camera>>();
            sprites.iter_mut(world).for_each(|mut transform| transform.translation.y += 5.0);
        });
        twins.ours.run(1);
        twins.bevys.run(1);
    }
    set(&mut twins, (RenderTarget::from(SCREEN), Projection::from(flat()))).compare("after minimising");
}
