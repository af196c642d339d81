//! A file that is being read, and the places in it that errors and warnings name.

use super::paths::{self, Resolved};
use super::{Loader, syntax};
use crate::{Error, Result, files};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One file gives only this many warnings about its records, so that they do not bury all others.
const WARNINGS: usize = 100;

pub enum Content {
    Binary(Vec<u8>),
    Text(String),
}

pub struct File<'a> {
    pub loader: &'a Loader,
    pub path: PathBuf,
    pub content: Content,
    /// Says where its first byte is that could not be decoded as text.
    pub encoding_fault: Option<String>,
    /// Its text for the XML and JSON parsers, if that differs.
    blanked: OnceLock<Option<String>>,
    /// The offset of each line break.
    line_breaks: OnceLock<Vec<usize>>,
    /// Why the first record that was left out could not be read.
    first_loss: OnceLock<String>,
    warnings: AtomicUsize,
}

/// A byte of a file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a File<'a>,
    pub offset: usize,
}

impl<'a> File<'a> {
    /// Reads a binary or text file. A byte that is not text becomes U+FFFD, with a warning.
    pub fn read(loader: &'a Loader, path: &Path) -> Result<Self> {
        Self::read_quietly(loader, path).inspect(Self::warn_of_encoding)
    }

    /// The same, but leaves its `encoding_fault` to the caller.
    pub fn read_quietly(loader: &'a Loader, path: &Path) -> Result<Self> {
        let file = Self::binary(loader, path)?;
        let bytes = file.bytes();
        // Every binary format that is read has a zero among its first bytes.
        if bytes.iter().take(1024).any(|&byte| byte == 0) && encoding_rs::Encoding::for_bom(bytes).is_none() {
            return Ok(file);
        }
        let text = files::Text::decode(bytes, syntax::declared_encoding(bytes));
        Ok(Self { content: Content::Text(text.string), encoding_fault: text.fault, ..file })
    }

    pub fn warn_of_encoding(&self) {
        if let Some(fault) = &self.encoding_fault {
            self.warn(format!("{fault}; each byte that is not is read as U+FFFD"));
        }
    }

    pub fn binary(loader: &'a Loader, path: &Path) -> Result<Self> {
        let path = paths::as_stored(path);
        loader.note(&path);
        Ok(Self::new(loader, &path, Content::Binary(files::read(&path)?)))
    }

    pub fn new(loader: &'a Loader, path: &Path, content: Content) -> Self {
        Self {
            loader,
            path: path.to_owned(),
            content,
            encoding_fault: None,
            blanked: OnceLock::new(),
            line_breaks: OnceLock::new(),
            first_loss: OnceLock::new(),
            warnings: AtomicUsize::new(0),
        }
    }

    /// Its text as it was written, or nothing if it is binary.
    pub fn text(&self) -> &str {
        if let Content::Text(text) = &self.content { text } else { "" }
    }

    pub fn bytes(&self) -> &[u8] {
        if let Content::Binary(bytes) = &self.content { bytes } else { self.text().as_bytes() }
    }

    /// Its text for an XML or JSON parser: with spaces for control characters, and for JSON's comments and trailing
    /// commas. Offsets and lines are those of [`Self::text`].
    pub fn tree_text(&self) -> &str {
        let blank = || {
            if let Some(offset) = self.text().bytes().position(syntax::is_forbidden) {
                Place { file: self, offset }.warn("control characters, of which the first is here, are read as spaces");
            }
            syntax::blanked(self.text())
        };
        self.blanked.get_or_init(blank).as_deref().unwrap_or(self.text())
    }

    /// Where a slice of its content, or of its [`Self::tree_text`], starts.
    pub fn place_of(&self, part: impl AsRef<[u8]>) -> Place<'_> {
        let start = part.as_ref().as_ptr();
        let blanked = self.blanked.get().and_then(Option::as_ref).map(String::as_bytes);
        let whole = blanked.filter(|blanked| blanked.as_ptr_range().contains(&start)).unwrap_or(self.bytes());
        Place { file: self, offset: start.addr().saturating_sub(whole.as_ptr().addr()).min(whole.len()) }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::file(&self.path, cause.to_string())
    }

    pub fn warn(&self, cause: impl Display) {
        self.loader.warn(self.error(cause));
    }

    /// A record, or `None` and a warning if it is wrong. `what` names it in that warning, as "the frame" does.
    pub fn or_leave_out<T>(&self, what: &str, record: Result<T>) -> Option<T> {
        let warn = |error| {
            let cause = self.cause_of(error);
            self.warn_again(|| self.error(format!("{cause}; {what} is left out")));
            _ = self.first_loss.set(cause);
        };
        record.map_err(warn).ok()
    }

    /// A value that its record can do without. If it is wrong, it counts as absent, with a warning.
    pub fn or_ignore<T>(&self, value: Result<Option<T>>) -> Option<T> {
        let warn = |error| self.warn_again(|| self.error(format!("{}; that is ignored", self.cause_of(error))));
        value.map_err(warn).ok()?
    }

    /// Fails if records were left out and nothing of use is left, with the cause of the first.
    pub fn check_usable(&self, is_anything_left: bool) -> Result<()> {
        match self.first_loss.get() {
            Some(cause) if !is_anything_left => Err(self.error(cause)),
            _ => Ok(()),
        }
    }

    /// An error's text, without this file's name in front.
    fn cause_of(&self, error: Error) -> String {
        match error {
            Error::File { path, cause } if path == self.path => cause.to_string(),
            other => other.to_string(),
        }
    }

    /// A warning of a kind that a file may give any number of.
    fn warn_again(&self, warning: impl FnOnce() -> Error) {
        match self.warnings.fetch_add(1, Ordering::Relaxed) {
            ..WARNINGS => self.loader.warn(warning()),
            WARNINGS => self.warn("it has more warnings than these"),
            _ => {}
        }
    }

    /// The file that it refers to as `relative`. If that is missing, the one that Windows would find stands in.
    pub fn beside(&self, relative: &str) -> PathBuf {
        match paths::resolve(&self.path, relative) {
            Resolved::Named(path) => path,
            Resolved::StandIn(path) => {
                self.warn_again(|| self.error(stand_in(relative, &path)));
                path
            }
        }
    }
}

fn stand_in(named: &str, other: &Path) -> String {
    format!("{named:?} is missing, so {} is used", other.display())
}

pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|extension| wanted.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)))
}

/// The extensions of pictures.
pub const PICTURES: [&str; 7] = ["png", "webp", "jpg", "jpeg", "gif", "bmp", "tga"];
pub const ASEPRITE: [&str; 2] = ["aseprite", "ase"];

impl Place<'_> {
    pub fn error(self, cause: impl Display) -> Error {
        let Content::Text(text) = &self.file.content else {
            return self.file.error(format!("byte {}: {cause}", self.offset));
        };
        let find_breaks = || text.match_indices('\n').map(|(offset, _)| offset).collect();
        let breaks = self.file.line_breaks.get_or_init(find_breaks);
        let breaks_before = &breaks[..breaks.partition_point(|&offset| offset < self.offset)];
        let line = breaks_before.len() + 1;
        // A file that was saved without line breaks needs the column too. It counts bytes.
        match self.offset - breaks_before.last().map_or(0, |offset| offset + 1) {
            column @ 200.. => self.file.error(format!("line {line}, column {}: {cause}", column + 1)),
            _ => self.file.error(format!("line {line}: {cause}")),
        }
    }

    pub fn warn(self, cause: impl Display) {
        self.file.warn_again(|| self.error(cause));
    }

    /// The only page of a sheet, named here. If that is missing, a picture with this file's own stem stands in.
    pub fn only_page(self, named: &str) -> PathBuf {
        let path = self.file.beside(named);
        if path.is_file() {
            return path;
        }
        let found = paths::link_chain(&self.file.path).find_map(|own| {
            let cases = PICTURES.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
            cases.map(|extension| paths::as_stored(&own.with_extension(extension))).find(|other| other.is_file())
        });
        found.inspect(|other| self.warn(stand_in(named, other))).unwrap_or(path)
    }
}
