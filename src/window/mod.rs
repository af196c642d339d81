//! Drawing into a window, and a small shell around winit.

mod app;
mod input;
mod swapchain;

pub use app::{App, Frame};
pub use input::Input;
pub use swapchain::PresentMode;

use crate::gpu::{Access, Gpu};
use crate::submit::{Submitter, renderer_methods};
use crate::{Camera, Result, Scene};
use swapchain::{Surface, Swapchain};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};

/// Draws into a window whose events the caller handles. [`App`] is the easy way to one.
pub struct WindowRenderer {
    // In this order: the frames end, then their swapchain goes, then its surface.
    submitter: Submitter,
    swapchain: Option<Swapchain>,
    surface: Surface,
    size: [u32; 2],
    present_mode: PresentMode,
    /// Whether the swapchain must be made anew before the next frame.
    stale: bool,
}

impl WindowRenderer {
    /// Draws into `window`, which it keeps alive: pass an `Arc` of it. `size` is its inner size in pixels.
    pub fn new(gpu: &Gpu, window: impl HasWindowHandle + HasDisplayHandle + 'static, size: [u32; 2]) -> Result<Self> {
        let surface = Surface::new(gpu, window)?;
        let submitter = Submitter::new(gpu)?;
        Ok(Self { submitter, swapchain: None, surface, size, present_mode: PresentMode::default(), stale: true })
    }

    /// Tells it the window's new inner size. Zero means minimised.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.stale |= std::mem::replace(&mut self.size, size) != size;
    }

    /// Changes how frames reach the screen.
    pub fn set_present_mode(&mut self, mode: PresentMode) {
        self.stale |= std::mem::replace(&mut self.present_mode, mode) != mode;
    }

    /// Draws and presents a frame, and returns its number. While the window has no area, or is changing under it,
    /// it draws nothing and returns `None`; the scene keeps its edits for the next frame, and drops its
    /// sprites for this one.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<Option<u64>> {
        if self.stale && !self.size.contains(&0) {
            // Making a swapchain retires the old one even if it fails, so the old one goes in any case.
            self.swapchain = Swapchain::new(&self.surface, self.size, self.present_mode, self.swapchain.take())?;
            self.stale = self.swapchain.is_none();
        }
        let Some(swapchain) = self.swapchain.as_mut().filter(|_| !self.stale) else {
            scene.end_frame();
            return Ok(None);
        };

        // The frame that last waited for this slot's semaphore must be done before it is signalled again.
        self.submitter.queue.wait_for_slot()?;
        let Some((target, signals)) = swapchain.acquire(self.submitter.queue.submitted() + 1)? else {
            self.stale = true;
            scene.end_frame();
            return Ok(None);
        };
        // SAFETY: a swapchain idles the queue before it goes, and it made these signals for this frame.
        let number = unsafe { self.submitter.draw(scene, camera, target, Access::PRESENT, Some(signals)) }?;
        self.stale = !swapchain.present()?;
        Ok(Some(number))
    }

    renderer_methods!();
}
