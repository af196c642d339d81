//! Converts between a target's bytes and a picture's channels.

use crate::Format;
use crate::atlas::picture::premultiplied_texel;
use crate::scene::color::{Color, to_linear, to_srgb};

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
        Format::Float => bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect(),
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

/// Reverses [`floats`]. Values that the format cannot hold are clamped.
pub fn from_floats(format: Format, pixels: impl Iterator<Item = [f32; 4]>) -> Vec<u8> {
    let byte = |unit: f32| (unit * 255.0).round() as u8;
    let half = |value: f32| half::f16::from_f32(value).clamp(half::f16::MIN, half::f16::MAX).to_ne_bytes();
    match format {
        Format::Rgba8 => pixels.flatten().map(byte).collect(),
        Format::Srgb8 => pixels.flat_map(|[r, g, b, a]| [to_srgb(r), to_srgb(g), to_srgb(b), a]).map(byte).collect(),
        Format::Half => pixels.flatten().flat_map(half).collect(),
        Format::Float => pixels.flatten().flat_map(f32::to_ne_bytes).collect(),
    }
}

/// The bytes that sprites of these straight sRGB colours would leave in a clear target.
pub fn from_straight(format: Format, texels: impl Iterator<Item = [u8; 4]>) -> Vec<u8> {
    if format == Format::Rgba8 {
        return texels.flat_map(premultiplied_texel).collect();
    }
    from_floats(format, texels.map(|[r, g, b, a]| Color::rgba(r, g, b, a).premultiplied_linear()))
}
