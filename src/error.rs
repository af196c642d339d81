//! The crate's error type.

use crate::escape;
use std::fmt;
use std::path::{Path, PathBuf};

/// A result whose error is throng's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error of any type, as the cause of an [`Error`].
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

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
    /// A name that nothing has: that of an animation, a layer, a group or the like.
    #[error("{}", escape::lines(.0))]
    UnknownName(String),
    /// A name that two images of one atlas were given.
    #[error("the atlas has two images named {0:?}")]
    DuplicateName(String),
    /// A width, height or length that is zero, too large, or not that of what goes with it.
    #[error("{}", escape::lines(.0))]
    Size(String),
    /// A rectangle or an index that leaves its image, batch, rig or list.
    #[error("{}", escape::lines(.0))]
    OutOfBounds(String),
    /// A value outside its range, or one that is not finite: a duration, a margin, a fraction, a colour and the like.
    #[error("{}", escape::lines(.0))]
    Value(String),
    /// A camera whose values give no picture.
    #[error("{}", escape::lines(.0))]
    Camera(String),
    /// Something of another kind than the call needs, such as a batch that is no emitter, or an image that is no target.
    #[error("{}", escape::lines(.0))]
    WrongKind(String),
    /// An image or text that cannot be changed in that way, because it is compressed, repacked or the like.
    #[error("{}", escape::lines(.0))]
    Unchangeable(String),
    /// Keys of a scene file that exclude each other, or one that is missing.
    #[error("{}", escape::lines(.0))]
    Keys(String),
    /// A call that comes at the wrong time, such as reading a picture before any is drawn.
    #[error("{}", escape::lines(.0))]
    Sequence(String),
    /// Attaching a node there would make a cycle.
    #[error("a node cannot hang on itself, or on a node that is under it")]
    Cycle,
    /// Groups' [masks](crate::Group::mask) come round in a circle.
    #[error("the masks form a cycle: a group cannot be masked by itself, or by a group that it masks")]
    MaskCycle,
    /// A pass samples the target that it draws into.
    #[error("it samples its own target: leave out the group whose sprite or material does")]
    FeedbackLoop,
    /// A picture, a font or other data that is not what its format says.
    #[error("{}", escape::lines(&.0.to_string()))]
    Damaged(#[source] Cause),
    /// One of throng's threads panicked. The text says which.
    #[error("{0} panicked")]
    Panicked(&'static str),
    /// A file could not be read, understood or written.
    #[error("{}: {}", escape::line(&path.to_string_lossy()), escape::lines(&cause.to_string()))]
    File {
        /// The file.
        path: PathBuf,
        /// Why, with the place in the file where there is one. See [`Error::io_error`] and [`Error::innermost`].
        #[source]
        cause: Cause,
    },
    /// Another error, at a place in a file or in a larger task.
    #[error("{}: {source}", escape::lines(place))]
    At {
        /// The place, such as `groups[2].sprites[0]`.
        place: String,
        /// What went wrong there.
        source: Box<Error>,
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
    Output(#[source] std::io::Error),
    /// A user's GLSL does not compile. Each line of the text starts with the file and line at fault.
    #[error("{}", escape::lines(.0))]
    Shader(String),
    /// The window system refused something.
    #[error("window: {}", escape::lines(.0))]
    Window(String),
    /// Input that a program itself refuses, in its own words. throng's library never returns this.
    #[error("{}", escape::lines(.0))]
    Invalid(String),
    /// An error of the caller's own, passed through a callback.
    #[error(transparent)]
    Other(#[from] Cause),
}

impl Error {
    /// An error about the file at `path`.
    pub fn file(path: impl AsRef<Path>, cause: impl Into<Cause>) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.into() }
    }

    /// An error about data that is not what its format says.
    pub(crate) fn damaged(cause: impl Into<Cause>) -> Self {
        Self::Damaged(cause.into())
    }

    /// Wraps this error in [`Error::At`], to say where it happened.
    #[must_use]
    pub fn at(self, place: impl Into<String>) -> Self {
        Self::At { place: place.into(), source: self.into() }
    }

    /// The error itself, without the files, places and passes that it is wrapped in.
    ///
    /// ```
    /// use throng::Error;
    ///
    /// let error = Error::file("level.json", Error::Cycle.at("nodes.arm"));
    /// assert!(matches!(error.innermost(), Error::Cycle));
    /// ```
    pub fn innermost(&self) -> &Self {
        let inner = match self {
            Self::At { source, .. } | Self::Pass { source, .. } => Some(&**source),
            Self::File { cause, .. } => cause.downcast_ref(),
            _ => None,
        };
        inner.map_or(self, Self::innermost)
    }

    /// The operating system's error that caused this one, if there is one.
    ///
    /// ```
    /// let error = throng::Atlas::load("no such file.png").err().expect("it is missing");
    /// assert_eq!(error.io_error().map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
    /// ```
    pub fn io_error(&self) -> Option<&std::io::Error> {
        let first: &(dyn std::error::Error + 'static) = self;
        std::iter::successors(Some(first), |error| error.source()).find_map(|error| error.downcast_ref())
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

/// An ending for the message about an unknown name, which offers the known one that is most like it. It is empty if
/// none is near.
pub(crate) fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a String>) -> String {
    // Longer names are cut, so that a vast one costs nothing.
    let letters = |name: &str| Vec::from_iter(name.chars().take(64).flat_map(char::to_lowercase));
    let wanted = letters(name);
    let edits = |known: &str| {
        let mut row = Vec::from_iter(0..=wanted.len());
        for (index, letter) in letters(known).into_iter().enumerate() {
            let mut diagonal = std::mem::replace(&mut row[0], index + 1);
            for (at, &own) in wanted.iter().enumerate() {
                let least = (diagonal + usize::from(own != letter)).min(row[at].min(row[at + 1]) + 1);
                diagonal = std::mem::replace(&mut row[at + 1], least);
            }
        }
        row[wanted.len()]
    };
    // A name's folder is easily forgotten.
    let distance = |known: &str| known.rsplit_once('/').map_or(usize::MAX, |(_, last)| edits(last)).min(edits(known));
    let nearest = known.map(|known| (distance(known), known)).min();
    let near = nearest.filter(|&(distance, _)| distance <= wanted.len().div_ceil(3));
    near.map_or_else(String::new, |(_, known)| format!("; did you mean {known:?}?"))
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
