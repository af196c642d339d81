//! Records frames. It never submits, presents or waits: `submit` and `window` do that around it.

mod animate;
mod budget;
mod cull;
mod draw;
mod feed;
mod frame;
mod heap;
mod keep;
mod kernels;
mod meter;
mod occlude;
mod output;
mod pace;
mod payoff;
mod pick;
mod plan;
mod programs;
mod records;
mod scratch;
mod settings;
mod sort;
mod spans;
mod stats;
mod steps;
mod store;
#[cfg(test)]
mod tests;
mod textures;
mod tiles;
mod upload;
mod working;

pub use budget::{Budgets, OverBudget};
pub use feed::Positions;
pub use settings::{Culling, Precision, Settings};
pub use stats::{Counters, Invocations, Stage, Stats, Totals};
pub use steps::{CatchUp, StepProgress};
pub(crate) use textures::{format_of, vulkan_format};

use crate::gpu::{Belt, Commands, FRAMES_IN_FLIGHT, Gpu};
use crate::{BatchId, Camera, Result, Scene, profile};
use ash::vk;
use std::sync::atomic::{AtomicU64, Ordering};

/// An image to draw into. A frame leaves it ready for [`Access::TARGET`](crate::gpu::Access::TARGET).
#[derive(Clone, Copy)]
pub struct Target {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    /// Of the part that is drawn, from the top left.
    pub size: [u32; 2],
    /// Whether what it holds is the background, and is ready for drawing already. Otherwise that is discarded.
    pub keeps: bool,
    /// Whether it can be the source and the target of a copy.
    pub copyable: bool,
    /// The memory of all images that the caller draws into, for the counters.
    pub bytes: u64,
}

/// Resources that frames in flight may still use, each with the last frame that may.
#[derive(Default)]
struct Retired(Vec<(u64, Box<dyn Send>)>);

impl Retired {
    fn free(&mut self, finished: u64) {
        self.0.retain(|&(last_use, _)| last_use > finished);
    }
}

/// What the stages of one frame record with.
struct Frame<'a> {
    number: u64,
    commands: &'a Commands,
    kernels: &'a kernels::Kernels,
    belt: &'a mut Belt,
    retired: &'a mut Retired,
    /// The `FEATURE_` bits of the pass that is being recorded.
    features: u32,
}

impl Frame<'_> {
    fn slot(&self) -> usize {
        self.number as usize % FRAMES_IN_FLIGHT
    }

    /// Drops a resource once this frame is done.
    fn retire(&mut self, resource: impl Send + 'static) {
        self.retired.0.push((self.number, Box::new(resource)));
    }
}

/// Keeps a device's copy of one scene, and records the frames that draw it.
pub struct Renderer {
    pub settings: Settings,
    pub meter: meter::Meter,
    kernels: kernels::Kernels,
    parts: frame::Parts,
    belts: [Belt; FRAMES_IN_FLIGHT],
    retired: Retired,
    /// Equal to the scene's own while the device's copy is of that scene.
    synced_as: Option<u64>,
    /// The camera that culls, while culling is frozen.
    frozen: Option<Camera>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let _zone = profile::zone("create renderer");
        let parts = frame::Parts::new(gpu)?;
        Ok(Self {
            settings: Settings::default(),
            meter: meter::Meter::new(gpu)?,
            kernels: kernels::Kernels::new(gpu, parts.textures.table())?,
            belts: Default::default(),
            retired: Retired::default(),
            synced_as: None,
            frozen: None,
            parts,
        })
    }

    /// Checks the next frame's passes. Failing here costs nothing of the device's copy of the scene.
    pub fn plan(&mut self, gpu: &Gpu, scene: &mut Scene, camera: &Camera, target: Target) -> Result<()> {
        let frozen = self.frozen.or(Some(*camera)).filter(|_| self.settings.freeze_culling);
        plan::make(&mut self.parts.plans, gpu, scene, (camera, frozen.as_ref()), target, &self.settings)?;
        self.frozen = frozen;
        Ok(())
    }

    /// Fails if the planned frame has more compute steps due than it may [catch up](CatchUp) with.
    pub fn check_catch_up(&self, scene: &Scene) -> Result<()> {
        self.parts.steps.check_catch_up(scene, self.synced_as == Some(scene.synced_as))
    }

    /// The batches whose positions come from the user's buffers.
    pub fn feeds(&mut self) -> &mut Vec<(BatchId, Positions)> {
        &mut self.parts.feeds
    }

    /// Records frame `number`. If that fails, or the commands never run, call [`Self::forget`].
    ///
    /// # Safety
    /// [`Self::plan`] has just succeeded for this scene and target. Frames run on one queue, in order of their
    /// numbers, which rise by one from 1. [`Self::finished`] has been told of all but the last `FRAMES_IN_FLIGHT - 1`.
    /// The renderer and `target` outlive the frame's execution.
    pub unsafe fn record(
        &mut self,
        commands: &Commands,
        number: u64,
        scene: &mut Scene,
        target: Target,
        catch_up: Option<CatchUp<'_>>,
    ) -> Result<()> {
        let _zone = profile::zone("record");
        let Self { meter, parts, .. } = self;
        let belt = &mut self.belts[number as usize % FRAMES_IN_FLIGHT];
        belt.reset();
        let frame =
            &mut Frame { number, commands, kernels: &self.kernels, belt, retired: &mut self.retired, features: 0 };
        // Neither side counts as in sync again until the frame is whole.
        if self.synced_as.take() != Some(std::mem::take(&mut scene.synced_as)) {
            scene.unsync();
            parts.forget(frame);
            // This frame uses none of that. If it fails too, nothing must pile up waiting for it.
            frame.retired.0.iter_mut().for_each(|(last_use, _)| *last_use = (*last_use).min(number - 1));
            frame.retired.free(meter.stats.frame);
        }
        let stages = meter.start(frame, scene.passes.len().max(1));
        parts.record(frame, stages, scene, target, &self.settings, catch_up)?;

        let counters = meter.counters(number);
        (counters.sprites, counters.upload_bytes, counters.target_bytes) =
            (scene.len() as u64, frame.belt.staged(), target.bytes);
        counters.buffer_bytes = self.belts.iter().map(Belt::bytes).sum();
        parts.count(counters);

        static UPLOADS: AtomicU64 = AtomicU64::new(1);
        scene.synced_as = UPLOADS.fetch_add(1, Ordering::Relaxed);
        self.synced_as = Some(scene.synced_as);
        Ok(())
    }

    /// Stops trusting the device's copy of the scene: the next frame uploads all of it.
    pub fn forget(&mut self) {
        self.synced_as = None;
    }

    /// Reads the counters of the frames up to `number`, and frees what only they used.
    ///
    /// # Safety
    /// The device has finished those frames.
    pub unsafe fn finished(&mut self, number: u64) {
        self.retired.free(number);
        self.parts.finished(number);
        while self.meter.stats.frame < number {
            let steps_took = self.meter.read_next(&self.settings.budgets, |pass, outcome| {
                self.parts.payoffs.get_mut(pass).into_iter().for_each(|payoff| payoff.learn(outcome));
            });
            steps_took.into_iter().for_each(|took| self.parts.steps.learn(self.meter.stats.frame, took));
        }
    }
}
