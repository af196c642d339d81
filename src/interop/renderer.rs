//! The safe API. throng's command buffers never leave it, so none can be submitted late, out of order or elsewhere.

use super::errors::{catching, check_alive, refusal};
use super::recorder::Recorder;
use super::{WgpuDevice, WgpuTarget};
use crate::{Camera, DispatchTime, Error, Result, Scene, Settings, Stats, Totals};
use std::fmt;
use std::mem::ManuallyDrop;

/// Draws a scene into wgpu's textures, over what they hold. Dropping it waits for its frames.
///
/// `docs/wgpu-and-bevy.md` shows how to use it.
pub struct WgpuRenderer {
    recorder: ManuallyDrop<Recorder>,
    /// The command buffers of the open frame. They are here so that forgetting a [`WgpuFrame`] does no harm.
    open: Vec<wgpu::CommandBuffer>,
}

// SAFETY: through a shared reference, only the device, the stats, the totals and the dispatch times can be reached.
// All of those are `Sync`.
unsafe impl Sync for WgpuRenderer {}

impl fmt::Debug for WgpuRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WgpuRenderer")
            .field("device", &self.device().info().name)
            .field("finished", &self.stats().frame)
            .finish_non_exhaustive()
    }
}

impl WgpuRenderer {
    /// A renderer on this device, which it keeps open.
    pub fn new(device: &WgpuDevice) -> Result<Self> {
        Ok(Self { recorder: ManuallyDrop::new(Recorder::new(device)?), open: Vec::new() })
    }

    /// Readies the pipelines that a scene can need, as [`Headless::prepare`](crate::Headless::prepare) does. Of
    /// `target`, only the format, size and usages count.
    pub fn prepare<'t>(&mut self, scene: &mut Scene, camera: &Camera, target: impl Into<WgpuTarget<'t>>) -> Result<()> {
        self.recorder.prepare(scene, camera, target.into())
    }

    /// Draws a frame of one draw, after all that has been submitted to the queue so far.
    ///
    /// # Errors
    /// As [`WgpuFrame::draw`] and [`WgpuFrame::submit`].
    pub fn draw<'t>(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        target: impl Into<WgpuTarget<'t>>,
    ) -> Result<wgpu::SubmissionIndex> {
        let mut frame = self.frame(scene);
        frame.draw(camera, target)?;
        frame.submit()
    }

    /// Begins a frame, which takes any number of draws and of your own command buffers, and submits them together.
    pub fn frame<'a>(&'a mut self, scene: &'a mut Scene) -> WgpuFrame<'a> {
        self.abandon();
        WgpuFrame { renderer: self, scene }
    }

    /// Does the waiting that the next frame's first draw would do, so that it can be timed apart.
    #[cfg(feature = "bevy")]
    pub(crate) fn pace(&mut self) -> Result<()> {
        self.recorder.wait_until(crate::gpu::FRAMES_IN_FLIGHT - 1)
    }

    /// Takes back the open frame, if there is one.
    fn abandon(&mut self) {
        self.open.clear();
        self.recorder.end_submit(None);
    }

    /// The device that it draws with.
    pub fn device(&self) -> &WgpuDevice {
        &self.recorder.shared
    }

    /// Culling and budgets, to read or change.
    pub fn settings(&mut self) -> &mut Settings {
        self.recorder.embedded.settings()
    }

    /// The last draw known to be finished. Each draw counts as a frame here.
    pub fn stats(&self) -> &Stats {
        self.recorder.embedded.stats()
    }

    /// As [`Headless::dispatch_times`](crate::Headless::dispatch_times).
    pub fn dispatch_times(&self) -> &[DispatchTime] {
        self.recorder.embedded.dispatch_times()
    }

    /// All finished draws together.
    pub fn totals(&self) -> &Totals {
        self.recorder.embedded.totals()
    }

    /// Reads the stats and answers the picks of the draws that have finished by now. It never waits. Each frame does
    /// this too, so only a program that has stopped drawing needs it.
    pub fn poll(&mut self) -> Result<&Stats> {
        self.recorder.poll()?;
        Ok(self.stats())
    }

    /// Waits for all frames, and returns the last draw's stats.
    pub fn finish(&mut self) -> Result<&Stats> {
        self.abandon();
        self.recorder.wait_until(0)?;
        Ok(self.stats())
    }
}

impl Drop for WgpuRenderer {
    fn drop(&mut self) {
        self.open.clear();
        if self.recorder.shut_down() {
            // SAFETY: the field is not used again.
            unsafe { ManuallyDrop::drop(&mut self.recorder) }
        } else {
            log::warn!("a renderer's memory is leaked, because wgpu still holds command buffers that use it");
        }
    }
}

/// Draws and command buffers that will run in the order in which they were added, in one submit.
///
/// Dropping it submits nothing. The scene keeps its edits, and is then uploaded again.
#[derive(Debug)]
#[must_use = "a frame does nothing until it is submitted"]
pub struct WgpuFrame<'a> {
    renderer: &'a mut WgpuRenderer,
    scene: &'a mut Scene,
}

impl WgpuFrame<'_> {
    /// Adds a command buffer of your own.
    pub fn add(&mut self, commands: wgpu::CommandBuffer) {
        self.renderer.open.push(commands);
    }

    /// Adds a draw of the scene as it is now. What the target holds by then takes the place of the scene's background.
    /// A frame's first draw waits for the frame before the last, and nothing else ever waits.
    ///
    /// # Errors
    /// It fails as the other renderers do, and with [`Error::WrongKind`] for a texture that throng cannot draw into.
    /// The frame then goes on without this draw.
    pub fn draw<'t>(&mut self, camera: &Camera, target: impl Into<WgpuTarget<'t>>) -> Result<()> {
        // SAFETY: the command buffers go into `open`, in order. That is only ever submitted whole, or cleared, and
        // either comes before each `end_submit`.
        let buffers = unsafe { self.renderer.recorder.record(self.scene, camera, target.into()) }?;
        self.renderer.open.extend(buffers);
        Ok(())
    }

    /// The scene, to change between two draws: to show other groups, for one.
    pub fn scene(&mut self) -> &mut Scene {
        self.scene
    }

    /// Submits all that was added.
    ///
    /// # Errors
    /// [`Error::DeviceLost`]; or [`Error::Sequence`] if wgpu refuses any command buffer, as it does if a texture was
    /// destroyed or presented meanwhile. Nothing of the frame has run then, and the scene keeps its edits.
    pub fn submit(self) -> Result<wgpu::SubmissionIndex> {
        let WgpuRenderer { recorder, open } = &mut *self.renderer;
        let (device, queue) = (recorder.shared.device(), recorder.shared.queue());
        let submitted = catching(device, || queue.submit(open.drain(..)));
        check_alive(device)?;
        let index = submitted.map_err(|error| refusal(Error::Sequence, "wgpu refused the frame", &error))?;
        recorder.end_submit(Some(index.clone()));
        self.scene.skip_frame();
        Ok(index)
    }
}

impl Drop for WgpuFrame<'_> {
    fn drop(&mut self) {
        self.renderer.abandon();
    }
}
