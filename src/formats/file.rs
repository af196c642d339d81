//! A file that is being read, and the places in it that errors and warnings name.

use super::Loader;
use crate::{Error, Result, files};
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Finding a warning's line reads the file again, so one file gets only this many.
const WARNINGS: usize = 100;

pub enum Content {
    Binary(Vec<u8>),
    Text(String),
}

pub struct File<'a> {
    pub loader: &'a Loader,
    pub path: PathBuf,
    pub content: Content,
    warnings: AtomicUsize,
}

/// A byte of a file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a File<'a>,
    pub offset: usize,
}

impl<'a> File<'a> {
    pub fn read(loader: &'a Loader, path: &Path) -> Result<Self> {
        let file = Self::binary(loader, path)?;
        // Every binary format that is read has a zero among its first bytes.
        match file.bytes().iter().take(1024).any(|&byte| byte == 0)
            && encoding_rs::Encoding::for_bom(file.bytes()).is_none()
        {
            true => Ok(file),
            false => Ok(Self { content: Content::Text(files::text(path, file.bytes())?), ..file }),
        }
    }

    pub fn binary(loader: &'a Loader, path: &Path) -> Result<Self> {
        loader.note(path);
        Ok(Self::new(loader, path, Content::Binary(files::read(path)?)))
    }

    pub fn new(loader: &'a Loader, path: &Path, content: Content) -> Self {
        Self { loader, path: path.to_owned(), content, warnings: AtomicUsize::new(0) }
    }

    /// Nothing, if it is binary.
    pub fn text(&self) -> &str {
        if let Content::Text(text) = &self.content { text } else { "" }
    }

    pub fn bytes(&self) -> &[u8] {
        if let Content::Binary(bytes) = &self.content { bytes } else { self.text().as_bytes() }
    }

    /// Where a slice of its own content starts.
    pub fn place_of(&self, part: impl AsRef<[u8]>) -> Place<'_> {
        let offset = part.as_ref().as_ptr().addr().saturating_sub(self.bytes().as_ptr().addr());
        Place { file: self, offset: offset.min(self.bytes().len()) }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::file(&self.path, cause)
    }

    pub fn warn(&self, cause: impl Display) {
        self.loader.warn(self.error(cause));
    }

    pub fn json<'de, T: serde::Deserialize<'de>>(&'de self) -> Result<T> {
        serde_json::from_str(self.text()).map_err(|error| self.error(error))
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
        let path = beside(&self.path, relative);
        let found = (!path.exists()).then(|| as_on_windows(&path)).flatten();
        found.inspect(|other| self.warn_again(|| self.error(stand_in(relative, other)))).unwrap_or(path)
    }
}

fn stand_in(named: &str, other: &Path) -> String {
    format!("{named:?} is missing, so {} is used", other.display())
}

/// The only file that a path names if letter case is ignored, and `..` undoes a missing folder.
fn as_on_windows(path: &Path) -> Option<PathBuf> {
    let (mut found, lower) = (PathBuf::new(), |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase());
    for part in path.components() {
        let next = found.join(part);
        match part {
            _ if next.exists() => found = next,
            Component::ParentDir => _ = found.pop(),
            _ => {
                let entries = Path::new(".").join(&found).read_dir().into_iter().flatten().flatten();
                let wanted = lower(part.as_os_str());
                match &Vec::from_iter(entries.map(|entry| entry.file_name()).filter(|name| lower(name) == wanted))[..] {
                    [only] => found.push(only),
                    _ => found = next,
                }
            }
        }
    }
    Some(found).filter(|found| found.exists())
}

/// The file that `file` refers to as `relative`, with either kind of slash.
pub fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(relative.replace('\\', "/"))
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
        let before = text.get(..self.offset).unwrap_or(text);
        let line = before.matches('\n').count() + 1;
        // A file that was saved without line breaks needs the column too.
        match before.chars().rev().take_while(|&c| c != '\n').count() {
            column @ 200.. => self.file.error(format!("line {line}, column {}: {cause}", column + 1)),
            _ => self.file.error(format!("line {line}: {cause}")),
        }
    }

    pub fn warn(self, cause: impl Display) {
        self.file.warn_again(|| self.error(cause));
    }

    /// The only page of a sheet, named here. If that is missing, a picture with this file's own stem stands in.
    pub fn only_page(self, named: &str) -> PathBuf {
        let (own, path) = (&self.file.path, self.file.beside(named));
        if path.is_file() {
            return path;
        }
        let cases = PICTURES.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
        let found = cases.map(|extension| own.with_extension(extension)).find(|other| other.is_file());
        found.inspect(|other| self.warn(stand_in(named, other))).unwrap_or(path)
    }
}
