//! Basis Universal and ASTC. They are transcoded to RGBA, because a file is read before any device is known.

use super::{Reader, Result};
use crate::atlas::mips;
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::RgbaImage;
use ktx2::ColorModel;

/// The descriptor's channel types by which ETC1S and UASTC say that their alpha holds green.
const ETC1S_GGG: u8 = 4;
const UASTC_RRRG: u8 = 5;

pub fn transcode(reader: &Reader<'_>, size: [u32; 2]) -> Result<Vec<RgbaImage>> {
    // The transcoder allocates what a level declares. No format has more than 16 bytes for 4x4 texels.
    let most = u64::from(size[0].div_ceil(4)) * u64::from(size[1].div_ceil(4)) * 16;
    if let Some(declared) = reader.levels().map(|level| level.uncompressed_byte_length).find(|&bytes| bytes > most) {
        return Err(format!("a level declares {declared} bytes, and can have at most {most}").into());
    }
    let mut levels = levels(reader, size)?;
    if has_green_in_alpha(reader) {
        for texel in levels.iter_mut().flat_map(|level| level.pixels_mut()) {
            texel.0 = [texel[0], texel[3], 0, 255];
        }
    }
    Ok(levels)
}

fn damaged(part: &str) -> String {
    format!("damaged Basis Universal or ASTC texture: {part} cannot be decoded")
}

fn levels(reader: &Reader<'_>, size: [u32; 2]) -> Result<Vec<RgbaImage>> {
    let transcoder = Transcoder::new(reader.data()).map_err(|_| damaged("its header"))?;
    if !transcoder.supports(TargetFormat::Rgba32) {
        return Err(format!("the format is {:?}, and HDR textures cannot be read", transcoder.source_format()).into());
    }
    if transcoder.is_video() {
        return Err("a Basis Universal video cannot be an image".into());
    }
    let level = |index: u32| {
        let [width, height] = mips::level_size(size, index);
        let texels = transcoder.transcode(index, TargetFormat::Rgba32, DecodeFlags::NONE).ok();
        let picture = texels.and_then(|texels| RgbaImage::from_raw(width, height, texels));
        picture.ok_or_else(|| damaged(&format!("level {index}")).into())
    };
    (0..transcoder.level_count().min(mips::TOP_LEVEL + 1)).map(level).collect()
}

/// Whether the texture has only red and green, which encoders store as grey and alpha.
fn has_green_in_alpha(reader: &Reader<'_>) -> bool {
    let marker = match reader.color_model() {
        Some(ColorModel::ETC1S) => ETC1S_GGG,
        Some(ColorModel::UASTC) => UASTC_RRRG,
        _ => return false,
    };
    reader.basic_dfd().is_some_and(|basic| basic.sample_information.iter().any(|sample| sample.channel_type == marker))
}
