//! Fonts: shaping, line breaks and glyph pictures. Nothing here knows of scenes.

pub(crate) mod bitmap;
mod face;
mod fallback;
pub(crate) mod glyph;
pub(crate) mod layout;
pub(crate) mod outline;
mod runs;
mod system;

pub(crate) use face::Face;
pub use layout::Align;

use crate::{Filter, Result};
use glam::Vec2;
use std::fmt;
use std::sync::Arc;

/// One glyph of a shaped paragraph. Its lengths are in texels.
#[derive(Clone, Copy)]
pub(crate) struct ShapedGlyph {
    pub id: u32,
    /// The offset in bytes, within the paragraph, of the first character that the glyph shows.
    pub cluster: usize,
    pub advance: f32,
    pub offset: Vec2,
    /// The bidirectional embedding level. Odd levels run right to left.
    pub level: unicode_bidi::Level,
    /// The font that it comes from, among its text's fallbacks. `None` is the text's own font.
    pub fallback: Option<u16>,
    /// Whether the glyph stands in for a character that the font lacks.
    pub missing: bool,
}

/// A TrueType or OpenType font, whose glyphs are drawn as texts need them; or a BMFont, which brings its own.
#[derive(Clone)]
pub struct Font {
    pub(crate) face: Face,
    pub(crate) filter: Filter,
    pub(crate) density: f32,
    /// The fonts that are tried in order for what this one lacks. They have none of their own.
    pub(crate) fallbacks: Vec<Font>,
    /// What messages call the font: the path of its file, or else the name in its tables.
    pub(crate) name: Arc<str>,
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font")
            .field("name", &self.name)
            .field("filter", &self.filter)
            .field("density", &self.density)
            .field("fallbacks", &self.fallbacks)
            .finish_non_exhaustive()
    }
}

impl Default for Font {
    /// DejaVu Sans, which is built in.
    fn default() -> Self {
        Self::sans(false, false)
    }
}

impl Font {
    pub(crate) fn new(face: Face) -> Self {
        let name = if let Face::Outline(font) = &face { font.name() } else { None };
        Self {
            face,
            filter: Filter::Linear,
            density: 1.0,
            fallbacks: Vec::new(),
            name: name.as_deref().unwrap_or("a font").into(),
        }
    }

    /// Takes the contents of a TrueType or OpenType file. Of a collection, it takes the first font.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        outline::Outline::new(Arc::new(bytes.into()), 0).map(Arc::new).map(Face::Outline).map(Self::new)
    }

    /// The built-in DejaVu Sans, in any of its four styles.
    pub fn sans(bold: bool, italic: bool) -> Self {
        use dejavu::sans;
        let (upright, oblique) =
            if bold { (sans::bold(), sans::bold_oblique()) } else { (sans::regular(), sans::oblique()) };
        let bytes = if italic { oblique } else { upright };
        #[allow(clippy::expect_used, reason = "the tests parse all four styles")]
        Self::new(Face::Outline(Arc::new(outline::Outline::new(Arc::new(bytes), 0).expect("a built-in font"))))
    }

    /// Whether the font has a glyph for a character. Its fallbacks do not count.
    pub fn has(&self, character: char) -> bool {
        match &self.face {
            Face::Outline(font) => font.tables().charmap().map(character) != 0,
            Face::Bitmap(font) => font.glyphs.contains_key(&character.into()),
        }
    }

    /// Sets the filter that glyphs are sampled with. With `Nearest`, glyphs are also placed on whole texels.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Adds a font to be tried for the characters that this one and its earlier fallbacks lack. It must be a TrueType
    /// or OpenType font, and takes this one's filter and density. Its own fallbacks follow it.
    #[must_use]
    pub fn fallback(mut self, mut font: Self) -> Self {
        let further = std::mem::take(&mut font.fallbacks);
        self.fallbacks.extend(std::iter::once(font).chain(further));
        self
    }

    /// One of a text's fallbacks by its index, or else this font.
    fn or_fallback<'a>(&'a self, fallbacks: &'a [Self], index: Option<u16>) -> &'a Self {
        index.map_or(self, |index| &fallbacks[usize::from(index)])
    }

    /// Draws the pictures of an outline font's glyphs with this many texels to a world unit. Text is sharp at any zoom,
    /// but quickest to draw at this one, where its baselines also lie on whole pixels.
    #[must_use]
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }
}
