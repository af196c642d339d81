//! A wgpu instance that fails its test on any validation message, and the pictures to compare with.

pub use crate::listener::{Listener, now};
use std::sync::{LazyLock, Mutex, PoisonError};
use throng::{
    Atlas, BatchId, Camera, Color, Format, Gpu, Group, GroupId, Headless, Raster, RgbaImage, Scene, Sprite, Vec2,
    WgpuDevice, WgpuRenderer, WgpuTarget,
};
use wgpu::{TextureFormat, TextureUsages as Usages};

/// A row of it is a multiple of 256 bytes, as wgpu's copies to buffers need.
pub const SIZE: [u32; 2] = [64, 40];
pub const BLUE: Color = Color::rgb(0, 0, 255);
pub const RED: Color = Color::rgb(255, 0, 0);
pub const ALL_USAGES: Usages =
    Usages::RENDER_ATTACHMENT.union(Usages::TEXTURE_BINDING).union(Usages::COPY_SRC).union(Usages::COPY_DST);

impl Listener {
    /// On a new instance.
    pub fn new() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::VALIDATION | wgpu::InstanceFlags::DEBUG,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        Self::on(instance)
    }

    /// The adapter of the device that [`expected`] draws on.
    pub fn adapter(&self) -> wgpu::Adapter {
        let name = REFERENCE.lock().unwrap_or_else(PoisonError::into_inner).gpu().info().name.clone();
        let adapters = now(self.instance.enumerate_adapters(wgpu::Backends::VULKAN));
        adapters.into_iter().find(|adapter| adapter.get_info().name == name).unwrap()
    }
}

/// A shared device. Dropping it fails the test if throng still holds memory there.
pub struct Rig {
    pub shared: WgpuDevice,
    // Dropped last, so that it hears of objects that outlive the device.
    pub listener: Listener,
}

impl Drop for Rig {
    fn drop(&mut self) {
        assert!(self.shared.allocated_bytes() == 0 || std::thread::panicking(), "memory was leaked");
    }
}

impl Rig {
    pub fn new() -> Self {
        let listener = Listener::new();
        Self { shared: WgpuDevice::open(&listener.adapter(), &Default::default()).unwrap(), listener }
    }

    pub fn device(&self) -> &wgpu::Device {
        self.shared.device()
    }

    pub fn renderer(&self) -> WgpuRenderer {
        WgpuRenderer::new(&self.shared).unwrap()
    }

    /// A texture that throng can draw into directly.
    pub fn texture(&self) -> wgpu::Texture {
        self.device().create_texture(&descriptor(TextureFormat::Rgba8Unorm, ALL_USAGES))
    }

    pub fn encode(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::CommandBuffer {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        record(&mut encoder);
        encoder.finish()
    }

    /// A pass that fills a target with a colour whose channels are all zero or full.
    pub fn clear<'t>(&self, target: impl Into<WgpuTarget<'t>>, color: Color) -> wgpu::CommandBuffer {
        let view = &view(target.into());
        let [r, g, b] = [color.r, color.g, color.b].map(|level| f64::from(level) / 255.0);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
        self.encode(|encoder| drop(crate::blitter::begin_pass(encoder, view, load)))
    }

    /// Draws a frame over blue.
    pub fn draw<'t>(
        &self,
        renderer: &mut WgpuRenderer,
        scene: &mut Scene,
        camera: &Camera,
        target: impl Into<WgpuTarget<'t>>,
    ) -> throng::Result<()> {
        let target = target.into();
        let mut frame = renderer.frame(scene);
        frame.add(self.clear(target, BLUE));
        frame.draw(camera, target)?;
        frame.submit().map(drop)
    }

    /// A target's channels in the order RGBA, in eight-bit levels.
    pub fn read<'t>(&self, target: impl Into<WgpuTarget<'t>>) -> Vec<f32> {
        let target: WgpuTarget<'_> = target.into();
        let (device, format, [width, height]) = (self.device(), target.format, target.size());
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        if !target.texture.usage().contains(Usages::COPY_SRC) {
            let copy = device.create_texture(&wgpu::TextureDescriptor { size, ..descriptor(format, ALL_USAGES) });
            let (blitter, to) = (crate::blitter::Blitter::new(device, format.into()), view(WgpuTarget::new(&copy)));
            self.shared.queue().submit([self.encode(|encoder| blitter.draw(device, encoder, &view(target), &to))]);
            return self.read(&copy);
        }
        let row = width * format.block_copy_size(None).unwrap();
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * height).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let origin = wgpu::Origin3d { x: 0, y: 0, z: target.layer };
        let from = wgpu::TexelCopyTextureInfo { mip_level: target.mip_level, origin, ..target.texture.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer, layout };
        self.shared.queue().submit([self.encode(|encoder| encoder.copy_texture_to_buffer(from, to, size))]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..);
        match format.remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => bytes.iter().map(|&level| level.into()).collect(),
            TextureFormat::Bgra8Unorm => {
                bytes.chunks(4).flat_map(|pixel| [2, 1, 0, 3].map(|at| pixel[at].into())).collect()
            }
            TextureFormat::Rgba16Float => {
                bytes.as_chunks().0.iter().map(|&bits| half::f16::from_le_bytes(bits).to_f32() * 255.0).collect()
            }
            _ => bytes.as_chunks().0.iter().map(|&bits| f32::from_le_bytes(bits) * 255.0).collect(),
        }
    }
}

pub fn descriptor(format: TextureFormat, usage: Usages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn view(target: WgpuTarget<'_>) -> wgpu::TextureView {
    target.texture.create_view(&wgpu::TextureViewDescriptor {
        format: Some(target.format),
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: target.mip_level,
        mip_level_count: Some(1),
        base_array_layer: target.layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

/// Translucent sprites of two atlases, which move from frame to frame.
pub struct Crowd {
    pub scene: Scene,
    pub group: GroupId,
    pub batch: BatchId,
    /// The first sprite.
    pub sprite: Sprite,
}

impl Crowd {
    /// As it is in this frame. Its background is blue.
    pub fn at(frame: u32) -> Self {
        let mut scene = Scene::new();
        scene.background = BLUE;
        let sprites = [40, 220].map(|blue| {
            let picture =
                RgbaImage::from_fn(8, 8, |x, y| [x as u8 * 36, y as u8 * 36, blue, 255 - x as u8 * 24].into());
            // A translucent tint makes the indirect rasteriser blend in a working image, which it copies the target into.
            Sprite::new(scene.add_image(Atlas::from_picture(picture).unwrap()).unwrap())
                .tint(Color::rgba(255, 255, 255, 230))
        });
        let group = scene.add_group(Group::new());
        let batch = scene.add_batch(group, (0..40).map(|i| sprites[i % 2].rotation(i as f32).user(i as u64))).unwrap();
        let mut crowd = Self { scene, group, batch, sprite: sprites[0] };
        crowd.move_to(frame);
        crowd
    }

    pub fn move_to(&mut self, frame: u32) {
        for (i, position) in self.scene.edit_batch(self.batch).unwrap().positions().iter_mut().enumerate() {
            let angle = i as f32 * 2.4 + frame as f32 * 0.3;
            *position = Vec2::new(32.0, 20.0) + Vec2::from_angle(angle) * (i as f32).sqrt() * 3.0;
        }
    }
}

/// It has a device of its own, and lasts so that all tests share its pipelines.
static REFERENCE: LazyLock<Mutex<Headless>> = LazyLock::new(|| {
    let options = throng::GpuOptions { device: std::env::var("THRONG_TEST_DEVICE").ok(), ..Default::default() };
    Headless::on(&Gpu::new(&options).unwrap(), SIZE).unwrap().into()
});

/// What `Headless` draws, in the form of [`Rig::read`].
pub fn expected_in(format: Format, raster: Raster, scene: &mut Scene, camera: &Camera) -> Vec<f32> {
    let mut headless = REFERENCE.lock().unwrap_or_else(PoisonError::into_inner);
    headless.resize(camera.size).unwrap();
    headless.set_format(format).unwrap();
    headless.settings().raster = raster;
    headless.draw(scene, camera).unwrap();
    match format {
        Format::Rgba8 | Format::Srgb8 => {
            headless.read_premultiplied().unwrap().iter().map(|&level| level.into()).collect()
        }
        _ => headless.read_floats().unwrap().iter().map(|value| value * 255.0).collect(),
    }
}

/// As [`expected_in`], with the default format and rasteriser.
pub fn expected(scene: &mut Scene, camera: &Camera) -> Vec<f32> {
    expected_in(Format::Rgba8, Raster::Indirect, scene, camera)
}

/// The greatest difference between two pictures, of which the second must show something.
#[track_caller]
pub fn difference(got: &[f32], expected: &[f32]) -> f32 {
    assert!(got.len() == expected.len() && expected.chunks(4).any(|pixel| pixel != &expected[..4]));
    got.iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: throng::Result<T>, part: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(part), "{message}");
}
