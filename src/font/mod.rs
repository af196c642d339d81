//! Fonts, and where a text's glyphs go. Nothing here knows of scenes.

pub(crate) mod bitmap;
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
}

impl Default for Font {
    /// DejaVu Sans, which is built in.
    fn default() -> Self {
        Self::sans(false, false)
    }
}

impl Font {
    pub(crate) fn new(face: Face) -> Self {
        Self { face, filter: Filter::Linear, density: 1.0 }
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
