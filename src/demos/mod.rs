//! The built-in scenes.
//!
//! ```
//! let options = throng::demos::Options { sprites: Some(1000), ..Default::default() };
//! let mut workload = throng::demos::find("bunnymark").expect("a built-in").build(&options)?;
//! workload.advance()?;
//! assert_eq!(workload.scene.len(), 1000);
//! # Ok::<(), throng::Error>(())
//! ```

mod crowd;
mod motion;

use crate::bench::Workload;
use crate::{Atlas, Camera, Color, Error, Group, Order, Result, Scene, limits};
use crowd::Crowd;
use motion::Motion;

/// What may be varied in a built-in scene.
#[derive(Clone, Default)]
pub struct Options {
    /// How many sprites, instead of the scene's own number.
    pub sprites: Option<usize>,
    /// The target's size, instead of 1920x1080. The sprites spread over it.
    pub size: Option<[u32; 2]>,
    /// Picks the random numbers.
    pub seed: u32,
    /// A name and images to draw instead of discs, each scaled so that its longer side is the scene's sprite size.
    pub art: Option<(String, Atlas)>,
}

/// A built-in scene.
#[derive(Clone, Copy)]
pub struct Demo {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it does, in a line.
    pub about: &'static str,
    /// How many sprites it has by default.
    pub sprites: usize,
    /// A sprite's width in pixels.
    size: f32,
    alpha: u8,
    atlases: u32,
    order: Order,
    motion: Motion,
}

const CROWD: Demo = Demo {
    name: "crowd",
    about: "32 px sprites, still, all on screen",
    sprites: 500_000,
    size: 32.0,
    alpha: 255,
    atlases: 1,
    order: Order::Creation,
    motion: Motion::Still,
};

/// The standard set.
pub const ALL: [Demo; 8] = [
    CROWD,
    Demo {
        name: "bunnymark",
        about: "crowd, with every sprite moved by the CPU every frame",
        motion: Motion::Bounce,
        ..CROWD
    },
    Demo {
        name: "army",
        about: "16 px sprites from 16 atlases, moved by the CPU and y-sorted every frame",
        size: 16.0,
        atlases: 16,
        order: Order::Y,
        motion: Motion::Bounce,
        ..CROWD
    },
    Demo { name: "smoke", about: "crowd at 5% alpha, so that nothing is hidden", alpha: 13, ..CROWD },
    Demo { name: "dust", about: "2 px sprites, bound by primitive rate", size: 2.0, ..CROWD },
    Demo {
        name: "world",
        about: "16 atlases over 8x8 screens, under a panning camera",
        atlases: 16,
        motion: Motion::Pan,
        ..CROWD
    },
    Demo {
        name: "churn",
        about: "crowd, with 2% replaced every frame through handles",
        sprites: 200_000,
        motion: Motion::Churn,
        ..CROWD
    },
    Demo {
        name: "sparse",
        about: "crowd, with 1% moved at random every frame through handles",
        motion: Motion::Sparse,
        ..CROWD
    },
];

/// The built-in scene of this name.
pub fn find(name: &str) -> Option<Demo> {
    ALL.into_iter().find(|demo| demo.name == name)
}

impl Demo {
    /// Builds it as it is before its first step.
    pub fn build(&self, options: &Options) -> Result<Workload> {
        let camera = Camera::new(options.size.unwrap_or([1920, 1080]));
        let count = options.sprites.unwrap_or(self.sprites);
        Error::check_limit("sprites", count, limits::SPRITES)?;
        let mut scene = Scene::new();
        scene.background = Color::BLACK;
        let group = scene.add_group(Group::new().order(self.order));
        let crowd = Crowd::new(&mut scene, self, options, self.motion.extent(&camera, count))?;
        let mut workload = self.motion.start(Workload::new(self.name, scene, camera), group, crowd, count as u32)?;
        workload.seed = options.seed;
        workload.art = options.art.as_ref().map(|(name, _)| name.clone());
        Ok(workload)
    }
}
