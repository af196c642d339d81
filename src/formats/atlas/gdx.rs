//! The atlases of libGDX and Spine, old and new: names on lines of their own, each followed by `key: values` lines.

use super::sheet::{PageFile, Sheet, parse_scale};
use crate::atlas::cut::{Cut, Stored};
use crate::formats::file::{File, PICTURES, Place, has_extension};
use crate::formats::pictures::Alpha;
use crate::formats::tree::{number, wrong};
use crate::{Atlas, Filter, Result};
use glam::{I64Vec2, UVec2};
use std::collections::BTreeMap;

/// A page or a region.
struct GdxSection<'a> {
    place: Place<'a>,
    /// The name of the page or region. It is empty if the file lacks that line.
    name: &'a str,
    is_page: bool,
    entries: Vec<Property<'a>>,
}

/// A `key: value` line.
struct Property<'a> {
    key: &'a str,
    value: &'a str,
    line: &'a str,
}

const KEYS: [&str; 15] = [
    "size", "format", "filter", "repeat", "pma", "scale", "bounds", "xy", "offsets", "offset", "orig", "rotate",
    "index", "split", "pad",
];

impl<'a> GdxSection<'a> {
    fn all(file: &'a File<'a>) -> Vec<Self> {
        let mut blocks = Vec::<Self>::new();
        let mut is_page = true;
        for line in file.text().lines().map(str::trim) {
            match (line.split_once(':'), blocks.last_mut()) {
                _ if line.is_empty() => is_page = true,
                (Some((key, value)), Some(block)) if !is_page => {
                    let key = key.trim();
                    let stray = ["bounds", "xy"].contains(&key) && (block.is_page || block.text(key).is_some());
                    block.entries.push(Property { key, value: value.trim(), line });
                    if stray {
                        let region = block.take_stray_region();
                        blocks.extend(region);
                    }
                }
                // Entries may come before the first page, whose path may have a drive.
                (Some(_), None) if !has_extension(line.as_ref(), &PICTURES) => {}
                _ => {
                    let place = file.place_of(line);
                    let is_page = std::mem::take(&mut is_page);
                    blocks.push(Self { place, name: line, is_page, entries: Vec::new() });
                }
            }
        }
        blocks
    }

    /// Called when the block's last entry cannot be its own: splits off the region that this entry belongs to.
    fn take_stray_region(&mut self) -> Option<Self> {
        if let Some(region) = self.split() {
            return Some(region);
        }
        let is_first_line = self.place.file.text().trim_start().as_ptr() == self.name.as_ptr();
        if self.is_page && !is_first_line && !self.name.contains('.') {
            // A stray blank line made this region look like a page.
            self.is_page = false;
            return None;
        }
        let entry @ Property { line, .. } = self.entries.pop()?;
        Some(Self { place: self.place.file.place_of(line), name: "", is_page: false, entries: vec![entry] })
    }

    /// Splits off the block's end a region whose name has a colon, and so was taken for an entry.
    fn split(&mut self) -> Option<Self> {
        let at = self.entries.iter().rposition(|entry| !KEYS.contains(&entry.key))?;
        let entries = self.entries.split_off(at + 1);
        let Property { line: name, .. } = self.entries.pop()?;
        Some(Self { place: self.place.file.place_of(name), name, is_page: false, entries })
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    /// Reads an entry of `N` numbers, none of which may be under `least`.
    fn numbers<const N: usize>(&self, key: &str, least: f64) -> Result<Option<[f64; N]>> {
        let parse = |text: &'a str| {
            let all: Option<Vec<_>> =
                text.split(',').map(|part| number(part).filter(|&number| number >= least)).collect();
            let plural = if N == 1 { "" } else { "s" };
            let what = || format!("{N} number{plural}{}", if least == 0.0 { " from 0" } else { "" });
            all.and_then(|all| all.try_into().ok())
                .ok_or_else(|| wrong(self.place.file.place_of(text), key, text, &what()))
        };
        self.text(key).map(parse).transpose()
    }

    /// Reads two pairs of numbers, which are the one entry `new` in the new format, and two entries in the `old`.
    fn pairs(&self, new: &str, old: [&str; 2], least: f64) -> Result<[Option<I64Vec2>; 2]> {
        let pairs = match self.numbers(new, least)? {
            Some([a, b, c, d]) => [Some([a, b]), Some([c, d])],
            None => [self.numbers(old[0], least)?, self.numbers(old[1], 0.0)?],
        };
        Ok(pairs.map(|pair| pair.map(|pair| pair.map(|number| number as i64).into())))
    }

    fn cut(&self, page: usize) -> Result<Cut> {
        if let ("", Some(Property { key, .. })) = (self.name, self.entries.first()) {
            return Err(self.place.error(format!("this `{key}` follows no region's name")));
        }
        let [Some(corner), Some(stored)] = self.pairs("bounds", ["xy", "size"], 0.0)? else {
            return Err(self.place.error(format!("{:?} has neither `bounds` nor `xy` and `size`", self.name)));
        };
        // The file counts degrees anticlockwise.
        let turns = match self.text("rotate").unwrap_or("0") {
            "false" | "0" => 0,
            "true" | "90" => 3,
            "180" => 2,
            "270" => 1,
            other => {
                return Err(wrong(self.place.file.place_of(other), "rotate", other, "true, false, 90, 180 or 270"));
            }
        };
        let [offset, size] = self.pairs("offsets", ["offset", "orig"], f64::MIN)?;
        let offset = offset.unwrap_or_default();
        let size = size.filter(|size| size.min_element() > 0).unwrap_or(stored);
        let [left, right, top, bottom] = self.place.file.or_ignore(self.numbers("split", f64::MIN)).unwrap_or_default();
        let stored = Stored { page, corner: corner.as_uvec2(), size: stored.as_uvec2(), turns };
        Ok(Cut {
            // The file counts from the bottom.
            offset: [offset.x, size.y - i64::from(stored.size.y) - offset.y].into(),
            size: size.as_uvec2(),
            slices: [left, top, right, bottom].map(|border| border as u32),
            ..Cut::new(self.name, stored)
        })
    }
}

pub fn read(file: &File<'_>) -> Result<Atlas> {
    read_adjusted(file, Alpha::Straight, |_| {})
}

/// Reads an atlas, and lets `adjust` change its cuts before they are taken from the pages. `old_alpha` is for
/// a file in the old format, which has no `pma`.
pub fn read_adjusted(file: &File<'_>, old_alpha: Alpha, adjust: impl FnOnce(&mut [Cut])) -> Result<Atlas> {
    let blocks = GdxSection::all(file);
    let mut sheet = Sheet::default();
    let mut scale = 1.0;
    let one_page = blocks.iter().filter(|block| block.is_page).count() == 1;
    let is_old = blocks.iter().any(|block| block.text("xy").is_some());
    let usual_alpha = if is_old { old_alpha } else { Alpha::Straight };
    let mut sequences = BTreeMap::<_, Vec<_>>::new();
    for block @ GdxSection { place, name, .. } in &blocks {
        if block.is_page {
            let path = if one_page { place.only_page(name) } else { file.resolve(name) };
            let size =
                file.or_ignore(block.numbers("size", 0.0)).map(|size| UVec2::from(size.map(|side| side as u32)).into());
            let alpha = block.text("pma").map_or(usual_alpha, |pma| Alpha::stated(pma == "true"));
            sheet.pages.push(PageFile { path, place: *place, alpha, size });
            let parse =
                |text| parse_scale(text).ok_or_else(|| wrong(file.place_of(text), "scale", text, "a number above 0"));
            scale = file.or_ignore(block.text("scale").map(parse).transpose()).unwrap_or(1.0);
            // The second filter is the one that magnifies.
            if block.text("filter").is_some_and(|filters| filters.ends_with("Nearest")) {
                sheet.filter = Filter::Nearest;
            }
            continue;
        }
        let page = sheet.pages.len().checked_sub(1).ok_or_else(|| place.error("this region comes before any page"));
        let Some(cut) = file.or_leave_out("the region", page.and_then(|page| block.cut(page))) else { continue };
        let cut = Cut { scale, ..cut };
        match file.or_ignore(block.numbers("index", f64::MIN)).filter(|&[index]| index >= 0.0) {
            Some([index]) => {
                let image = sheet.add(Cut { name: format!("{name}_{index}"), ..cut }, *place);
                sequences.entry(*name).or_default().push((index as u32, image));
            }
            None => {
                sheet.add(cut, *place);
            }
        }
    }
    for (name, mut frames) in sequences {
        frames.sort_unstable();
        sheet.add_loop(name, frames.into_iter().map(|(_, image)| image), file.place_of(name))?;
    }
    adjust(&mut sheet.cuts);
    sheet.load(file)
}
