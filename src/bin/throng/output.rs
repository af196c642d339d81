//! Writing results and messages. Text for a terminal has its control characters escaped here.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use throng::formats::Loader;
use throng::{Error, Result, escape};

/// Writes to standard output. A reader that has gone is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(escape::lines(&text.to_string()).as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::file("standard output", error)),
        _ => Ok(()),
    }
}

/// Writes to standard error.
pub fn print_to_stderr(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = std::io::stderr().write_all(escape::lines(&text.to_string()).as_bytes());
}

/// Writes a line to standard error, with the command's name.
pub fn tell(text: impl Display) {
    print_to_stderr(format_args!("throng: {text}\n"));
}

/// Runs a job on a loader's threads. If that takes a while, a terminal shows how far it has got.
pub fn with_progress<T: Send + 'static>(
    loader: &Loader,
    job: impl FnOnce(&Loader) -> Result<T> + Send + 'static,
) -> Result<T> {
    let mut loading = loader.spawn(job);
    let bar = indicatif::ProgressBar::no_length();
    loop {
        if let Some(result) = loading.wait_for(Duration::from_millis(200)) {
            bar.finish_and_clear();
            return result;
        }
        bar.set_length(loader.progress().total as u64);
        bar.set_position(loader.progress().done as u64);
    }
}

/// Whether a path stands for standard output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Writes a file, or standard output for `-`.
pub fn save(path: &Path, text: &str) -> Result<()> {
    if is_dash(path) { print(text) } else { throng::save::write(path, text.as_bytes()) }
}

/// Writes a value as indented JSON that holds no raw control characters.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).map_err(|error| Error::Other(error.into()))?;
    let mut escaped = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        match character {
            // JSON lets a string hold these control characters as they are, so serde_json leaves them.
            '\u{7f}'..='\u{9f}' => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    Ok(escaped + "\n")
}

/// Prints text for people: on standard output, or on standard error if one of a command's `outputs` goes to standard
/// output.
pub fn show<'a>(text: String, outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if outputs.into_iter().any(|path| is_dash(path)) {
        print_to_stderr(text);
        return Ok(());
    }
    print(text)
}
