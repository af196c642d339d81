//! Decoding pictures, and moving between straight and premultiplied alpha.

use crate::{Error, Result, limits, profile};
use image::{ImageDecoder, RgbaImage};
use std::io::{Cursor, Read};
use std::path::Path;

/// Reads a whole file, up to the size limit.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<_, Box<dyn std::error::Error>> {
        let file = std::fs::File::open(path)?;
        let declared = file.metadata()?.len() as usize;
        Error::check_limit("bytes in a file", declared, limits::FILE_BYTES)?;
        let mut bytes = Vec::with_capacity(declared);
        // Pipes and devices declare no length.
        file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Error::check_limit("bytes in a file", bytes.len(), limits::FILE_BYTES)?;
        Ok(bytes)
    };
    read().map_err(|cause| Error::file(path, cause))
}

pub fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 || pixels > limits::DECODED_BYTES as u64 / 4 {
        return Err(Error::Invalid(format!(
            "an image cannot be {width}x{height}: it must have 1 pixel to 2 GiB of them"
        )));
    }
    Ok(())
}

/// Reads a PNG file as straight-alpha RGBA.
pub fn load(path: &Path) -> Result<RgbaImage> {
    let _zone = profile::zone("decode image");
    let bytes = read_file(path)?;
    let decode = || -> Result<_, Box<dyn std::error::Error>> {
        let decoder = image::codecs::png::PngDecoder::new(Cursor::new(bytes))?;
        check_size(decoder.dimensions().into())?;
        Error::check_limit("decoded bytes", decoder.total_bytes() as usize, limits::DECODED_BYTES)?;
        Ok(image::DynamicImage::from_decoder(decoder)?.into_rgba8())
    };
    decode().map_err(|cause| Error::file(path, cause))
}

/// Multiplies colours by alpha, in sRGB.
pub fn premultiplied(mut picture: RgbaImage) -> RgbaImage {
    for [red, green, blue, alpha] in picture.as_chunks_mut().0 {
        for channel in [red, green, blue] {
            *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
        }
    }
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
