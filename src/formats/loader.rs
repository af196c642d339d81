//! Reads files of any kind, with progress and warnings, at once or in the background.

use super::file::{File, has_extension};
use super::kind::{self, Kind};
use super::{MapFile, SceneFile, aseprite, atlas, bmfont, map, paths};
use crate::atlas::color_profile::Conversion;
use crate::atlas::page::Page;
use crate::atlas::picture::{self, Decoded};
use crate::{Atlas, Error, Font, Result, limits, profile};
use image::RgbaImage;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What a file turned out to hold.
pub enum Asset {
    /// An image, an atlas, a tileset or a folder of images.
    Atlas(Atlas),
    /// A Tiled map or an LDtk project.
    Map(Box<MapFile>),
    /// A font.
    Font(Font),
    /// A scene file.
    Scene(Box<SceneFile>),
}

/// How far a [`Loader`] has got, in files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Those that are decoded.
    pub done: usize,
    /// Those that are known of. It rises as files name others.
    pub total: usize,
}

#[derive(Default)]
struct Shared {
    done: AtomicUsize,
    total: AtomicUsize,
    warnings: Mutex<Vec<String>>,
    files: Mutex<BTreeSet<PathBuf>>,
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
#[derive(Clone, Default)]
pub struct Loader {
    shared: Arc<Shared>,
    /// Within a load, the bytes that it has decoded.
    spent: Option<Arc<AtomicUsize>>,
    ignores_color_profiles: bool,
}

/// Something that is being read in the background. Dropping it discards the result.
pub struct Loading<T>(Option<Receiver<Result<T>>>);

impl<T> Loading<T> {
    /// The result, once: in the first call after it is ready.
    pub fn take(&mut self) -> Option<Result<T>> {
        self.wait_for(Duration::ZERO)
    }

    /// The same, after waiting up to this long. `Duration::MAX` waits until it is ready.
    pub fn wait_for(&mut self, time: Duration) -> Option<Result<T>> {
        let result = match self.0.as_ref()?.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => return None,
            received => received.unwrap_or_else(|_| Err(Error::Panicked("the background job"))),
        };
        self.0 = None;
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
        Self { ignores_color_profiles: !convert, ..self.clone() }
    }

    pub(super) fn converts_colors(&self) -> bool {
        !self.ignores_color_profiles
    }

    /// Runs a job in the background, on threads that frames never wait for.
    pub fn spawn<T: Send + 'static>(&self, job: impl FnOnce(&Self) -> Result<T> + Send + 'static) -> Loading<T> {
        static POOL: LazyLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> = LazyLock::new(|| {
            rayon::ThreadPoolBuilder::new()
                .thread_name(|index| format!("throng load {index}"))
                .panic_handler(drop)
                .build()
        });
        let (loader, (sender, receiver)) = (self.clone(), channel());
        // Nobody may be waiting any more.
        match &*POOL {
            Ok(pool) => pool.spawn(move || _ = sender.send(job(&loader))),
            Err(error) => _ = sender.send(Err(Error::Unsupported(format!("no threads to load on: {error}")))),
        }
        Loading(Some(receiver))
    }

    /// How far all its work has got.
    pub fn progress(&self) -> Progress {
        Progress { done: self.shared.done.load(Relaxed), total: self.shared.total.load(Relaxed) }
    }

    /// What was left out or stood in for since the last call, each with its file and place. These also go to the `log`
    /// crate.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.shared.warnings))
    }

    /// Every file that it has read or tried to.
    pub fn files(&self) -> Vec<PathBuf> {
        lock(&self.shared.files).iter().cloned().collect()
    }

    pub(super) fn note(&self, path: &Path) {
        lock(&self.shared.files).insert(path.into());
    }

    /// Reads a file of any kind, or a folder of images. `level` is as for [`Self::map`], and `size` as for
    /// [`Self::scene`].
    pub fn open(&self, path: impl AsRef<Path>, level: Option<&str>, size: Option<[u32; 2]>) -> Result<Asset> {
        let path = &paths::as_stored(path.as_ref());
        if path.is_dir() {
            return self.atlas(path).map(Asset::Atlas);
        }
        self.read(path, |file, kind| match kind {
            _ if level.is_some() && kind != Kind::Ldtk => Err(map::no_levels(file)),
            Kind::Tiled | Kind::Ldtk => map::read(file, kind, level).map(Box::new).map(Asset::Map),
            Kind::OutlineFont | Kind::BitmapFont => font(file, kind).map(Asset::Font),
            Kind::Scene => scene(file, size).map(Box::new).map(Asset::Scene),
            Kind::Json => scene(file, size).map(Box::new).map(Asset::Scene).map_err(kind::unknown),
            _ => atlas::read(file, kind).map(Asset::Atlas),
        })
    }

    /// Reads an image as a lone image; an atlas of TexturePacker, Phaser, Starling, libGDX, Spine or Aseprite; a Tiled
    /// tileset; or every image under a folder, each named by its path from there with forward slashes.
    pub fn atlas(&self, path: impl AsRef<Path>) -> Result<Atlas> {
        let path = &paths::as_stored(path.as_ref());
        self.note(path);
        if path.is_dir() { atlas::read_folder(self, path) } else { self.read(path, atlas::read) }
    }

    /// Reads a Tiled map or an LDtk project. For the latter, `level` names a level, a world, or `WORLD/LEVEL`; without
    /// it, the first world is read.
    pub fn map(&self, path: impl AsRef<Path>, level: Option<&str>) -> Result<MapFile> {
        self.read(path.as_ref(), |file, kind| map::read(file, kind, level))
    }

    /// Reads a TrueType, OpenType or BMFont file. Of a collection, it reads the first font.
    pub fn font(&self, path: impl AsRef<Path>) -> Result<Font> {
        self.read(path.as_ref(), font)
    }

    /// Reads a scene file and all that it names. `size` overrides the file's own.
    pub fn scene(&self, path: impl AsRef<Path>, size: Option<[u32; 2]>) -> Result<SceneFile> {
        self.counted(1, || scene(&File::read_quietly(&self.budgeted(), path.as_ref())?, size))
    }

    pub(super) fn counted<T>(&self, files: usize, read: impl FnOnce() -> T) -> T {
        self.shared.total.fetch_add(files, Relaxed);
        let result = read();
        self.shared.done.fetch_add(1, Relaxed);
        result
    }

    fn read<T>(&self, path: &Path, read: impl FnOnce(&File<'_>, Kind) -> Result<T>) -> Result<T> {
        let _zone = profile::zone("load file");
        self.counted(1, || {
            let loader = self.budgeted();
            let file = File::read_quietly(&loader, path)?;
            let kind = Kind::of(&file);
            if !matches!(kind, Ok(Kind::Scene | Kind::Json)) {
                file.warn_of_encoding();
            }
            let asset = read(&file, kind?)?;
            loader.check_budget().map_err(|error| file.error(error))?;
            Ok(asset)
        })
    }

    pub(super) fn warn(&self, warning: Error) {
        log::warn!("{warning}");
        lock(&self.shared.warnings).push(warning.to_string());
    }

    /// Decodes a file for each item, on all cores. Of several errors, it gives the first.
    pub(super) fn each<I: Sync, T: Send>(&self, items: &[I], read: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.shared.total.fetch_add(items.len(), Relaxed);
        let results: Vec<_> = items.par_iter().map(|item| self.counted(0, || read(item))).collect();
        results.into_iter().collect()
    }

    /// Itself for one load. The files that a file names share its budget.
    pub(super) fn budgeted(&self) -> Self {
        Self { spent: Some(self.spent.clone().unwrap_or_default()), ..self.clone() }
    }

    /// Counts bytes that are about to be decoded against the load's budget.
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        let before = self.spent.as_ref().map_or(0, |spent| spent.fetch_add(bytes.min(limits::DECODED_BYTES), Relaxed));
        Error::check_limit("decoded bytes", before.saturating_add(bytes), limits::DECODED_BYTES)
    }

    /// Fails if the load went over its budget. Readers leave out what they cannot decode, which must not hide that.
    pub(super) fn check_budget(&self) -> Result<()> {
        self.spend(0)
    }

    /// A straight-alpha picture in sRGB, turned upright. Of an Aseprite file, that is the first frame.
    pub(super) fn picture(&self, path: &Path) -> Result<RgbaImage> {
        picture_of(&File::binary(self, path)?)
    }

    /// A texture of an atlas.
    pub(super) fn page(&self, path: &Path, premultiplied: bool) -> Result<Page> {
        let file = File::binary(self, path)?;
        if crate::atlas::ktx::recognises(file.bytes()) {
            let decoded = crate::atlas::ktx::decode(file.bytes(), |bytes| self.spend(bytes));
            return decoded.map(|(page, _)| page).map_err(|cause| file.error(cause));
        }
        let decoded = decode(&file)?.upright();
        Ok(match conversion(&file, &decoded) {
            Some(conversion) if premultiplied => {
                Page::new(picture::convert_premultiplied(decoded.into_rgba(None), &conversion), true)
            }
            None if premultiplied => Page::new(decoded.into_rgba(None), true),
            conversion => Page::straight(decoded.into_rgba(conversion)),
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file's straight-alpha picture in sRGB, turned upright.
pub fn picture_of(file: &File<'_>) -> Result<RgbaImage> {
    let decoded = decode(file)?.upright();
    let conversion = conversion(file, &decoded);
    Ok(decoded.into_rgba(conversion))
}

/// The same as map editors show it, which is not turned. Pixels that are stored as `clear_color` become clear.
pub fn map_picture_of(file: &File<'_>, clear_color: Option<[u8; 3]>) -> Result<RgbaImage> {
    let mut decoded = decode(file)?;
    let conversion = conversion(file, &decoded);
    if let Some([r, g, b]) = clear_color {
        let mut keyed = decoded.pixels.into_rgba8();
        keyed.pixels_mut().filter(|pixel| pixel.0 == [r, g, b, 255]).for_each(|pixel| pixel.0 = [0; 4]);
        decoded.pixels = keyed.into();
    }
    Ok(decoded.into_rgba(conversion))
}

fn conversion(file: &File<'_>, decoded: &Decoded) -> Option<Arc<Conversion>> {
    file.loader.converts_colors().then(|| decoded.conversion(|cause| file.warn(cause)))?
}

fn decode(file: &File<'_>) -> Result<Decoded> {
    if Kind::of(file)? == Kind::Aseprite {
        let document = aseprite::Document::read(file)?;
        document.spend(file, 1)?;
        let first_frame = document.frame(0);
        return document.check_usable().map(|()| Decoded::plain(first_frame));
    }
    let assumed = has_extension(&file.path, &["tga"]).then_some(image::ImageFormat::Tga);
    picture::decode(file.bytes(), assumed, |bytes| file.loader.spend(bytes)).map_err(|cause| file.error(cause))
}

/// The editor saves a scene file's text again, so a byte that could not be decoded would be lost.
fn scene(file: &File<'_>, size: Option<[u32; 2]>) -> Result<SceneFile> {
    file.encoding_fault.as_ref().map_or_else(|| SceneFile::read(file, size), |fault| Err(file.error(fault)))
}

fn font(file: &File<'_>, kind: Kind) -> Result<Font> {
    let font = match kind {
        Kind::OutlineFont => Font::from_bytes(file.bytes()).map_err(|error| file.error(error)),
        Kind::BitmapFont => bmfont::read(file),
        other => Err(file.error(format!("it is {}, not a font", other.name()))),
    };
    Ok(Font { name: file.path.to_string_lossy().into(), ..font? })
}
