//! Chooses the font that shows each character of a text.

use super::bitmap::is_ignorable;
use super::layout::Style;
use super::runs::{own_script, runs};
use super::{Face, Font, ShapedGlyph, system};
use crate::Result;
use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_segmentation::UnicodeSegmentation;

/// The variation selectors that ask for a character as plain text, and as a colourful emoji.
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';

/// Whether a character is an emoji unless a selector says otherwise, or makes the one before it an emoji.
fn asks_for_color(character: char) -> bool {
    use EmojiStatus::*;
    character == AS_EMOJI
        || matches!(
            character.emoji_status(),
            EmojiPresentation
                | EmojiPresentationAndModifierBase
                | EmojiPresentationAndEmojiComponent
                | EmojiPresentationAndModifierAndEmojiComponent
        )
}

/// Shapes the paragraphs of one text, and remembers the fonts that it falls back on. A choice depends only on the
/// paragraph, and never on which fonts earlier texts needed.
pub struct Shaper<'a> {
    font: &'a Font,
    uses_system: bool,
    /// The other fonts that glyphs have come from. A glyph's `fallback` is an index of this.
    pub fallbacks: Vec<Font>,
}

impl<'a> Shaper<'a> {
    pub fn new(font: &'a Font, system_fonts: bool) -> Self {
        // A BMFont has a look of its own, which no installed font matches.
        Self { font, uses_system: system_fonts && matches!(font.face, Face::Outline(_)), fallbacks: Vec::new() }
    }

    /// Replaces `glyphs` with a paragraph's, in the order of its characters, at `em` texels to the em.
    pub fn shape(&mut self, paragraph: &str, em: f32, style: &Style, glyphs: &mut Vec<ShapedGlyph>) -> Result<()> {
        glyphs.clear();
        match &self.font.face {
            Face::Bitmap(font) => font.shape(paragraph, style.kerning, glyphs),
            Face::Outline(font) => font.shape(paragraph, &runs(paragraph, None), em, style, glyphs)?,
        }
        let has_choice = self.uses_system || !self.font.fallbacks.is_empty();
        let has_emoji = || !paragraph.is_ascii() && paragraph.chars().any(asks_for_color);
        if !has_choice || !(glyphs.iter().any(|glyph| glyph.missing) || has_emoji()) {
            return Ok(());
        }

        glyphs.clear();
        let runs = runs(paragraph, Some(&self.choose_all(paragraph)));
        for runs in runs.chunk_by(|a, b| a.fallback == b.fallback) {
            match &self.font.or_fallback(&self.fallbacks, runs[0].fallback).face {
                Face::Outline(font) => font.shape(paragraph, runs, em, style, glyphs)?,
                Face::Bitmap(font) => {
                    for run in runs {
                        let mut part = Vec::new();
                        font.shape(&paragraph[run.bytes.clone()], style.kerning, &mut part);
                        let moved = |glyph: ShapedGlyph| ShapedGlyph {
                            cluster: run.bytes.start + glyph.cluster,
                            level: run.level,
                            ..glyph
                        };
                        glyphs.extend(part.into_iter().map(moved));
                    }
                }
            }
        }
        Ok(())
    }

    /// The fallback for each byte of a paragraph. It is the same within a grapheme, such as a letter with its marks or
    /// a joined emoji.
    fn choose_all(&mut self, paragraph: &str) -> Vec<Option<u16>> {
        let is_letter = |character: &char| own_script(*character).is_some();
        let mut letter = paragraph.chars().find(is_letter);
        let mut choices = Vec::with_capacity(paragraph.len());
        for grapheme in paragraph.graphemes(true) {
            letter = grapheme.chars().find(is_letter).or(letter);
            let chosen = self.choose(grapheme, letter).filter(|font| font.face.key() != self.font.face.key());
            let choice = chosen.and_then(|font| self.index_of(font));
            choices.extend(std::iter::repeat_n(choice, grapheme.len()));
        }
        choices
    }

    fn index_of(&mut self, font: Font) -> Option<u16> {
        let known = self.fallbacks.iter().position(|known| known.face.key() == font.face.key());
        let index = known.unwrap_or_else(|| {
            self.fallbacks.push(font);
            self.fallbacks.len() - 1
        });
        index.try_into().ok()
    }

    /// The font for a grapheme, if any has it. `letter` is the nearest character that belongs to a script.
    fn choose(&self, grapheme: &str, letter: Option<char>) -> Option<Font> {
        let is_blank = |character: char| character.is_whitespace() || character.is_control() || is_ignorable(character);
        let wanted = Vec::from_iter(grapheme.chars().filter(|&character| !is_blank(character)));
        let base = wanted.get(..1)?;
        let listed = |characters: &[char], in_color: bool| {
            let mut fonts = std::iter::once(self.font).chain(&self.font.fallbacks);
            fonts.find(|font| characters.iter().all(|&c| font.has(c)) && (!in_color || font.face.has_colors())).cloned()
        };
        let installed = |characters: &[char], in_color: bool| match &self.font.face {
            Face::Outline(like) if self.uses_system => system::find(characters, in_color, like),
            _ => None,
        };
        let is_emoji = grapheme.chars().any(asks_for_color) && !grapheme.contains(AS_TEXT);
        let emoji = is_emoji.then(|| listed(&wanted, true).or_else(|| installed(&wanted, true)));
        emoji
            .flatten()
            .or_else(|| listed(&wanted, false))
            // Many fonts have punctuation, which should match the letters beside it.
            .or_else(|| installed(&[&wanted[..], letter.as_slice()].concat(), false))
            .or_else(|| installed(&wanted, false))
            .or_else(|| listed(base, false))
            .or_else(|| installed(base, false))
    }
}
