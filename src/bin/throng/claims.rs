//! Refusing, before any work, an output that cannot be written or that would destroy another kind of file.

use crate::picture_format::PictureFormat;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use throng::{Error, Result, limits, save};

/// How much of a picture or a report is read to tell what it is.
const HEADER_BYTES: usize = 4096;

/// What an output holds, and so what it may replace.
#[derive(Clone, Copy)]
pub enum OutputKind {
    Picture(PictureFormat),
    Atlas,
    Records,
    Report,
}

impl OutputKind {
    fn name(self) -> &'static str {
        match self {
            Self::Picture(_) => "a picture",
            Self::Atlas => "a JSON atlas",
            Self::Records => "a list of benchmark records",
            Self::Report => "a benchmark report",
        }
    }

    /// Whether there is nothing at this path but a file of this kind. An empty file has nothing to lose.
    fn can_replace(self, path: &Path) -> std::io::Result<bool> {
        let most = if matches!(self, Self::Atlas | Self::Records) { limits::FILE_BYTES } else { HEADER_BYTES };
        let mut bytes = Vec::new();
        if path.exists() {
            std::fs::File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        }
        let is_record = |record: &Value| record["format_version"].is_number() && record["scene"].is_string();
        Ok(match self {
            _ if bytes.is_empty() => true,
            Self::Picture(format) => format.can_replace(&bytes),
            Self::Atlas => {
                json(&bytes).is_some_and(|root| !root["frames"].is_null() && root["meta"]["image"].is_string())
            }
            Self::Records => {
                json(&bytes).as_ref().and_then(Value::as_array).is_some_and(|all| all.iter().all(is_record))
            }
            Self::Report => encoding_rs::UTF_8.decode(&bytes).0.contains("<title>throng benchmarks</title>"),
        })
    }
}

/// Parses a file's bytes, which an editor or a shell may have given a byte-order mark.
pub fn json(bytes: &[u8]) -> Option<Value> {
    serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).ok()
}

/// The files that a command reads and writes, by their real paths.
#[derive(Default)]
pub struct Claims {
    inputs: HashSet<PathBuf>,
    /// Maps each output's real path to the path as it was given, for messages.
    outputs: HashMap<PathBuf, PathBuf>,
}

impl Claims {
    /// Notes files that the command reads. It fails if one of them is to be written.
    pub fn read(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        for path in paths {
            let Ok(real) = path.as_ref().canonicalize().or_else(|_| std::path::absolute(&path)) else { continue };
            if let Some(output) = self.outputs.get(&real) {
                return Err(clash(output));
            }
            self.inputs.insert(real);
        }
        Ok(())
    }

    /// Notes a file that the command will write. It fails if that is impossible, if the command has another use for the
    /// file, or if the file is of another kind.
    pub fn write(&mut self, path: &Path, kind: OutputKind) -> Result<()> {
        // A pipe or a device has no content to lose.
        let Some(real) = save::check(path)? else { return Ok(()) };
        if self.inputs.contains(&real) || self.outputs.insert(real, path.into()).is_some() {
            return Err(clash(path));
        }
        if !kind.can_replace(path).map_err(|error| Error::file(path, error))? {
            let advice = "choose another name, or remove it first";
            return Err(Error::file(path, format!("it exists, and is not {}: {advice}", kind.name())));
        }
        Ok(())
    }
}

/// The error for an output that the command also reads, or writes twice.
pub fn clash(path: &Path) -> Error {
    Error::file(path, "writing here would overwrite another file that the command uses")
}
