//! Which frames `render` draws, and where they go.

use std::io::IsTerminal;
use std::ops::Range;
use std::path::{Path, PathBuf};
use throng::{Error, Result, Video};

/// Reads `A..B`, which stops before B, or `A..=B`.
pub fn range(text: &str) -> Result<Range<u64>, String> {
    let parse = |(start, end): (&str, &str)| {
        let (end, beyond) = end.strip_prefix('=').map_or((end, 0), |end| (end, 1));
        Some(start.parse().ok()?..end.parse::<u64>().ok()?.checked_add(beyond)?)
    };
    let range = text.split_once("..").and_then(parse).filter(|range| !range.is_empty());
    range.ok_or_else(|| "expected a first frame and a later one to stop before, such as 0..120".into())
}

/// A file name with a place for a number: `%d`, or `%05d` for five digits.
pub struct Pattern {
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    fn new(path: &Path) -> Option<Self> {
        let (before, rest) = path.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d').filter(|(_, after)| !after.contains(std::path::is_separator))?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()? };
        Some(Self { before: before.into(), digits: digits.into(), after: after.into() })
    }

    fn path(&self, frame: u64) -> PathBuf {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits).into()
    }

    /// The frame whose file this would be, by its name alone.
    fn frame_of(&self, path: &Path) -> Option<u64> {
        let (name, start) = (path.file_name()?.to_str()?, self.before.rsplit(std::path::is_separator).next()?);
        name.strip_prefix(start)?.strip_suffix(&self.after)?.parse().ok()
    }
}

pub enum Destination {
    Raw,
    Files(Pattern),
}

impl Destination {
    pub fn new(output: &Path) -> Result<Self> {
        match Pattern::new(output) {
            Some(pattern) => Ok(Self::Files(pattern)),
            None if output.as_os_str() != "-" => Err(Error::file(
                output,
                "a sequence needs a place for the frame's number, as in f_%05d.png, or - for raw frames",
            )),
            None if std::io::stdout().is_terminal() => {
                Err(Error::Invalid("raw frames need a pipe or a file, not a terminal".into()))
            }
            None => Ok(Self::Raw),
        }
    }

    /// Fails unless there is a place for the files, and none is one of the command's others.
    pub fn check(&self, frames: &Range<u64>, others: &[PathBuf]) -> Result<()> {
        let Self::Files(pattern) = self else { return Ok(()) };
        let clashes = others.iter().filter_map(|other| pattern.frame_of(other)).filter(|frame| frames.contains(frame));
        clashes.chain([frames.start]).try_for_each(|frame| crate::output::check_place(&pattern.path(frame), others))
    }

    pub fn open(self, first: u64) -> Video {
        match self {
            Self::Raw => Video::raw(std::io::stdout()),
            Self::Files(pattern) => Video::pngs(move |index| pattern.path(first + index)),
        }
    }
}
