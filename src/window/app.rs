//! `App`: a window, the scene that it draws, and the loop that runs them.

use super::{Closer, Frame, PresentMode, shell};
use crate::{Camera, Gpu, GpuOptions, ImageId, Result, Scene, Settings};
use std::fmt;
use std::path::Path;

/// A window that draws a scene until it is closed. Fill in its fields, then call [`App::run`].
///
/// ```no_run
#[doc = include_str!("../../docs/examples/hello.rs")]
/// ```
#[non_exhaustive]
pub struct App {
    /// The scene that is drawn. The app owns it, and lends it to each [`Frame`].
    pub scene: Scene,
    /// The camera that views the scene. When the window is resized, the same point stays in the middle.
    pub camera: Camera,
    /// Culling and budgets.
    pub settings: Settings,
    /// How frames reach the screen.
    pub present_mode: PresentMode,
    /// How many seconds the scene's clock advances in each real second. It advances before each call of the callback,
    /// and 0 leaves it to the caller.
    pub clock_speed: f32,
    /// Whether the window's size is taken as points, of which a dense display has several pixels each. The camera's
    /// zoom is multiplied to match, and the window is no larger than its display. It is off by default.
    pub follows_dpi: bool,
    pub(super) gpu: Gpu,
    pub(super) title: String,
    pub(super) size: [u32; 2],
    pub(super) closer: Closer,
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App")
            .field("title", &self.title)
            .field("size", &self.size)
            .field("camera", &self.camera)
            .finish_non_exhaustive()
    }
}

impl App {
    /// Opens the best device, for a window of this title and size in pixels.
    pub fn new(title: &str, size: [u32; 2]) -> Result<Self> {
        Self::on(&Gpu::new(&GpuOptions::default())?, title, size)
    }

    /// As [`App::new`], on an open device.
    pub fn on(gpu: &Gpu, title: &str, size: [u32; 2]) -> Result<Self> {
        gpu.info().check_size("a window", size)?;
        Ok(Self {
            scene: Scene::new(),
            camera: Camera::new(size),
            settings: Settings::default(),
            present_mode: PresentMode::default(),
            clock_speed: 1.0,
            follows_dpi: false,
            gpu: gpu.clone(),
            title: crate::escape::line(title),
            size,
            closer: Closer::default(),
        })
    }

    /// Adds an image file to the scene, as [`Scene::load_image`] does.
    pub fn load_image(&mut self, path: impl AsRef<Path>) -> Result<ImageId> {
        self.scene.load_image(path)
    }

    /// A handle with which another thread can end [`Self::run`].
    pub fn closer(&self) -> Closer {
        self.closer.clone()
    }

    /// Opens the window, and calls `update` before each frame until the window is closed or something fails. Call it
    /// once, on the main thread. The close button brings one last call, with [`Frame::is_exiting`].
    ///
    /// After the first call it [readies](Frame::prepare) the pipelines that the scene can need.
    pub fn run(self, update: impl FnMut(&mut Frame<'_>) -> Result<()>) -> Result<()> {
        shell::run(self, update)
    }
}
