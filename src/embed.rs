//! Recording throng's frames into an engine's own command buffers, on its own device.
//!
//! [`Needs`] tells what the device must have and borrows it, and [`Embedded`] records. `docs/embedding.md` shows how.

pub use crate::gpu::{Features, Needs, load_vulkan};
pub use crate::render::Positions;

use crate::gpu::{Access, Commands, FRAMES_IN_FLIGHT};
use crate::render::{self, Renderer};
use crate::{BatchId, Camera, Error, Gpu, Result, Scene, Settings, Stats, Totals};
use ash::vk;

/// An image of the engine's to draw into: 2D, with one sample, mip level and layer.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The Vulkan image.
    pub image: vk::Image,
    /// A view of all of it, in its own format.
    pub view: vk::ImageView,
    /// `R8G8B8A8` or `B8G8R8A8`, `UNORM` or `SRGB`; or `SFLOAT` of four channels of 16 or 32 bits. All but `UNORM`
    /// blend in linear light.
    pub format: vk::Format,
    /// Its width and height.
    pub size: [u32; 2],
    /// It needs `COLOR_ATTACHMENT`. The tiled rasteriser and cameras with a resolution also need `TRANSFER_SRC` and
    /// `TRANSFER_DST`.
    pub usage: vk::ImageUsageFlags,
    /// Its layout before throng's commands. With `UNDEFINED` the frame starts from the scene's background. With any
    /// other, what the image holds takes the background's place.
    pub before: vk::ImageLayout,
    /// The layout to leave it in.
    pub after: vk::ImageLayout,
}

/// A renderer that records frames, and never submits or waits.
pub struct Embedded {
    gpu: Gpu,
    pub(crate) renderer: Renderer,
    /// The number of the last frame recorded.
    pub(crate) recorded: u64,
}

impl std::fmt::Debug for Embedded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Embedded")
            .field("device", &self.gpu.info().name)
            .field("recorded", &self.recorded)
            .field("finished", &self.stats().frame)
            .finish_non_exhaustive()
    }
}

impl Embedded {
    /// How many frames may be unfinished at once.
    pub const FRAMES_IN_FLIGHT: u64 = FRAMES_IN_FLIGHT as u64;

    /// A renderer on a device that [`Needs::lend`] borrowed.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), renderer: Renderer::new(gpu)?, recorded: 0 })
    }

    /// Readies the pipelines that a scene can need, as [`Headless::prepare`](crate::Headless::prepare) does. `target`
    /// only describes the images that frames will draw into, so its handles may be null.
    pub fn prepare(&mut self, scene: &mut Scene, camera: &Camera, target: Target) -> Result<()> {
        self.renderer.prepare(scene, camera, self.check(target)?)
    }

    /// Records a frame, and returns its number, which counts from 1. Full barriers at both ends order it with the
    /// engine's own work. It changes the bound pipelines, descriptor sets, index buffer, push constants, viewport and
    /// scissor.
    ///
    /// # Errors
    /// It fails as the other renderers do, and also if [`Self::FRAMES_IN_FLIGHT`] frames are not known to be
    /// [finished](Self::finished). The scene keeps its edits.
    ///
    /// # Safety
    /// - `commands` is a primary command buffer of the lent device and queue family. It is recording, outside any
    ///   render pass, with no query active, and no other thread uses it.
    /// - `target` correctly describes an image of that device.
    /// - Each frame is submitted once, in order and all to one queue, or else [discarded](Self::discard). After an
    ///   error, `commands` is not submitted until it has been reset.
    /// - This renderer and the target outlive the frame's execution.
    pub unsafe fn record(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        camera: &Camera,
        target: Target,
    ) -> Result<u64> {
        self.check(target)?;
        let oldest = self.stats().frame + 1;
        if self.recorded + 1 >= oldest + Self::FRAMES_IN_FLIGHT {
            let remedy = format!("wait for frame {oldest}, and pass it to `finished`");
            return Err(Error::Sequence(format!("too many frames are in flight: {remedy}")));
        }
        // SAFETY: the caller's promises.
        unsafe { self.record_unpaced(commands, scene, camera, target) }
    }

    /// As [`Self::record`], but with any number of frames in flight.
    ///
    /// # Safety
    /// As for [`Self::record`].
    pub(crate) unsafe fn record_unpaced(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        camera: &Camera,
        target: Target,
    ) -> Result<u64> {
        let (screen, number) = (self.check(target)?, self.recorded + 1);
        self.renderer.frame(scene, camera, screen, |frame| {
            // SAFETY: the caller's promises about the command buffer. What is recorded lives as long as the renderer.
            let commands = unsafe { Commands::new(&self.gpu, commands) };
            let (before, after) = (Access::anything(target.before), Access::anything(target.after));
            commands.barrier(before, after);
            commands.transition(target.image, before, Access::TARGET);
            // SAFETY: the numbers rise by one, and the caller vouches for the rest.
            unsafe { frame.record(&commands, number, None) }?;
            commands.transition(target.image, Access::TARGET, after);
            commands.barrier(before, after);
            Ok(())
        })?;
        self.recorded = number;
        Ok(number)
    }

    pub(crate) fn check(
        &self,
        Target { image, view, format, size, usage, before, after }: Target,
    ) -> Result<render::Screen> {
        use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};
        self.gpu.info().check_size("a target", size)?;
        if render::format_of(format).is_none() {
            return Err(Error::WrongKind(format!("throng cannot draw into an image of {format:?}")));
        }
        if !usage.contains(Usage::COLOR_ATTACHMENT) {
            return Err(Error::WrongKind("a target needs the usage COLOR_ATTACHMENT".into()));
        }
        if [Layout::UNDEFINED, Layout::PREINITIALIZED].contains(&after) {
            return Err(Error::Value(format!("a target cannot be left in the layout {after:?}")));
        }
        let copyable = usage.contains(Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        Ok(render::Screen {
            image,
            view,
            format,
            size,
            keeps_contents: before != Layout::UNDEFINED,
            copyable,
            bytes: 0,
        })
    }

    /// Tells it that the frames up to this one are done, so that it can reuse their memory, read their counters and
    /// answer their picks.
    ///
    /// # Safety
    /// The host has seen those frames finish, by a fence or a semaphore.
    pub unsafe fn finished(&mut self, frame: u64) {
        // SAFETY: the caller's promise.
        unsafe { self.renderer.finished(frame.min(self.recorded)) }
    }

    /// Takes the last recorded frame back. The next one gets its number, and uploads the whole scene.
    ///
    /// # Safety
    /// That frame was not submitted and never will be. All before it were submitted, will be, or are discarded too.
    pub unsafe fn discard(&mut self) {
        self.recorded = self.recorded.saturating_sub(1).max(self.stats().frame);
        self.renderer.forget();
    }

    /// Has each frame from now on read a batch's positions from a buffer of the engine's, before it animates and culls.
    /// With `None`, the batch has its own positions again: do that before removing it. The scene's own copy of the
    /// positions never changes.
    ///
    /// # Safety
    /// The positions lie in a buffer of the lent device that has the usage `SHADER_DEVICE_ADDRESS`, and that outlives
    /// the frames that read it.
    pub unsafe fn set_positions(&mut self, scene: &mut Scene, batch: BatchId, from: Option<Positions>) -> Result<()> {
        if let Some(Positions { address, stride, count }) = from
            && (address == 0 || address % 4 != 0 || stride % 4 != 0 || u64::from(stride) * u64::from(count) >= 1 << 31)
        {
            let rule = "need an address and a stride that are multiples of 4, and must span under 2 GiB";
            return Err(Error::Value(format!("{count} positions at {address:#x}, {stride} bytes apart, {rule}")));
        }
        let old = self.renderer.set_feed(batch, None);
        let len = scene.batch(batch)?.len();
        let [fed_before, fed_now] =
            [old, from].map(|positions| positions.map_or(0, |positions| len.min(positions.count as usize)));
        self.renderer.set_feed(batch, from);
        // Sprites that are no longer fed need their own positions back. Borrowing those has them uploaded again.
        scene.edit_batch(batch)?.range(fed_now..fed_before.max(fed_now))?.positions();
        Ok(())
    }

    /// Culling and budgets, to read or change.
    pub fn settings(&mut self) -> &mut Settings {
        &mut self.renderer.settings
    }

    /// The last frame known to be finished.
    pub fn stats(&self) -> &Stats {
        &self.renderer.meter.stats
    }

    /// As [`Headless::dispatch_times`](crate::Headless::dispatch_times).
    pub fn dispatch_times(&self) -> &[crate::DispatchTime] {
        &self.renderer.meter.dispatch_times
    }

    /// All finished frames together.
    pub fn totals(&self) -> &Totals {
        &self.renderer.meter.totals
    }
}
