//! Scene files and atlas files.

mod atlas_file;
mod scene_file;
mod starling;

pub use atlas_file::load_atlas;
pub use scene_file::SceneFile;

use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// Reads UTF-8, or whichever Unicode encoding a byte-order mark names.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = crate::atlas::picture::read_file(path)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, ..) => {
            let line =
                1 + text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count();
            Err(Error::file(path, format!("line {line} is not UTF-8 text")))
        }
    }
}

/// The file that `file` refers to as `relative`, with either kind of slash.
fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(relative.replace('\\', "/"))
}
