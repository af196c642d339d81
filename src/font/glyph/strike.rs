//! Glyphs that a font holds as bitmaps, in strikes of fixed sizes: the tables sbix, CBDT and EBDT.

use super::{Attempt, GlyphPicture, GlyphRequest, demultiply};
use crate::atlas::picture::premultiplied;
use glam::Vec2;
use image::imageops::{FilterType, resize};
use image::{ImageFormat, ImageReader, RgbaImage};
use skrifa::bitmap::{BitmapData, BitmapFormat, BitmapGlyph, BitmapStrikes, Origin};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, Tag};

/// Only a damaged font stores a bitmap with a longer side, in texels.
const MOST_STORED: u32 = 2048;

/// Draws a glyph from the strike that suits its size best, scaled to that size.
pub fn draw(font: &FontRef<'_>, format: BitmapFormat, request: GlyphRequest) -> Attempt {
    let Some(strikes) = BitmapStrikes::with_format(font, format) else { return Ok(None) };
    let glyph = if format == BitmapFormat::Sbix { original(font, request.glyph()) } else { request.glyph() };
    let Some(bitmap) = strikes.glyph_for_size(request.size(), glyph) else {
        return if is_listed(font, format, glyph) { Err("its kind of bitmap is not read".into()) } else { Ok(None) };
    };
    if bitmap.width.min(bitmap.height) == 0 {
        return Ok(None);
    }
    let scale = request.em as f32 / Vec2::new(bitmap.ppem_x, bitmap.ppem_y);
    let size = (Vec2::new(bitmap.width as f32, bitmap.height as f32) * scale).round().max(Vec2::ONE);
    if bitmap.width.max(bitmap.height) > MOST_STORED || size.max_element() > request.most_texels() {
        let BitmapGlyph { width, height, ppem_y, .. } = bitmap;
        return Err(format!("its bitmap is too large: {width}x{height}, at {ppem_y} texels to the em"));
    }
    let stored = decode(&bitmap).ok_or("its bitmap is damaged")?;
    let mut texels = resize(&stored, size.x as u32, size.y as u32, FilterType::Triangle);
    demultiply(&mut texels);

    let per_unit = request.size().linear_scale(font.head().map_or(0, |head| head.units_per_em()));
    let origin = Vec2::new(bitmap.bearing_x, bitmap.bearing_y) * per_unit
        + Vec2::new(bitmap.inner_bearing_x, bitmap.inner_bearing_y) * scale;
    let top = origin.y + if bitmap.placement_origin == Origin::BottomLeft { size.y } else { 0.0 };
    Ok(Some(GlyphPicture { texels, corner: request.shift().transform_point2(Vec2::new(origin.x, -top)).round() }))
}

/// The records that the strikes of an sbix table have for a glyph.
fn sbix_records<'a>(
    font: &FontRef<'a>,
    glyph: GlyphId,
) -> impl Iterator<Item = skrifa::raw::tables::sbix::GlyphData<'a>> {
    let strikes = font.sbix().into_iter().flat_map(|sbix| sbix.strikes().iter().flatten());
    strikes.filter_map(move |strike| strike.glyph_data(glyph).ok().flatten())
}

/// The glyph whose sbix bitmap this one shares, or else itself.
fn original(font: &FontRef<'_>, glyph: GlyphId) -> GlyphId {
    let duplicate = sbix_records(font, glyph).find(|record| record.graphic_type() == Tag::new(b"dupe"));
    duplicate.and_then(|record| record.data().first_chunk().copied()).map_or(glyph, |id| u16::from_be_bytes(id).into())
}

/// Whether any strike has data for a glyph, readable or not.
fn is_listed(font: &FontRef<'_>, format: BitmapFormat, glyph: GlyphId) -> bool {
    let (sizes, data) = match (format, font.cblc(), font.eblc()) {
        (BitmapFormat::Cbdt, Ok(table), _) => (table.bitmap_sizes(), table.offset_data()),
        (BitmapFormat::Ebdt, _, Ok(table)) => (table.bitmap_sizes(), table.offset_data()),
        _ => return sbix_records(font, glyph).next().is_some(),
    };
    sizes.iter().any(|size| size.location(data, glyph).is_ok_and(|location| !location.is_empty()))
}

/// A bitmap's premultiplied texels.
fn decode(bitmap: &BitmapGlyph<'_>) -> Option<RgbaImage> {
    let bytes = match &bitmap.data {
        BitmapData::Png(bytes) => {
            // The PNG may be larger than the font says.
            let mut limits = image::Limits::default();
            (limits.max_image_width, limits.max_image_height) = (Some(MOST_STORED), Some(MOST_STORED));
            let mut reader = ImageReader::with_format(std::io::Cursor::new(bytes), ImageFormat::Png);
            reader.limits(limits);
            return Some(premultiplied(reader.decode().ok()?.into_rgba8()));
        }
        BitmapData::Bgra(bytes) => bytes.as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]).collect(),
        BitmapData::Mask(mask) => {
            mask.decode(bitmap.width, bitmap.height).ok()?.into_iter().flat_map(|alpha| [alpha; 4]).collect()
        }
    };
    RgbaImage::from_raw(bitmap.width, bitmap.height, bytes)
}
