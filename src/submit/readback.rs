//! Converts a target's bytes to a picture's channels.

use crate::Format;
use crate::scene::color::{to_linear, to_srgb};

/// The premultiplied values that blending worked on.
pub fn floats(format: Format, bytes: &[u8]) -> Vec<f32> {
    let unit = |byte: u8| f32::from(byte) / 255.0;
    match format {
        Format::Rgba8 => bytes.iter().copied().map(unit).collect(),
        Format::Srgb8 => {
            let linear: [f32; 256] = std::array::from_fn(|byte| to_linear(unit(byte as u8)));
            let pixel = |&[r, g, b, a]: &[u8; 4]| {
                [linear[usize::from(r)], linear[usize::from(g)], linear[usize::from(b)], unit(a)]
            };
            bytes.as_chunks().0.iter().flat_map(pixel).collect()
        }
        Format::Half => bytes.as_chunks().0.iter().map(|&bits| half::f16::from_ne_bytes(bits).into()).collect(),
    }
}

/// Premultiplied sRGB, as `color.glsl` converts it.
pub fn srgb_bytes(format: Format, bytes: &[u8]) -> Vec<u8> {
    if format == Format::Rgba8 {
        return bytes.to_vec();
    }
    let pixel = |&[r, g, b, a]: &[f32; 4]| {
        let weight = r.max(g).max(b).max(a).clamp(1e-6, 1.0);
        let [r, g, b] = [r, g, b].map(|channel| to_srgb(channel / weight) * weight);
        [r, g, b, a].map(|channel| (channel * 255.0).round() as u8)
    };
    floats(format, bytes).as_chunks().0.iter().flat_map(pixel).collect()
}
