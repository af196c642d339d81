//! What the two kinds of font have in common.

use super::bitmap::Bitmap;
use super::glyph::{self, DrawnGlyph, GlyphKind, GlyphRequest, Master, Silhouette};
use super::outline::{COLOR_TABLES, Outline};
use crate::{Error, Filter, Result};
use std::sync::Arc;

/// The masters of pictures have this many texels to the em, or twice as many for a larger text. Emoji fonts store about
/// as many.
const PICTURE_MASTER_EM: u32 = 128;
/// Outlines are read at this size for their masters, at which rounding to 1/64 loses nothing.
const PATH_MASTER_EM: u32 = 512;
/// A distance field is enlarged at most this much for a master.
const MOST_ENLARGED: u32 = 8;
/// How many texels a BMFont's silhouette may reach past its glyph. Time and memory grow with the square of that, and
/// the file may state any size.
const MOST_REACH: f32 = 256.0;

/// The source of a font's metrics and glyphs.
#[derive(Clone)]
pub enum Face {
    Outline(Arc<Outline>),
    #[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "only a file makes one"))]
    Bitmap(Arc<Bitmap>),
}

impl Face {
    /// A number that tells the face from all others that exist.
    pub fn key(&self) -> usize {
        match self {
            Self::Outline(font) => Arc::as_ptr(font).addr(),
            Self::Bitmap(font) => Arc::as_ptr(font).addr(),
        }
    }

    /// Whether it is a TrueType or OpenType font with colour glyphs.
    pub fn has_colors(&self) -> bool {
        let Self::Outline(font) = self else { return false };
        COLOR_TABLES.iter().any(|tag| font.tables().table(swash::tag_from_bytes(tag)).is_some())
    }

    /// Draws a glyph or its silhouette. A BMFont draws only silhouettes, since its atlas has the glyphs.
    pub fn draw(&self, request: GlyphRequest, filter: Filter) -> Result<DrawnGlyph> {
        match self {
            Self::Outline(font) => glyph::draw(&font.glyph_tables()?, request, filter),
            Self::Bitmap(font) => {
                let reach = request.silhouette.unwrap_or_default().reach(font.size);
                if reach > MOST_REACH {
                    let limit =
                        format!("an outline and a shadow's blur may span {MOST_REACH} of its texels, not {reach:.0}");
                    return Err(Error::Size(format!("its size is {}, and {limit}", font.size)));
                }
                Ok(DrawnGlyph { picture: font.silhouette(request, 1, filter), kind: font.kind(), flaw: None })
            }
        }
    }

    /// Texels to the em in the picture that a request gives.
    pub fn em_of(&self, request: GlyphRequest) -> f32 {
        if let Self::Bitmap(font) = self { font.size } else { request.em as f32 }
    }

    /// Makes the master that [`GlyphRequest::for_master`] names.
    pub fn master(&self, request: GlyphRequest, kind: GlyphKind) -> Option<Master> {
        match self {
            Self::Outline(font) => glyph::master(&font.glyph_tables().ok()?, request, kind),
            Self::Bitmap(font) => {
                let scale = ((request.em as f32 / font.size).ceil() as u32).clamp(1, MOST_ENLARGED);
                Master::of_picture(font.silhouette(request, scale, Filter::Linear)?, font.size * scale as f32)
            }
        }
    }
}

impl GlyphRequest {
    /// The request for the master of this picture, which is the same for all sizes that share it. Pixel art has no
    /// master, and a blurred shadow is smooth enough without one.
    pub fn for_master(self, kind: GlyphKind, filter: Filter) -> Option<Self> {
        let em = match kind {
            _ if filter == Filter::Nearest || self.silhouette.is_some_and(Silhouette::is_blurred) => return None,
            GlyphKind::Bitmap => return None,
            GlyphKind::Outline | GlyphKind::StandIn => PATH_MASTER_EM,
            GlyphKind::Color | GlyphKind::Distances => self.em.next_multiple_of(PICTURE_MASTER_EM),
        };
        Some(Self { em, quarters: 0, ..self })
    }
}
