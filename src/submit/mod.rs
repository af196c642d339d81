//! Safe wrappers that submit what `render` records.

pub(crate) mod capture;
mod headless;
mod video;

pub use capture::Capture;
pub use headless::Headless;
pub use video::{Video, save_png};

use crate::gpu::{Commands, Gpu, Queue, SwapchainSemaphores};
use crate::render::{CatchUp, Renderer, Screen, StepProgress};
use crate::{Camera, Result, Scene, profile};

/// A renderer with its own command buffers. Dropping it waits for its frames.
pub(crate) struct Submitter {
    // Dropped first, which waits until nothing of the renderer's is in use.
    pub queue: Queue,
    pub renderer: Renderer,
    /// If set, each frame takes all its due compute steps, and reports its progress to this function.
    pub catch_up: Option<Box<dyn FnMut(StepProgress) + Send>>,
}

impl Submitter {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { queue: Queue::new(gpu)?, renderer: Renderer::new(gpu)?, catch_up: None })
    }

    /// Readies the pipelines that a scene can need, and returns once the driver has finished compiling them.
    pub fn prepare(&mut self, scene: &mut Scene, camera: &Camera, screen: Screen) -> Result<()> {
        self.renderer.prepare(scene, camera, screen)?;
        if !self.queue.gpu().adapter().compiles_on_first_use {
            return Ok(());
        }
        let mut targets = Vec::new();
        // A queue of its own takes no frame number.
        let mut queue = Queue::new(self.queue.gpu())?;
        // SAFETY: the device was just checked. The queue is dropped before the targets, and waits for its commands.
        unsafe { queue.submit(None, |commands| self.renderer.rehearse(commands, &mut targets)) }?;
        queue.wait(u64::MAX)
    }

    /// Submits a frame, followed by what `record_after` records, and returns its number.
    ///
    /// # Safety
    /// `screen` is on this device and outlives the frame. `semaphores` and `record_after` keep the promises of
    /// [`Queue::submit`].
    pub unsafe fn draw(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        screen: Screen,
        semaphores: Option<SwapchainSemaphores>,
        record_after: impl FnOnce(&Commands) -> Result<()>,
    ) -> Result<u64> {
        self.queue.wait_for_slot()?;
        self.wait(self.queue.completed()?)?;
        let number = self.queue.submitted() + 1;
        self.renderer.frame(scene, camera, screen, |frame| {
            if self.catch_up.is_some() {
                frame.check_catch_up()?;
            }
            let record = |commands: &Commands, flush: &dyn Fn() -> Result<()>| {
                let catch_up = self.catch_up.as_mut().map(|progress| CatchUp { flush, progress });
                // SAFETY: the queue numbers the frames, the renderer was just told of those finished, and it is dropped
                // after the queue has waited. The caller vouches for the screen.
                unsafe { frame.record(commands, number, catch_up) }?;
                record_after(commands)
            };
            // SAFETY: the renderer keeps what it records alive, and flushes only before its passes. The caller vouches
            // for the semaphores.
            unsafe { self.queue.submit_in_parts(semaphores, record) }
        })?;
        profile::frame_mark();
        Ok(number)
    }

    /// Waits for a frame, and reads the counters up to it.
    pub fn wait(&mut self, frame: u64) -> Result<()> {
        let frame = frame.min(self.queue.submitted());
        if frame > self.renderer.meter.stats.frame {
            self.queue.wait(frame)?;
            // SAFETY: the wait has just shown that these frames are finished.
            unsafe { self.renderer.finished(frame) };
        }
        Ok(())
    }
}

/// Defines the methods that every public renderer has over its `submitter` field.
macro_rules! renderer_methods {
    () => {
        /// The device that it draws with.
        pub fn gpu(&self) -> &$crate::Gpu {
            self.submitter.queue.gpu()
        }

        /// Culling and budgets, to read or change.
        pub fn settings(&mut self) -> &mut $crate::Settings {
            &mut self.submitter.renderer.settings
        }

        /// The last frame known to be finished. It never waits.
        pub fn stats(&self) -> &$crate::Stats {
            &self.submitter.renderer.meter.stats
        }

        /// The time of each dispatch of the frame that [`Self::stats`] describes, in the order in which they ran. It is
        /// empty without [`Settings::time_dispatches`](crate::Settings::time_dispatches), or without timestamps.
        pub fn dispatch_times(&self) -> &[$crate::DispatchTime] {
            &self.submitter.renderer.meter.dispatch_times
        }

        /// All finished frames together.
        pub fn totals(&self) -> &$crate::Totals {
            &self.submitter.renderer.meter.totals
        }

        /// Waits for the frame of this number, and returns the stats of the last one known to be finished.
        pub fn wait(&mut self, frame: u64) -> $crate::Result<&$crate::Stats> {
            self.submitter.wait(frame)?;
            Ok(self.stats())
        }

        /// Waits for all frames, and returns the last one's stats.
        pub fn finish(&mut self) -> $crate::Result<&$crate::Stats> {
            self.wait(u64::MAX)
        }
    };
}
pub(crate) use renderer_methods;
