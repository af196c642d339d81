//! Picks the reader for an atlas on disk.

use crate::atlas::picture;
use crate::{Atlas, Error, Result};
use rayon::prelude::*;
use std::path::Path;

/// Reads an image file as a lone image, a Starling XML file with its page, or every PNG, JPEG and WebP file under a
/// folder, each named by its path from there with forward slashes.
pub fn load_atlas(path: impl AsRef<Path>) -> Result<Atlas> {
    let path = path.as_ref();
    if path.is_dir() {
        load_folder(path)
    } else if has_extension(path, "xml") {
        super::starling::load(path)
    } else if has_extension(path, "json") || has_extension(path, "atlas") {
        Err(Error::file(path, "an atlas must be an image file, a Starling XML file or a folder of images"))
    } else {
        Atlas::load(path)
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn load_folder(folder: &Path) -> Result<Atlas> {
    // Hidden files include the `._name.png` that macOS leaves beside each real one.
    let shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(shown);
    let mut entries = walk.collect::<Result<Vec<_>, _>>().map_err(|error| Error::file(folder, error))?;
    entries.retain(|entry| {
        entry.file_type().is_file()
            && ["png", "jpg", "jpeg", "webp"].iter().any(|kind| has_extension(entry.path(), kind))
    });
    if entries.is_empty() {
        return Err(Error::file(folder, "there is no PNG, JPEG or WebP file in this folder"));
    }
    let named = |entry: &walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        Ok((name, picture::load(entry.path())?))
    };
    Atlas::pack(entries.par_iter().map(named).collect::<Result<Vec<_>>>()?).map_err(|error| Error::file(folder, error))
}
