//! Records frames. It never submits, presents or waits: `submit` and `window` do that around it.

mod budget;
mod cull;
mod draw;
mod heap;
mod kernels;
mod meter;
mod occlude;
mod payoff;
mod scratch;
mod settings;
mod sort;
mod spans;
mod stats;
mod store;
#[cfg(test)]
mod tests;
mod textures;
mod upload;

pub use budget::{Budgets, OverBudget};
pub use settings::{Culling, Settings};
pub use stats::{Counters, Invocations, Stage, Stats, Totals};

use crate::gpu::{Access, Belt, Commands, FRAMES_IN_FLIGHT, Gpu};
use crate::{Camera, Result, Scene, profile};
use ash::vk;
use std::sync::atomic::{AtomicU64, Ordering};

/// An image to draw into. A frame discards what it held, and leaves it ready for [`Access::TARGET`].
#[derive(Clone, Copy)]
pub struct Target {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub size: [u32; 2],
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
    store: store::Store,
    textures: textures::Textures,
    scratch: scratch::Scratch,
    draw: draw::Draw,
    payoff: payoff::Payoff,
    belts: [Belt; FRAMES_IN_FLIGHT],
    retired: Retired,
    /// Equal to the scene's own while the device's copy is of that scene.
    synced_as: Option<u64>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let _zone = profile::zone("create renderer");
        let textures = textures::Textures::new(gpu)?;
        Ok(Self {
            settings: Settings::default(),
            meter: meter::Meter::new(gpu)?,
            kernels: kernels::Kernels::new(gpu, textures.table())?,
            store: store::Store::default(),
            scratch: scratch::Scratch::new(gpu)?,
            draw: draw::Draw::new(gpu)?,
            payoff: payoff::Payoff::default(),
            belts: Default::default(),
            retired: Retired::default(),
            synced_as: None,
            textures,
        })
    }

    /// Records frame `number`. If that fails, or the commands never run, call [`Self::forget`].
    ///
    /// # Safety
    /// Frames run on one queue, in order of their numbers, which rise by one from 1. [`Self::finished`] has been
    /// told of all but the last `FRAMES_IN_FLIGHT - 1`. The renderer and `target` outlive the frame's execution.
    pub unsafe fn record(
        &mut self,
        commands: &Commands,
        number: u64,
        scene: &mut Scene,
        camera: &Camera,
        target: Target,
    ) -> Result<()> {
        let _zone = profile::zone("record");
        let Self { meter, store, textures, scratch, draw, .. } = self;
        let belt = &mut self.belts[number as usize % FRAMES_IN_FLIGHT];
        belt.reset();
        let frame = &mut Frame { number, commands, kernels: &self.kernels, belt, retired: &mut self.retired };
        // Neither side counts as in sync again until the frame is whole.
        if self.synced_as.take() != Some(std::mem::take(&mut scene.synced_as)) {
            scene.unsync();
            store.forget(frame);
            textures.forget(frame);
            draw.forget();
            self.payoff = payoff::Payoff::default();
            // This frame uses none of that. If it fails too, nothing must pile up waiting for it.
            frame.retired.0.iter_mut().for_each(|(last_use, _)| *last_use = (*last_use).min(number - 1));
            frame.retired.free(meter.stats.frame);
        }
        let (camera, culling) = (&Camera { size: target.size, ..*camera }, self.settings.culling);
        let rounds = self.payoff.plan(culling, number, scene.len() as u32);
        let writes = Access::TRANSFER | Access::COMPUTE;

        // Frames share the sprite buffer and the scratch memory.
        commands.barrier(writes | Access::GEOMETRY, writes);
        let mut stages = meter.start(frame);
        let pass = stages.run(Stage::Upload, || {
            textures.upload(frame, scene)?;
            store.upload(frame, scene, camera)?;
            let pass = scratch.prepare(frame, store, scene, scratch::View { camera, culling, rounds })?;
            draw.prepare(frame, draw::Variant::new(target.format, scene, store.spans(), &pass))?;
            commands.barrier(writes, writes | Access::GEOMETRY);
            Result::<_>::Ok(pass)
        })?;
        stages.run(Stage::Cull, || cull::cull(frame, &pass));
        if pass.sorting.groups > 0 {
            stages.run(Stage::Sort, || sort::sort(frame, &pass));
        }
        match rounds {
            Some(rounds) => stages.run(Stage::Occlude, || occlude::project_and_occlude(frame, &pass, rounds)),
            None => stages.run(Stage::Project, || occlude::project(frame, &pass)),
        }
        stages.run(Stage::Commands, || {
            draw::write_commands(frame, &pass);
            commands.barrier(Access::COMPUTE, Access::GEOMETRY | Access::TRANSFER);
        });
        stages.run(Stage::Draw, || {
            commands.transition(target.image, Access::STALE_TARGET, Access::TARGET);
            draw.draw(frame, &pass, textures, target, scene.background);
        });
        stages.finish(&pass);

        let upload_bytes = frame.belt.staged() + size_of::<scratch::Control>() as u64;
        let staging: u64 = self.belts.iter().map(Belt::bytes).sum();
        let counters = meter.counters(number);
        counters.sprites = scene.len() as u64;
        counters.upload_bytes = upload_bytes;
        counters.buffer_bytes = store.bytes() + scratch.bytes() + draw.bytes() + staging;
        counters.texture_bytes = textures.bytes();
        counters.target_bytes = target.bytes;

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
        while self.meter.stats.frame < number {
            let outcome = self.meter.read_next(&self.settings.budgets);
            self.payoff.learn(outcome);
        }
    }
}
