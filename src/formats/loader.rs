//! Reads files of any kind, with progress and warnings, at once or in the background.

use super::context::{LoadContext, Progress};
use super::file::File;
use super::kind::{self, FileKind};
use super::map::{self, MapFile};
use super::scene_file::SceneFile;
use super::spine::{self, SkeletonFile};
use super::{atlas, paths, read};
use crate::{Atlas, Error, Font, Result};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// What a file turned out to hold.
#[non_exhaustive]
pub enum Asset {
    /// An image, an atlas, a tileset or a folder of images.
    Atlas(Atlas),
    /// A Tiled map or world, or an LDtk project.
    Map(Box<MapFile>),
    /// A font.
    Font(Font),
    /// A Spine skeleton.
    Skeleton(Box<SkeletonFile>),
    /// A scene file.
    Scene(Box<SceneFile>),
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = match self {
            Self::Atlas(_) => "Atlas",
            Self::Map(_) => "Map",
            Self::Font(_) => "Font",
            Self::Skeleton(_) => "Skeleton",
            Self::Scene(_) => "Scene",
        };
        f.debug_tuple(variant).finish_non_exhaustive()
    }
}

/// The result of [`Loader::art`].
#[derive(Debug)]
pub enum Art {
    /// An image, an atlas, a tileset or a folder of images.
    Atlas(Atlas),
    /// A Spine skeleton.
    Skeleton(Box<SkeletonFile>),
}

/// Reads files, and decodes the images that they name on all cores. Its clones share its progress and warnings.
///
/// ```no_run
/// # use throng::{Scene, formats::Loader};
/// # let mut scene = Scene::new();
/// let loader = Loader::new();
/// let mut loading = loader.spawn(|loader| loader.map("cave.tmx", None));
/// // In each frame:
/// println!("{:?}", loader.progress());
/// if let Some(file) = loading.take() {
///     let map = file?.add_to(&mut scene)?;
/// }
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    pub(super) context: LoadContext,
}

/// Something that is being read in the background. Dropping it discards the result.
pub struct Loading<T> {
    /// It is `None` once the result has been taken.
    receiver: Option<Receiver<Result<T>>>,
}

impl<T> fmt::Debug for Loading<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loading").field("is_taken", &self.receiver.is_none()).finish_non_exhaustive()
    }
}

impl<T> Loading<T> {
    /// Returns the result if it is ready, without waiting. It is returned only once.
    pub fn take(&mut self) -> Option<Result<T>> {
        self.wait_for(Duration::ZERO)
    }

    /// Waits up to `time` for the result, which is returned only once. `Duration::MAX` waits until it is ready.
    pub fn wait_for(&mut self, time: Duration) -> Option<Result<T>> {
        let result = match self.receiver.as_ref()?.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => return None,
            received => received.unwrap_or_else(|_| Err(Error::Panicked("the background job"))),
        };
        self.receiver = None;
        Some(result)
    }
}

impl Loader {
    /// A loader that has read nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// A clone that converts images with an embedded colour profile to sRGB, as a new loader does; or with `false`,
    /// one that leaves their pixels as stored. Normal maps, masks and other pixels that are not colours need `false`.
    #[must_use]
    pub fn color_profiles(&self, convert: bool) -> Self {
        Self { context: self.context.color_profiles(convert) }
    }

    /// A clone whose scene files [use the installed fonts](crate::Scene::use_system_fonts) unless they say otherwise;
    /// or with `false`, one whose files use them only if they say so, as with a new loader.
    #[must_use]
    pub fn system_fonts(&self, by_default: bool) -> Self {
        let mut context = self.context.clone();
        context.uses_system_fonts = by_default;
        Self { context }
    }

    /// Runs a job in the background, on threads that frames never wait for.
    pub fn spawn<T: Send + 'static>(&self, job: impl FnOnce(&Self) -> Result<T> + Send + 'static) -> Loading<T> {
        static POOL: LazyLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> = LazyLock::new(|| {
            rayon::ThreadPoolBuilder::new()
                .thread_name(|index| format!("throng load {index}"))
                .panic_handler(drop)
                .build()
        });
        let loader = self.clone();
        let (sender, receiver) = channel();
        // Sending fails only if the `Loading` was dropped, and then the result is not wanted.
        match &*POOL {
            Ok(pool) => pool.spawn(move || _ = sender.send(job(&loader))),
            Err(error) => _ = sender.send(Err(Error::Unsupported(format!("no threads to load on: {error}")))),
        }
        Loading { receiver: Some(receiver) }
    }

    /// How many files this loader and its clones have decoded, and how many they know of.
    pub fn progress(&self) -> Progress {
        self.context.progress()
    }

    /// Takes the warnings since the last call. Each names the file and place of something that was left out or
    /// replaced. They also go to the `log` crate.
    pub fn take_warnings(&self) -> Vec<String> {
        self.context.take_warnings()
    }

    /// Every file that this loader and its clones have read or tried to read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.context.files()
    }

    /// Reads a file of any kind, or a folder of images. `level` is as for [`Self::map`], and `size` as for
    /// [`Self::scene`].
    pub fn open(&self, path: impl AsRef<Path>, level: Option<&str>, size: Option<[u32; 2]>) -> Result<Asset> {
        let path = &paths::as_stored(path.as_ref());
        if path.is_dir() {
            return self.atlas(path).map(Asset::Atlas);
        }
        read::with_kind(&self.context, path, |file, kind| match kind {
            FileKind::Tiled | FileKind::TiledWorld | FileKind::Ldtk => {
                map::read(file, kind, level).map(Box::new).map(Asset::Map)
            }
            _ if level.is_some() => Err(map::no_levels(file)),
            FileKind::OutlineFont | FileKind::BitmapFont => read::font_of(file, kind).map(Asset::Font),
            FileKind::Spine => spine::read(file, kind, None).map(Box::new).map(Asset::Skeleton),
            FileKind::Scene => scene(file, size).map(Box::new).map(Asset::Scene),
            FileKind::Json => scene(file, size).map(Box::new).map(Asset::Scene).map_err(kind::unknown),
            _ => atlas::read(file, kind).map(Asset::Atlas),
        })
    }

    /// Reads an image as a lone image; an atlas of TexturePacker, Phaser, Starling, libGDX, Spine or Aseprite; a Tiled
    /// tileset; or every image under a folder, each named by its path from there with forward slashes.
    pub fn atlas(&self, path: impl AsRef<Path>) -> Result<Atlas> {
        read::atlas(&self.context, path.as_ref())
    }

    /// Reads a Tiled map or world, or an LDtk project. In a project, `level` names a level, a world, or `WORLD/LEVEL`;
    /// without it, the first world is read. In a Tiled world, it names one map by its file, and without it all are
    /// read.
    pub fn map(&self, path: impl AsRef<Path>, level: Option<&str>) -> Result<MapFile> {
        read::map(&self.context, path.as_ref(), level)
    }

    /// Reads a TrueType, OpenType or BMFont file. Of a collection, it reads the first font.
    pub fn font(&self, path: impl AsRef<Path>) -> Result<Font> {
        read::font(&self.context, path.as_ref())
    }

    /// Reads a skeleton that Spine 3.8 to 4.2 exported as JSON, with its images, and bakes it. Without `atlas`, it
    /// takes the atlas beside the file that has its name, or the only one there, or else loose images.
    pub fn skeleton(&self, path: impl AsRef<Path>, atlas: Option<&Path>) -> Result<SkeletonFile> {
        spine::open(&self.context, path.as_ref(), atlas)
    }

    /// Reads what [`Self::atlas`] or [`Self::skeleton`] does, whichever the path holds.
    pub fn art(&self, path: impl AsRef<Path>) -> Result<Art> {
        let path = &paths::as_stored(path.as_ref());
        if path.is_dir() {
            return self.atlas(path).map(Art::Atlas);
        }
        read::with_kind(&self.context, path, |file, kind| match kind {
            FileKind::Spine => spine::read(file, kind, None).map(Box::new).map(Art::Skeleton),
            _ => atlas::read(file, kind).map(Art::Atlas),
        })
    }

    /// Reads a scene file and all that it names. `size` overrides the file's own.
    pub fn scene(&self, path: impl AsRef<Path>, size: Option<[u32; 2]>) -> Result<SceneFile> {
        self.counted(1, || scene(&File::read_quietly(&self.budgeted(), path.as_ref())?, size))
    }

    /// Runs `read`, which counts as this many files in the progress.
    pub(super) fn counted<T>(&self, files: usize, read: impl FnOnce() -> T) -> T {
        self.context.counted(files, read)
    }

    /// The context for one load, which has a budget of its own.
    pub(super) fn budgeted(&self) -> LoadContext {
        self.context.budgeted()
    }
}

impl SceneFile {
    /// Reads a scene file and the images that it names. `size` overrides the file's own.
    ///
    /// # Errors
    /// [`Error::File`], with the place in the file and the cause.
    pub fn load(path: impl AsRef<Path>, size: Option<[u32; 2]>) -> Result<Self> {
        Loader::new().scene(path, size)
    }
}

/// Reads a scene file, unless it has bytes that are not text: the editor saves the text again, and would lose them.
fn scene(file: &File<'_>, size: Option<[u32; 2]>) -> Result<SceneFile> {
    match &file.encoding_fault {
        Some(fault) => Err(file.error(fault.as_str())),
        None => SceneFile::read(file, size),
    }
}
