//! Noticing when files are saved.

use notify::event::{EventKind, ModifyKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use throng::{Error, Result};

/// One save can be several writes, so a change counts once its files have been left alone for this long.
const QUIET: Duration = Duration::from_millis(100);

pub struct FileWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// The files and folders whose changes count.
    paths: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
    /// Folders that are not there, and so cannot be watched yet.
    missing: HashSet<PathBuf>,
    /// The changes that have not been reported yet.
    changed: HashSet<PathBuf>,
    last_change: Instant,
}

/// The absolute paths by which events may name a file: its own, and that of the file that it links to.
pub fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let own = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    [own().unwrap_or(absolute)].into_iter().chain(path.canonicalize())
}

impl FileWatcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).map_err(|error| Error::Other(error.into()))?;
        Ok(Self {
            watcher,
            events,
            paths: HashSet::new(),
            folders: HashSet::new(),
            missing: HashSet::new(),
            changed: HashSet::new(),
            last_change: Instant::now(),
        })
    }

    /// Watches these files and folders too. A file need not exist.
    pub fn add(&mut self, paths: &[PathBuf]) {
        for path in paths.iter().flat_map(|path| spellings(path)) {
            // Editors replace a file instead of writing to it, which only its folder sees.
            let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path).to_owned();
            self.paths.insert(path);
            if self.folders.insert(folder.clone()) {
                self.watch(folder);
            }
        }
    }

    fn watch(&mut self, folder: PathBuf) {
        let mode = if self.paths.contains(&folder) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        match self.watcher.watch(&folder, mode) {
            Err(_) if !folder.is_dir() => {
                self.missing.insert(folder);
            }
            Err(error) => log::warn!("{}: changes will not be noticed: {error}", folder.display()),
            Ok(()) => {}
        }
    }

    /// Returns the paths that have changed, once the changes have stopped, and an empty set until then.
    pub fn changed(&mut self) -> HashSet<PathBuf> {
        let mut changes = Vec::new();
        for event in self.events.try_iter().flatten().filter(|event| !event.kind.is_access()) {
            for path in event.paths {
                // A watch ends with its folder.
                if self.folders.contains(&path) && !matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_))) {
                    self.missing.insert(path.clone());
                }
                changes.extend(path.ancestors().any(|path| self.paths.contains(path)).then_some(path));
            }
        }
        for folder in Vec::from_iter(self.missing.extract_if(|folder| folder.is_dir())) {
            self.watch(folder.clone());
            changes.push(folder);
        }
        if !changes.is_empty() {
            self.changed.extend(changes);
            self.last_change = Instant::now();
        }
        if self.last_change.elapsed() < QUIET { HashSet::new() } else { std::mem::take(&mut self.changed) }
    }
}
