//! Decoding pictures, and moving between straight and premultiplied alpha.

use super::color_profile::{Conversion, Profile, Unusable};
use crate::{Error, Result, limits, profile};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use rayon::prelude::*;
use std::io::Cursor;
use std::sync::Arc;

/// Fails for a picture that is empty, or too large to decode.
pub fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 || pixels > limits::DECODED_BYTES as u64 / 4 {
        return Err(Error::Size(format!("an image cannot be {width}x{height}: it must have 1 pixel to 2 GiB of them")));
    }
    Ok(())
}

/// A straight-alpha picture as its file stores it, with what the file says about showing it.
pub struct Decoded {
    pub pixels: DynamicImage,
    orientation: Orientation,
    profile: Option<Profile>,
}

impl Decoded {
    /// A picture that needs no turning and no colour conversion.
    #[cfg(feature = "formats")]
    pub fn plain(pixels: RgbaImage) -> Self {
        Self { pixels: pixels.into(), orientation: Orientation::NoTransforms, profile: None }
    }

    /// Turns a photograph upright, as its EXIF orientation says.
    pub fn upright(mut self) -> Self {
        self.pixels.apply_orientation(self.orientation);
        Self { orientation: Orientation::NoTransforms, ..self }
    }

    /// The conversion of the picture's colours to sRGB, unless they are sRGB already. `warn` is told of a profile that
    /// cannot be applied.
    pub fn conversion(&self, warn: impl FnOnce(Unusable)) -> Option<Arc<Conversion>> {
        self.profile.as_ref()?.conversion(self.pixels.color().has_color()).map_err(warn).ok()?
    }

    /// The pixels as 8-bit RGBA, converted if there is a conversion.
    pub fn into_rgba(self, conversion: Option<Arc<Conversion>>) -> RgbaImage {
        match conversion {
            Some(conversion) => conversion.apply(self.pixels),
            None => self.pixels.into_rgba8(),
        }
    }
}

/// Decodes an image file, whose format is told from its content. A format that has no signature must be `assumed`.
/// `admit` is told the decoded size in bytes, and may refuse it.
pub fn decode(
    bytes: &[u8],
    assumed: Option<ImageFormat>,
    admit: impl FnOnce(usize) -> Result<()>,
) -> Result<Decoded, crate::Cause> {
    let _zone = profile::zone("decode image");
    let mut reader = ImageReader::new(Cursor::new(bytes));
    if let Some(format) = assumed {
        reader.set_format(format);
    }
    let mut reader = reader.with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        let more = if cfg!(feature = "formats") { "BMP, GIF, " } else { "" };
        return Err(format!("it is not a {more}PNG, JPEG, WebP or KTX2 image").into());
    }
    reader.no_limits();
    let mut decoder = reader.into_decoder()?;
    check_size(decoder.dimensions().into())?;
    Error::check_limit("decoded bytes", decoder.total_bytes() as usize, limits::DECODED_BYTES)?;
    let (width, height) = decoder.dimensions();
    admit(width as usize * height as usize * 4)?;
    // Damaged metadata does not cost the picture.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let profile = Profile::of_png_code_points(bytes).or_else(|| decoder.icc_profile().ok()?.map(Profile::Icc));
    Ok(Decoded { pixels: DynamicImage::from_decoder(decoder)?, orientation, profile })
}

/// Copies a rectangle (left, top, width and height) that lies within both pictures.
pub fn copy(from: &RgbaImage, [left, top, width, height]: [u32; 4], to: &mut RgbaImage, [x, y]: [u32; 2]) {
    let row = |stride: u32, x: u32, y: u32| {
        let start = (y as usize * stride as usize + x as usize) * 4;
        start..start + width as usize * 4
    };
    let stride = to.width();
    for line in 0..height {
        to.as_mut()[row(stride, x, y + line)].copy_from_slice(&from.as_raw()[row(from.width(), left, top + line)]);
    }
}

/// A copy of a rectangle that lies within a picture.
pub fn part(from: &RgbaImage, rect @ [.., width, height]: [u32; 4]) -> RgbaImage {
    let mut part = RgbaImage::new(width, height);
    copy(from, rect, &mut part, [0, 0]);
    part
}

/// The left, top, width and height of the bounds of a picture's visible pixels. A wholly clear picture gives its first
/// pixel.
#[cfg(feature = "formats")]
pub fn content(picture: &RgbaImage) -> [u32; 4] {
    let shows = |pixel: &[u8; 4]| pixel[3] != 0;
    let mut bounds: Option<[u32; 4]> = None;
    for (row, y) in picture.as_chunks::<4>().0.chunks(picture.width() as usize).zip(0..) {
        let Some(first) = row.iter().position(shows) else { continue };
        let last = row.iter().rposition(shows).unwrap_or(first);
        let [left, top, right, _] = bounds.unwrap_or([u32::MAX, y, 0, y]);
        bounds = Some([left.min(first as u32), top, right.max(last as u32), y]);
    }
    let [left, top, right, bottom] = bounds.unwrap_or_default();
    [left, top, right + 1 - left, bottom + 1 - top]
}

/// The size that covers a picture of this size when each of its pixels spans `scale` of the new ones.
pub fn scaled_size(size: [u32; 2], scale: f32) -> [u32; 2] {
    // The allowance keeps a product that is whole but for rounding from gaining a pixel.
    size.map(|side| ((f64::from(side) * f64::from(scale) - 0.01).ceil() as u32).max(1))
}

/// Multiplies a texel's colour by its alpha, in sRGB, to the nearest level.
#[inline]
pub fn premultiplied_texel(texel: [u8; 4]) -> [u8; 4] {
    let bits = u32::from_le_bytes(texel);
    // Two channels are scaled at a time.
    let scaled = |pair: u32| {
        let product = (pair & 0x00ff_00ff) * (bits >> 24) + 0x0080_0080;
        (product + (product >> 8 & 0x00ff_00ff)) >> 8 & 0x00ff_00ff
    };
    (scaled(bits) | (scaled(bits >> 8) & 0xff) << 8 | bits & 0xff00_0000).to_le_bytes()
}

fn map_texels(bytes: &mut [u8], map: impl Fn([u8; 4]) -> [u8; 4] + Sync) {
    let each = |part: &mut [u8]| part.as_chunks_mut().0.iter_mut().for_each(|texel| *texel = map(*texel));
    bytes.par_chunks_mut(1 << 20).for_each(each);
}

/// Multiplies colours by alpha, in sRGB.
pub fn premultiply(bytes: &mut [u8]) {
    map_texels(bytes, premultiplied_texel);
}

pub fn premultiplied(mut picture: RgbaImage) -> RgbaImage {
    premultiply(&mut picture);
    picture
}

/// Zeroes the colour of straight-alpha texels that are clear, so that all clear texels are equal.
pub fn zero_clear_texels(bytes: &mut [u8]) {
    map_texels(bytes, |texel| if texel[3] == 0 { [0; 4] } else { texel });
}

/// Divides colours by alpha. Alpha first rises to the largest channel, so that added light over nothing survives.
pub fn straightened(mut picture: RgbaImage) -> RgbaImage {
    for [red, green, blue, alpha] in picture.as_chunks_mut().0 {
        *alpha = (*alpha).max(*red).max(*green).max(*blue);
        if let divisor @ 1..255 = u16::from(*alpha) {
            for channel in [red, green, blue] {
                *channel = ((u16::from(*channel) * 255 + divisor / 2) / divisor) as u8;
            }
        }
    }
    picture
}

/// Converts a premultiplied picture to sRGB. A profile describes the colours before alpha scaled them.
#[cfg(feature = "formats")]
pub fn convert_premultiplied(picture: RgbaImage, conversion: &Conversion) -> RgbaImage {
    let alphas = Vec::from_iter(picture.pixels().map(|pixel| pixel[3]));
    let mut converted = premultiplied(conversion.apply(straightened(picture).into()));
    for (pixel, alpha) in converted.pixels_mut().zip(alphas) {
        pixel[3] = alpha;
    }
    converted
}

#[cfg(test)]
mod tests {
    #[test]
    fn premultiplying_rounds_every_level_to_the_nearest() {
        let pixel = |i: u32| [i as u8, !i as u8, i as u8 ^ 85, (i >> 8) as u8];
        let mut bytes: Vec<_> = (0..1 << 16).flat_map(pixel).collect();
        super::premultiply(&mut bytes);
        for (got, [red, green, blue, alpha]) in bytes.chunks(4).zip((0..).map(pixel)) {
            let scaled = |level: u8| (f64::from(level) * f64::from(alpha) / 255.0).round() as u8;
            assert_eq!(got, [scaled(red), scaled(green), scaled(blue), alpha]);
        }
    }
}
