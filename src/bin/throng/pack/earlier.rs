//! The files that an earlier `pack` left for an atlas.

use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use throng::formats::Packer;

/// No atlas has more pages than images.
const MOST_PAGES: u64 = throng::limits::IMAGES as u64;

#[derive(Default)]
pub struct Earlier {
    /// Each page's descriptor, or `None` where that is missing or belongs to another atlas.
    pub descriptors: Vec<Option<Value>>,
    /// The descriptors and pictures that may be replaced or removed.
    pub files: HashSet<PathBuf>,
    /// The interim files of runs that were killed.
    pub leftovers: Vec<PathBuf>,
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// How the names of an atlas's interim files start. They are hidden, so that a folder atlas leaves them out.
pub fn interim_prefix(output: &Path) -> String {
    format!(".{}.interim-", file_name(output))
}

/// A page's descriptor, if `pack` wrote it for the atlas at `output`.
fn own_descriptor(output: &Path, page: usize) -> Option<Value> {
    let path = Some(Packer::page_path(output, page)).filter(|path| path.is_file())?;
    let descriptor = crate::claims::json(&std::fs::read(&path).ok()?)?;
    let meta = &descriptor["meta"];
    let atlas = file_name(output);
    let names_first = meta["related_multi_packs"].as_array().is_some_and(|all| all.iter().any(|name| *name == atlas));
    let is_final = (page == 0 || names_first) && meta["image"] == file_name(&path.with_extension("png"));
    (meta["app"] == "throng" && (is_final || meta["interim"]["of"] == atlas)).then_some(descriptor)
}

impl Earlier {
    pub fn find(output: &Path) -> Self {
        let prefix = interim_prefix(output);
        let entries = output.with_file_name(".").read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name()).filter(|name| name.to_string_lossy().starts_with(&prefix));
        let mut earlier =
            Self { leftovers: names.map(|name| output.with_file_name(name)).collect(), ..Self::default() };

        let Some(first) = own_descriptor(output, 0) else { return earlier };
        let interim_pages = first["meta"]["interim"]["pages"].as_u64().map(|pages| pages.min(MOST_PAGES) as usize);
        let listed_pages = 1 + first["meta"]["related_multi_packs"].as_array().map_or(0, Vec::len);
        for page in 0..interim_pages.unwrap_or(listed_pages) {
            let path = Packer::page_path(output, page);
            let descriptor = own_descriptor(output, page);
            // A run that was killed may have removed a descriptor, and not yet its picture.
            if descriptor.is_some() || interim_pages.is_some() && !path.exists() {
                earlier.files.extend([path.with_extension("png"), path]);
            }
            earlier.descriptors.push(descriptor);
        }
        earlier
    }
}
