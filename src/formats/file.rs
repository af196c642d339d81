//! A file that is being read, and the places in it that errors and warnings name.

use super::causes::{DeferredError, into_error};
use super::context::LoadContext;
use super::paths::{self, Resolved};
use super::syntax;
use crate::{Cause, Error, Result, files};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One file gives only this many warnings about its records, so that they do not bury all others.
const MAX_WARNINGS: usize = 100;

/// A file's bytes, decoded if they are text.
pub enum FileContent {
    Binary(Vec<u8>),
    Text(String),
}

/// The content of a file that is being read, with what is needed to report errors and warnings about it.
pub struct File<'a> {
    pub context: &'a LoadContext,
    pub path: PathBuf,
    pub content: FileContent,
    /// A message that names the line of the first byte that could not be decoded as text.
    pub encoding_fault: Option<String>,
    /// The result of [`Self::tree_text`], if that differs from the content.
    blanked: OnceLock<Option<String>>,
    /// The offset of each line break.
    line_breaks: OnceLock<Vec<usize>>,
    /// Why the first record that was left out could not be read.
    first_left_out: OnceLock<DeferredError>,
    warning_count: AtomicUsize,
}

/// A position in a file, as an offset in bytes. Errors show it as a line if the file is text.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a File<'a>,
    pub offset: usize,
}

impl<'a> File<'a> {
    /// Reads a binary or text file. A byte that is not text becomes U+FFFD, with a warning.
    pub fn read(context: &'a LoadContext, path: &Path) -> Result<Self> {
        let file = Self::read_quietly(context, path)?;
        file.warn_of_encoding();
        Ok(file)
    }

    /// Reads a binary or text file, and leaves it to the caller to report its `encoding_fault`.
    pub fn read_quietly(context: &'a LoadContext, path: &Path) -> Result<Self> {
        let file = Self::binary(context, path)?;
        let bytes = file.bytes();
        // Every binary format that is read has a zero among its first bytes.
        if bytes.iter().take(1024).any(|&byte| byte == 0) && encoding_rs::Encoding::for_bom(bytes).is_none() {
            return Ok(file);
        }
        let text = files::DecodedText::decode(bytes, syntax::declared_encoding(bytes));
        Ok(Self { content: FileContent::Text(text.string), encoding_fault: text.fault, ..file })
    }

    pub fn warn_of_encoding(&self) {
        if let Some(fault) = &self.encoding_fault {
            self.warn(format!("{fault}; each byte that is not is read as U+FFFD"));
        }
    }

    /// Reads a file without trying to decode it as text.
    pub fn binary(context: &'a LoadContext, path: &Path) -> Result<Self> {
        let path = paths::as_stored(path);
        context.record_file(&path);
        Ok(Self::new(context, &path, FileContent::Binary(files::read(&path)?)))
    }

    pub fn new(context: &'a LoadContext, path: &Path, content: FileContent) -> Self {
        Self {
            context,
            path: path.to_owned(),
            content,
            encoding_fault: None,
            blanked: OnceLock::new(),
            line_breaks: OnceLock::new(),
            first_left_out: OnceLock::new(),
            warning_count: AtomicUsize::new(0),
        }
    }

    /// The file's text as it was written. It is empty if the file is binary.
    pub fn text(&self) -> &str {
        if let FileContent::Text(text) = &self.content { text } else { "" }
    }

    pub fn bytes(&self) -> &[u8] {
        if let FileContent::Binary(bytes) = &self.content { bytes } else { self.text().as_bytes() }
    }

    /// The file's text for an XML or JSON parser, with spaces in place of control characters, and of JSON's comments
    /// and trailing commas. Offsets and lines are the same as in [`Self::text`].
    pub fn tree_text(&self) -> &str {
        let blank = || {
            if let Some(offset) = self.text().bytes().position(syntax::is_forbidden) {
                self.place(offset).warn("control characters, of which the first is here, are read as spaces");
            }
            syntax::blanked(self.text())
        };
        self.blanked.get_or_init(blank).as_deref().unwrap_or(self.text())
    }

    /// The place where `part` starts, which must be a slice of the content or of [`Self::tree_text`].
    pub fn place_of(&self, part: impl AsRef<[u8]>) -> Place<'_> {
        let start = part.as_ref().as_ptr();
        let blanked = self.blanked.get().and_then(Option::as_ref).map(String::as_bytes);
        let whole = blanked.filter(|blanked| blanked.as_ptr_range().contains(&start)).unwrap_or(self.bytes());
        Place { file: self, offset: start.addr().saturating_sub(whole.as_ptr().addr()).min(whole.len()) }
    }

    pub fn place(&self, offset: usize) -> Place<'_> {
        Place { file: self, offset }
    }

    /// An error about this file, whose `source()` is `cause`.
    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        Error::file(&self.path, cause)
    }

    pub fn warn(&self, cause: impl Display) {
        self.context.warn(self.error(cause.to_string()));
    }

    /// Warns that a record is left out because of `error`. `what` names the record, as "the frame" does.
    pub fn leave_out(&self, what: &str, error: Error) {
        self.leave_out_saying(error, format_args!("; {what} is left out"));
    }

    /// Does what [`Self::leave_out`] does, with a warning that is the error's text followed by `ending`.
    pub fn leave_out_saying(&self, error: Error, ending: impl Display) {
        let cause = self.without_own_name(error);
        self.warn_limited(|| self.error(format!("{cause}{ending}")));
        self.first_left_out.get_or_init(|| DeferredError::new(cause));
    }

    /// Returns a record that could be read. For one that could not, it calls [`Self::leave_out`] and returns `None`.
    pub fn or_leave_out<T>(&self, what: &str, record: Result<T>) -> Option<T> {
        record.map_err(|error| self.leave_out(what, error)).ok()
    }

    /// Returns an optional value. One that is wrong counts as absent, with a warning.
    pub fn or_ignore<T>(&self, value: Result<Option<T>>) -> Option<T> {
        value.unwrap_or_else(|error| {
            self.warn_limited(|| self.error(format!("{}; that is ignored", self.without_own_name(error))));
            None
        })
    }

    /// Fails if records were left out and nothing of use is left. The cause is that of the first such record.
    pub fn check_usable(&self, is_anything_left: bool) -> Result<()> {
        match self.first_left_out.get() {
            Some(cause) if !is_anything_left => Err(self.error(cause.raise())),
            _ => Ok(()),
        }
    }

    /// Unwraps an error about this file, so that a message does not name the file twice.
    fn without_own_name(&self, error: Error) -> Error {
        match error {
            Error::File { path, cause } if path == self.path => into_error(cause),
            other => other,
        }
    }

    /// Gives a warning, unless the file has given [`MAX_WARNINGS`] already.
    fn warn_limited(&self, warning: impl FnOnce() -> Error) {
        match self.warning_count.fetch_add(1, Ordering::Relaxed) {
            ..MAX_WARNINGS => self.context.warn(warning()),
            MAX_WARNINGS => self.warn("it has more warnings than these"),
            _ => {}
        }
    }

    /// Resolves a path to a file that is read elsewhere, such as a shader, and records it among the load's files.
    pub fn resolve_and_record(&self, relative: &str) -> PathBuf {
        let path = self.resolve(relative);
        self.context.record_file(&path);
        path
    }

    /// Finds the file that this one refers to as `relative`. If there is none, but Windows would find one, that stands
    /// in, with a warning.
    pub fn resolve(&self, relative: &str) -> PathBuf {
        match paths::resolve(&self.path, relative) {
            Resolved::Named(path) => path,
            Resolved::StandIn(path) => {
                self.warn_limited(|| self.error(stand_in_warning(relative, &path)));
                path
            }
        }
    }
}

fn stand_in_warning(named: &str, other: &Path) -> String {
    format!("{named:?} is missing, so {} is used", other.display())
}

pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|extension| wanted.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)))
}

/// The extensions of pictures.
pub const PICTURES: [&str; 7] = ["png", "webp", "jpg", "jpeg", "gif", "bmp", "tga"];
/// The extensions of Aseprite's own files.
pub const ASEPRITE: [&str; 2] = ["aseprite", "ase"];

impl Place<'_> {
    /// An error about the file at this place, which keeps `cause` among its sources.
    pub fn error(self, cause: impl Into<Cause>) -> Error {
        self.file.error(into_error(cause).at(self.describe()))
    }

    /// The place as a message shows it: "line 3" in text, and "byte 40" in binary data.
    fn describe(self) -> String {
        let FileContent::Text(text) = &self.file.content else { return format!("byte {}", self.offset) };
        let find_breaks = || text.match_indices('\n').map(|(offset, _)| offset).collect();
        let breaks = self.file.line_breaks.get_or_init(find_breaks);
        let breaks_before = &breaks[..breaks.partition_point(|&offset| offset < self.offset)];
        let line = breaks_before.len() + 1;
        // A file that was saved without line breaks needs the column too. It counts bytes.
        match self.offset - breaks_before.last().map_or(0, |offset| offset + 1) {
            column @ 200.. => format!("line {line}, column {}", column + 1),
            _ => format!("line {line}"),
        }
    }

    pub fn warn(self, cause: impl Display) {
        self.file.warn_limited(|| self.error(cause.to_string()));
    }

    /// Finds the picture of an atlas or font that has only one page, and names it at this place. If that is missing, a
    /// picture with the same stem as this file stands in, with a warning.
    pub fn only_page(self, named: &str) -> PathBuf {
        let path = self.file.resolve(named);
        if path.is_file() {
            return path;
        }
        let found = paths::link_chain(&self.file.path).find_map(|own| {
            let cases = PICTURES.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
            cases.map(|extension| paths::as_stored(&own.with_extension(extension))).find(|other| other.is_file())
        });
        let Some(stand_in) = found else { return path };
        self.warn(stand_in_warning(named, &stand_in));
        stand_in
    }
}
