//! Which frames of an Aseprite sheet a tag or a slice means.
//!
//! They count the frames of their own sprite, while a sheet may leave frames out or hold several sprites. Only the
//! default names, `{title} {frame}.{extension}`, tell which is which.

use crate::formats::file::{ASEPRITE, Place, has_extension};

/// Neighbours in the sheet that have one title.
struct Run {
    title: String,
    /// The index of the first.
    start: u32,
    numbers: Vec<u32>,
    /// Whether Aseprite named them.
    is_default: bool,
}

impl Run {
    fn is_trusted(&self) -> bool {
        // `{frame1}` counts from 1, which looks the same as a first frame that is left out.
        self.is_default
            && self.numbers.is_sorted_by(|a, b| a < b)
            && self.numbers.iter().copied().ne(1..=self.numbers.len() as u32)
    }
}

/// Empty if the names give no reason to doubt that a frame's number is its index.
pub struct Numbers(Vec<Run>);

impl Numbers {
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let (mut runs, mut in_order) = (Vec::<Run>::new(), true);
        for (name, start) in names.zip(0..) {
            let (stem, is_default) =
                (name.rsplit_once('.').map_or("", |parts| parts.0), has_extension(name.as_ref(), &ASEPRITE));
            let numbered = stem.rsplit_once(' ').and_then(|(title, number)| Some((title, number.parse().ok()?)));
            // A sprite's only frame has no number.
            let Some((title, number)) = numbered.or(is_default.then_some((stem, 0))) else { return Self(Vec::new()) };
            in_order &= number == start;
            match runs.last_mut().filter(|run| run.title == title) {
                Some(run) => run.numbers.push(number),
                None => runs.push(Run { title: title.into(), start, numbers: vec![number], is_default }),
            }
        }
        Self(if in_order { Vec::new() } else { runs })
    }

    /// The first and last index of these frames of the tag or slice with this name, if the sheet has any of them.
    pub fn indices(&self, name: &str, frames @ [from, to]: [u32; 2], place: Place<'_>) -> Option<[u32; 2]> {
        // A sheet that is split by tags has `{title} #{tag}`.
        let split = |run: &&Run| run.title.strip_suffix(name).is_some_and(|before| before.ends_with(" #"));
        if let Some(run) = self.0.iter().find(split) {
            return Some([run.start, run.start + run.numbers.len() as u32 - 1]);
        }
        let owns = |run: &&Run| {
            self.0.len() == 1
                || name.strip_prefix(&run.title).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let Some(run) = self.0.iter().filter(owns).max_by_key(|run| run.title.len()).filter(|run| run.is_trusted())
        else {
            if !self.0.is_empty() {
                let doubt = "which may be wrong, since their names do not count from 0 in order";
                place.warn(format!("{name:?} is put on frames {from} to {to} of the whole sheet, {doubt}"));
            }
            return Some(frames);
        };
        let start = run.numbers.partition_point(|&number| number < from) as u32;
        let count = (run.numbers.partition_point(|&number| number <= to) as u32).saturating_sub(start);
        if count <= to.saturating_sub(from) {
            place.warn(format!("{name:?} is on frames {from} to {to}, of which the sheet has only {count}"));
        }
        (count > 0).then(|| [run.start + start, run.start + start + count - 1])
    }
}
