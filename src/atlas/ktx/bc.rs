//! The BC formats, whose blocks the device samples as they are, and which are decoded for use on the CPU.

use crate::atlas::page::{Codec, Content, Page};
use crate::atlas::picture;
use image::RgbaImage;
use ktx2::Format as F;
use rayon::prelude::*;

/// Textures are sampled as they are stored, so the sRGB formats are the same as their twins.
pub fn codec(format: F) -> Option<Codec> {
    Some(match format {
        F::BC1_RGB_UNORM_BLOCK | F::BC1_RGB_SRGB_BLOCK => Codec::Bc1Opaque,
        F::BC1_RGBA_UNORM_BLOCK | F::BC1_RGBA_SRGB_BLOCK => Codec::Bc1,
        F::BC2_UNORM_BLOCK | F::BC2_SRGB_BLOCK => Codec::Bc2,
        F::BC3_UNORM_BLOCK | F::BC3_SRGB_BLOCK => Codec::Bc3,
        F::BC4_UNORM_BLOCK => Codec::Bc4,
        F::BC5_UNORM_BLOCK => Codec::Bc5,
        F::BC7_UNORM_BLOCK | F::BC7_SRGB_BLOCK => Codec::Bc7,
        _ => return None,
    })
}

pub fn level_bytes(codec: Codec, [width, height]: [u32; 2]) -> usize {
    width.div_ceil(4) as usize * height.div_ceil(4) as usize * codec.block_bytes()
}

/// A page that stays compressed. `straight` tells that the blocks' alpha is not premultiplied.
pub fn page(codec: Codec, size: [u32; 2], levels: Vec<Vec<u8>>, straight: bool) -> Page {
    let first = decompress(codec, size, &levels[0]);
    // BC1's clear texels are black, so it is premultiplied as it is.
    let straight = straight && codec != Codec::Bc1 && first.pixels().any(|texel| texel[3] != 255);
    let first = if straight { picture::premultiplied(first) } else { first };
    Page { content: Content::Compressed { codec, straight, levels }, ..Page::new(first, true) }
}

/// Decodes one level of BC blocks. Each band of four rows is a task of its own.
pub fn decompress(codec: Codec, [width, height]: [u32; 2], blocks: &[u8]) -> RgbaImage {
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
