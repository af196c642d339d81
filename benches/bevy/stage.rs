//! A Bevy app without a window, whose frames can be waited for and read.

use bevy_app::{App, TaskPoolPlugin};
use bevy_camera::{Camera2d, ClearColor, Hdr, ManualTextureViewHandle, RenderTarget};
use bevy_core_pipeline::tonemapping::Tonemapping;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::settings::WgpuSettings;
use bevy_render::texture::{ManualTextureView, ManualTextureViews};
use bevy_render::view::Msaa;
use bevy_render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy_transform::components::Transform;
use bevy_window::{ExitCondition, WindowPlugin};
use std::sync::mpsc::{self, Receiver};
use throng::bevy::{ThrongPlugin, ThrongSettings, ThrongStatus};
use throng::{Error, Result, RgbaImage};

const TARGET: ManualTextureViewHandle = ManualTextureViewHandle(0);

pub struct Stage {
    app: App,
    camera: Entity,
    target: wgpu::Texture,
    device: RenderDevice,
    queue: RenderQueue,
    /// The last submit of each frame, from Bevy's render thread.
    submits: Receiver<wgpu::SubmissionIndex>,
    /// How many frames have been started.
    started: u64,
    /// How many frames have been seen to finish.
    finished: u64,
}

fn other(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::Other(error.into())
}

/// Adds those of Bevy's `DefaultPlugins` that sprites need, with its threads for systems and for rendering.
fn add_plugins(app: &mut App, device_name: &str) {
    let settings = WgpuSettings {
        backends: Some(wgpu::Backends::VULKAN),
        adapter_name: Some(device_name.into()),
        ..Default::default()
    };
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_diagnostic::FrameCountPlugin,
        bevy_time::TimePlugin,
        bevy_transform::TransformPlugin,
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..Default::default() },
        bevy_asset::AssetPlugin::default(),
        RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true, ..Default::default() },
        bevy_image::ImagePlugin::default(),
        bevy_mesh::MeshPlugin,
        bevy_camera::CameraPlugin,
        PipelinedRenderingPlugin,
        bevy_core_pipeline::CorePipelinePlugin,
        bevy_sprite::SpritePlugin,
        bevy_sprite_render::SpriteRenderPlugin,
        bevy_text::TextPlugin,
    ));
}

impl Stage {
    /// Opens an app with one camera. It has throng's plugin only if there are settings for that.
    pub fn open(device_name: &str, [width, height]: [u32; 2], throng: Option<ThrongSettings>) -> Self {
        let mut app = App::new();
        if let Some(settings) = throng {
            app.add_plugins(ThrongPlugin).insert_resource(settings);
        }
        add_plugins(&mut app, device_name);
        let (sender, submits) = mpsc::channel();
        let end_frame = move |queue: Res<RenderQueue>| _ = sender.send(queue.submit([]));
        app.sub_app_mut(RenderApp).add_systems(Render, end_frame.in_set(RenderSystems::Cleanup));
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let (device, queue) = (world.resource::<RenderDevice>().clone(), world.resource::<RenderQueue>().clone());
        let target = device.wgpu_device().create_texture(&wgpu::TextureDescriptor {
            label: Some("the benchmark's target"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8UnormSrgb,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let view = target.create_view(&Default::default()).into();
        let view = ManualTextureView::with_default_format(view, [width, height].into());
        world.resource_mut::<ManualTextureViews>().insert(TARGET, view);
        world.insert_resource(ClearColor(bevy_color::Color::BLACK));
        // Bevy's default of four samples a pixel would slow its own sprites far more than throng's.
        let camera = world.spawn((Camera2d, Msaa::Off, Tonemapping::None, RenderTarget::TextureView(TARGET))).id();
        Self { app, camera, target, device, queue, submits, started: 0, finished: 0 }
    }

    /// Has the camera blend in half floats.
    pub fn use_hdr(&mut self) {
        self.app.world_mut().entity_mut(self.camera).insert(Hdr);
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// What throng's plugin did in the last frame, if the app has it.
    pub fn status(&self) -> Option<&ThrongStatus> {
        self.app.world().get_resource()
    }

    /// Starts a frame with the camera over this point, and returns the frame's number.
    pub fn draw(&mut self, center: Vec2) -> Result<u64> {
        if let Some(mut transform) = self.app.world_mut().get_mut::<Transform>(self.camera) {
            transform.set_if_neq(Transform::from_translation(center.extend(0.0)));
        }
        self.app.update();
        if let Some(error) = self.status().and_then(ThrongStatus::last_error) {
            return Err(Error::Other(error.to_string().into()));
        }
        if self.app.should_exit().is_some() {
            return Err(Error::Other("Bevy's renderer has stopped".into()));
        }
        self.started += 1;
        Ok(self.started)
    }

    /// Waits until the device has finished a frame.
    pub fn wait(&mut self, frame: u64) -> Result<()> {
        while self.finished < frame {
            let submit = self.submits.recv().map_err(other)?;
            self.device.poll(wgpu::PollType::Wait { submission_index: Some(submit), timeout: None }).map_err(other)?;
            self.finished += 1;
        }
        Ok(())
    }

    /// Waits for all frames, and returns the last one's picture.
    pub fn picture(&mut self) -> Result<RgbaImage> {
        self.wait(self.started)?;
        let (device, size) = (self.device.wgpu_device(), self.target.size());
        let row_bytes = (size.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("the benchmark's picture"),
            size: u64::from(row_bytes) * u64::from(size.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.target.as_image_copy(), destination, size);
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(other)?;
        mapped.recv().map_err(other)?.map_err(other)?;
        let mut picture = RgbaImage::new(size.width, size.height);
        let rows = buffer.get_mapped_range(..);
        for (to, from) in picture.chunks_mut(size.width as usize * 4).zip(rows.chunks(row_bytes as usize)) {
            to.copy_from_slice(&from[..to.len()]);
        }
        Ok(picture)
    }
}
