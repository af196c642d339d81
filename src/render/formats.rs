//! Converts between throng's target formats and Vulkan's.

use crate::gpu::Gpu;
use crate::{Error, Format, Result};
use ash::vk;

pub fn vulkan_format(format: Format) -> vk::Format {
    match format {
        Format::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        Format::Srgb8 => vk::Format::R8G8B8A8_SRGB,
        Format::Half => vk::Format::R16G16B16A16_SFLOAT,
        Format::Float => vk::Format::R32G32B32A32_SFLOAT,
    }
}

/// What the pixels of a target hold, and in which order.
#[derive(Clone, Copy)]
pub struct PixelLayout {
    pub format: Format,
    /// Whether the channels are BGRA, and not RGBA.
    pub blue_first: bool,
}

/// The layout of a target in a Vulkan format. `None` if throng cannot draw into that format.
pub fn format_of(format: vk::Format) -> Option<PixelLayout> {
    match format {
        vk::Format::B8G8R8A8_UNORM => Some(PixelLayout { format: Format::Rgba8, blue_first: true }),
        vk::Format::B8G8R8A8_SRGB => Some(PixelLayout { format: Format::Srgb8, blue_first: true }),
        _ => [Format::Rgba8, Format::Srgb8, Format::Half, Format::Float]
            .into_iter()
            .find(|&ours| vulkan_format(ours) == format)
            .map(|format| PixelLayout { format, blue_first: false }),
    }
}

/// Whether a target of this format blends in linear light.
pub fn is_linear(format: vk::Format) -> bool {
    format_of(format).is_some_and(|layout| layout.format != Format::Rgba8)
}

/// Whether a target of this format holds values past 1.
pub fn holds_floats(format: vk::Format) -> bool {
    format_of(format).is_some_and(|layout| layout.format.holds_floats())
}

/// Fails if the device cannot draw into a target of this format. Only that of [`Format::Float`] is optional.
pub fn check_format(gpu: &Gpu, format: vk::Format) -> Result<()> {
    if format == vulkan_format(Format::Float) && !gpu.adapter().blends_float32 {
        let name = &gpu.info().name;
        return Err(Error::Unsupported(format!("{name} cannot blend and filter 32-bit floats: use the half format")));
    }
    Ok(())
}
