//! The fonts that are installed on this computer. Nothing is read until a text asks for one.

use super::outline::{COLOR_TABLES, Outline};
use super::{Face, Font};
use fontdb::{Database, FaceInfo};
use skrifa::{FontRef, MetadataProvider, Tag};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

/// The families that Linux, Windows and macOS show their own interfaces in. They are tried first, in this order.
const PREFERRED: [&str; 11] = [
    "Noto Sans",
    "Segoe UI",
    "Helvetica Neue",
    "Noto Sans CJK JP",
    "Yu Gothic UI",
    "Microsoft YaHei UI",
    "Malgun Gothic",
    "Nirmala UI",
    "Hiragino Sans",
    "PingFang SC",
    "Apple SD Gothic Neo",
];

static INSTALLED: LazyLock<Installed> = LazyLock::new(|| {
    let _zone = crate::profile::zone("list system fonts");
    let mut database = Database::new();
    database.load_system_fonts();
    Installed::new(database)
});

/// What a font can show.
#[derive(Default)]
struct Coverage {
    /// The code points that it has, in order.
    ranges: Vec<RangeInclusive<u32>>,
    has_colors: bool,
}

impl Coverage {
    fn read(bytes: &[u8], index: u32) -> Option<Self> {
        let font = FontRef::from_index(bytes, index).ok()?;
        let mut ranges = Vec::<RangeInclusive<u32>>::new();
        for (code, _) in font.charmap().mappings().filter(|(_, glyph)| glyph.to_u32() != 0) {
            match ranges.last_mut() {
                Some(range) if code.checked_sub(1) == Some(*range.end()) => *range = *range.start()..=code,
                _ => ranges.push(code..=code),
            }
        }
        Some(Self { ranges, has_colors: COLOR_TABLES.iter().any(|tag| font.table_data(Tag::new(tag)).is_some()) })
    }

    fn has(&self, character: char) -> bool {
        let index = self.ranges.partition_point(|range| *range.end() < character.into());
        self.ranges.get(index).is_some_and(|range| range.contains(&character.into()))
    }
}

/// One installed font. Its coverage is read when it is first considered, and all of it when it is first chosen.
struct Candidate {
    info: FaceInfo,
    coverage: OnceLock<Coverage>,
    font: OnceLock<Option<Font>>,
}

impl Candidate {
    fn family(&self) -> &str {
        self.info.families.first().map_or("", |(name, _)| name)
    }

    /// A key that is lower the better the font suits a style. It does not depend on the order of files on the disk.
    fn rank(&self, is_bold: bool, is_italic: bool) -> impl Ord {
        let FaceInfo { weight, style, stretch, monospaced, index, post_script_name, .. } = &self.info;
        let family = self.family();
        (
            PREFERRED.iter().position(|&preferred| preferred == family).unwrap_or(PREFERRED.len()),
            !family.contains("Sans") || *monospaced,
            (*style != fontdb::Style::Normal) != is_italic,
            weight.0.abs_diff(if is_bold { 700 } else { 400 }),
            *stretch != fontdb::Stretch::Normal,
            family.len(),
            *index,
            post_script_name,
        )
    }
}

struct Installed {
    database: Database,
    candidates: Vec<Candidate>,
    /// The indices of the candidates from best to worst, by whether a style is bold and whether it is italic.
    orders: [[Vec<usize>; 2]; 2],
}

impl Installed {
    fn new(database: Database) -> Self {
        // The Last Resort font has a box for every character.
        let faces = database.faces().filter(|face| !face.post_script_name.contains("LastResort"));
        let unread =
            |info: &FaceInfo| Candidate { info: info.clone(), coverage: OnceLock::new(), font: OnceLock::new() };
        let candidates = Vec::from_iter(faces.map(unread));
        let order = |is_bold, is_italic| {
            let mut order = Vec::from_iter(0..candidates.len());
            order.sort_by_cached_key(|&index| candidates[index].rank(is_bold, is_italic));
            order
        };
        let orders = [false, true].map(|is_bold| [false, true].map(|is_italic| order(is_bold, is_italic)));
        Self { database, candidates, orders }
    }

    fn load(&self, candidate: &Candidate) -> Option<Font> {
        let read = |bytes: &[u8], index| Outline::new(Arc::new(bytes.to_vec()), index);
        let outline = self.database.with_face_data(candidate.info.id, read)?;
        let name = &candidate.info.post_script_name;
        let outline = outline.inspect_err(|error| log::warn!("the system's font {name} is not used: {error}")).ok()?;
        log::info!("falling back on the system's font {name}");
        Some(Font::new(Face::Outline(Arc::new(outline))))
    }

    fn find(&self, characters: &[char], in_color: bool, like: &Outline) -> Option<Font> {
        let attributes = like.tables().attributes();
        let is_bold = attributes.weight() >= swash::Weight::SEMI_BOLD;
        let is_italic = attributes.style() != swash::Style::Normal;
        let order = &self.orders[usize::from(is_bold)][usize::from(is_italic)];
        let all = || order.iter().map(|&index| &self.candidates[index]);
        // An emoji font is usually called so, which saves reading all others on the way to it.
        let likely = all().filter(|candidate| in_color && candidate.family().contains("Emoji"));
        likely.chain(all()).find_map(|candidate| {
            let read = || self.database.with_face_data(candidate.info.id, Coverage::read).flatten().unwrap_or_default();
            let coverage = candidate.coverage.get_or_init(read);
            let suits = (coverage.has_colors || !in_color) && characters.iter().all(|&wanted| coverage.has(wanted));
            suits.then(|| candidate.font.get_or_init(|| self.load(candidate)).clone())?
        })
    }
}

/// The installed font that has all these characters, and is nearest in style to `like`. With `in_color`, it must have
/// colour glyphs.
pub fn find(characters: &[char], in_color: bool, like: &Outline) -> Option<Font> {
    INSTALLED.find(characters, in_color, like)
}

#[cfg(test)]
mod tests {
    use super::*;
    use dejavu::{sans, serif};

    #[test]
    fn the_choice_follows_coverage_and_style_and_not_the_order_of_files() {
        let mut files = [serif::regular(), sans::bold(), sans::regular(), sans::oblique()];
        for _ in 0..2 {
            files.reverse();
            let mut database = Database::new();
            files.iter().for_each(|bytes| database.load_font_data(bytes.to_vec()));
            let installed = Installed::new(database);
            let found = |character, in_color, like: &'static [u8]| {
                let font = installed.find(&[character], in_color, &Outline::new(Arc::new(like), 0).unwrap());
                font.map_or(String::new(), |font| font.name.to_string())
            };
            assert_eq!(found('a', false, serif::regular()), "DejaVu Sans");
            assert_eq!(found('a', false, serif::bold()), "DejaVu Sans Bold");
            assert_eq!(found('a', false, serif::italic()), "DejaVu Sans Oblique");
            assert_eq!([found('日', false, sans::regular()), found('a', true, sans::regular())], ["", ""]);
        }
    }
}
