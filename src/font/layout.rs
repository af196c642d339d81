//! Breaks a text into lines, and places its glyphs.

use super::{Face, Font, Shaped};
use crate::{Error, Result};
use glam::Vec2;
use std::ops::Range;
use unicode_bidi::BidiInfo;

/// A larger text is drawn at this size and scaled up, so that its glyphs fit a shared page.
const LARGEST: f32 = 256.0;
/// Texels by which a line may pass its room, so that a text fits the width that it measures. It is less than one step
/// of Qt's advances.
const SLACK: f32 = 0.99 / 64.0;
/// A tab is as wide as this many spaces.
const TAB: f32 = 4.0;
/// Unicode's mandatory line breaks.
const BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Where each line lies within its text's box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    /// At its left.
    #[default]
    Left,
    /// In its middle.
    Center,
    /// At its right.
    Right,
    /// Across it, with wider spaces. A paragraph's last line is at the left.
    Justify,
}

/// See `Text` for the meanings.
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

/// In texels.
pub struct Layout {
    /// Each glyph that is no space, and its pen's place from the pivot.
    pub glyphs: Vec<(u32, Vec2)>,
    pub size: Vec2,
    /// Texels to the em.
    pub em: f32,
    /// World units to a texel.
    pub unit: f32,
    /// The first character that the font lacks.
    pub missing: Option<char>,
}

/// The glyphs of each line of a paragraph, with the spaces at its end.
fn lines(
    paragraph: &str,
    glyphs: &[Shaped],
    room: Option<f32>,
    is_space: impl Fn(&Shaped) -> bool,
) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    if let Some(room) = room {
        let mut chances = unicode_linebreak::linebreaks(paragraph).map(|chance| chance.0).peekable();
        // The line's width so far, and its last chance of a break with the width before that.
        let (mut width, mut chance) = (0.0, None);
        for (index, glyph) in glyphs.iter().enumerate() {
            if std::iter::from_fn(|| chances.next_if(|&at| at <= glyph.cluster)).count() > 0 && index > start {
                chance = Some((index, width));
            }
            // A word that is wider than the room is broken anywhere.
            while index > start && width + glyph.advance > room && glyph.advance > 0.0 && !is_space(glyph) {
                let anywhere = (glyphs[index - 1].cluster != glyph.cluster).then_some((index, width));
                let Some((end, before)) = chance.take().or(anywhere) else { break };
                lines.push(start..end);
                (start, width) = (end, width - before);
            }
            width += glyph.advance;
        }
    }
    lines.push(start..glyphs.len());
    lines
}

impl Font {
    pub(crate) fn layout(&self, text: &str, style: &Style) -> Result<Layout> {
        let (size, em, ascent, line_height) = match &self.face {
            Face::Bitmap(font) => (style.size.unwrap_or(font.size), font.size, font.ascent, font.line_height),
            Face::Outline(font) => {
                let size = style.size.unwrap_or(16.0);
                let em = (size * self.density).round().clamp(1.0, LARGEST);
                (size, em, font.ascent * em, font.line_height * em)
            }
        };
        let sizes = [size, self.density, style.wrap.unwrap_or(1.0)];
        if !(sizes.iter().all(|&size| size > 0.0 && size.is_finite())
            && (style.pivot * style.line_spacing + style.letter_spacing).is_finite())
        {
            return Err(Error::Value(format!(
                "a text needs finite values, and a size, wrap and density over 0, not {style:?}"
            )));
        }
        let (unit, step) = (size / em, (line_height * style.line_spacing).round());
        let baseline = if style.qt_metrics { ascent.ceil() } else { ascent.round() };
        let room = style.wrap.map(|wrap| wrap / unit);
        let mut layout = Layout { glyphs: Vec::with_capacity(text.len()), size: Vec2::ZERO, em, unit, missing: None };
        let (mut shaped, mut placed) = (Vec::with_capacity(text.len()), Vec::new());
        for paragraph in text.split("\r\n").flat_map(|part| part.split(BREAKS)) {
            shaped.clear();
            match &self.face {
                Face::Bitmap(font) => font.shape(paragraph, style.kerning, &mut shaped),
                Face::Outline(font) => font.shape(paragraph, em, style, &mut shaped)?,
            }
            let first = |glyph: &Shaped| paragraph[glyph.cluster..].chars().next().unwrap_or(' ');
            // A mark may sit on a space.
            let is_space = |glyph: &Shaped| first(glyph).is_whitespace() && glyph.advance > 0.0;
            for glyph in shaped.iter_mut().filter(|glyph| glyph.advance > 0.0) {
                glyph.advance =
                    glyph.advance * if first(glyph) == '\t' { TAB } else { 1.0 } + style.letter_spacing / unit;
            }
            layout.missing = layout.missing.or(shaped.iter().find(|glyph| glyph.missing).map(first));

            for line in lines(paragraph, &shaped, room.map(|room| room + SLACK), is_space) {
                let (last, line) = (line.end == shaped.len(), &shaped[line]);
                let kept = if last && room.is_none() {
                    line.len()
                } else {
                    line.iter().rposition(|glyph| !is_space(glyph)).map_or(0, |at| at + 1)
                };
                let line = &line[..kept];
                let width: f32 = line.iter().map(|glyph| glyph.advance).sum();
                let spare = room.filter(|_| style.align == Align::Justify && !last).map_or(0.0, |room| room - width);
                let widening = spare / line.iter().filter(|glyph| is_space(glyph)).count().max(1) as f32;
                let visual = line.iter().any(|glyph| glyph.level.is_rtl());
                let visual =
                    visual.then(|| BidiInfo::reorder_visual(&Vec::from_iter(line.iter().map(|glyph| glyph.level))));
                let (mut pen, start) = (Vec2::new(0.0, baseline + step * placed.len() as f32), layout.glyphs.len());
                for glyph in (0..line.len()).map(|index| &line[visual.as_ref().map_or(index, |order| order[index])]) {
                    layout.glyphs.extend((!is_space(glyph)).then_some((glyph.id, pen + glyph.offset)));
                    pen.x += glyph.advance + if is_space(glyph) { widening } else { 0.0 };
                }
                placed.push((start..layout.glyphs.len(), pen.x));
            }
        }

        let widest = placed.iter().map(|line| line.1).fold(0.0, f32::max);
        layout.size = Vec2::new(room.unwrap_or(widest), line_height.round() + step * (placed.len() - 1) as f32);
        let share = [0.0, 0.5, 1.0, 0.0][style.align as usize];
        for (glyphs, width) in placed {
            // By whole texels, which keeps glyphs sharp.
            let shift = (Vec2::X * (layout.size.x - width) * share - layout.size * style.pivot).round();
            layout.glyphs[glyphs].iter_mut().for_each(|glyph| glyph.1 += shift);
        }
        Ok(layout)
    }
}
