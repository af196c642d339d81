//! A TrueType or OpenType font: its metrics, and its shaping by HarfRust.

use super::ShapedGlyph;
use super::glyph::MOST_EMS;
use super::layout::Style;
use super::runs::TextRun;
use crate::mutex::lock;
use crate::{Error, Result};
use glam::Vec2;
use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShapePlan, ShaperFont, Tag};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use unicode_script::Script;

/// The bytes of a font file, owned or built in.
type FontData = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// The tables that can hold glyphs.
const GLYPH_TABLES: [&[u8; 4]; 7] = [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"EBDT", b"sbix", b"SVG "];
/// The tables that have a descender, each with its offset in bytes.
const DESCENDERS: [(&[u8; 4], usize); 3] = [(b"hhea", 6), (b"vhea", 6), (b"OS/2", 70)];
/// The tables that give glyphs colours, and can be read.
pub const COLOR_TABLES: [&[u8; 4]; 3] = [b"COLR", b"CBDT", b"sbix"];

/// The OpenType features that are on by default, and that a style can turn off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct OptionalFeatures {
    kerning: bool,
    ligatures: bool,
}

impl OptionalFeatures {
    fn of(style: &Style) -> Self {
        // Letter spacing could not part the letters of a ligature.
        Self { kerning: style.kerning, ligatures: style.letter_spacing == 0.0 }
    }

    /// The settings that turn off the features that are not wanted.
    fn overrides(self) -> Vec<Feature> {
        let all = [(b"kern", self.kerning), (b"liga", self.ligatures), (b"clig", self.ligatures)];
        all.into_iter().filter(|&(_, is_on)| !is_on).map(|(tag, _)| Feature::new(Tag::new(tag), 0, ..)).collect()
    }
}

/// All that a shape plan depends on, besides the font.
#[derive(PartialEq, Eq, Hash)]
struct PlanKey {
    script: Script,
    is_rtl: bool,
    features: OptionalFeatures,
}

/// What is reused from one text to the next.
#[derive(Default)]
struct ShapingCache {
    plans: HashMap<PlanKey, ShapePlan>,
    buffer: Buffer,
}

/// A parsed TrueType or OpenType font.
pub struct Outline {
    data: FontData,
    /// The font's place in its collection.
    index: u32,
    /// The offset in `data` of the font's table directory, which is not zero in a collection.
    directory_offset: u32,
    swash_key: swash::CacheKey,
    shaper: harfrust::Font,
    /// The distance from a line's top to its baseline, in ems.
    pub ascent: f32,
    /// The distance between baselines, in ems.
    pub line_height: f32,
    cache: Mutex<ShapingCache>,
}

impl Outline {
    pub fn new(data: FontData, index: u32) -> Result<Self> {
        let damaged = |cause: &str| Error::damaged(format!("it is not a whole TrueType or OpenType font: {cause}"));
        let font =
            swash::FontRef::from_index((*data).as_ref(), index as usize).ok_or_else(|| damaged("it has no header"))?;
        let has = |tag: &[u8; 4]| font.table(swash::tag_from_bytes(tag)).is_some();
        if let Some(tag) = [b"head", b"hhea", b"hmtx", b"maxp", b"cmap"].into_iter().find(|tag| !has(tag)) {
            return Err(damaged(&format!("its `{}` table is missing or cut short", tag.escape_ascii())));
        }
        let descender =
            |&(tag, at): &(&[u8; 4], usize)| font.table(swash::tag_from_bytes(tag))?.get(at..)?.first_chunk();
        // swash 0.2 negates these, which overflows for the least value.
        if DESCENDERS.iter().filter_map(descender).any(|&bytes| i16::from_be_bytes(bytes) == i16::MIN) {
            return Err(damaged("its descender is out of range"));
        }
        let metrics = font.metrics(&[]);
        if metrics.units_per_em == 0 || !GLYPH_TABLES.into_iter().any(has) {
            return Err(damaged("its glyphs are missing or cut short"));
        }
        let swash::FontRef { offset: directory_offset, key: swash_key, .. } = font;
        let metrics = metrics.scale(1.0);
        let shaper = harfrust::Font::new(data.clone(), index).ok_or_else(|| damaged("its tables cannot be read"))?;
        let ascent = metrics.ascent + metrics.leading / 2.0;
        let line_height = metrics.ascent + metrics.descent + metrics.leading;
        if line_height > MOST_EMS {
            return Err(damaged(&format!("its lines are {line_height:.0} ems high")));
        }
        Ok(Self { data, index, directory_offset, swash_key, shaper, ascent, line_height, cache: Mutex::default() })
    }

    pub fn tables(&self) -> swash::FontRef<'_> {
        swash::FontRef { data: (*self.data).as_ref(), offset: self.directory_offset, key: self.swash_key }
    }

    /// The full name that the font gives itself.
    pub fn name(&self) -> Option<String> {
        self.tables().localized_strings().find_by_id(swash::StringId::Full, None).map(|name| name.chars().collect())
    }

    /// Appends the glyphs of some of a paragraph's runs in the order of their characters, at `size` texels to the em.
    pub fn shape(
        &self,
        paragraph: &str,
        runs: &[TextRun],
        size: f32,
        style: &Style,
        glyphs: &mut Vec<ShapedGlyph>,
    ) -> Result<()> {
        let ShapingCache { plans, buffer } = &mut *lock(&self.cache);
        let font = ShaperFont::new(&self.shaper);
        let scale = size / f32::from(self.shaper.units_per_em());
        let features = OptionalFeatures::of(style);
        let overrides = &features.overrides()[..];
        let own_metrics = style.qt_metrics.then(|| self.tables().glyph_metrics(&[]));
        let advance = |id: u32, shaped: f32| match own_metrics {
            // Qt counts in 64ths of a pixel. It rounds a glyph's own advance down, and its kerning to the nearest.
            Some(metrics) if shaped != 0.0 => {
                let own = metrics.advance_width(id as u16) * scale;
                ((own * 64.0).floor() + ((shaped - own) * 64.0 + 0.5).floor()) / 64.0
            }
            _ => shaped,
        };
        for &TextRun { bytes: Range { start, end }, script, level, fallback } in runs {
            let direction = if level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
            let tag = harfrust::Script::from_iso15924_tag(Tag::from_u32(script.as_iso15924_tag()));
            let plan = || ShapePlan::new(&self.shaper, direction, tag, None, overrides);
            let plan = plans.entry(PlanKey { script, is_rtl: level.is_rtl(), features }).or_insert_with(plan);
            buffer.clear();
            for (at, character) in paragraph[start..end].char_indices() {
                buffer.push(if character == '\t' { ' ' } else { character }.into(), (start + at) as u32);
            }
            buffer.set_direction(direction);
            buffer.set_script(tag);
            harfrust::shape(&font, buffer, ShapeOptions::new().plan(Some(plan)).features(overrides))
                .map_err(|error| Error::damaged(format!("the text cannot be shaped: {error}")))?;
            if level.is_rtl() {
                buffer.reverse();
            }
            glyphs.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| ShapedGlyph {
                id: info.glyph_id,
                cluster: info.cluster as usize,
                advance: advance(info.glyph_id, place.x_advance as f32 * scale),
                offset: Vec2::new(place.x_offset as f32, -place.y_offset as f32) * scale,
                level,
                fallback,
                missing: info.glyph_id == 0,
            }));
        }
        Ok(())
    }

    /// The tables as glyphs are drawn from them.
    pub fn glyph_tables(&self) -> Result<skrifa::FontRef<'_>> {
        skrifa::FontRef::from_index((*self.data).as_ref(), self.index)
            .map_err(|error| Error::damaged(format!("its tables cannot be read: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_descender_is_refused_without_a_panic() {
        let whole = dejavu::sans::regular();
        let table = swash::FontRef::from_index(whole, 0).unwrap().table(swash::tag_from_bytes(b"hhea")).unwrap();
        let mut bytes = whole.to_vec();
        bytes[table.as_ptr().addr() - whole.as_ptr().addr() + 6..][..2].copy_from_slice(&i16::MIN.to_be_bytes());
        assert!(Outline::new(Arc::new(bytes), 0).is_err_and(|error| error.to_string().contains("descender")));
    }
}
