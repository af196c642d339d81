//! What a SCENE argument names.

use crate::output::tell;
use std::path::PathBuf;
use throng::bench::Workload;
use throng::demos::{self, Demo, Options};
use throng::formats::SceneFile;
use throng::{Error, Result};

pub enum Source {
    BuiltIn(Demo),
    File(PathBuf),
}

impl Source {
    /// A built-in name wins over a file; `./crowd` is the file.
    pub fn find(scene: PathBuf, options: &Options) -> Result<Self> {
        if let Some(demo) = scene.to_str().and_then(demos::find) {
            return Ok(Self::BuiltIn(demo));
        }
        if !scene.exists() {
            let names = demos::all().map(|demo| demo.name).collect::<Vec<_>>().join(", ");
            return Err(Error::file(scene, format!("no such file, and no such built-in scene ({names})")));
        }
        if options.sprites.is_some() || options.art.is_some() || options.seed != 0 {
            tell(format_args!("warn: --sprites, --seed and --art do not apply to a file such as {}", scene.display()));
        }
        // `./a.json` and `a.json` are one scene in records.
        Ok(Self::File(scene.strip_prefix(".").unwrap_or(&scene).to_owned()))
    }

    pub fn build(&self, options: &Options) -> Result<Workload> {
        match self {
            Self::BuiltIn(demo) => demo.build(options),
            Self::File(path) => SceneFile::load(path, options.size)
                .map(|file| Workload::new(path.display().to_string(), file.scene, file.camera)),
        }
    }
}
