//! Sharing Bevy's device, and drawing the scene into the sheet.
//!
//! That happens during extraction, which is the one time when both worlds are at rest. The scene can therefore stay in the
//! main world, and throng's submit falls between those of two of Bevy's frames.

use super::cameras::{SheetPlan, Shot};
use super::fetch;
use super::sync::Link;
use super::{ThrongScene, ThrongSettings, ThrongStatus};
use crate::interop::enable;
use crate::{Error, Result, WgpuDevice, WgpuRenderer};
use bevy_app::App;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_image::{Image, ImagePlugin};
use bevy_render::render_asset::RenderAssets;
use bevy_render::renderer::raw_vulkan_init::{AdditionalVulkanFeatures, RawVulkanInitSettings};
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::texture::GpuImage;
use bevy_render::{ExtractSchedule, MainWorld, RenderApp, RenderStartup};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use wgpu::{TextureFormat, TextureUsages};

/// Among a device's additional features, this says that throng's were switched on.
struct Enabled;

/// Why throng's features could not be switched on for the latest device.
#[derive(Resource, Clone, Default)]
struct Refusal(Arc<Mutex<Option<Error>>>);

impl Refusal {
    fn replace(&self, error: Option<Error>) -> Option<Error> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), error)
    }
}

/// Has Bevy open its device with what throng needs.
pub fn ask_for_device(app: &mut App) {
    let refusal = Refusal::default();
    app.insert_resource(refusal.clone());
    let mut settings = app.world_mut().get_resource_or_init::<RawVulkanInitSettings>();
    // SAFETY: `enable` removes nothing, and adds only what the adapter has.
    unsafe {
        settings.add_create_device_callback(move |args, adapter, features| match enable(args, adapter) {
            Ok(()) => features.insert::<Enabled>(),
            Err(error) => _ = refusal.replace(Some(error)),
        });
    }
}

pub fn add_systems(app: &mut App) {
    if let Some(sampler) = app.get_added_plugins::<ImagePlugin>().first().map(|it| it.default_sampler.clone()) {
        app.world_mut().resource_mut::<Link>().images.default_sampler = sampler;
    }
    let refusal = app.world().resource::<Refusal>().clone();
    app.sub_app_mut(RenderApp)
        .insert_resource(refusal)
        .init_resource::<Sheet>()
        .init_resource::<Painter>()
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, draw);
}

/// The texture that all cameras' passes draw into, and where each one's picture lies in this frame.
#[derive(Resource, Default)]
pub struct Sheet {
    view: Option<wgpu::TextureView>,
    shots: Vec<Shot>,
}

impl Sheet {
    pub fn view(&self) -> Option<&wgpu::TextureView> {
        self.view.as_ref()
    }

    /// The picture for a camera of the main world.
    pub fn shot(&self, camera: Entity) -> Option<&Shot> {
        self.shots.iter().find(|shot| shot.camera == camera)
    }

    /// Whether it holds sRGB values, and not light.
    pub fn is_encoded(&self) -> bool {
        self.view().is_some_and(|view| view.texture().format() == TextureFormat::Rgba8Unorm)
    }

    /// The texture, which is made anew unless it suits the plan.
    fn texture(&mut self, device: &WgpuDevice, plan: &SheetPlan) -> Result<&wgpu::Texture> {
        let size = wgpu::Extent3d { width: plan.size.x, height: plan.size.y, depth_or_array_layers: 1 };
        let limit = device.device().limits().max_texture_dimension_2d;
        Error::check_limit(
            "pixels along a side of all cameras' viewports",
            plan.size.max_element() as usize,
            limit as usize,
        )?;
        // Eight bits of alpha would be up to six levels off, where a dark sprite's edge nearly hides a bright background.
        let format = if plan.is_encoded { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba16Float };
        self.view.take_if(|view| view.texture().size() != size || view.texture().format() != format);
        let descriptor = wgpu::TextureDescriptor {
            label: Some("throng's sheet"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let create = || device.device().create_texture(&descriptor).create_view(&Default::default());
        Ok(self.view.get_or_insert_with(create).texture())
    }
}

/// throng's renderer on Bevy's device.
#[derive(Resource, Default)]
struct Painter {
    renderer: Option<WgpuRenderer>,
    /// Why there is no renderer, until that has been reported.
    error: Option<Error>,
}

/// Bevy runs this for each device that it opens, so also after one was lost.
fn start(
    mut painter: ResMut<Painter>,
    mut sheet: ResMut<Sheet>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    features: Res<AdditionalVulkanFeatures>,
    refusal: Res<Refusal>,
) {
    (painter.renderer, *sheet) = (None, Sheet::default());
    let (device, queue): (_, &wgpu::Queue) = (device.wgpu_device(), &queue);
    let opened = if features.has::<Enabled>() {
        let with_remedy = |error| match error {
            Error::NoDevice(cause) => Error::NoDevice(format!("{cause}: leave Bevy's WgpuSettings at their defaults")),
            other => other,
        };
        // SAFETY: `enable` succeeded while Bevy was opening this device, whose queue this is.
        unsafe { WgpuDevice::adopt(device.clone(), queue.clone()) }.map_err(with_remedy)
    } else {
        Err(refusal.replace(None).unwrap_or_else(|| opened_without_throng(&device.adapter_info())))
    };
    match opened.and_then(|device| WgpuRenderer::new(&device)) {
        Ok(renderer) => painter.renderer = Some(renderer),
        Err(error) => painter.error = Some(error),
    }
}

fn opened_without_throng(wgpu::AdapterInfo { name, backend, .. }: &wgpu::AdapterInfo) -> Error {
    Error::NoDevice(if *backend == wgpu::Backend::Vulkan {
        format!("{name} was opened without what throng needs: let Bevy open it, with `RenderCreation::Automatic`")
    } else {
        format!("throng needs Vulkan, and Bevy draws on {name} with the {backend:?} backend: install a Vulkan driver")
    })
}

/// What drawing needs of the main world.
type MainParts = (
    ResMut<'static, ThrongScene>,
    ResMut<'static, Link>,
    ResMut<'static, ThrongStatus>,
    Res<'static, ThrongSettings>,
    Res<'static, Assets<Image>>,
);

fn draw(
    mut main: ResMut<MainWorld>,
    mut parts: Local<Option<SystemState<MainParts>>>,
    mut painter: ResMut<Painter>,
    mut sheet: ResMut<Sheet>,
    textures: Res<RenderAssets<GpuImage>>,
) {
    let start = Instant::now();
    sheet.shots.clear();
    let parts = parts.get_or_insert_with(|| SystemState::new(&mut main));
    let Ok((mut scene, mut link, mut status, settings, assets)) = parts.get_mut(&mut main) else { return };
    let (Painter { renderer, error }, Link { images, plan, .. }) = (&mut *painter, &mut *link);
    if let Some(error) = error.take() {
        status.report(error);
    }
    status.wait_time = Duration::ZERO;
    if let Some(renderer) = renderer {
        *renderer.settings() = settings.renderer;
        let paced = renderer.pace();
        status.wait_time = start.elapsed();
        let drawn = paced.and_then(|()| draw_sheet(renderer, &mut scene, plan, &mut sheet));
        status.check(drawn);
        status.stats = *renderer.stats();

        let (device, queue) = (renderer.device().device(), renderer.device().queue());
        let levels_of = |id| textures.get(id).map(|texture| fetch::levels(device, queue, texture));
        images.fetch(&mut scene, &assets, &mut status, levels_of);
    }
    scene.skip_frame();
    status.record_time = start.elapsed() - status.wait_time;
}

fn draw_sheet(renderer: &mut WgpuRenderer, scene: &mut ThrongScene, plan: &SheetPlan, sheet: &mut Sheet) -> Result<()> {
    let Some(camera) = &plan.camera else { return renderer.poll().map(drop) };
    let texture = sheet.texture(renderer.device(), plan)?;
    if std::mem::take(&mut scene.wants_pipelines) {
        renderer.prepare(scene, camera, texture)?;
    }
    renderer.draw(scene, camera, texture)?;
    sheet.shots.clone_from(&plan.shots);
    Ok(())
}
