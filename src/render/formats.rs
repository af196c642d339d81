//! Converts between throng's target formats and Vulkan's.

use crate::Format;
use ash::vk;

pub fn vulkan_format(format: Format) -> vk::Format {
    match format {
        Format::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        Format::Srgb8 => vk::Format::R8G8B8A8_SRGB,
        Format::Half => vk::Format::R16G16B16A16_SFLOAT,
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
        _ => [Format::Rgba8, Format::Srgb8, Format::Half]
            .into_iter()
            .find(|&ours| vulkan_format(ours) == format)
            .map(|format| PixelLayout { format, blue_first: false }),
    }
}

/// Whether a target of this format blends in linear light.
pub fn is_linear(format: vk::Format) -> bool {
    format_of(format).is_some_and(|layout| layout.format != Format::Rgba8)
}
