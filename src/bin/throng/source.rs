//! What a SCENE argument names.

use crate::output::{self, tell};
use crate::preview;
use std::path::PathBuf;
use throng::bench::Workload;
use throng::demos::{self, Demo, Options};
use throng::formats::{Asset, Loader, MapFile, SceneFile};
use throng::{Camera, Error, Result, Scene};

/// The most of a map that a window or a benchmark shows, unless it is given a size.
const WINDOW: [u32; 2] = [1280, 720];
const BENCHMARK: [u32; 2] = [1920, 1080];

/// What a scene is for, which decides how a map is framed.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Picture,
    Window,
    Benchmark,
}

#[derive(Clone)]
pub enum Source {
    BuiltIn(Demo),
    /// With the level to show.
    File(PathBuf, Option<String>),
}

fn frame(file: MapFile, size: Option<[u32; 2]>, purpose: Purpose) -> Result<(Scene, Camera)> {
    let mut scene = Scene::new();
    let map = file.parallax(size.is_some() || purpose != Purpose::Picture).add_to(&mut scene)?;
    scene.background = map.background.unwrap_or(scene.background);
    let mut camera = map.camera(size.or((purpose == Purpose::Benchmark).then_some(BENCHMARK)));
    if purpose == Purpose::Window {
        let [low, high] = map.bounds();
        camera.size = size.unwrap_or(WINDOW);
        camera.fit(low, high);
        // Whole steps keep pixel art even.
        camera.zoom = if camera.zoom > 1.0 { camera.zoom.floor() } else { camera.zoom };
    }
    Ok((scene, camera))
}

impl Source {
    /// A built-in name wins over a file; `./crowd` is the file.
    pub fn find(scene: PathBuf, options: &Options, level: Option<&str>) -> Result<Self> {
        if let Some(demo) = scene.to_str().and_then(demos::find) {
            return match level {
                Some(_) => Err(Error::Invalid(format!("{} has no levels: only an LDtk project does", demo.name))),
                None => Ok(Self::BuiltIn(demo)),
            };
        }
        if !scene.exists() {
            let names = demos::all().map(|demo| demo.name).collect::<Vec<_>>().join(", ");
            return Err(Error::file(scene, format!("no such file, and no such built-in scene ({names})")));
        }
        if options.sprites.is_some() || options.art.is_some() || options.seed != 0 {
            tell(format_args!("warn: --sprites, --seed and --art do not apply to a file such as {}", scene.display()));
        }
        // `./a.json` and `a.json` are one scene in records.
        let path = scene.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(&scene);
        Ok(Self::File(path.to_owned(), level.map(Into::into)))
    }

    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(demo) => demo.name.into(),
            Self::File(path, None) => path.display().to_string(),
            Self::File(path, Some(level)) => format!("{} ({level})", path.display()),
        }
    }

    pub fn build(&self, loader: &Loader, options: &Options, purpose: Purpose) -> Result<Workload> {
        self.open(loader, options, purpose).map(|(workload, _)| workload)
    }

    /// Also gives a scene file, whose scene the workload has taken.
    pub fn open(&self, loader: &Loader, options: &Options, purpose: Purpose) -> Result<(Workload, Option<SceneFile>)> {
        let (path, level, size) = match self {
            Self::BuiltIn(demo) => return Ok((demo.build(options)?, None)),
            Self::File(path, level) => (path.clone(), level.clone(), options.size),
        };
        let ((scene, camera), file) = output::with_progress(loader, move |loader| {
            Ok(match loader.open(&path, level.as_deref(), size)? {
                Asset::Scene(mut file) => ((std::mem::take(&mut file.scene), file.camera), Some(*file)),
                Asset::Map(file) => (frame(*file, size, purpose)?, None),
                Asset::Atlas(atlas) => {
                    (preview::atlas(atlas, size.or((purpose == Purpose::Window).then_some(WINDOW)))?, None)
                }
                Asset::Font(font) => (preview::font(font, size)?, None),
            })
        })?;
        Ok((Workload::new(self.name(), scene, camera), file))
    }
}
