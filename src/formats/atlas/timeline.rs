//! Aseprite's frames as images, its tags as animations, and its slices as more images.

use super::sheet::Sheet;
use crate::atlas::cut::{Cut, Stored};
use crate::atlas::page::Page;
use crate::atlas::picture;
use crate::formats::aseprite::{AsepriteFile, Slice};
pub use crate::formats::aseprite::{SliceKey, Tag};
use crate::formats::file::{File, Place};
use crate::{Animation, Atlas, Direction, Filter, Result};
use glam::UVec2;
use rayon::prelude::*;

pub fn seconds(milliseconds: u32) -> f32 {
    milliseconds.max(1) as f32 / 1000.0
}

/// The left, top, right and bottom borders around the middle of a nine-slice.
pub fn borders([x, y, width, height]: [u32; 4], size: UVec2) -> [u32; 4] {
    let after = size.saturating_sub(UVec2::new(x, y).saturating_add([width, height].into()));
    [x.min(size.x), y.min(size.y), after.x, after.y]
}

/// Adds an animation for each tag, and the animation `all` if there are several frames. Each of `frames` is an image's
/// index and its duration in seconds, as in an [`Animation`].
pub fn add_tags(sheet: &mut Sheet<'_>, frames: &[(usize, f32)], tags: &[Tag<'_>], place: Place<'_>) -> Result<()> {
    for Tag { name, frames: [from, to], direction, repeat, place } in tags {
        let Some(run) = frames.get(*from as usize..=*to as usize).filter(|run| !run.is_empty()) else {
            place.warn(format!("the tag {name:?} is left out: it is on frames {from} to {to}, of {}", frames.len()));
            continue;
        };
        let frames = if *direction == 3 { run.iter().rev().copied().collect() } else { run.to_vec() };
        let direction = [Direction::Forward, Direction::Reverse, Direction::PingPong][usize::from(*direction).min(2)];
        let plays = Some(*repeat).filter(|&plays| plays > 0);
        sheet.animate(Animation { name: name.clone(), frames, direction, plays }, *place)?;
    }
    if frames.len() < 2 || sheet.has_animation("all") {
        return Ok(());
    }
    sheet.animate(
        Animation { name: "all".into(), frames: frames.into(), direction: Direction::Forward, plays: None },
        place,
    )
}

/// Adds an image for each key of a slice. The first has the slice's name, and later ones are `NAME_FRAME`.
pub fn add_slice<'a>(sheet: &mut Sheet<'a>, frames: &[(usize, f32)], name: &str, keys: &[SliceKey], place: Place<'a>) {
    // A key of no size hides the slice.
    for (index, key) in keys.iter().filter(|key| key.size.min_element() > 0).enumerate() {
        let Some(&(image, _)) = frames.get(key.frame as usize).filter(|frame| !sheet.is_lost(frame.0)) else {
            place.warn(format!("a key of the slice {name:?} is left out: there is no frame {}", key.frame));
            continue;
        };
        let name = if index == 0 { name.into() } else { format!("{name}_{}", key.frame) };
        let cut = Cut {
            pivot: key.pivot.map(|pivot| pivot.as_vec2() / key.size.as_vec2()),
            slices: key.middle.map_or([0; 4], |middle| borders(middle, key.size)),
            ..sheet.cuts[image].part(name, key.corner, key.size)
        };
        sheet.add(cut, place);
    }
}

/// Reads a native file, whose frames are named by their numbers from 0.
pub fn read(file: &File<'_>) -> Result<Atlas> {
    let document = AsepriteFile::read(file)?;
    let start = file.place_of(file.bytes());
    document.spend(file, document.frames.len())?;
    let trimmed = |index: usize| {
        let whole = document.frame(index);
        let rect @ [x, y, width, height] = picture::content(&whole);
        let part = picture::part(&whole, rect);
        let cut = Cut::new(index.to_string(), Stored::upright(index, [0, 0, width, height]));
        let cut = Cut { offset: UVec2::new(x, y).into(), size: document.size, ..cut };
        (cut, Page::straight(part))
    };
    let (cuts, pages): (Vec<_>, Vec<_>) = (0..document.frames.len()).into_par_iter().map(trimmed).unzip();
    document.check_usable()?;

    let mut sheet = Sheet::default();
    sheet.filter = Filter::Nearest;
    let timed = cuts.into_iter().zip(&document.frames);
    let frames: Vec<_> =
        timed.map(|(cut, frame)| (sheet.add(cut, start), seconds(frame.milliseconds.into()))).collect();
    add_tags(&mut sheet, &frames, &document.tags, start)?;
    for Slice { name, keys, place } in &document.slices {
        add_slice(&mut sheet, &frames, name, keys, *place);
    }
    sheet.finish(file, pages).map(Atlas::also_lone)
}
