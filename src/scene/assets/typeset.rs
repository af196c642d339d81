//! From a text's layout to its sprites: those of its shadow, then those of its outline, and then its glyphs.

use super::fonts::FontEntry;
use crate::font::Face;
use crate::font::glyph::{GlyphKind, GlyphRequest, Silhouette};
use crate::font::layout::TextLayout;
use crate::scene::{Color, ImageId, Scene};
use crate::{Error, Filter, Result};
use glam::Vec2;

/// Up to this many texels to the em, a glyph is drawn for each quarter of a texel, so that spacing is even.
const SUBPIXEL_EM: u32 = 32;

/// What is drawn behind a text's glyphs. The builders of [`Text`](crate::Text) describe the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decoration {
    pub outline_color: Option<Color>,
    pub outline_width: f32,
    pub shadow_color: Option<Color>,
    pub shadow_offset: Vec2,
    pub shadow_blur: f32,
}

/// The colour of a string from one byte on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpanStart {
    pub byte: usize,
    /// `None` stands for the text's tint.
    pub color: Option<Color>,
}

/// The fields in which the sprites of one text differ.
#[derive(Clone, Copy)]
pub struct GlyphSprite {
    pub image: ImageId,
    /// The pivot that puts the glyph in its place, relative to the text's position.
    pub pivot: Vec2,
    /// The colour that it has in place of the text's.
    pub ink: Option<Color>,
}

/// A text that has been laid out, in the form that its sprites need.
pub struct Typeset {
    pub glyphs: Vec<GlyphSprite>,
    /// The size of one texel of the glyphs, in world units.
    pub unit: f32,
    /// A clear image, for the text's spare sprites.
    pub blank: ImageId,
}

/// One copy of all of a text's glyphs. The default is the glyphs themselves.
#[derive(Default)]
struct Layer {
    silhouette: Option<Silhouette>,
    color: Option<Color>,
    /// In world units.
    offset: Vec2,
}

impl Decoration {
    /// The layers of a text of `size` world units to the em, from the back.
    fn layers(self, size: f32) -> Result<impl Iterator<Item = Layer>> {
        let Self { outline_color, outline_width, shadow_color, shadow_offset, shadow_blur } = self;
        for (what, length) in [("outline's width", outline_width), ("shadow's blur", shadow_blur)] {
            if !(0.0..=size / 2.0 * 1.001).contains(&length) {
                return Err(Error::Value(format!("a text's {what} must be from 0 to half its size, not {length}")));
            }
        }
        if !shadow_offset.is_finite() {
            return Err(Error::Value(format!("a text's shadow needs a finite offset, not {shadow_offset}")));
        }
        let grown = |blur: f32| Some(Silhouette::new(outline_width / size, blur / size));
        let shadow = Layer { silhouette: grown(shadow_blur), color: shadow_color, offset: shadow_offset };
        let outline_color = outline_color.filter(|_| outline_width > 0.0);
        let outline = Layer { silhouette: grown(0.0), color: outline_color, offset: Vec2::ZERO };
        Ok([shadow, outline].into_iter().filter(|layer| layer.color.is_some()).chain([Layer::default()]))
    }
}

/// The size at which glyphs are drawn for a text of `em` texels to the em. A glyph's memory grows with the square of
/// its size, so large texts share twelve sizes, and are scaled down from the next of those.
fn shared_size(em: u32) -> u32 {
    match em {
        ..=64 => em,
        65..=128 => em.next_multiple_of(8),
        _ => em.next_multiple_of(32),
    }
}

impl FontEntry {
    /// Finds the sprites of a text, and draws any of its glyphs that are new.
    pub fn typeset(
        &mut self,
        scene: &mut Scene,
        layout: &TextLayout,
        spans: &[SpanStart],
        decoration: Decoration,
    ) -> Result<Typeset> {
        let is_linear = self.font.filter == Filter::Linear;
        let is_smooth = is_linear && matches!(self.font.face, Face::Outline(_));
        let em = if is_smooth { shared_size(layout.em as u32) } else { (layout.em as u32).max(1) };
        // This many texels of a glyph's picture span one texel of the layout.
        let oversampling = if is_smooth { em as f32 / layout.em } else { 1.0 };
        let unit = layout.unit / oversampling;
        let mut glyphs = Vec::with_capacity(layout.glyphs.len());
        for Layer { silhouette, color, offset } in decoration.layers(layout.unit * layout.em)? {
            let offset = if is_linear { offset / unit } else { (offset / unit).round() };
            for placed in &layout.glyphs {
                // The pen's x is rounded to quarter texels for small smooth glyphs, and otherwise to whole texels.
                let pen = placed.pen;
                let quarters = if is_smooth && em <= SUBPIXEL_EM {
                    (pen.x * 4.0).round() as i32
                } else {
                    pen.x.round() as i32 * 4
                };
                let request = GlyphRequest { id: placed.id, em, quarters: (quarters & 3) as u8, silhouette };
                let fallback = placed.fallback.map(|index| &layout.fallbacks[usize::from(index)]);
                let Some(glyph) = self.glyph(scene, fallback, request)? else { continue };
                let corner = glyph.corner + Vec2::new((quarters >> 2) as f32, pen.y.round()) * oversampling + offset;
                let span = spans[..spans.partition_point(|span| span.byte <= placed.byte)].last();
                let span_color = span.and_then(|span| span.color);
                // An emoji among letters keeps its own colours, whatever colour they have.
                let keeps_colors = glyph.kind == GlyphKind::Color && (fallback.is_some() || span_color.is_some());
                let white = || Color { a: span_color.map_or(255, |color| color.a), ..Color::WHITE };
                let ink = color.or(keeps_colors.then(white)).or(span_color);
                glyphs.push(GlyphSprite { image: glyph.image, pivot: -corner / scene.image_size(glyph.image)?, ink });
            }
        }
        Ok(Typeset { glyphs, unit, blank: self.blank })
    }
}
