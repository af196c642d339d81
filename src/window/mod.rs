//! Drawing into a window, and a small shell around winit.

#[cfg(feature = "window")]
mod app;
#[cfg(feature = "window")]
mod closer;
#[cfg(feature = "window")]
mod frame;
#[cfg(feature = "window")]
mod input;
mod keeper;
#[cfg(feature = "egui")]
mod overlay;
#[cfg(feature = "window")]
mod shell;
mod swapchain;

pub use swapchain::PresentMode;
#[cfg(feature = "window")]
pub use {
    app::App,
    closer::Closer,
    frame::Frame,
    input::{Drag, Input},
};

use crate::gpu::{Access, Commands, Gpu};
use crate::render::{Screen, WhenMissing};
use crate::submit::capture::CapturePool;
use crate::submit::{Submitter, renderer_methods};
use crate::{Camera, Capture, Error, Result, Scene};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};
use swapchain::{AcquiredImage, Surface, Swapchain};

/// Draws into a window of any library that has `raw-window-handle` 0.6, and whose events the caller handles. `App` is
/// the easy way to one. It is `Send`, so it can draw on a thread other than the one that handles the events.
pub struct WindowRenderer {
    // The fields are dropped in this order: the frames end, then the swapchain goes, and then its surface.
    submitter: Submitter,
    swapchain: Option<Swapchain>,
    /// The previous swapchain, kept until the new one has presented a picture. Weston 10's software renderer crashes if
    /// the swapchain that is on display is destroyed.
    retired: Option<Swapchain>,
    surface: Surface,
    size: [u32; 2],
    present_mode: PresentMode,
    /// Whether the swapchain must be made anew before the next frame.
    stale: bool,
    capture_pool: CapturePool,
    wants_capture: bool,
    captured: Option<Capture>,
}

impl std::fmt::Debug for WindowRenderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WindowRenderer")
            .field("device", &self.gpu().info().name)
            .field("size", &self.size)
            .field("present_mode", &self.present_mode)
            .finish_non_exhaustive()
    }
}

impl WindowRenderer {
    /// Draws into `window`, which it keeps alive: pass an `Arc` of it. `size` is its inner size in pixels.
    ///
    /// The window need not be `Send`, so only this thread may release it. A renderer that is dropped on another thread
    /// therefore leaks its share of the window, unless that is an `Arc` of winit's.
    pub fn new(gpu: &Gpu, window: impl HasWindowHandle + HasDisplayHandle + 'static, size: [u32; 2]) -> Result<Self> {
        // The window is boxed before its handles are taken, in case they point into it.
        let window = Box::new(window);
        let no_handle = |error: HandleError| Error::Window(error.to_string());
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();
        // SAFETY: the surface keeps the window that the handles belong to.
        let surface = unsafe { Surface::new(gpu, display, handle, keeper::keep(window)) }?;
        let submitter = Submitter::new(gpu)?;
        Ok(Self {
            submitter,
            swapchain: None,
            retired: None,
            surface,
            size,
            present_mode: PresentMode::default(),
            stale: true,
            capture_pool: CapturePool::default(),
            wants_capture: false,
            captured: None,
        })
    }

    /// Tells it the window's new inner size. Zero means minimised.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.stale |= std::mem::replace(&mut self.size, size) != size;
    }

    /// Changes how frames reach the screen.
    pub fn set_present_mode(&mut self, mode: PresentMode) {
        self.stale |= std::mem::replace(&mut self.present_mode, mode) != mode;
    }

    /// Has the next frame that is drawn copied, for [`Self::take_capture`]. That frame waits for any pipeline
    /// that is still compiling, so its picture is exact.
    pub fn capture_next(&mut self) {
        self.wants_capture = true;
    }

    /// The picture that [`Self::capture_next`] asked for, once its frame has been drawn.
    pub fn take_capture(&mut self) -> Option<Capture> {
        self.captured.take()
    }

    /// Readies the pipelines that a scene can need, as [`Headless::prepare`](crate::Headless::prepare) does. It also
    /// readies stand-ins, which draw what was not foreseen while that compiles in the background.
    pub fn prepare(&mut self, scene: &mut Scene, camera: &Camera) -> Result<()> {
        self.prepare_under(scene, camera, [0; 2])
    }

    /// As [`Self::prepare`], for frames that leave `margins` free.
    fn prepare_under(&mut self, scene: &mut Scene, camera: &Camera, margins: [u32; 2]) -> Result<()> {
        self.submitter.renderer.when_missing = WhenMissing::StandIn;
        self.submitter.prepare(scene, camera, self.surface.describe(less(self.size, margins))?)
    }

    /// Whether frames are drawn with the materials' earlier shaders, because new ones are compiling in the background.
    /// A program that draws only when something changes should go on drawing until this is false.
    pub fn is_compiling_materials(&self) -> bool {
        self.submitter.renderer.is_compiling_materials()
    }

    /// Draws and presents a frame, and returns its number. While the window has no area, or is changing under it,
    /// it draws nothing and returns `None`; the scene keeps its edits for the next frame, and drops the
    /// sprites that were added for this frame only.
    ///
    /// # Errors
    /// Besides its own, a frame returns the error of a compile that has failed in the background. It then draws
    /// nothing and loses nothing, and the next frame starts that compile again if the scene still needs it.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<Option<u64>> {
        // SAFETY: nothing more is recorded.
        unsafe { self.draw_under(scene, camera, [0; 2], |_, _| Ok(())) }
    }

    /// Draws the scene, leaving `margins` free at the right and bottom. Then `over` may draw on all of the window.
    ///
    /// # Safety
    /// What `over` records outlives the frame, and it leaves the screen ready for `Access::TARGET`, as it finds it.
    unsafe fn draw_under(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        margins: [u32; 2],
        over: impl FnOnce(&Commands, Screen) -> Result<()>,
    ) -> Result<Option<u64>> {
        if self.stale && !self.size.contains(&0) {
            // Making a swapchain retires the old one even if it fails, so the old one goes in any case.
            let old = self.swapchain.take();
            self.swapchain = Swapchain::new(&self.surface, self.size, self.present_mode, old.as_ref())?;
            self.retired = self.retired.take().or(old).filter(|_| self.swapchain.is_some());
            self.stale = self.swapchain.is_none();
        }
        let Some(swapchain) = self.swapchain.as_mut().filter(|_| !self.stale) else {
            scene.skip_frame();
            return Ok(None);
        };

        // The frame that last waited for this slot's semaphore must be done before it is signalled again.
        self.submitter.queue.wait_for_slot()?;
        let Some(AcquiredImage { screen, semaphores }) = swapchain.acquire(self.submitter.queue.submitted() + 1)?
        else {
            self.stale = true;
            scene.skip_frame();
            return Ok(None);
        };
        let scene_part = Screen { size: less(screen.size, margins), ..screen };
        let wanted = std::mem::take(&mut self.wants_capture);
        self.submitter.renderer.when_missing = if wanted { WhenMissing::Wait } else { WhenMissing::StandIn };
        let copy = wanted.then(|| self.capture_pool.take(self.submitter.queue.gpu(), scene_part)).transpose()?;
        let record_after = |commands: &Commands| {
            if let Some(copy) = &copy {
                commands.transition(screen.image, Access::TARGET, Access::COPY_FROM_IMAGE);
                copy.record(commands);
                commands.transition(screen.image, Access::COPY_FROM_IMAGE, Access::TARGET);
            }
            over(commands, screen)?;
            commands.transition(screen.image, Access::TARGET, Access::PRESENT);
            Ok(())
        };
        // SAFETY: a swapchain idles the queue before it goes, and it made these semaphores for this frame. The capture
        // keeps its buffer until the frame is done, and the caller vouches for `over`.
        let number = unsafe { self.submitter.draw(scene, camera, scene_part, Some(semaphores), record_after) }
            .inspect_err(|_| self.wants_capture = wanted)?;
        if let Some(copy) = copy {
            self.captured = Some(copy.submitted(self.submitter.queue.end_of(number)));
        }
        self.stale = !swapchain.present()?;
        self.retired = None;
        Ok(Some(number))
    }

    renderer_methods!();
}

/// The size that is left inside the margins, which is at least one pixel each way.
fn less(size: [u32; 2], margins: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| size[axis].saturating_sub(margins[axis]).max(1))
}
