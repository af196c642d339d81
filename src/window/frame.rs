//! What an app's callback works with.

use super::{Input, PresentMode};
use crate::{Camera, Capture, Error, Gpu, Scene, Settings, Stats, Totals};
use winit::window::Window;

/// What the callback of [`App::run`](crate::App::run) gets before each frame is drawn.
#[non_exhaustive]
pub struct Frame<'a> {
    /// What is drawn.
    pub scene: &'a mut Scene,
    /// How it is seen.
    pub camera: &'a mut Camera,
    /// Culling and budgets.
    pub settings: &'a mut Settings,
    /// How frames reach the screen.
    pub present_mode: &'a mut PresentMode,
    /// As [`App::clock_speed`](crate::App::clock_speed).
    pub clock_speed: &'a mut f32,
    /// The keyboard and mouse.
    pub input: &'a Input,
    /// The last finished frame.
    pub stats: &'a Stats,
    /// All finished frames.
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
    /// Why the last frame could not be drawn, if [`Self::catch_failure`] asked.
    pub failure: Option<Error>,
    pub(super) asked: Asked,
    #[cfg(feature = "inspector")]
    pub(super) overlay: Option<&'a mut super::overlay::Overlay>,
}

/// What the callback wants done.
#[derive(Clone, Copy, Default)]
pub struct Asked {
    pub exit: bool,
    pub capture: bool,
    pub catch: bool,
}

impl Frame<'_> {
    /// Closes the window instead of drawing this frame.
    pub fn exit(&mut self) {
        self.asked.exit = true;
    }

    /// Whether the window closes after this call, because of [`Self::exit`] or its close button.
    pub fn is_exiting(&self) -> bool {
        self.asked.exit
    }

    /// Keeps the window open after all.
    pub fn stay(&mut self) {
        self.asked.exit = false;
    }

    /// Has this frame's picture copied, without any egui over it, for [`Self::captured`].
    pub fn capture(&mut self) {
        self.asked.capture = true;
    }

    /// If this frame cannot be drawn, the next call gets the error as [`Self::failure`], and the app goes on.
    pub fn catch_failure(&mut self) {
        self.asked.catch = true;
    }

    /// Shows egui over this frame. Panels at the right and bottom take their room from the scene. What egui uses of the
    /// mouse and keyboard does not reach [`Self::input`].
    ///
    /// # Errors
    /// What `show` returns, or that this frame has its egui already.
    #[cfg(feature = "inspector")]
    pub fn ui(&mut self, show: impl FnOnce(&mut Self, &mut egui::Ui) -> crate::Result<()>) -> crate::Result<()> {
        let overlay = self.overlay.take().ok_or_else(|| Error::Sequence("`Frame::ui` runs once a frame".into()))?;
        let window = self.window;
        let result = overlay.run(window, self.gpu, |ui| show(self, ui));
        self.camera.size = super::less(window.inner_size().into(), overlay.margins());
        result
    }
}
