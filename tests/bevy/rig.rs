//! An app that draws into an image, and a pair of them to compare.

use crate::art;
use crate::bevy::DefaultPlugins;
use crate::listener::Listener;
use bevy_app::{App, PluginGroup, PluginGroupBuilder, PluginsState};
use bevy_asset::{AssetId, Assets, Handle, uuid_handle};
use bevy_camera::{Camera2d, RenderTarget};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy_render::render_asset::RenderAssets;
use bevy_render::render_resource::PipelineCache;
use bevy_render::renderer::{RenderDevice, RenderInstance, RenderQueue};
use bevy_render::settings::WgpuSettings;
use bevy_render::texture::GpuImage;
use bevy_render::view::Msaa;
use bevy_render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy_sprite::Sprite;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use throng::RgbaImage;
use throng::bevy::{ThrongPlugin, ThrongScene, ThrongSettings, ThrongSprite, ThrongStatus};

pub const SIZE: [u32; 2] = [192, 128];
/// The image that cameras draw into.
pub const SCREEN: Handle<Image> = uuid_handle!("00000000-0000-0000-0000-0000000000b1");

/// Names an entity alike in two apps.
#[derive(Component, Clone, Copy, PartialEq)]
pub struct Tag(pub u32);

/// The tag of the camera that each rig starts with.
pub const CAMERA: Tag = Tag(u32::MAX);

pub fn tagged(world: &mut World, tag: Tag) -> EntityWorldMut<'_> {
    let mut all = world.query_filtered::<(Entity, &Tag), Allow<bevy_ecs::entity_disabling::Disabled>>();
    let (entity, _) = all.iter(world).find(|(_, own)| **own == tag).unwrap();
    world.entity_mut(entity)
}

/// A camera without multisampling, which would smooth the edges of Bevy's quads.
pub fn camera() -> impl Bundle {
    (Camera2d, RenderTarget::from(SCREEN), Msaa::Off)
}

pub fn target([width, height]: [u32; 2]) -> Image {
    let mut image = Image::new_target_texture(width, height, wgpu::TextureFormat::Rgba8UnormSrgb, None);
    image.texture_descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
    image
}

pub fn wgpu_settings() -> WgpuSettings {
    WgpuSettings {
        backends: Some(wgpu::Backends::VULKAN),
        instance_flags: wgpu::InstanceFlags::VALIDATION | wgpu::InstanceFlags::DEBUG,
        adapter_name: std::env::var("THRONG_TEST_DEVICE").ok(),
        ..Default::default()
    }
}

/// Bevy without a window, a log or a render thread.
pub fn headless() -> PluginGroupBuilder {
    let render_creation = wgpu_settings().into();
    DefaultPlugins
        .build()
        .disable::<bevy_log::LogPlugin>()
        .disable::<bevy_winit::WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .set(bevy_window::WindowPlugin {
            primary_window: None,
            exit_condition: bevy_window::ExitCondition::DontExit,
            ..Default::default()
        })
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..Default::default() })
}

/// What the render world was like after its last frame.
#[derive(Default)]
struct Seen {
    textures: HashMap<AssetId<Image>, wgpu::Texture>,
    waiting_pipelines: usize,
}

/// wgpu 29 compiles some of Bevy's own WGSL into SPIR-V that breaks this rule, with or without the plugin. `tests/gpu` holds
/// throng's shaders to it.
const EXEMPT: &str = "VUID-StandaloneSpirv-None-10684";

/// The validation messages that wgpu logs, in any test. Bevy opens a device before a [`Listener`] can reach its instance, so
/// only these tell of a mistake in the features that the plugin adds.
struct Logged(Mutex<Vec<String>>);

static LOGGED: Logged = Logged(Mutex::new(Vec::new()));

impl log::Log for Logged {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("wgpu_hal::vulkan")
    }

    fn log(&self, record: &log::Record<'_>) {
        let message = record.args().to_string();
        if self.enabled(record.metadata()) && message.starts_with("VALIDATION") {
            self.0.lock().unwrap().push(message);
        }
    }

    fn flush(&self) {}
}

/// Dropping it fails the test on any validation message, and on an error of the plugin's that was not taken.
pub struct Rig {
    pub app: App,
    seen: Arc<Mutex<Seen>>,
    pub expects_error: bool,
    // Dropped last, so that it hears of all that happens as the app ends.
    listener: Listener,
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.listener.messages.lock().unwrap().append(&mut LOGGED.0.lock().unwrap());
        let error = self.app.world().get_resource::<ThrongStatus>().and_then(ThrongStatus::last_error);
        assert!(error.is_none() || self.expects_error || std::thread::panicking(), "{}", error.unwrap());
    }
}

/// Readies an app as its runner would.
pub fn start(app: &mut App) {
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();
}

impl Rig {
    pub fn new() -> Self {
        Self::with(|app| app.add_plugins((ThrongPlugin, headless())))
    }

    pub fn with(add_plugins: impl FnOnce(&mut App) -> &mut App) -> Self {
        // Only the first test's call succeeds.
        _ = log::set_logger(&LOGGED);
        log::set_max_level(log::LevelFilter::Warn);
        let mut app = App::new();
        add_plugins(&mut app);
        let seen = Arc::<Mutex<Seen>>::default();
        let shared = seen.clone();
        let watch = move |images: Res<RenderAssets<GpuImage>>, cache: Res<PipelineCache>| {
            let textures = images.iter().map(|(id, image)| (id, (*image.texture).clone())).collect();
            *shared.lock().unwrap() = Seen { textures, waiting_pipelines: cache.waiting_pipelines().count() };
        };
        let (sender, instance) = std::sync::mpsc::channel();
        let tell = move |instance: Res<RenderInstance>| _ = sender.send(wgpu::Instance::clone(&instance));
        let render_app = app.sub_app_mut(RenderApp);
        render_app.add_systems(Render, watch.in_set(RenderSystems::Cleanup));
        app.finish();
        bevy_ecs::system::RunSystemOnce::run_system_once(app.sub_app_mut(RenderApp).world_mut(), tell).unwrap();
        let mut listener = Listener::on(instance.recv().unwrap());
        listener.exempt = Some(EXEMPT);
        app.cleanup();

        art::add_to(app.world_mut());
        app.world_mut().resource_mut::<Assets<Image>>().insert(&SCREEN, target(SIZE)).unwrap();
        app.world_mut().spawn((camera(), CAMERA));
        Self { app, seen, expects_error: false, listener }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn scene(&mut self) -> Mut<'_, ThrongScene> {
        self.world().resource_mut()
    }

    pub fn settings(&mut self) -> Mut<'_, ThrongSettings> {
        self.world().resource_mut()
    }

    pub fn status(&self) -> &ThrongStatus {
        self.app.world().resource()
    }

    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.update();
            assert_eq!(self.app.should_exit(), None, "wgpu reported an error");
        }
    }

    /// Runs frames until something that another thread does has happened.
    #[track_caller]
    pub fn run_until(&mut self, mut has_happened: impl FnMut(&mut Self) -> bool) {
        for _ in 0..1000 {
            self.run(1);
            if has_happened(self) {
                return;
            }
        }
        panic!("it never happened");
    }

    /// The bytes that the next frame uploads.
    pub fn upload(&mut self) -> u64 {
        self.run(1);
        // Pacing has each frame wait for the one before the last, and this test for the others.
        self.wait();
        self.run(1);
        let bytes = self.status().stats.counters.upload_bytes;
        self.wait();
        bytes
    }

    pub fn wait(&self) {
        self.app.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// The screen after the next frame, or if Bevy lacks a pipeline for that, after the first frame that has them all.
    pub fn picture(&mut self) -> RgbaImage {
        self.run_until(|rig| {
            let seen = rig.seen.lock().unwrap();
            seen.waiting_pipelines == 0 && !seen.textures.is_empty()
        });
        self.read(&SCREEN)
    }

    pub fn read(&self, image: &Handle<Image>) -> RgbaImage {
        let texture = self.seen.lock().unwrap().textures[&image.id()].clone();
        let device = self.app.world().resource::<RenderDevice>().wgpu_device();
        let row = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * texture.height()).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.app.world().resource::<RenderQueue>().submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        self.wait();
        mapped.recv().unwrap().unwrap();
        let bytes = buffer.get_mapped_range(..);
        let rows = bytes.chunks(row as usize).flat_map(|row| &row[..texture.width() as usize * 4]);
        RgbaImage::from_raw(texture.width(), texture.height(), rows.copied().collect()).unwrap()
    }
}

/// Keeps a `Sprite` one of Bevy's own in both twins.
#[derive(Component)]
pub struct Native;

/// An app with the plugin and one without, which get the same edits. In the first, each `Sprite` becomes a `ThrongSprite`.
pub struct Twins {
    pub ours: Rig,
    pub bevys: Rig,
    last: RgbaImage,
}

impl Twins {
    pub fn new() -> Self {
        Self::with(headless)
    }

    pub fn with(plugins: impl Fn() -> PluginGroupBuilder) -> Self {
        let ours = Rig::with(|app| app.add_plugins((ThrongPlugin, plugins())));
        Self { ours, bevys: Rig::with(|app| app.add_plugins(plugins())), last: RgbaImage::default() }
    }

    pub fn edit(&mut self, edit: impl Fn(&mut World)) -> &mut Self {
        edit(self.bevys.world());
        let world = self.ours.world();
        edit(world);
        let sprites = Vec::from_iter(world.query_filtered::<Entity, (With<Sprite>, Without<Native>)>().iter(world));
        for entity in sprites {
            let sprite = world.entity_mut(entity).take::<Sprite>().unwrap();
            world.entity_mut(entity).insert(ThrongSprite::from(sprite));
        }
        self
    }

    /// Checks that both draw the same next frame, and that it differs from the last one that was compared.
    #[track_caller]
    pub fn compare(&mut self, name: &str) {
        let last = std::mem::take(&mut self.last);
        self.compare_again(name);
        assert!(self.last != last, "{name} changed nothing");
    }

    /// Checks that both draw the same next frame.
    #[track_caller]
    pub fn compare_again(&mut self, name: &str) {
        self.last = self.bevys.picture();
        assert_alike(name, &self.ours.picture(), &self.last);
    }
}

/// Checks that two pictures show something, and are the same within two levels. They are left in Cargo's folder for
/// tests' files, one over the other.
#[track_caller]
pub fn assert_alike(name: &str, got: &RgbaImage, expected: &RgbaImage) {
    assert_eq!(got.dimensions(), expected.dimensions(), "{name}");
    let both = [got.as_raw().as_slice(), expected.as_raw()].concat();
    let path = format!("{}/bevy-{}.png", env!("CARGO_TARGET_TMPDIR"), name.replace(' ', "-"));
    throng::save_png(&path, &RgbaImage::from_raw(got.width(), got.height() * 2, both).unwrap()).unwrap();
    assert!(expected.pixels().any(|pixel| *pixel != expected[(0, 0)]), "{name} shows nothing");
    let differences = got.enumerate_pixels().zip(expected.pixels()).map(|((x, y, got), expected)| {
        ((0..4).map(|channel| got[channel].abs_diff(expected[channel])).max().unwrap(), [x, y], got.0, expected.0)
    });
    let mut wrong = Vec::from_iter(differences.filter(|difference| difference.0 > 2));
    wrong.sort_by_key(|difference| std::cmp::Reverse(difference.0));
    assert!(wrong.is_empty(), "{path}: {} pixels differ, most of all {:?}", wrong.len(), &wrong[..wrong.len().min(6)]);
}
