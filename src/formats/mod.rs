//! Scene files and atlas files.

mod atlas_file;
mod scene_file;
mod starling;

pub use atlas_file::load_atlas;
pub use scene_file::SceneFile;

use crate::files::read_text;
use std::path::{Path, PathBuf};

/// The file that `file` refers to as `relative`, with either kind of slash.
fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(relative.replace('\\', "/"))
}
