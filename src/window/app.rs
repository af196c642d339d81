//! A window, a scene and a loop.

use super::{Closer, Frame, PresentMode, shell};
use crate::{Camera, Gpu, GpuOptions, ImageId, Result, Scene, Settings};
use std::path::Path;

/// A window that draws a scene until it is closed. Fill in its fields, then call [`App::run`].
///
/// ```no_run
#[doc = include_str!("../../docs/examples/hello.rs")]
/// ```
#[non_exhaustive]
pub struct App {
    /// What is drawn.
    pub scene: Scene,
    /// How it is seen. When the window is resized, the same point stays in the middle.
    pub camera: Camera,
    /// Culling and budgets.
    pub settings: Settings,
    /// How frames reach the screen.
    pub present_mode: PresentMode,
    /// Seconds that the scene's clock advances in each real one, before each call of the callback. 0 leaves the clock to
    /// the caller.
    pub clock_speed: f32,
    /// Takes the window's size as points, of which a dense display has several pixels each, and multiplies the camera's
    /// zoom to match. The window is then no larger than its display. Off at first.
    pub follows_dpi: bool,
    pub(super) gpu: Gpu,
    pub(super) title: String,
    pub(super) size: [u32; 2],
    pub(super) closer: Closer,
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
    pub fn run(self, update: impl FnMut(&mut Frame<'_>) -> Result<()>) -> Result<()> {
        shell::run(self, update)
    }
}
