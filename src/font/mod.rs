//! Fonts, and where a text's glyphs go. Nothing here knows of scenes.

pub(crate) mod bitmap;
pub(crate) mod glyph;
pub(crate) mod layout;
pub(crate) mod outline;

pub use layout::Align;

use crate::{Filter, Result};
use glam::Vec2;
use std::sync::Arc;

/// One glyph of a paragraph, in texels.
#[derive(Clone, Copy)]
pub(crate) struct Shaped {
    pub id: u32,
    /// The byte of the paragraph at which its characters start.
    pub cluster: usize,
    pub advance: f32,
    pub offset: Vec2,
    /// Odd levels run right to left.
    pub level: unicode_bidi::Level,
    /// It stands in for a character that the font lacks.
    pub missing: bool,
}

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
    /// For messages: its file, or else what it calls itself.
    pub(crate) name: Arc<str>,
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
        let styles = [sans::regular, sans::bold, sans::oblique, sans::bold_oblique];
        let bytes = styles[usize::from(bold) + 2 * usize::from(italic)]();
        #[allow(clippy::expect_used, reason = "the tests read each")]
        Self::new(Face::Outline(Arc::new(outline::Outline::new(Arc::new(bytes)).expect("a built-in font"))))
    }

    /// Whether it has a glyph for a character.
    pub fn has(&self, character: char) -> bool {
        match &self.face {
            Face::Outline(font) => font.tables().charmap().map(character) != 0,
            Face::Bitmap(font) => font.letters.contains_key(&character.into()),
        }
    }

    /// Sets the filter of its glyphs. With `Nearest`, they also keep to whole texels.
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
