//! Which frames `render` draws, and where they go.

use crate::claims::{Claims, OutputKind};
use crate::output;
use crate::picture_format::PictureFormat;
use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use throng::{Capture, Error, Result, Video, save};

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
struct Pattern {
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

    /// The frames that have a file already. Listing the folder is quick, however many frames are asked for.
    fn existing(&self) -> impl Iterator<Item = u64> {
        let start = self.before.rsplit(std::path::is_separator).next().unwrap_or_default();
        let entries = self.path(0).with_file_name(".").read_dir().into_iter().flatten().flatten();
        // Some file systems ignore case, so that `F_1.PNG` is the file of `f_%d.png`.
        let start = start.to_lowercase();
        let end = self.after.to_lowercase();
        entries.filter_map(move |entry| {
            entry.file_name().to_str()?.to_lowercase().strip_prefix(&start)?.strip_suffix(&end)?.parse().ok()
        })
    }
}

enum SequenceOutput {
    /// Raw pixels on standard output.
    Raw,
    Files {
        pattern: Pattern,
        format: PictureFormat,
    },
}

/// Frames, and where they go.
pub struct Sequence {
    pub frames: Range<u64>,
    destination: SequenceOutput,
}

impl Sequence {
    /// Fails unless every frame can be written, and may replace what is there.
    pub fn new(frames: Range<u64>, output: &Path, claims: &mut Claims) -> Result<Self> {
        if output::is_dash(output) {
            if std::io::stdout().is_terminal() {
                return Err(Error::Invalid("raw frames need a pipe or a file, not a terminal".into()));
            }
            return Ok(Self { frames, destination: SequenceOutput::Raw });
        }
        let unnumbered = "a sequence needs a place for the frame's number, as in f_%05d.png, or - for raw frames";
        let pattern = Pattern::new(output).ok_or_else(|| Error::file(output, unnumbered))?;
        // In `frame.%d`, the number is no extension.
        let format = if pattern.after.is_empty() { PictureFormat::PNG } else { PictureFormat::of(output)? };
        let existing = pattern.existing().filter(|frame| frames.contains(frame));
        for frame in BTreeSet::from_iter(existing.chain([frames.start])) {
            claims.write(&pattern.path(frame), OutputKind::Picture(format))?;
        }
        Ok(Self { frames, destination: SequenceOutput::Files { pattern, format } })
    }

    pub fn open(self) -> SequenceWriter {
        let held = Arc::<Mutex<save::Transaction>>::default();
        let SequenceOutput::Files { pattern, format } = self.destination else {
            return SequenceWriter { video: Video::raw(std::io::stdout()), held };
        };
        let first = self.frames.start;
        let shared = held.clone();
        let named = pattern.path(first);
        let write = move |index, bytes: &[u8]| {
            let path = pattern.path(first + index);
            let mut held = shared.lock().unwrap_or_else(PoisonError::into_inner);
            if held.is_empty() && !path.exists() { save::write(path, bytes) } else { held.write(path, bytes) }
        };
        SequenceWriter { video: Video::new(move |picture| format.encode(&picture, &named), write), held }
    }
}

/// Writes a sequence. Dropping it without [`Self::finish`] leaves an earlier sequence as it was.
pub struct SequenceWriter {
    video: Video,
    /// Frames appear as they are drawn, until one would replace a file. That one and all later ones wait here for the
    /// last, so that a run that fails does not leave two sequences spliced.
    held: Arc<Mutex<save::Transaction>>,
}

impl SequenceWriter {
    pub fn push(&mut self, capture: Capture) -> Result<()> {
        self.video.push(capture)
    }

    pub fn finish(self) -> Result<()> {
        self.video.finish()?;
        std::mem::take(&mut *self.held.lock().unwrap_or_else(PoisonError::into_inner)).commit()
    }
}
