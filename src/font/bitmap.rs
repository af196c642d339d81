//! A font whose glyphs are pictures.

use super::ShapedGlyph;
use super::glyph::{GlyphKind, GlyphPicture, GlyphRequest};
use crate::atlas::picture;
use crate::{Atlas, Filter};
use glam::Vec2;
use image::imageops::{FilterType, resize};
use std::collections::HashMap;

/// The id of the glyph that a BMFont draws in place of any character that it lacks.
pub const FALLBACK: u32 = u32::MAX;

/// One glyph of a bitmap font.
#[derive(Clone, Copy)]
pub struct BitmapGlyph {
    pub advance: f32,
    /// A blank glyph, such as the space, has no image.
    pub image: Option<StoredImage>,
}

/// A glyph's image in its font's atlas.
#[derive(Clone, Copy)]
pub struct StoredImage {
    /// The image's index in the atlas.
    pub index: usize,
    /// The offset of the image's top left from the pen, which is on the baseline.
    pub corner: Vec2,
}

/// A BMFont. Its lengths are in texels.
pub struct Bitmap {
    pub atlas: Atlas,
    /// The size that the font was made at.
    pub size: f32,
    pub ascent: f32,
    pub line_height: f32,
    /// The glyphs by code point.
    pub glyphs: HashMap<u32, BitmapGlyph>,
    /// What is added to a glyph's advance before another glyph, by the code points of the two.
    pub kernings: HashMap<[u32; 2], f32>,
    /// Whether the atlas holds distance fields instead of coverage.
    pub has_distances: bool,
}

/// Whether Unicode calls a character default-ignorable, as it does joiners, variation selectors and the soft hyphen.
pub fn is_ignorable(character: char) -> bool {
    matches!(u32::from(character), 0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
        | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
        | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

impl Bitmap {
    pub fn kind(&self) -> GlyphKind {
        if self.has_distances { GlyphKind::Distances } else { GlyphKind::Bitmap }
    }

    /// Draws a glyph's silhouette. Only that of a distance field can be enlarged, by a `scale` of more than 1.
    pub fn silhouette(&self, request: GlyphRequest, scale: u32, filter: Filter) -> Option<GlyphPicture> {
        let StoredImage { index, corner } = self.glyphs.get(&request.id)?.image?;
        let region = &self.atlas.regions[index];
        let mut texels = picture::part(&self.atlas.pages[region.page].levels[0], region.rect);
        if self.has_distances {
            texels = resize(&texels, texels.width() * scale, texels.height() * scale, FilterType::Triangle);
            for texel in texels.pixels_mut() {
                let [red, green, blue, _] = texel.0;
                let inside = f32::from(blue.clamp(red.min(green), red.max(green))) - 127.5;
                texel[3] = (inside * (region.distance_range * scale as f32).max(1.0) + 128.0) as u8;
            }
        }
        let picture = GlyphPicture { texels, corner: corner * scale as f32 };
        Some(request.silhouette?.of_picture(&picture, self.size * scale as f32, filter))
    }

    /// Appends a paragraph's glyphs to `shaped`, from left to right.
    pub fn shape(&self, paragraph: &str, kerning: bool, shaped: &mut Vec<ShapedGlyph>) {
        for (cluster, character) in paragraph.char_indices().filter(|&(_, character)| !is_ignorable(character)) {
            let blank = character.is_whitespace();
            let stand_ins = if blank { [' '.into(); 2] } else { [FALLBACK, '?'.into()] };
            let mut choices = std::iter::once(character.into()).chain(stand_ins);
            let id = choices.find(|id| self.glyphs.contains_key(id)).unwrap_or(character.into());
            if let Some(before) = shaped.last_mut().filter(|_| kerning) {
                before.advance += self.kernings.get(&[before.id, id]).unwrap_or(&0.0);
            }
            let advance = self.glyphs.get(&id).map_or((self.size / 4.0).round(), |glyph| glyph.advance);
            let missing = !blank && !self.glyphs.contains_key(&character.into());
            shaped.push(ShapedGlyph {
                id,
                cluster,
                advance,
                offset: Vec2::ZERO,
                level: unicode_bidi::Level::ltr(),
                fallback: None,
                missing,
            });
        }
    }
}
