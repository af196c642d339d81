//! The built-in scenes.
//!
//! ```
//! let options = throng::demos::Options { sprites: Some(1000), ..Default::default() };
//! let mut workload = throng::demos::find("bunnymark").expect("a built-in").build(&options)?;
//! workload.advance()?;
//! assert_eq!(workload.scene.len(), 1000);
//! # Ok::<(), throng::Error>(())
//! ```

mod art;
mod behavior;
mod billboards;
mod crowd;
mod flipbooks;
mod flock;
mod hierarchy;
mod iso;
mod land;
mod materials;
mod parade;
mod particles;
mod random;
mod split;
mod standard;
mod tilemap;
mod torches;

pub use parade::{Cast, Marcher};
pub use tilemap::write_tilemap;

use crate::bench::{Step, Workload};
use crate::formats::SkeletonFile;
use crate::{Atlas, Camera, Error, Order, Result, Scene, Vec2, limits};
use behavior::Behavior;
use parade::Sight;
use random::HashRandom;
use standard::{CROWD, Recipe};
use std::fmt;
use std::sync::Arc;

/// What may be varied in a built-in scene.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The number of sprites, instead of the scene's own number.
    pub sprites: Option<usize>,
    /// The target's size, instead of 1920x1080. The sprites spread over it.
    pub size: Option<[u32; 2]>,
    /// The seed of the scene's random numbers.
    pub seed: u32,
    /// Images for a standard scene to draw instead of discs, with a name for records. Each image is scaled so that its
    /// longer side is the scene's sprite size.
    pub art: Option<(String, Atlas)>,
    /// A skeleton for a [scene of figures](FIGURES) to show instead of its own, 48 px tall, with a name for records.
    pub skeleton: Option<(String, Arc<SkeletonFile>)>,
}

/// A built-in scene.
#[derive(Clone, Copy)]
pub struct Demo {
    /// The scene's name on the command line.
    pub name: &'static str,
    /// A description of one line.
    pub about: &'static str,
    /// The default number of sprites.
    pub sprites: usize,
    builder: Builder,
}

impl fmt::Debug for Demo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Demo").field("name", &self.name).field("sprites", &self.sprites).finish_non_exhaustive()
    }
}

/// How a built-in scene is made.
#[derive(Clone, Copy)]
enum Builder {
    /// One group of random sprites, varied by a recipe.
    Standard(Recipe),
    /// A function that fills a scene with art of its own, and returns the update for each frame.
    Showcase(fn(ShowcaseInput<'_>) -> Result<Step>),
    /// One group of skinned figures.
    Figures(Sight),
}

/// The empty scene and default camera that a showcase sets up, with its options.
struct ShowcaseInput<'a> {
    scene: &'a mut Scene,
    camera: &'a mut Camera,
    /// The number of sprites that was asked for.
    count: u32,
    random: HashRandom,
}

/// The update of a showcase that the device animates alone.
fn no_update() -> Step {
    Box::new(|_, _| Ok(()))
}

/// The size of a camera's target, in pixels.
fn view_size(camera: &Camera) -> Vec2 {
    Vec2::from(camera.size.map(|side| side as f32))
}

const fn standard(name: &'static str, about: &'static str, recipe: Recipe) -> Demo {
    Demo { name, about, sprites: 500_000, builder: Builder::Standard(recipe) }
}

/// The standard set, which other renderers can draw too.
pub const STANDARD: [Demo; 8] = [
    standard("crowd", "32 px sprites, still, all on screen", CROWD),
    standard(
        "bunnymark",
        "crowd, with every sprite moved by the CPU every frame",
        Recipe { behavior: Behavior::Bounce, ..CROWD },
    ),
    standard(
        "army",
        "16 px sprites from 16 atlases, moved by the CPU and y-sorted every frame",
        Recipe { size: 16.0, atlases: 16, order: Order::Y, behavior: Behavior::Bounce, ..CROWD },
    ),
    standard("smoke", "crowd at 5% alpha, so that nothing is hidden", Recipe { alpha: 13, ..CROWD }),
    standard("dust", "2 px sprites, bound by primitive rate", Recipe { size: 2.0, ..CROWD }),
    standard(
        "world",
        "16 atlases over 8x8 screens, under a panning camera",
        Recipe { atlases: 16, behavior: Behavior::Pan, ..CROWD },
    ),
    Demo {
        sprites: 200_000,
        ..standard(
            "churn",
            "crowd, with 2% replaced every frame through handles",
            Recipe { behavior: Behavior::Churn, ..CROWD },
        )
    },
    standard(
        "sparse",
        "crowd, with 1% moved at random every frame through handles",
        Recipe { behavior: Behavior::Sparse, ..CROWD },
    ),
];

/// The scenes that time and show throng's own features.
pub const SHOWCASE: [Demo; 10] = [
    Demo {
        name: "materials",
        about: "16 materials and 256 atlases, interleaved",
        sprites: 500_000,
        builder: Builder::Showcase(materials::build),
    },
    Demo {
        name: "iso",
        about: "woods and creatures on 256x256 stepped tiles, under parallax clouds",
        sprites: 50_000,
        builder: Builder::Showcase(iso::build),
    },
    Demo {
        name: "billboards",
        about: "a forest under an orbiting perspective camera",
        sprites: 200_000,
        builder: Builder::Showcase(billboards::build),
    },
    Demo {
        name: "split",
        about: "two players' views, a HUD and a minimap, in four passes",
        sprites: 200_000,
        builder: Builder::Showcase(split::build),
    },
    Demo {
        name: "flipbooks",
        about: "butterflies, each with a flipbook and a tween of its own",
        sprites: 500_000,
        builder: Builder::Showcase(flipbooks::build),
    },
    Demo {
        name: "particles",
        about: "fountains and fireworks from 22 emitters",
        sprites: 500_000,
        builder: Builder::Showcase(particles::build),
    },
    Demo {
        name: "hierarchy",
        about: "walking cut-out figures of ten parts, sorted as wholes",
        sprites: 500_000,
        builder: Builder::Showcase(hierarchy::build),
    },
    Demo {
        name: "flock",
        about: "birds that a compute step steers",
        sprites: 500_000,
        builder: Builder::Showcase(flock::build),
    },
    Demo {
        name: "tilemap",
        about: "a Tiled map of 2048x2048 tiles, loaded from a file, under a panning camera",
        sprites: 2048 * 2048,
        builder: Builder::Showcase(tilemap::build),
    },
    Demo {
        name: "torches",
        about: "a town at night, with 100,000 small moving lights and 256 large ones that cast shadows",
        sprites: torches::SPRITES,
        builder: Builder::Showcase(torches::build),
    },
];

/// The scenes of skinned figures, which other renderers can draw from their [`Cast`].
pub const FIGURES: [Demo; 2] = [
    Demo {
        name: "parade",
        about: "skinned figures in five clips and five skins, y-sorted, under a camera that sees a fifth of them",
        sprites: parade::FIGURES,
        builder: Builder::Figures(Sight::Fifth),
    },
    Demo {
        name: "muster",
        about: "the figures of parade, all in view",
        sprites: 20_000,
        builder: Builder::Figures(Sight::All),
    },
];

/// Every built-in scene.
pub fn all() -> impl Iterator<Item = Demo> {
    STANDARD.into_iter().chain(SHOWCASE).chain(FIGURES)
}

/// The built-in scene of this name.
pub fn find(name: &str) -> Option<Demo> {
    all().find(|demo| demo.name == name)
}

impl Demo {
    /// Builds the scene as it is before its first update.
    pub fn build(&self, options: &Options) -> Result<Workload> {
        self.build_with_cast(options).map(|(workload, _)| workload)
    }

    /// As [`Self::build`]. For one of the [`FIGURES`], it also gives what the scene is made of.
    pub fn build_with_cast(&self, options: &Options) -> Result<(Workload, Option<Cast>)> {
        let count = options.sprites.unwrap_or(self.sprites);
        Error::check_limit("sprites", count, limits::SPRITES)?;
        self.check_art(options)?;
        let mut workload = Workload::new(self.name, Scene::new(), Camera::new(options.size.unwrap_or([1920, 1080])));
        workload.seed = options.seed;
        let skeleton_name = options.skeleton.as_ref().map(|(name, _)| name);
        workload.art = options.art.as_ref().map(|(name, _)| name).or(skeleton_name).cloned();
        match self.builder {
            Builder::Standard(recipe) => Ok((recipe.fill(workload, options, count)?, None)),
            Builder::Figures(sight) => sight.fill(workload, options, count).map(|(built, cast)| (built, Some(cast))),
            Builder::Showcase(build) => {
                let Workload { scene, camera, .. } = &mut workload;
                workload.step =
                    build(ShowcaseInput { scene, camera, count: count as u32, random: HashRandom::new(options.seed) })?;
                Ok((workload, None))
            }
        }
    }

    /// Refuses art of a kind that the scene cannot show.
    fn check_art(&self, options: &Options) -> Result<()> {
        let cause = match self.builder {
            Builder::Standard(_) | Builder::Showcase(_) if options.skeleton.is_some() => {
                "shows no skeleton: only parade and muster do"
            }
            Builder::Showcase(_) if options.art.is_some() => {
                "has art of its own: only the standard scenes take other art"
            }
            Builder::Figures(_) if options.art.is_some() => "takes a skeleton as its art, and not images",
            _ => return Ok(()),
        };
        Err(Error::WrongKind(format!("{} {cause}", self.name)))
    }
}
