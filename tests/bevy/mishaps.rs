//! What cannot be drawn is explained, and nothing else is harmed.

use crate::art::{self, BLOB, TILE};
use crate::rig::{self, CAMERA, Rig, SCREEN, headless, start, tagged};
use bevy_app::{App, AppExit};
use bevy_asset::Assets;
use bevy_image::Image;
use bevy_math::{Vec2, Vec3};
use bevy_render::RenderPlugin;
use bevy_render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy_render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy_render::renderer::RenderDevice;
use bevy_render::settings::{WgpuSettings, WgpuSettingsPriority};
use bevy_sprite::SpriteImageMode;
use bevy_transform::components::Transform;
use throng::bevy::{ThrongPlugin, ThrongScene, ThrongSprite, ThrongStatus};

#[track_caller]
fn assert_reported(app: &App, part: &str) {
    let message = app.world().resource::<ThrongStatus>().last_error().unwrap().to_string();
    assert!(message.contains(part), "{message}");
}

fn with_settings(settings: WgpuSettings) -> bevy_app::PluginGroupBuilder {
    headless().set(RenderPlugin { render_creation: settings.into(), ..Default::default() })
}

#[test]
fn the_plugin_after_bevys_ends_the_app_and_says_what_to_write() {
    let mut rig = Rig::with(|app| app.add_plugins((headless(), ThrongPlugin)));
    rig.expects_error = true;
    rig.world().spawn(ThrongSprite::from_image(BLOB)).despawn();
    rig.app.update();
    assert_eq!(rig.app.should_exit(), Some(AppExit::error()));
    assert_reported(&rig.app, "add_plugins((ThrongPlugin, DefaultPlugins))");
}

#[test]
fn a_device_without_throngs_features_is_explained_and_bevy_goes_on() {
    let settings = WgpuSettings { priority: WgpuSettingsPriority::WebGPU, ..rig::wgpu_settings() };
    let mut rig = Rig::with(|app| app.add_plugins((ThrongPlugin, with_settings(settings))));
    rig.expects_error = true;
    rig.world().spawn(ThrongSprite::from_image(BLOB));
    rig.run(2);
    assert_reported(&rig.app, "TEXTURE_BINDING_ARRAY");
}

#[test]
fn another_backend_is_explained() {
    use bevy_render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
    use std::sync::Arc;
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
    let instance = wgpu::Instance::new(descriptor);
    let adapter = crate::listener::now(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = crate::listener::now(adapter.request_device(&Default::default())).unwrap();
    let render_creation = bevy_render::settings::RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
        Default::default(),
    );
    let mut app = App::new();
    start(app.add_plugins((ThrongPlugin, headless().set(RenderPlugin { render_creation, ..Default::default() }))));
    app.update();
    assert_reported(&app, "with the Noop backend");
}

#[test]
fn an_app_without_a_renderer_runs_and_piles_nothing_up() {
    let mut app = App::new();
    start(app.add_plugins(ThrongPlugin));
    app.world_mut().spawn(ThrongSprite::from_image(BLOB));
    let mut scene = app.world_mut().resource_mut::<ThrongScene>();
    let (group, dot) = (scene.add_group(throng::Group::new()), scene.shapes().unwrap().disc(1.0));
    scene.add_once(group, dot).unwrap();
    app.update();
    assert!(app.world().resource::<ThrongScene>().is_empty());
}

#[test]
fn bad_sprites_and_cameras_are_left_out_and_the_rest_is_drawn() {
    let mut rig = Rig::new();
    rig.expects_error = true;
    rig.world().spawn(ThrongSprite::from_image(BLOB));
    let good = rig.picture();
    for translation in
        [Vec3::NAN, Vec3::Z * f32::MAX, Vec3::new(0.0, 0.0, f32::INFINITY), Vec3::new(f32::INFINITY, 0.0, 0.0)]
    {
        rig.world().spawn((ThrongSprite::from_image(TILE), Transform::from_translation(translation)));
    }
    rig.world().spawn((ThrongSprite::from_image(TILE), Transform::from_scale(Vec3::NAN)));
    rig.world().spawn(ThrongSprite::sized(Vec2::NAN));
    assert!(rig.picture() == good && rig.status().last_error().is_none());

    let image_mode = SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 };
    let endless = rig.world().spawn(ThrongSprite { image_mode, ..ThrongSprite::sized(Vec2::splat(1e9)) }).id();
    assert!(rig.picture() == good);
    assert_reported(&rig.app, &format!("the sprite of entity {endless}: tiles"));
    rig.world().spawn(ThrongSprite::from_image(SCREEN));
    assert!(rig.picture() == good);
    assert_reported(&rig.app, "an image that a camera or shader draws into");

    tagged(rig.world(), CAMERA).insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
    rig.run(1);
    tagged(rig.world(), CAMERA).insert(Transform::IDENTITY);
    assert!(rig.picture() == good);
}

#[test]
fn with_a_render_thread_frames_are_paced_and_the_app_ends_with_some_in_flight() {
    let mut rig = Rig::with(|app| app.add_plugins((ThrongPlugin, headless().enable::<PipelinedRenderingPlugin>())));
    let entity = rig.world().spawn(ThrongSprite::from_color(bevy_color::Color::WHITE, Vec2::splat(8.0))).id();
    rig.run_until(|rig| rig.picture()[(96, 64)].0 == [255; 4]);
    rig.wait();
    rig.run(1);
    let first = rig.status().stats.frame;
    for frame in 1..=30 {
        rig.world().get_mut::<Transform>(entity).unwrap().translation.x = frame as f32;
        rig.run(1);
        assert!(rig.status().stats.frame + 1 >= first + frame);
    }
    rig.run(1);
    let picture = rig.read(&SCREEN);
    assert!(picture[(129, 64)].0 == [255; 4] && picture[(121, 64)].0 != [255; 4]);
    rig.run(2);
}

#[test]
fn after_a_lost_device_all_is_drawn_on_bevys_next_one() {
    let mut rig = Rig::new();
    rig.expects_error = true;
    rig.world().insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(rig::wgpu_settings().into())));
    let entity = rig.world().spawn(ThrongSprite::from_image(BLOB)).id();
    let before = rig.picture();
    // The device is lost while this image waits to be fetched from it.
    let mut swapped = art::blobs(1);
    swapped.pixels_mut().for_each(|texel| texel.0.swap(0, 2));
    let mut image = art::image(swapped);
    image.texture_descriptor.format = wgpu::TextureFormat::Bgra8UnormSrgb;
    let image = rig.world().resource_mut::<Assets<Image>>().add(image);
    rig.world().get_mut::<ThrongSprite>(entity).unwrap().image = image;
    rig.run(1);
    rig.world().resource::<RenderDevice>().wgpu_device().destroy();
    rig.wait();
    rig.run(6);
    assert!(rig.picture() == before);
}
