//! Noticing when files are saved.

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use throng::{Error, Result};

/// Programs save in several steps, so a change counts once its files have been left alone for this long.
const QUIET: Duration = Duration::from_millis(100);

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    paths: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
    changed: HashSet<PathBuf>,
    last: Instant,
}

/// A path as events spell it, and the same for the file that it links to.
pub fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let own = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    own().into_iter().chain(path.canonicalize())
}

impl Watch {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).map_err(|error| Error::Other(error.into()))?;
        let (paths, folders, changed) = Default::default();
        Ok(Self { watcher, events, paths, folders, changed, last: Instant::now() })
    }

    /// Watches these files and folders too. A file need not exist.
    pub fn add(&mut self, paths: &[PathBuf]) {
        for path in paths.iter().flat_map(|path| spellings(path)) {
            // Editors replace a file instead of writing to it, which only its folder sees.
            let (folder, mode) = match path.parent().filter(|_| !path.is_dir()) {
                Some(parent) => (parent, RecursiveMode::NonRecursive),
                None => (&*path, RecursiveMode::Recursive),
            };
            if self.folders.insert(folder.into())
                && let Err(error) = self.watcher.watch(folder, mode)
            {
                log::warn!("{}: changes will not be noticed: {error}", folder.display());
            }
            self.paths.insert(path);
        }
    }

    /// What has changed, once the changes have stopped.
    pub fn changed(&mut self) -> HashSet<PathBuf> {
        for event in self.events.try_iter().flatten().filter(|event| !event.kind.is_access()) {
            for path in event.paths.into_iter().filter(|path| path.ancestors().any(|path| self.paths.contains(path))) {
                self.changed.insert(path);
                self.last = Instant::now();
            }
        }
        if self.last.elapsed() < QUIET { HashSet::new() } else { std::mem::take(&mut self.changed) }
    }
}
