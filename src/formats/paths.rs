//! Finds the file that a path means, whichever system wrote the path or stored the file.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// Linux follows no more links than this in a row.
const LINK_HOPS: usize = 40;

/// Where a reference from one file to another leads.
pub enum Resolved {
    /// The file that the reference names. If there is no such file, this is where it should be.
    Named(PathBuf),
    /// A file that only Windows would find by that reference.
    StandIn(PathBuf),
}

/// Resolves a path that `file` holds, with either kind of slash.
///
/// If `file` is a link, the path is relative to the first folder that has it: the link's own, and then its target's.
/// The link's comes first because build tools and content stores lay whole projects out as links.
pub fn resolve(file: &Path, relative: &str) -> Resolved {
    let relative = relative.replace('\\', "/");
    let beside = |file: &Path| file.parent().unwrap_or(file).join(&relative);
    if let Some(found) = link_chain(file).map(|file| as_stored(&beside(&file))).find(|path| path.exists()) {
        return Resolved::Named(found);
    }
    let stand_in = link_chain(file).find_map(|file| as_on_windows(&beside(&file)));
    stand_in.map_or_else(|| Resolved::Named(beside(file)), Resolved::StandIn)
}

/// Yields a path, and then, while it is a symbolic link, each target in turn.
pub fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), target).take(LINK_HOPS)
}

/// A path with each name composed or decomposed as the disk has it. A Mac may store `é` as `e` and an accent, and
/// other systems then take that for another name.
pub fn as_stored(path: &Path) -> PathBuf {
    if path.as_os_str().is_ascii() || path.exists() {
        return path.to_owned();
    }
    path.iter().fold(PathBuf::new(), |folder, name| {
        let text = name.to_string_lossy();
        let spellings = [name.to_owned(), composed(&text).into(), String::from_iter(text.nfd()).into()];
        let stored = spellings.into_iter().map(|name| folder.join(name)).find(|path| path.exists());
        stored.unwrap_or_else(|| folder.join(name))
    })
}

/// Puts a name in Unicode's normalisation form C, which is how keyboards type it.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// Finds the file that Windows would open for a path: letter case is ignored, and `..` undoes a folder that does not
/// exist. A name that several files match finds none.
fn as_on_windows(path: &Path) -> Option<PathBuf> {
    let folded = |name: &OsStr| composed(&name.to_string_lossy().to_lowercase());
    let mut found = PathBuf::new();
    for part in path.components() {
        let next = found.join(part);
        match part {
            _ if next.exists() => found = next,
            Component::ParentDir => _ = found.pop(),
            _ => {
                let entries = Path::new(".").join(&found).read_dir().into_iter().flatten().flatten();
                let wanted = folded(part.as_os_str());
                let alike = entries.map(|entry| entry.file_name()).filter(|name| folded(name) == wanted);
                match &Vec::from_iter(alike)[..] {
                    [only] => found.push(only),
                    _ => found = next,
                }
            }
        }
    }
    Some(found).filter(|found| found.exists())
}
