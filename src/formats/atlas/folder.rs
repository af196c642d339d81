//! A folder of images as an atlas.

use crate::formats::Loader;
use crate::formats::file::{PICTURES, has_extension};
use crate::{Atlas, Error, Result};
use std::path::{Path, PathBuf};

/// Every picture under a folder, with its path from there.
pub fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    // Hidden files include the `._name.png` that macOS leaves beside each real one.
    let shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(shown);
    let mut entries = walk.collect::<Result<Vec<_>, _>>().map_err(|error| Error::file(folder, error))?;
    entries.retain(|entry| entry.file_type().is_file() && has_extension(entry.path(), &PICTURES));
    if entries.is_empty() {
        return Err(Error::file(folder, "there is no PNG, JPEG or other image file in this folder"));
    }
    let named = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        (name, entry.into_path())
    };
    Ok(entries.into_iter().map(named).collect())
}

pub fn read(loader: &Loader, folder: &Path) -> Result<Atlas> {
    let (names, paths): (Vec<_>, Vec<_>) = list(folder)?.into_iter().map(|(name, path)| (name, (path, None))).unzip();
    let pictures = loader.pictures(&paths)?;
    Atlas::pack(names.into_iter().zip(pictures)).map(Atlas::ready).map_err(|error| Error::file(folder, error))
}
