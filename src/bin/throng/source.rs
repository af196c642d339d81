//! What a SCENE argument names.

use crate::output::{self, tell};
use crate::preview::{self, Preview};
use crate::skeleton_preview;
use std::path::PathBuf;
use throng::bench::Workload;
use throng::demos::{self, Demo, Options};
use throng::formats::{Asset, Loader, MapFile, SceneFile};
use throng::{Error, Result, Scene};

/// The sizes at which a window and a benchmark show a map, unless `--size` is given.
const WINDOW_SIZE: [u32; 2] = [1280, 720];
const BENCHMARK_SIZE: [u32; 2] = [1920, 1080];

/// What a scene is for, which decides how a map is framed.
#[derive(Clone, Copy, PartialEq)]
pub enum SceneUse {
    Picture,
    Window,
    Benchmark,
}

/// Where a scene comes from.
#[derive(Clone)]
pub enum Source {
    BuiltIn(Demo),
    File {
        path: PathBuf,
        /// The level or world to show, if the file is an LDtk project, or the map of a Tiled world.
        level: Option<String>,
    },
}

/// A source that has been loaded. Either kind owns its scene.
pub enum Opened {
    /// A scene file, whose text can be edited and saved.
    SceneFile(Box<SceneFile>),
    Workload(Box<Workload>),
}

impl Opened {
    #[cfg(feature = "viewer")]
    pub fn camera(&self) -> throng::Camera {
        match self {
            Self::SceneFile(file) => file.camera,
            Self::Workload(workload) => workload.camera,
        }
    }
}

/// A scene that shows a map, with a camera that suits the purpose.
fn map_scene(file: MapFile, size: Option<[u32; 2]>, purpose: SceneUse) -> Result<Preview> {
    let mut scene = Scene::new();
    scene.use_system_fonts(true);
    let map = file.parallax(size.is_some() || purpose != SceneUse::Picture).add_to(&mut scene)?;
    scene.background = map.background.unwrap_or(scene.background);
    let mut camera = map.camera(size.or((purpose == SceneUse::Benchmark).then_some(BENCHMARK_SIZE)));
    if purpose == SceneUse::Window {
        let [low, high] = map.bounds();
        camera.size = size.unwrap_or(WINDOW_SIZE);
        camera.fit(low, high);
        // A whole zoom factor keeps the pixels of pixel art even.
        camera.zoom = if camera.zoom > 1.0 { camera.zoom.floor() } else { camera.zoom };
    }
    Ok(Preview { scene, camera })
}

impl Source {
    /// Finds what an argument names. A built-in name wins over a file; `./crowd` is the file.
    pub fn find(scene: PathBuf, options: &Options, level: Option<&str>) -> Result<Self> {
        if let Some(demo) = scene.to_str().and_then(demos::find) {
            return match level {
                Some(_) => Err(Error::Invalid(format!(
                    "{} has no levels: only an LDtk project or a Tiled world does",
                    demo.name
                ))),
                None => Ok(Self::BuiltIn(demo)),
            };
        }
        if !scene.exists() {
            let names = demos::all().map(|demo| demo.name).collect::<Vec<_>>().join(", ");
            return Err(Error::file(scene, format!("no such file, and no such built-in scene ({names})")));
        }
        if options.sprites.is_some() || options.art.is_some() || options.skeleton.is_some() || options.seed != 0 {
            tell(format_args!("warn: --sprites, --seed and --art do not apply to a file such as {}", scene.display()));
        }
        // `./a.json` and `a.json` are one scene in records.
        let path = scene.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(&scene);
        Ok(Self::File { path: path.to_owned(), level: level.map(Into::into) })
    }

    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(demo) => demo.name.into(),
            Self::File { path, level: None } => path.display().to_string(),
            Self::File { path, level: Some(level) } => format!("{} ({level})", path.display()),
        }
    }

    /// Loads the scene to be drawn only, without the means to edit its file.
    pub fn build(&self, loader: &Loader, options: &Options, purpose: SceneUse) -> Result<Workload> {
        Ok(match self.open(loader, options, purpose)? {
            Opened::SceneFile(file) => Workload::new(self.name(), file.scene, file.camera),
            Opened::Workload(workload) => *workload,
        })
    }

    pub fn open(&self, loader: &Loader, options: &Options, purpose: SceneUse) -> Result<Opened> {
        let (path, level) = match self {
            Self::BuiltIn(demo) => return Ok(Opened::Workload(demo.build(options)?.into())),
            Self::File { path, level } => (path.clone(), level.clone()),
        };
        let size = options.size;
        let grid_size = size.or((purpose == SceneUse::Window).then_some(WINDOW_SIZE));
        // A workload cannot leave the thread that made it, so the loader's threads return what it is made of.
        enum Loaded {
            SceneFile(Box<SceneFile>),
            Preview(Box<Preview>),
        }
        let loaded = output::with_progress(loader, move |loader| {
            let preview = match loader.open(&path, level.as_deref(), size)? {
                Asset::Scene(file) => return Ok(Loaded::SceneFile(file)),
                Asset::Map(file) => map_scene(*file, size, purpose)?,
                Asset::Atlas(atlas) => preview::atlas(atlas, grid_size)?,
                Asset::Skeleton(file) => skeleton_preview::skeleton(*file, grid_size)?,
                Asset::Font(font) => preview::font(font, size)?,
                _ => return Err(Error::file(&path, "this kind of file cannot be shown")),
            };
            Ok(Loaded::Preview(preview.into()))
        })?;
        Ok(match loaded {
            Loaded::SceneFile(file) => Opened::SceneFile(file),
            Loaded::Preview(preview) => {
                Opened::Workload(Workload::new(self.name(), preview.scene, preview.camera).into())
            }
        })
    }
}
