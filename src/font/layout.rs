//! Breaks a text into lines, and places its glyphs.

use super::fallback::Shaper;
use super::{Face, Font, ShapedGlyph};
use crate::{Error, Filter, Result};
use glam::Vec2;
use std::ops::Range;
use unicode_bidi::BidiInfo;

/// A larger text is drawn at this size and scaled up, so that its glyphs fit a shared page.
const LARGEST_EM: f32 = 256.0;
/// A smooth text of fewer texels to the em can be read only when it is enlarged, and rounding to its texels would
/// then show. It is laid out and drawn at `ENLARGED_EM` instead.
const SMALLEST_EM: f32 = 6.0;
const ENLARGED_EM: f32 = 32.0;
/// A line may exceed the wrap width by this many texels, so that a text still fits when it is wrapped to its own
/// measured width. That is just under the 1/64 to which Qt rounds advances.
const SLACK: f32 = 0.99 / 64.0;
/// A tab is as wide as this many spaces.
const TAB_SPACES: f32 = 4.0;
/// Unicode's mandatory line breaks.
const BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Where each line lies within its text's box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    /// At the left edge.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// At the right edge.
    Right,
    /// From edge to edge, with wider spaces. A paragraph's last line is at the left edge.
    Justify,
}

impl Align {
    /// The fraction of a line's spare width that goes to its left.
    fn left_share(self) -> f32 {
        match self {
            Self::Left | Self::Justify => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// How a text is laid out. The builders of [`Text`](crate::Text) with the same names describe the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub size: Option<f32>,
    pub wrap: Option<f32>,
    pub align: Align,
    pub pivot: Vec2,
    pub line_spacing: f32,
    pub letter_spacing: f32,
    pub kerning: bool,
    /// Whether advances and the ascent are rounded as Qt rounds them, so that lines break and lie as in Tiled.
    pub qt_metrics: bool,
}

/// A glyph with its place in a text.
pub struct PlacedGlyph {
    pub id: u32,
    /// Its font's index in [`TextLayout::fallbacks`], unless it is the text's own.
    pub fallback: Option<u16>,
    /// The offset in the text of the first character that it shows.
    pub byte: usize,
    /// The offset of the glyph's origin on the baseline from the text's pivot, in texels.
    pub pen: Vec2,
}

/// A text that has been laid out.
pub struct TextLayout {
    /// All glyphs but the spaces.
    pub glyphs: Vec<PlacedGlyph>,
    /// The size of the text's box, in texels.
    pub size: Vec2,
    /// Texels to the em.
    pub em: f32,
    /// World units to a texel.
    pub unit: f32,
    /// The other fonts that glyphs come from.
    pub fallbacks: Vec<Font>,
    /// The first character that every font lacks.
    pub missing: Option<char>,
}

impl TextLayout {
    /// The size of the text's box, in world units.
    pub fn box_size(&self) -> Vec2 {
        self.size * self.unit
    }
}

/// A font's measures for one text.
struct Metrics {
    /// World units to the em.
    size: f32,
    /// Texels to the em. The ascent and line height are in those texels.
    em: f32,
    ascent: f32,
    line_height: f32,
}

/// A point at which a line may end.
struct LineBreak {
    /// The index of the glyph that would start the next line.
    glyph: usize,
    /// The width of the line that would end there.
    width: f32,
}

/// A line whose glyphs have been placed, but not yet aligned.
struct PlacedLine {
    /// The line's range of [`TextLayout::glyphs`].
    glyphs: Range<usize>,
    width: f32,
}

/// Breaks a paragraph into lines of up to `wrap_width`, and returns the range of `glyphs` in each. A line keeps the
/// spaces at its end, which may exceed that width.
fn break_lines(
    paragraph: &str,
    glyphs: &[ShapedGlyph],
    wrap_width: Option<f32>,
    is_space: impl Fn(&ShapedGlyph) -> bool,
) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    if let Some(wrap_width) = wrap_width {
        let mut opportunities = unicode_linebreak::linebreaks(paragraph).map(|(offset, _)| offset).peekable();
        let mut width = 0.0;
        let mut last_break = None;
        for (index, glyph) in glyphs.iter().enumerate() {
            let passed = std::iter::from_fn(|| opportunities.next_if(|&offset| offset <= glyph.cluster)).count();
            if passed > 0 && index > start {
                last_break = Some(LineBreak { glyph: index, width });
            }
            while index > start && width + glyph.advance > wrap_width && glyph.advance > 0.0 && !is_space(glyph) {
                // A word that is wider than a line is broken between any two clusters.
                let forced = (glyphs[index - 1].cluster != glyph.cluster).then_some(LineBreak { glyph: index, width });
                let Some(end) = last_break.take().or(forced) else { break };
                lines.push(start..end.glyph);
                start = end.glyph;
                width -= end.width;
            }
            width += glyph.advance;
        }
    }
    lines.push(start..glyphs.len());
    lines
}

/// Appends a line's glyphs to `placed` from left to right, starting at `pen`, and returns the x at which the line ends.
/// Each space gets `widening` more than its advance.
fn place_line(
    line: &[ShapedGlyph],
    mut pen: Vec2,
    widening: f32,
    is_space: impl Fn(&ShapedGlyph) -> bool,
    placed: &mut Vec<PlacedGlyph>,
) -> f32 {
    let has_rtl = line.iter().any(|glyph| glyph.level.is_rtl());
    let visual_order = has_rtl.then(|| BidiInfo::reorder_visual(&Vec::from_iter(line.iter().map(|glyph| glyph.level))));
    for index in 0..line.len() {
        let glyph = &line[visual_order.as_ref().map_or(index, |order| order[index])];
        if is_space(glyph) {
            pen.x += glyph.advance + widening;
        } else {
            placed.push(PlacedGlyph {
                id: glyph.id,
                fallback: glyph.fallback,
                byte: glyph.cluster,
                pen: pen + glyph.offset,
            });
            pen.x += glyph.advance;
        }
    }
    pen.x
}

impl Font {
    /// The font's measures at a style's size. It fails if any value of the style is out of range.
    fn metrics(&self, style: &Style) -> Result<Metrics> {
        let metrics = match &self.face {
            Face::Bitmap(font) => {
                let size = style.size.unwrap_or(font.size);
                Metrics { size, em: font.size, ascent: font.ascent, line_height: font.line_height }
            }
            Face::Outline(font) => {
                let size = style.size.unwrap_or(16.0);
                let em = (size * self.density).round().clamp(1.0, LARGEST_EM);
                let em = if em < SMALLEST_EM && self.filter == Filter::Linear { ENLARGED_EM } else { em };
                Metrics { size, em, ascent: font.ascent * em, line_height: font.line_height * em }
            }
        };
        let sizes = [metrics.size, self.density, style.wrap.unwrap_or(1.0)];
        if !(sizes.iter().all(|&size| size > 0.0 && size.is_finite())
            && (style.pivot * style.line_spacing + style.letter_spacing).is_finite())
        {
            return Err(Error::Value(format!(
                "a text needs finite values, and a size, wrap and density over 0, not {style:?}"
            )));
        }
        Ok(metrics)
    }

    /// Shapes a text, breaks it into lines, and aligns those around its pivot. With `system_fonts`, those that are
    /// installed are the last fallbacks.
    pub(crate) fn layout(&self, text: &str, style: &Style, system_fonts: bool) -> Result<TextLayout> {
        let Metrics { size, em, ascent, line_height } = self.metrics(style)?;
        let unit = size / em;
        let line_pitch = (line_height * style.line_spacing).round();
        let baseline = if style.qt_metrics { ascent.ceil() } else { ascent.round() };
        let wrap_width = style.wrap.map(|wrap| wrap / unit);
        let mut glyphs = Vec::with_capacity(text.len());
        let mut shaped = Vec::with_capacity(text.len());
        let mut lines = Vec::new();
        let mut missing = None;
        let mut shaper = Shaper::new(self, system_fonts);
        for paragraph in text.split("\r\n").flat_map(|part| part.split(BREAKS)) {
            shaper.shape(paragraph, em, style, &mut shaped)?;
            let paragraph_start = paragraph.as_ptr().addr() - text.as_ptr().addr();
            let first_character = |glyph: &ShapedGlyph| paragraph[glyph.cluster..].chars().next().unwrap_or(' ');
            // A combining mark on a space shares its cluster, but has no advance and must be drawn.
            let is_space = |glyph: &ShapedGlyph| first_character(glyph).is_whitespace() && glyph.advance > 0.0;
            for glyph in shaped.iter_mut().filter(|glyph| glyph.advance > 0.0) {
                let repeats = if first_character(glyph) == '\t' { TAB_SPACES } else { 1.0 };
                glyph.advance = glyph.advance * repeats + style.letter_spacing / unit;
            }
            missing = missing.or(shaped.iter().find(|glyph| glyph.missing).map(first_character));

            for range in break_lines(paragraph, &shaped, wrap_width.map(|width| width + SLACK), is_space) {
                let ends_paragraph = range.end == shaped.len();
                let mut line = &shaped[range];
                // Trailing spaces count only in a text that does not wrap.
                if wrap_width.is_some() {
                    line = &line[..line.iter().rposition(|glyph| !is_space(glyph)).map_or(0, |last| last + 1)];
                }
                let natural_width: f32 = line.iter().map(|glyph| glyph.advance).sum();
                let justified_width = wrap_width.filter(|_| style.align == Align::Justify && !ends_paragraph);
                let spare = justified_width.map_or(0.0, |width| width - natural_width);
                let widening = spare / line.iter().filter(|glyph| is_space(glyph)).count().max(1) as f32;
                let pen = Vec2::new(0.0, baseline + line_pitch * lines.len() as f32);
                let start = glyphs.len();
                let width = place_line(line, pen, widening, is_space, &mut glyphs);
                glyphs[start..].iter_mut().for_each(|glyph| glyph.byte += paragraph_start);
                lines.push(PlacedLine { glyphs: start..glyphs.len(), width });
            }
        }

        let widest = lines.iter().map(|line| line.width).fold(0.0, f32::max);
        let size = Vec2::new(wrap_width.unwrap_or(widest), line_height.round() + line_pitch * (lines.len() - 1) as f32);
        for line in lines {
            // Lines move by whole texels, which keeps glyphs sharp.
            let shift = (Vec2::X * (size.x - line.width) * style.align.left_share() - size * style.pivot).round();
            glyphs[line.glyphs].iter_mut().for_each(|glyph| glyph.pen += shift);
        }
        Ok(TextLayout { glyphs, size, em, unit, fallbacks: shaper.fallbacks, missing })
    }
}
