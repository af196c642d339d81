//! Fetching an image's texels from Bevy's texture of it. That serves every format that the device can sample, and the
//! images whose data Bevy has dropped from the CPU.

use crate::interop::{check_alive, poll};
use crate::{Error, Result, RgbaImage};
use bevy_render::texture::GpuImage;
use wgpu::util::TextureBlitter;
use wgpu::{TextureFormat, TextureSampleType, TextureUsages};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// The mip levels of an image's first layer, in sRGB with straight alpha. It waits for the device.
pub fn levels(device: &wgpu::Device, queue: &wgpu::Queue, image: &GpuImage) -> Result<Vec<RgbaImage>> {
    let descriptor = &image.texture_descriptor;
    let format = image.texture_view_descriptor.as_ref().and_then(|view| view.format).unwrap_or(descriptor.format);
    let holds_colors = matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
    if !holds_colors || !descriptor.usage.contains(TextureUsages::TEXTURE_BINDING) {
        let usage = descriptor.usage;
        return Err(Error::WrongKind(format!(
            "a sprite cannot sample an image of {format:?} with the usage {usage:?}"
        )));
    }
    check_alive(device)?;
    let blitter = TextureBlitter::new(device, FORMAT);
    let fetch = |level| {
        let view = image.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(format),
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(TextureUsages::TEXTURE_BINDING),
            base_mip_level: level,
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        });
        let size = descriptor.size.mip_level_size(level, descriptor.dimension);
        read(device, queue, &blitter, &view, wgpu::Extent3d { depth_or_array_layers: 1, ..size })
    };
    (0..descriptor.mip_level_count).map(fetch).collect()
}

/// Converts one level on the device, and reads it.
fn read(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    blitter: &TextureBlitter,
    source: &wgpu::TextureView,
    size: wgpu::Extent3d,
) -> Result<RgbaImage> {
    let label = Some("throng's copy of an image");
    let row_bytes = (size.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let bytes = u64::from(row_bytes) * u64::from(size.height);
    Error::check_limit("bytes in an image to fetch", bytes as usize, device.limits().max_buffer_size as usize)?;
    let converted = device.create_texture(&wgpu::TextureDescriptor {
        label,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label, size: bytes, usage, mapped_at_creation: false });

    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
    blitter.copy(device, &mut encoder, source, &converted.create_view(&Default::default()));
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    encoder.copy_texture_to_buffer(
        converted.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    poll(device, Some(queue.submit([encoder.finish()])))?;
    check_alive(device)?;
    mapped.recv().map_err(|_| Error::DeviceLost)?.map_err(|error| Error::Other(error.into()))?;

    let mut picture = RgbaImage::new(size.width, size.height);
    let rows = buffer.get_mapped_range(..);
    for (to, from) in picture.chunks_mut(size.width as usize * 4).zip(rows.chunks(row_bytes as usize)) {
        to.copy_from_slice(&from[..to.len()]);
    }
    Ok(picture)
}
