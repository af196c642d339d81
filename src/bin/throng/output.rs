//! Writing results and messages.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use throng::formats::Loader;
use throng::{Error, Result};

/// Writes to standard output. A reader that has gone is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::file("standard output", error)),
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
pub fn tell(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(std::io::stderr(), "throng: {text}");
}

/// Runs a job on a loader's threads. If that takes a while, a terminal shows how far it has got.
pub fn with_progress<T: Send + 'static>(
    loader: &Loader,
    job: impl FnOnce(&Loader) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (mut loading, bar) = (loader.spawn(job), indicatif::ProgressBar::no_length());
    loop {
        if let Some(result) = loading.wait_for(Duration::from_millis(200)) {
            bar.finish_and_clear();
            return result;
        }
        bar.set_length(loader.progress().total as u64);
        bar.set_position(loader.progress().done as u64);
    }
}

/// Fails now, before any long work, if `path` is no place for a file, or is one of the command's other files.
pub fn check_place<'a>(path: &Path, others: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let own = real(path);
    if others.into_iter().any(|other| real(other) == own) {
        return Err(Error::file(path, "writing here would overwrite another file that the command uses"));
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        _ if path.is_dir() => Err(Error::file(path, "it is a folder")),
        Some(folder) if !folder.is_dir() => Err(Error::file(path, "its folder does not exist")),
        _ => Ok(()),
    }
}

/// Writes a file, or standard output for `-`.
pub fn save(path: &Path, text: &str) -> Result<()> {
    if path == Path::new("-") {
        print(text)
    } else {
        std::fs::write(path, text).map_err(|error| Error::file(path, error))
    }
}

pub fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string_pretty(value).map(|text| text + "\n").map_err(|error| Error::Other(error.into()))
}
