//! A TrueType or OpenType font: its metrics, and its shaping by HarfRust.

use super::Shaped;
use super::glyph::{self, Drawn, MOST_EMS, Request};
use super::layout::Style;
use crate::{Error, Result};
use glam::Vec2;
use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShapePlan, ShaperFont, Tag};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_script::{Script, UnicodeScript};

type Data = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// The tables that can hold glyphs.
const GLYPH_TABLES: [&[u8; 4]; 7] = [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"EBDT", b"sbix", b"SVG "];

/// What is worth keeping between texts.
#[derive(Default)]
struct Kept {
    /// By script, whether it runs right to left, and which features are off.
    plans: HashMap<(Script, bool, [bool; 3]), ShapePlan>,
    buffer: Buffer,
}

pub struct Outline {
    data: Data,
    /// Swash's offset and key for the font in `data`.
    first: (u32, swash::CacheKey),
    shaper: harfrust::Font,
    /// In ems.
    pub ascent: f32,
    pub line_height: f32,
    kept: Mutex<Kept>,
}

/// Where the script or the direction changes: the first byte of each run.
fn runs(paragraph: &str) -> Vec<(usize, Script, Level)> {
    if paragraph.is_ascii() {
        return vec![(0, Script::Latin, Level::ltr())];
    }
    // Spaces, digits and marks go with the script before them, or at the start, with the first.
    let own = |c: char| {
        Some(c.script()).filter(|script| ![Script::Common, Script::Inherited, Script::Unknown].contains(script))
    };
    let (levels, mut script) =
        (ParagraphBidiInfo::new(paragraph, None).levels, paragraph.chars().find_map(own).unwrap_or(Script::Latin));
    let mut runs = Vec::from_iter(paragraph.char_indices().map(|(start, character)| {
        script = own(character).unwrap_or(script);
        (start, script, levels[start])
    }));
    runs.dedup_by_key(|run| (run.1, run.2));
    runs
}

impl Outline {
    pub fn new(data: Data) -> Result<Self> {
        let damaged = |cause: &str| Error::damaged(format!("it is not a whole TrueType or OpenType font: {cause}"));
        let font = swash::FontRef::from_index((*data).as_ref(), 0).ok_or_else(|| damaged("it has no header"))?;
        let has = |tag: &[u8; 4]| font.table(swash::tag_from_bytes(tag)).is_some();
        if let Some(tag) = [b"head", b"hhea", b"hmtx", b"maxp", b"cmap"].into_iter().find(|tag| !has(tag)) {
            return Err(damaged(&format!("its `{}` table is missing or cut short", tag.escape_ascii())));
        }
        let metrics = font.metrics(&[]);
        if metrics.units_per_em == 0 || !GLYPH_TABLES.into_iter().any(has) {
            return Err(damaged("its glyphs are missing or cut short"));
        }
        let (first, metrics) = ((font.offset, font.key), metrics.scale(1.0));
        let shaper = harfrust::Font::new(data.clone(), 0).ok_or_else(|| damaged("its tables cannot be read"))?;
        let (ascent, line_height) =
            (metrics.ascent + metrics.leading / 2.0, metrics.ascent + metrics.descent + metrics.leading);
        if line_height > MOST_EMS {
            return Err(damaged(&format!("its lines are {line_height:.0} ems high")));
        }
        Ok(Self { data, first, shaper, ascent, line_height, kept: Mutex::default() })
    }

    pub fn tables(&self) -> swash::FontRef<'_> {
        swash::FontRef { data: (*self.data).as_ref(), offset: self.first.0, key: self.first.1 }
    }

    pub fn name(&self) -> Option<String> {
        self.tables().localized_strings().find_by_id(swash::StringId::Full, None).map(|name| name.chars().collect())
    }

    /// Adds a paragraph's glyphs in the order of its characters, at `size` texels to the em.
    pub fn shape(&self, paragraph: &str, size: f32, style: &Style, glyphs: &mut Vec<Shaped>) -> Result<()> {
        let Kept { plans, buffer } = &mut *self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let (font, scale) = (ShaperFont::new(&self.shaper), size / f32::from(self.shaper.units_per_em()));
        // A ligature would keep its letters together.
        let off = [!style.kerning, style.letter_spacing != 0.0, style.letter_spacing != 0.0];
        let tags = [b"kern", b"liga", b"clig"].into_iter().zip(off).filter(|(_, off)| *off);
        let features = &Vec::from_iter(tags.map(|(tag, _)| Feature::new(Tag::new(tag), 0, ..)))[..];
        let own_metrics = style.qt_metrics.then(|| self.tables().glyph_metrics(&[]));
        let advance = |id: u32, shaped: f32| match own_metrics {
            // Qt has 64ths of a pixel. It rounds a glyph's own advance down to those, and its kerning to the nearest.
            Some(metrics) if shaped != 0.0 => {
                let own = metrics.advance_width(id as u16) * scale;
                ((own * 64.0).floor() + ((shaped - own) * 64.0 + 0.5).floor()) / 64.0
            }
            _ => shaped,
        };
        let runs = runs(paragraph);
        for (index, &(start, script, level)) in runs.iter().enumerate() {
            let end = runs.get(index + 1).map_or(paragraph.len(), |run| run.0);
            let direction = if level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
            let tag = harfrust::Script::from_iso15924_tag(Tag::from_u32(script.as_iso15924_tag()));
            let plan = || ShapePlan::new(&self.shaper, direction, tag, None, features);
            let plan = plans.entry((script, level.is_rtl(), off)).or_insert_with(plan);
            buffer.clear();
            for (at, character) in paragraph[start..end].char_indices() {
                buffer.push(if character == '\t' { ' ' } else { character }.into(), (start + at) as u32);
            }
            buffer.set_direction(direction);
            buffer.set_script(tag);
            harfrust::shape(&font, buffer, ShapeOptions::new().plan(Some(plan)).features(features))
                .map_err(|error| Error::damaged(format!("the text cannot be shaped: {error}")))?;
            if level.is_rtl() {
                buffer.reverse();
            }
            glyphs.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| Shaped {
                id: info.glyph_id,
                cluster: info.cluster as usize,
                advance: advance(info.glyph_id, place.x_advance as f32 * scale),
                offset: Vec2::new(place.x_offset as f32, -place.y_offset as f32) * scale,
                level,
                missing: info.glyph_id == 0,
            }));
        }
        Ok(())
    }

    pub fn draw(&self, request: Request) -> Result<Drawn> {
        let font = skrifa::FontRef::from_index((*self.data).as_ref(), 0);
        glyph::draw(&font.map_err(|error| Error::damaged(format!("its tables cannot be read: {error}")))?, request)
    }
}
