//! What an app's callback works with.

use super::{Input, PresentMode};
use crate::{Camera, Capture, Error, Gpu, Scene, Settings, Stats, Totals};
use std::fmt;
use winit::window::Window;

/// What the callback of [`App::run`](crate::App::run) gets before each frame is drawn.
#[non_exhaustive]
pub struct Frame<'a> {
    /// The scene that is drawn.
    pub scene: &'a mut Scene,
    /// The camera that views the scene.
    pub camera: &'a mut Camera,
    /// Culling and budgets.
    pub settings: &'a mut Settings,
    /// How frames reach the screen.
    pub present_mode: &'a mut PresentMode,
    /// As [`App::clock_speed`](crate::App::clock_speed).
    pub clock_speed: &'a mut f32,
    /// The keyboard and mouse.
    pub input: &'a Input,
    /// The times and counters of the last finished frame.
    pub stats: &'a Stats,
    /// The totals over all finished frames.
    pub totals: &'a Totals,
    /// The window, for its title, cursor and the like.
    pub window: &'a Window,
    /// How many frames have been drawn.
    pub drawn: u64,
    /// Seconds since the last call. Time spent minimised does not count.
    pub delta: f32,
    /// Seconds that the scene's clock has advanced since the last call began. A game that moves by this keeps time with
    /// its animations, through slow frames and pauses.
    pub step: f32,
    /// The device that draws.
    pub gpu: &'a Gpu,
    /// The picture that [`Self::capture`] asked for, in the call after it was drawn.
    pub captured: Option<Capture>,
    /// Why the last frame could not be drawn, if [`Self::catch_failure`] was called for it.
    pub failure: Option<Error>,
    /// Whether the last frame was drawn with the materials' earlier shaders, because new ones are still compiling.
    pub is_compiling_materials: bool,
    pub(super) requests: Requests,
    // `Frame::ui` takes this, so that it runs only once.
    #[cfg(feature = "egui")]
    pub(super) overlay: Option<&'a mut super::overlay::Overlay>,
}

/// What the callback has asked the event loop to do with this frame.
#[derive(Clone, Copy, Default)]
pub struct Requests {
    pub exit: bool,
    pub capture: bool,
    pub prepare: bool,
    pub catch_failure: bool,
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("drawn", &self.drawn)
            .field("delta", &self.delta)
            .field("camera", &self.camera)
            .finish_non_exhaustive()
    }
}

impl Frame<'_> {
    /// Closes the window instead of drawing this frame.
    pub fn exit(&mut self) {
        self.requests.exit = true;
    }

    /// Whether the window closes after this call, because of [`Self::exit`] or its close button.
    pub fn is_exiting(&self) -> bool {
        self.requests.exit
    }

    /// Cancels an exit, so that the window stays open.
    pub fn stay(&mut self) {
        self.requests.exit = false;
    }

    /// Asks for a copy of this frame's picture, without any egui over it. It arrives as [`Self::captured`].
    pub fn capture(&mut self) {
        self.requests.capture = true;
    }

    /// Readies the pipelines that the scene can need before this frame is drawn, as the app does by itself for its
    /// first frame. Call it after loading a level. See [`WindowRenderer::prepare`](crate::WindowRenderer::prepare).
    pub fn prepare(&mut self) {
        self.requests.prepare = true;
    }

    /// If this frame cannot be drawn, the next call gets the error as [`Self::failure`], and the app goes on.
    pub fn catch_failure(&mut self) {
        self.requests.catch_failure = true;
    }

    /// Shows egui over this frame. Panels at the right and bottom take their room from the scene. What egui uses of the
    /// mouse and keyboard does not reach [`Self::input`].
    ///
    /// # Errors
    /// The error that `show` returns, or [`Error::Sequence`] on a second call in one frame.
    #[cfg(feature = "egui")]
    pub fn ui(&mut self, show: impl FnOnce(&mut Self, &mut egui::Ui) -> crate::Result<()>) -> crate::Result<()> {
        let overlay = self.overlay.take().ok_or_else(|| Error::Sequence("`Frame::ui` runs once a frame".into()))?;
        let window = self.window;
        let result = overlay.run(window, self.gpu, |ui| show(self, ui));
        self.camera.size = super::less(window.inner_size().into(), overlay.margins());
        result
    }
}
