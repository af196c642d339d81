//! Decoding pictures, and moving between straight and premultiplied alpha.

use crate::{Error, Result, limits, profile};
use image::{ImageDecoder, ImageReader, RgbaImage};
use std::io::Cursor;

pub fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 || pixels > limits::DECODED_BYTES as u64 / 4 {
        return Err(Error::Invalid(format!(
            "an image cannot be {width}x{height}: it must have 1 pixel to 2 GiB of them"
        )));
    }
    Ok(())
}

/// Reads a PNG, JPEG or WebP file as straight-alpha RGBA.
#[cfg(feature = "formats")]
pub fn load(path: &std::path::Path) -> Result<RgbaImage> {
    decode(&crate::files::read(path)?).map_err(|cause| Error::file(path, cause))
}

/// Tells the format by content, and turns a photograph the way that its camera noted.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, Box<dyn std::error::Error>> {
    let _zone = profile::zone("decode image");
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err("it is not a PNG, JPEG, WebP or KTX2 image".into());
    }
    reader.no_limits();
    let mut decoder = reader.into_decoder()?;
    check_size(decoder.dimensions().into())?;
    Error::check_limit("decoded bytes", decoder.total_bytes() as usize, limits::DECODED_BYTES)?;
    let orientation = decoder.orientation()?;
    let mut picture = image::DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// Multiplies colours by alpha, in sRGB.
pub fn premultiply(bytes: &mut [u8]) {
    for [red, green, blue, alpha] in bytes.as_chunks_mut().0 {
        for channel in [red, green, blue] {
            *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
        }
    }
}

pub fn premultiplied(mut picture: RgbaImage) -> RgbaImage {
    premultiply(&mut picture);
    picture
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
