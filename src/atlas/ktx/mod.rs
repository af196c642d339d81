//! Reads KTX2 textures.

mod arrangement;
#[cfg(feature = "basis")]
mod basis;
mod bc;
mod plain;

use super::page::Page;
use super::{mips, picture};
use arrangement::Arrangement;
#[cfg(feature = "basis")]
use basis::transcode;
use image::RgbaImage;
use ktx2::{Format, SupercompressionScheme};
use plain::TexelLayout;
use std::io::Read;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

type Result<T> = std::result::Result<T, crate::Cause>;
type Reader<'a> = ktx2::Reader<&'a [u8]>;

/// Whether a file starts with the signature of KTX, in either version.
pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xABKTX ")
}

/// Returns a file's page, and whether the file asks for mip levels to be generated. `admit` is told the decoded size of
/// the first level in bytes, and may refuse it.
pub fn decode(bytes: &[u8], admit: impl FnOnce(usize) -> crate::Result<()>) -> Result<(Page, bool)> {
    // A panic of the transcoder over damaged data would be the file's fault, and must not end the program.
    catch_unwind(AssertUnwindSafe(|| read(bytes, admit)))
        .unwrap_or_else(|_| Err("damaged KTX2 file: its decoder panicked".into()))
}

fn read(bytes: &[u8], admit: impl FnOnce(usize) -> crate::Result<()>) -> Result<(Page, bool)> {
    if bytes.starts_with(b"\xABKTX 11") {
        return Err("it is KTX 1, and only KTX2 can be read".into());
    }
    if has_impossible_block(bytes) {
        return Err("damaged KTX2 file: its descriptor has blocks of 256 texels a side".into());
    }
    let reader = ktx2::Reader::new(bytes).map_err(|error| format!("damaged KTX2 file: {error}"))?;
    let header = reader.header();
    if header.pixel_depth > 1 || header.layer_count > 1 || header.face_count != 1 {
        return Err("a KTX2 array, cube map or volume cannot be an image".into());
    }
    let size = [header.pixel_width, header.pixel_height.max(1)];
    picture::check_size(size)?;
    admit(size[0] as usize * size[1] as usize * 4)?;
    if header.level_count > size[0].max(size[1]).ilog2() + 1 {
        return Err(format!("a {}x{} texture cannot have {} levels", size[0], size[1], header.level_count).into());
    }

    let arrangement = Arrangement::of(&reader)?;
    let premultiplied = reader.is_alpha_premultiplied() == Some(true);
    let wants_mips = header.level_count == 0;
    let sizes = (0..).map(|level| mips::level_size(size, level));
    let mut levels: Vec<RgbaImage> = if let Some(codec) = header.format.and_then(bc::codec) {
        let levels = stored_levels(&reader, size, |size| bc::level_bytes(codec, size))?;
        if arrangement == Arrangement::AS_STORED {
            return Ok((bc::page(codec, size, levels, !premultiplied), wants_mips));
        }
        sizes.zip(levels).map(|(size, blocks)| bc::decompress(codec, size, &blocks)).collect()
    } else if let Some(layout) = header.format.and_then(TexelLayout::of) {
        let levels = stored_levels(&reader, size, |size| layout.level_bytes(size))?;
        sizes.zip(levels).map(|(size, bytes)| layout.expand(size, bytes)).collect()
    } else if let Some(other) = header.format.filter(|&format| !is_astc(format)) {
        let known = "8-bit or 16-bit UNORM or sRGB, unsigned BC1 to BC5, BC7, ASTC or Basis Universal";
        return Err(format!("the format is {other:?}, not {known}").into());
    } else {
        transcode(&reader, size)?
    };
    for level in &mut levels {
        arrangement.apply(level);
    }
    Ok((Page::with_levels(levels, premultiplied), wants_mips))
}

/// Whether the data format descriptor says that texel blocks are 256 a side, which it stores as 255. `ktx2` 0.5 panics
/// over that, and this check can go once it does not.
fn has_impossible_block(bytes: &[u8]) -> bool {
    /// A basic block starts with a vendor and a type of zero, and version 2.
    const BASIC: [u8; 6] = [0, 0, 0, 0, 2, 0];
    const BLOCK_SIDES: Range<usize> = 12..16;
    let Some(Ok(ktx2::Header { index, .. })) = bytes.first_chunk().map(ktx2::Header::from_bytes) else { return false };
    let descriptor =
        bytes.get(index.dfd_byte_offset as usize..).and_then(|rest| rest.get(4..index.dfd_byte_length as usize));
    let size_of_block =
        |block: &&[u8]| Some(u16::from_le_bytes(*block.get(6..)?.first_chunk()?)).filter(|&size| size > 0);
    let mut blocks = std::iter::successors(descriptor, |block| block.get(usize::from(size_of_block(block)?)..));
    blocks.any(|block| block.starts_with(&BASIC) && block.get(BLOCK_SIDES).is_some_and(|sides| sides.contains(&255)))
}

/// Whether a format is ASTC of low dynamic range.
fn is_astc(format: Format) -> bool {
    (Format::ASTC_4x4_UNORM_BLOCK.value()..=Format::ASTC_12x12_SRGB_BLOCK.value()).contains(&format.value())
}

#[cfg(not(feature = "basis"))]
fn transcode(_: &Reader<'_>, _: [u32; 2]) -> Result<Vec<RgbaImage>> {
    Err("it is a Basis Universal or ASTC texture, which needs throng's `basis` feature".into())
}

/// The bytes of each level, without supercompression. `bytes_for` tells how many a level of some size must have.
fn stored_levels(reader: &Reader<'_>, size: [u32; 2], bytes_for: impl Fn([u32; 2]) -> usize) -> Result<Vec<Vec<u8>>> {
    let mut levels = Vec::new();
    for (index, level) in (0..=mips::TOP_LEVEL).zip(reader.levels()) {
        let wanted = bytes_for(mips::level_size(size, index));
        let mut data = Vec::new();
        match reader.header().supercompression_scheme {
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
    Ok(levels)
}
