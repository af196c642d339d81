//! Between throng's target formats and Vulkan's.

use crate::Format;
use ash::vk;

pub fn vulkan_format(format: Format) -> vk::Format {
    match format {
        Format::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        Format::Srgb8 => vk::Format::R8G8B8A8_SRGB,
        Format::Half => vk::Format::R16G16B16A16_SFLOAT,
    }
}

/// What the pixels of a target in this format hold, and whether blue comes first. `None` if it cannot be drawn into.
pub fn format_of(format: vk::Format) -> Option<(Format, bool)> {
    match format {
        vk::Format::B8G8R8A8_UNORM => Some((Format::Rgba8, true)),
        vk::Format::B8G8R8A8_SRGB => Some((Format::Srgb8, true)),
        _ => [Format::Rgba8, Format::Srgb8, Format::Half]
            .into_iter()
            .find(|&ours| vulkan_format(ours) == format)
            .map(|ours| (ours, false)),
    }
}

/// Whether a target of this format blends in linear light.
pub fn is_linear(format: vk::Format) -> bool {
    format_of(format).is_some_and(|(format, _)| format != Format::Rgba8)
}
