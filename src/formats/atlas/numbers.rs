//! Which frames of an Aseprite sheet a tag or a slice means.
//!
//! Tags and slices count the frames of their own sprite, while a sheet may leave frames out or hold several sprites. Only the
//! default names, `{title} {frame}.{extension}`, tell which is which.

use crate::formats::file::{ASEPRITE, Place, has_extension};

/// Consecutive frames of the sheet whose names have the same title, and which so belong to one sprite.
struct SpriteFrames {
    title: String,
    /// The index of the first of these frames in the sheet.
    start: u32,
    /// The number in each frame's name.
    numbers: Vec<u32>,
    /// Whether the names are Aseprite's default ones.
    is_default: bool,
}

impl SpriteFrames {
    fn is_trusted(&self) -> bool {
        // `{frame1}` counts from 1, which looks the same as a first frame that is left out.
        self.is_default
            && self.numbers.is_sorted_by(|a, b| a < b)
            && self.numbers.iter().copied().ne(1..=self.numbers.len() as u32)
    }
}

/// The sprites of a sheet. There are none if the names give no reason to doubt that a frame's number is its index.
pub struct FrameNumbers(Vec<SpriteFrames>);

impl FrameNumbers {
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut sprites = Vec::<SpriteFrames>::new();
        let mut in_order = true;
        for (name, start) in names.zip(0..) {
            let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
            let is_default = has_extension(name.as_ref(), &ASEPRITE);
            let numbered = stem.rsplit_once(' ').and_then(|(title, number)| Some((title, number.parse().ok()?)));
            // A sprite's only frame has no number.
            let Some((title, number)) = numbered.or(is_default.then_some((stem, 0))) else { return Self(Vec::new()) };
            in_order &= number == start;
            match sprites.last_mut().filter(|sprite| sprite.title == title) {
                Some(sprite) => sprite.numbers.push(number),
                None => sprites.push(SpriteFrames { title: title.into(), start, numbers: vec![number], is_default }),
            }
        }
        Self(if in_order { Vec::new() } else { sprites })
    }

    /// Turns the first and last frame number of the tag or slice `name` into indices in the sheet. Returns `None` if
    /// the sheet has none of those frames.
    pub fn indices(&self, name: &str, frames @ [from, to]: [u32; 2], place: Place<'_>) -> Option<[u32; 2]> {
        // A sheet that is split by tags has `{title} #{tag}`.
        let split =
            |sprite: &&SpriteFrames| sprite.title.strip_suffix(name).is_some_and(|before| before.ends_with(" #"));
        if let Some(sprite) = self.0.iter().find(split) {
            return Some([sprite.start, sprite.start + sprite.numbers.len() as u32 - 1]);
        }
        let owns = |sprite: &&SpriteFrames| {
            self.0.len() == 1
                || name.strip_prefix(&sprite.title).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let Some(sprite) =
            self.0.iter().filter(owns).max_by_key(|sprite| sprite.title.len()).filter(|sprite| sprite.is_trusted())
        else {
            if !self.0.is_empty() {
                let doubt = "which may be wrong, since their names do not count from 0 in order";
                place.warn(format!("{name:?} is put on frames {from} to {to} of the whole sheet, {doubt}"));
            }
            return Some(frames);
        };
        let start = sprite.numbers.partition_point(|&number| number < from) as u32;
        let count = (sprite.numbers.partition_point(|&number| number <= to) as u32).saturating_sub(start);
        if count <= to.saturating_sub(from) {
            place.warn(format!("{name:?} is on frames {from} to {to}, of which the sheet has only {count}"));
        }
        (count > 0).then(|| [sprite.start + start, sprite.start + start + count - 1])
    }
}
