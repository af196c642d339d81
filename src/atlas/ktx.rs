//! Reads KTX2 textures, and decodes their BC blocks for use on the CPU.

use super::page::{Codec, Content, Page};
use super::{mips, picture};
use image::RgbaImage;
use ktx2::{Format as F, SupercompressionScheme};
use rayon::prelude::*;
use std::io::Read;

type Result<T> = std::result::Result<T, crate::Cause>;

/// Whether a file starts with the signature of KTX, in either version.
pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xABKTX ")
}

/// Returns a file's page, and whether the file asks for mip levels to be generated. `admit` is told the decoded size of
/// the first level in bytes, and may refuse it.
pub fn decode(bytes: &[u8], admit: impl FnOnce(usize) -> crate::Result<()>) -> Result<(Page, bool)> {
    if bytes.starts_with(b"\xABKTX 11") {
        return Err("it is KTX 1, and only KTX2 can be read".into());
    }
    let reader = ktx2::Reader::new(bytes).map_err(|error| format!("damaged KTX2 file: {error}"))?;
    let header = reader.header();
    if header.pixel_depth > 1 || header.layer_count > 1 || header.face_count != 1 {
        return Err("a KTX2 array, cube map or volume cannot be an image".into());
    }
    // Textures are sampled as they are stored, so the sRGB formats are the same as their twins.
    let codec = match header.format.ok_or("Basis Universal textures must be transcoded to BC7 first")? {
        F::R8G8B8A8_UNORM | F::R8G8B8A8_SRGB => None,
        F::BC1_RGB_UNORM_BLOCK | F::BC1_RGB_SRGB_BLOCK => Some(Codec::Bc1Opaque),
        F::BC1_RGBA_UNORM_BLOCK | F::BC1_RGBA_SRGB_BLOCK => Some(Codec::Bc1),
        F::BC2_UNORM_BLOCK | F::BC2_SRGB_BLOCK => Some(Codec::Bc2),
        F::BC3_UNORM_BLOCK | F::BC3_SRGB_BLOCK => Some(Codec::Bc3),
        F::BC4_UNORM_BLOCK => Some(Codec::Bc4),
        F::BC5_UNORM_BLOCK => Some(Codec::Bc5),
        F::BC7_UNORM_BLOCK | F::BC7_SRGB_BLOCK => Some(Codec::Bc7),
        other => return Err(format!("the format is {other:?}, not RGBA8 or unsigned BC1 to BC5 or BC7").into()),
    };
    for (key, value) in reader.key_value_data() {
        let value = String::from_utf8_lossy(value);
        let value = value.trim_end_matches('\0');
        let usual = if key == "KTXswizzle" { "rgba" } else { "rd" };
        if matches!(key, "KTXswizzle" | "KTXorientation") && !usual.starts_with(value) {
            return Err(format!("{key} is {value:?}, and only {usual:?} can be drawn").into());
        }
    }
    let size = [header.pixel_width, header.pixel_height.max(1)];
    picture::check_size(size)?;
    admit(size[0] as usize * size[1] as usize * 4)?;
    if header.level_count > size[0].max(size[1]).ilog2() + 1 {
        return Err(format!("a {}x{} texture cannot have {} levels", size[0], size[1], header.level_count).into());
    }

    let mut levels = Vec::new();
    for (index, level) in (0..=mips::TOP_LEVEL).zip(reader.levels()) {
        let [width, height] = mips::level_size(size, index).map(|side| side as usize);
        let wanted =
            codec.map_or(width * height * 4, |codec| width.div_ceil(4) * height.div_ceil(4) * codec.block_bytes());
        let mut data = Vec::new();
        match header.supercompression_scheme {
            None => data.extend(level.data),
            Some(SupercompressionScheme::Zstandard) => {
                ruzstd::decoding::StreamingDecoder::new(level.data)?.take(wanted as u64 + 1).read_to_end(&mut data)?;
            }
            Some(other) => {
                return Err(format!("it is compressed with {other:?}, and only Zstandard can be read").into());
            }
        }
        if data.len() != wanted {
            return Err(format!("level {index} should have {wanted} bytes, not {}", data.len()).into());
        }
        levels.push(data);
    }

    let straight = reader.is_alpha_premultiplied() != Some(true);
    let page = match codec {
        Some(codec) => {
            let first = decompress(codec, size, &levels[0]);
            // BC1's clear texels are black, so it is premultiplied as it is.
            let straight = straight && codec != Codec::Bc1 && first.pixels().any(|texel| texel[3] != 255);
            let first = if straight { picture::premultiplied(first) } else { first };
            Page { content: Content::Compressed { codec, straight, levels }, ..Page::new(first, true) }
        }
        None => {
            let picture = |(level, data)| {
                let [width, height] = mips::level_size(size, level);
                RgbaImage::from_raw(width, height, data)
            };
            Page::with_levels((0..).zip(levels).filter_map(picture).collect(), !straight)
        }
    };
    Ok((page, header.level_count == 0))
}

/// Decodes one level of BC blocks. Each band of four rows is a task of its own.
fn decompress(codec: Codec, [width, height]: [u32; 2], blocks: &[u8]) -> RgbaImage {
    let mut picture = RgbaImage::new(width, height);
    let width = width as usize;
    let bands = blocks.par_chunks(width.div_ceil(4) * codec.block_bytes());
    picture.as_chunks_mut::<4>().0.par_chunks_mut(width * 4).zip(bands).for_each(|(rows, band)| {
        for (x, block) in (0..).step_by(4).zip(band.chunks(codec.block_bytes())) {
            let mut bytes = [0; 64];
            match codec {
                Codec::Bc1Opaque | Codec::Bc1 => bcdec_rs::bc1(block, &mut bytes, 16),
                Codec::Bc2 => bcdec_rs::bc2(block, &mut bytes, 16),
                Codec::Bc3 => bcdec_rs::bc3(block, &mut bytes, 16),
                Codec::Bc4 => bcdec_rs::bc4(block, &mut bytes, 4, false),
                Codec::Bc5 => bcdec_rs::bc5(block, &mut bytes, 8, false),
                Codec::Bc7 => bcdec_rs::bc7(block, &mut bytes, 16),
            }
            let texel = |i: usize| match codec {
                Codec::Bc1Opaque => [bytes[i * 4], bytes[i * 4 + 1], bytes[i * 4 + 2], 255],
                Codec::Bc4 => [bytes[i], 0, 0, 255],
                Codec::Bc5 => [bytes[i * 2], bytes[i * 2 + 1], 0, 255],
                _ => bytes.as_chunks().0[i],
            };
            for (y, row) in rows.chunks_mut(width).enumerate() {
                for (to, i) in row[x..].iter_mut().zip(y * 4..y * 4 + 4) {
                    *to = texel(i);
                }
            }
        }
    });
    picture
}
