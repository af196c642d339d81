//! Ways to keep an error as the `source()` of another, where wrapping it directly will not do.

use crate::{Cause, Error};
use std::fmt;
use std::sync::{Arc, Mutex};

/// Turns any cause into an [`Error`]. A message, or another library's error, becomes [`Error::Damaged`].
pub fn into_error(cause: impl Into<Cause>) -> Error {
    cause.into().downcast().map_or_else(Error::Damaged, |error| *error)
}

/// A parser's error, which is displayed in words that suit the file's author better than the parser's own.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Reworded {
    message: String,
    source: Cause,
}

impl Reworded {
    pub fn new(message: impl Into<String>, source: impl Into<Cause>) -> Self {
        Self { message: message.into(), source: source.into() }
    }
}

/// An error that is kept until it is known whether the load can do without what failed.
///
/// Many records may need one missing file, so this can be cloned and displayed, though an [`Error`] cannot be cloned.
#[derive(Clone, Debug)]
pub struct DeferredError {
    message: Arc<str>,
    error: Arc<Mutex<Option<Error>>>,
}

impl DeferredError {
    pub fn new(error: Error) -> Self {
        Self { message: error.to_string().into(), error: Arc::new(Mutex::new(Some(error))) }
    }

    /// Takes the error out, to fail with it. Later calls get an error with the same message and no source.
    pub fn raise(&self) -> Error {
        let original = self.error.lock().ok().and_then(|mut error| error.take());
        original.unwrap_or_else(|| Error::damaged(&*self.message))
    }
}

impl fmt::Display for DeferredError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
