//! What the readers share while they load: progress, warnings, the list of files, and a budget of decoded bytes.

use super::atlas_cache::AtlasCache;
use crate::mutex::lock;
use crate::{Error, Result, limits};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// How far a [`Loader`](crate::formats::Loader) has got, in files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many files have been decoded.
    pub done: usize,
    /// How many files are known so far. The count rises as files name others.
    pub total: usize,
}

/// What a loader tells its user about all its loads.
#[derive(Debug, Default)]
struct Report {
    done: AtomicUsize,
    total: AtomicUsize,
    warnings: Mutex<Vec<String>>,
    files: Mutex<BTreeSet<PathBuf>>,
}

/// The settings and state that a loader hands to the readers. Clones share their progress, warnings, files and
/// atlases.
#[derive(Clone, Debug, Default)]
pub struct LoadContext {
    report: Arc<Report>,
    /// The bytes that the current load has decoded. It is `None` outside a load.
    spent: Option<Arc<AtomicUsize>>,
    ignores_color_profiles: bool,
    pub atlases: AtlasCache,
    /// Whether the texts of a scene file that does not say fall back on the installed fonts.
    pub uses_system_fonts: bool,
}

impl LoadContext {
    /// A clone that converts pictures with a colour profile to sRGB, or with `false`, leaves them as stored.
    pub fn color_profiles(&self, convert: bool) -> Self {
        Self { ignores_color_profiles: !convert, ..self.clone() }
    }

    pub fn converts_colors(&self) -> bool {
        !self.ignores_color_profiles
    }

    pub fn progress(&self) -> Progress {
        Progress { done: self.report.done.load(Relaxed), total: self.report.total.load(Relaxed) }
    }

    /// Runs `read`, which counts as this many files in the progress.
    pub fn counted<T>(&self, files: usize, read: impl FnOnce() -> T) -> T {
        self.report.total.fetch_add(files, Relaxed);
        let result = read();
        self.report.done.fetch_add(files, Relaxed);
        result
    }

    /// Runs `read` for each item on all cores, and counts each as one file. Of several errors, it returns the first.
    pub fn read_each<I: Sync, T: Send>(&self, items: &[I], read: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.report.total.fetch_add(items.len(), Relaxed);
        let read_and_count = |item| {
            let result = read(item);
            self.report.done.fetch_add(1, Relaxed);
            result
        };
        let results: Vec<_> = items.par_iter().map(read_and_count).collect();
        results.into_iter().collect()
    }

    pub fn warn(&self, warning: Error) {
        // Users filter their logs by the module that they know.
        log::warn!(target: "throng::formats::loader", "{warning}");
        lock(&self.report.warnings).push(warning.to_string());
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.report.warnings))
    }

    /// Adds a path to the files that have been read or tried, which a viewer watches for changes.
    pub fn record_file(&self, path: &Path) {
        lock(&self.report.files).insert(path.into());
    }

    pub fn files(&self) -> Vec<PathBuf> {
        lock(&self.report.files).iter().cloned().collect()
    }

    /// A clone with a budget for one load. Within a load the budget is kept, so a file shares it with those it names.
    pub fn budgeted(&self) -> Self {
        Self { spent: Some(self.spent.clone().unwrap_or_default()), ..self.clone() }
    }

    /// Counts bytes that are about to be decoded against the load's budget.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        let before = self.spent.as_ref().map_or(0, |spent| spent.fetch_add(bytes.min(limits::DECODED_BYTES), Relaxed));
        Error::check_limit("decoded bytes", before.saturating_add(bytes), limits::DECODED_BYTES)
    }

    /// Fails if the load went over its budget. Readers leave out what they cannot decode, which must not hide that.
    pub fn check_budget(&self) -> Result<()> {
        self.spend(0)
    }
}
