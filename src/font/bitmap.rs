//! A font whose glyphs are pictures.

use super::Shaped;
use crate::Atlas;
use glam::Vec2;
use std::collections::HashMap;

/// The character that BMFont draws for those that it lacks.
pub const FALLBACK: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Letter {
    pub advance: f32,
    /// Its index in the atlas, and where its top left lies from the pen on the baseline.
    pub image: Option<(usize, Vec2)>,
}

/// All in texels.
pub struct Bitmap {
    pub atlas: Atlas,
    /// The size that it was made at.
    pub size: f32,
    pub ascent: f32,
    pub line_height: f32,
    pub letters: HashMap<u32, Letter>,
    pub kernings: HashMap<[u32; 2], f32>,
    /// Whether its pictures hold distances to the outline.
    pub has_distances: bool,
}

/// Unicode's default-ignorable characters, such as joiners, variation selectors and the soft hyphen.
fn is_ignorable(character: char) -> bool {
    matches!(u32::from(character), 0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
        | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
        | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

impl Bitmap {
    pub fn shape(&self, paragraph: &str, kerning: bool, glyphs: &mut Vec<Shaped>) {
        for (cluster, character) in paragraph.char_indices().filter(|&(_, character)| !is_ignorable(character)) {
            let blank = character.is_whitespace();
            let choices = if blank { [character.into(), 32, 32] } else { [character.into(), FALLBACK, '?'.into()] };
            let id = choices.into_iter().find(|id| self.letters.contains_key(id)).unwrap_or(character.into());
            if let Some(before) = glyphs.last_mut().filter(|_| kerning) {
                before.advance += self.kernings.get(&[before.id, id]).unwrap_or(&0.0);
            }
            let advance = self.letters.get(&id).map_or((self.size / 4.0).round(), |letter| letter.advance);
            let missing = !blank && !self.letters.contains_key(&character.into());
            glyphs.push(Shaped {
                id,
                cluster,
                advance,
                offset: Vec2::ZERO,
                level: unicode_bidi::Level::ltr(),
                missing,
            });
        }
    }
}
