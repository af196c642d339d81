//! Fonts: shaping, line breaks and glyph pictures. Nothing here knows of scenes.

pub(crate) mod bitmap;
pub(crate) mod glyph;
pub(crate) mod layout;
pub(crate) mod outline;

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
    /// Whether the glyph stands in for a character that the font lacks.
    pub missing: bool,
}

/// The source of a font's metrics and glyphs.
#[derive(Clone)]
pub(crate) enum Face {
    Outline(Arc<outline::Outline>),
    #[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "only a file makes one"))]
    Bitmap(Arc<bitmap::Bitmap>),
}

/// A TrueType or OpenType font, whose glyphs are drawn as texts need them; or a BMFont, which brings its own.
#[derive(Clone)]
pub struct Font {
    pub(crate) face: Face,
    pub(crate) filter: Filter,
    pub(crate) density: f32,
    /// What messages call the font: the path of its file, or else the name in its tables.
    pub(crate) name: Arc<str>,
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font")
            .field("name", &self.name)
            .field("filter", &self.filter)
            .field("density", &self.density)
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
        Self { face, filter: Filter::Linear, density: 1.0, name: name.as_deref().unwrap_or("a font").into() }
    }

    /// Takes the contents of a TrueType or OpenType file. Of a collection, it takes the first font.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        outline::Outline::new(Arc::new(bytes.into())).map(Arc::new).map(Face::Outline).map(Self::new)
    }

    /// The built-in DejaVu Sans, in any of its four styles.
    pub fn sans(bold: bool, italic: bool) -> Self {
        use dejavu::sans;
        let (upright, oblique) =
            if bold { (sans::bold(), sans::bold_oblique()) } else { (sans::regular(), sans::oblique()) };
        let bytes = if italic { oblique } else { upright };
        #[allow(clippy::expect_used, reason = "the tests parse all four styles")]
        Self::new(Face::Outline(Arc::new(outline::Outline::new(Arc::new(bytes)).expect("a built-in font"))))
    }

    /// Whether the font has a glyph for a character.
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

    /// Draws an outline font's glyphs with this many texels to a world unit, for text that is seen enlarged.
    #[must_use]
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }
}
