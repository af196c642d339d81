//! A wgpu program that draws half a million sprites between two passes of its own: a sky, and a banner.
//!
//! `cargo run --release --example wgpu --features wgpu`

use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;
use throng::winit::application::ApplicationHandler;
use throng::winit::event::WindowEvent;
use throng::winit::event_loop::{ActiveEventLoop, EventLoop};
use throng::winit::window::{Window, WindowId};
use throng::{Camera, Color, Group, Scene, Vec2, WgpuDevice, WgpuRenderer, WgpuTarget, wgpu};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SHADERS: &str = "
@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0, 1);
}
@fragment fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4(mix(vec3(0.0, 0.01, 0.06), vec3(0.12, 0.02, 0.1), saturate(pixel.y / 700)), 1);
}
@fragment fn banner(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    if pixel.y > 24 { discard; }
    return vec4(1);
}";

fn galaxy() -> throng::Result<Scene> {
    let mut scene = Scene::new();
    let (shapes, stars) = (scene.shapes()?, scene.add_group(Group::new()));
    let star = |i: u32| {
        let (radius, scatter) = (i as f32 / 500_000.0, (f64::from(i) * 0.618_033_988_75).fract() as f32 - 0.5);
        let angle = (i % 3) as f32 * 2.094 + radius * 5.0 + scatter.powi(3) * 8.0;
        let tint = Color::rgb(255, 200, 120).lerp(Color::rgb(90, 150, 255), radius);
        shapes.disc(0.5).at(Vec2::from_angle(angle) * radius * 900.0).tint(tint)
    };
    scene.add_batch(stars, (0..500_000).map(star))?;
    Ok(scene)
}

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    shared: WgpuDevice,
    sky: wgpu::RenderPipeline,
    banner: wgpu::RenderPipeline,
    renderer: WgpuRenderer,
    scene: Scene,
    start: Instant,
}

impl Game {
    fn new(events: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("throng in wgpu"))?);
        let defaults = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends: wgpu::Backends::VULKAN, ..defaults });
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let request = std::pin::pin!(instance.request_adapter(&options));
        let Poll::Ready(adapter) = request.poll(&mut Context::from_waker(Waker::noop())) else {
            unreachable!("only on the web does wgpu answer late")
        };
        let adapter = adapter?;

        // This takes the place of `adapter.request_device`.
        let shared = WgpuDevice::open(&adapter, &Default::default())?;
        let renderer = WgpuRenderer::new(&shared)?;

        let (device, size) = (shared.device(), window.inner_size());
        let mut config = surface.get_default_config(&adapter, size.width, size.height).ok_or("no surface format")?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(|&format| WgpuTarget::supports(format)).ok_or("no usual format")?;
        surface.configure(device, &config);
        let (sky, banner) = (pipeline(device, "sky", config.format), pipeline(device, "banner", config.format));
        Ok(Self { window, surface, config, shared, sky, banner, renderer, scene: galaxy()?, start: Instant::now() })
    }

    fn draw(&mut self) -> Result<()> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        self.window.request_redraw();
        let (device, size) = (self.shared.device(), self.window.inner_size());
        let size = [size.width.max(1), size.height.max(1)];
        if [self.config.width, self.config.height] != size {
            [self.config.width, self.config.height] = size;
            self.surface.configure(device, &self.config);
        }
        let (Success(screen) | Suboptimal(screen)) = self.surface.get_current_texture() else {
            self.surface.configure(device, &self.config);
            return Ok(());
        };
        let camera = Camera::new(size).center([0.0, 0.0]).rotation(self.start.elapsed().as_secs_f32() * 0.1);

        let mut frame = self.renderer.frame(&mut self.scene);
        frame.add(cover(device, &self.sky, &screen.texture));
        frame.draw(&camera, &screen.texture)?;
        frame.add(cover(device, &self.banner, &screen.texture));
        frame.submit()?;
        screen.present();
        Ok(())
    }
}

fn pipeline(device: &wgpu::Device, entry: &str, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let targets = &[Some(format.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// A pass of wgpu's own, which runs a pipeline on every pixel of a texture.
fn cover(device: &wgpu::Device, pipeline: &wgpu::RenderPipeline, texture: &wgpu::Texture) -> wgpu::CommandBuffer {
    let view = &texture.create_view(&Default::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    encoder.finish()
}

/// The game, once it has a window, or the error that ended it.
struct Shell(Result<Option<Game>>);

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Game::new(events).map(Some);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, Ok(game)) => *game = None,
            (WindowEvent::RedrawRequested, Ok(Some(game))) => game.draw().unwrap_or_else(|error| self.0 = Err(error)),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if !matches!(self.0, Ok(Some(_))) {
            events.exit();
        }
    }
}

fn main() -> Result<()> {
    let mut shell = Shell(Ok(None));
    EventLoop::new()?.run_app(&mut shell)?;
    shell.0.map(drop)
}
