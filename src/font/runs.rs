//! Splits a paragraph into the runs that are shaped one at a time.

use std::ops::Range;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_script::{Script, UnicodeScript};

/// A part of a paragraph that has one script, one direction and one font.
pub struct TextRun {
    pub bytes: Range<usize>,
    pub script: Script,
    pub level: Level,
    /// As in a shaped glyph.
    pub fallback: Option<u16>,
}

/// A character's script. Spaces, digits, punctuation and marks have none of their own.
pub fn own_script(character: char) -> Option<Script> {
    Some(character.script()).filter(|script| ![Script::Common, Script::Inherited, Script::Unknown].contains(script))
}

/// Splits a paragraph wherever the script, the direction or the font changes. `fallbacks` has an entry for each byte.
pub fn runs(paragraph: &str, fallbacks: Option<&[Option<u16>]>) -> Vec<TextRun> {
    if paragraph.is_ascii() && fallbacks.is_none() {
        return vec![TextRun { bytes: 0..paragraph.len(), script: Script::Latin, level: Level::ltr(), fallback: None }];
    }
    let levels = ParagraphBidiInfo::new(paragraph, None).levels;
    // A character without a script takes the one before it, or else the first one.
    let mut script = paragraph.chars().find_map(own_script).unwrap_or(Script::Latin);
    let mut runs = Vec::<TextRun>::new();
    for (start, character) in paragraph.char_indices() {
        script = own_script(character).unwrap_or(script);
        let (level, fallback) = (levels[start], fallbacks.and_then(|fallbacks| fallbacks[start]));
        let end = start + character.len_utf8();
        match runs.last_mut() {
            Some(run) if (run.script, run.level, run.fallback) == (script, level, fallback) => run.bytes.end = end,
            _ => runs.push(TextRun { bytes: start..end, script, level, fallback }),
        }
    }
    runs
}
