//! The crate's error type.

use crate::escape;
use std::fmt;
use std::path::{Path, PathBuf};

/// A result whose error is throng's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. Except after [`Error::DeviceLost`], the renderer stays usable; the scene always
/// keeps its edits.
///
/// Control characters that came from a file or its name are displayed [escaped](escape), so it is safe to print.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No device can run throng. The text says what each one lacks.
    #[error("{}", escape::lines(.0))]
    NoDevice(String),
    /// The device stopped working. A renderer on a new [`Gpu`](crate::Gpu) picks the same scene up.
    #[error("the device was lost; draw the scene with a new renderer")]
    DeviceLost,
    /// The device had no room for a buffer or image.
    #[error("out of device memory: no room for {what} ({bytes} bytes)")]
    OutOfMemory {
        /// What the memory was for.
        what: &'static str,
        /// How much was asked for.
        bytes: u64,
    },
    /// A Vulkan call failed.
    #[error("could not {action}: {code:?}")]
    Vulkan {
        /// What was being done.
        action: &'static str,
        /// What the driver answered.
        code: ash::vk::Result,
    },
    /// The device or system cannot do what was asked.
    #[error("{}", escape::lines(.0))]
    Unsupported(String),
    /// A handle to a sprite, batch, group, node, atlas or the like that was removed, or that belongs to another scene.
    #[error("stale {0} handle: the {0} was removed, or belongs to another scene")]
    Stale(&'static str),
    /// An image name or id that the scene does not have.
    #[error("unknown image: {}", escape::line(.0))]
    UnknownImage(String),
    /// More of something than throng or the device allows.
    #[error("too many {what}: {asked} asked for, and the limit is {limit}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        asked: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// An argument that makes no sense, such as a size of zero.
    #[error("{}", escape::lines(.0))]
    Invalid(String),
    /// A file could not be read, understood or written.
    #[error("{}: {}", escape::line(&path.to_string_lossy()), escape::lines(cause))]
    File {
        /// The file.
        path: PathBuf,
        /// The place in it, where there is one, and the cause.
        cause: String,
    },
    /// One of the scene's passes cannot be drawn.
    #[error("pass {index}: {source}")]
    Pass {
        /// Its index in [`Scene::passes`](crate::Scene::passes).
        index: usize,
        /// What is wrong with it.
        source: Box<Error>,
    },
    /// A video's frames could not be written. A reader that has gone shows as `ErrorKind::BrokenPipe`.
    #[error("could not write a frame: {0}")]
    Output(std::io::Error),
    /// A user's GLSL does not compile. Each line of the text starts with the file and line at fault.
    #[error("{}", escape::lines(.0))]
    Shader(String),
    /// The window system refused something.
    #[error("window: {}", escape::lines(.0))]
    Window(String),
    /// An error of the caller's own, passed through a callback.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// An error about the file at `path`.
    pub fn file(path: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }

    /// Fails when `asked` is over `limit`.
    #[inline]
    pub(crate) fn check_limit(what: &'static str, asked: usize, limit: usize) -> Result<()> {
        if asked <= limit { Ok(()) } else { Err(Self::Limit { what, asked: asked as u64, limit: limit as u64 }) }
    }
}

// `main` prints a returned error with `Debug`, and people should get the sentence.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `Other` displays an error of another type, which has escaped nothing.
        f.write_str(&escape::lines(&self.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::Error;

    #[test]
    fn control_characters_are_escaped_and_a_message_keeps_its_lines() {
        let (raw, shown) = ("a\x1b[2J\r\u{9b}\né", "a\\u{1b}[2J\\r\\u{9b}\né");
        for variant in [Error::Invalid, Error::Shader, Error::Unsupported, Error::NoDevice] {
            assert_eq!(variant(raw.into()).to_string(), shown);
        }
        assert_eq!(Error::file("a\n\x07", raw).to_string(), format!("a\\n\\u{{7}}: {shown}"));
        assert_eq!(format!("{:?}", Error::Other(raw.into())), shown);
    }
}
