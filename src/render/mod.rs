//! Records frames. It never submits, presents or waits: `submit` and `window` do that around it.

mod budget;
mod cull;
mod draw;
mod heap;
mod kernels;
mod meter;
mod occlude;
mod output;
mod payoff;
mod plan;
mod programs;
mod scratch;
mod settings;
mod sort;
mod spans;
mod stats;
mod store;
#[cfg(test)]
mod tests;
mod textures;
mod tiles;
mod upload;

pub use budget::{Budgets, OverBudget};
pub use settings::{Culling, Settings};
pub use stats::{Counters, Invocations, Stage, Stats, Totals};
pub(crate) use textures::vulkan_format;

use crate::gpu::{Access, Belt, Commands, FRAMES_IN_FLIGHT, Gpu};
use crate::{Camera, Result, Scene, limits, profile};
use ash::vk;
use std::sync::atomic::{AtomicU64, Ordering};

/// An image to draw into. A frame discards what it held, and leaves it ready for [`Access::TARGET`].
#[derive(Clone, Copy)]
pub struct Target {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub size: [u32; 2],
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
    store: store::Store,
    textures: textures::Textures,
    scratch: scratch::Scratch,
    programs: programs::Programs,
    draw: draw::Draw,
    tiles: tiles::Tiles,
    outputs: output::Outputs,
    /// These three are by pass.
    plans: Vec<plan::Plan>,
    work: Vec<scratch::Work>,
    payoffs: Vec<payoff::Payoff>,
    /// What the last draw may still be reading.
    drawing: Access,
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
            programs: programs::Programs::default(),
            draw: draw::Draw::new(gpu)?,
            tiles: tiles::Tiles::new(gpu)?,
            outputs: output::Outputs::default(),
            plans: Vec::new(),
            work: Vec::new(),
            payoffs: Vec::new(),
            drawing: Access::GEOMETRY,
            belts: Default::default(),
            retired: Retired::default(),
            synced_as: None,
            textures,
        })
    }

    /// Checks the next frame's passes. Failing here costs nothing of the device's copy of the scene.
    pub fn plan(&mut self, gpu: &Gpu, scene: &mut Scene, camera: &Camera, target: Target) -> Result<()> {
        plan::make(&mut self.plans, gpu, scene, camera, target, self.settings.raster)
    }

    /// Records frame `number`. If that fails, or the commands never run, call [`Self::forget`].
    ///
    /// # Safety
    /// [`Self::plan`] has just succeeded for this scene and target. Frames run on one queue, in order of their
    /// numbers, which rise by one from 1. [`Self::finished`] has been told of all but the last `FRAMES_IN_FLIGHT - 1`.
    /// The renderer and `target` outlive the frame's execution.
    pub unsafe fn record(&mut self, commands: &Commands, number: u64, scene: &mut Scene, target: Target) -> Result<()> {
        let _zone = profile::zone("record");
        let Self { meter, store, textures, scratch, programs, draw, tiles, outputs, plans, work, payoffs, .. } = self;
        let belt = &mut self.belts[number as usize % FRAMES_IN_FLIGHT];
        belt.reset();
        let frame =
            &mut Frame { number, commands, kernels: &self.kernels, belt, retired: &mut self.retired, features: 0 };
        // Neither side counts as in sync again until the frame is whole.
        if self.synced_as.take() != Some(std::mem::take(&mut scene.synced_as)) {
            scene.unsync();
            store.forget(frame);
            textures.forget(frame);
            draw.forget();
            payoffs.clear();
            self.drawing = Access::GEOMETRY | Access::SHADING;
            // This frame uses none of that. If it fails too, nothing must pile up waiting for it.
            frame.retired.0.iter_mut().for_each(|(last_use, _)| *last_use = (*last_use).min(number - 1));
            frame.retired.free(meter.stats.frame);
        }
        payoffs.resize_with(plans.len(), Default::default);
        let (culling, writes) = (self.settings.culling, Access::TRANSFER | Access::COMPUTE);

        // Frames share the sprite buffer and the scratch memory.
        commands.barrier(writes | self.drawing, writes);
        let mut stages = meter.start(frame, plans.len());
        stages.run(Stage::Upload, || {
            textures.upload(frame, scene)?;
            store.upload(frame, scene, plans)?;
            programs.follow(frame, &scene.materials.shaders);
            work.clear();
            for (index, (plan, payoff)) in plans.iter().zip(payoffs).enumerate() {
                let mut pass = scratch::Work::new(
                    index,
                    plan,
                    store,
                    scene,
                    culling,
                    textures.features() | scene.images.census.features(),
                );
                pass.rounds = payoff.plan(culling, number, pass.most).filter(|_| !plan.is_empty() && !plan.tiled);
                frame.kernels.prepare(pass.features)?;
                pass.program = programs.prepare(
                    frame,
                    if plan.tiled { tiles::variant(plan, &pass) } else { draw::variant(plan, &pass) },
                )?;
                work.push(pass);
            }
            scratch.prepare(frame, work, scene.len().max(store.reserved().min(limits::SPRITES)) as u64)?;
            draw.prepare(frame)?;
            tiles.prepare(frame, plans, work)?;
            outputs.prepare(frame, plans)?;
            commands.barrier(writes, writes | Access::GEOMETRY | Access::SHADING);
            Result::<_>::Ok(())
        })?;

        for (drawn, (plan, work)) in plans.iter().zip(&*work).filter(|(plan, _)| !plan.is_empty()).enumerate() {
            let pass = scratch.pass(work);
            frame.features = pass.features;
            if drawn > 0 {
                // So do passes.
                commands.barrier(writes | self.drawing, writes);
            }
            stages.run(Stage::Cull, || cull::cull(frame, &pass));
            if pass.sorting.groups > 0 {
                stages.run(Stage::Sort, || sort::sort(frame, &pass));
            }
            match pass.rounds {
                Some(rounds) => stages.run(Stage::Occlude, || occlude::project_and_occlude(frame, &pass, rounds)),
                None => stages.run(Stage::Project, || occlude::project(frame, &pass)),
            }
            if !plan.tiled {
                stages.run(Stage::Commands, || {
                    draw::write_commands(frame, &pass);
                    commands.barrier(Access::COMPUTE, Access::GEOMETRY | Access::TRANSFER);
                });
            }
            stages.run(if plan.tiled { Stage::Tiles } else { Stage::Draw }, || {
                let shading = (programs.get(pass.program), &*textures);
                if plan.texture.is_none() {
                    outputs.ready_screen(commands, target, scene.background, Some(plan));
                }
                outputs.around(commands, plan, textures, target, |attachment| {
                    if plan.tiled {
                        tiles.draw(frame, plan, &pass, shading, attachment)
                    } else {
                        draw.draw(frame, &pass, shading, attachment)
                    }
                });
            });
            self.drawing = draw::reads(work);
        }
        outputs.ready_screen(commands, target, scene.background, None);
        stages.finish(scratch.control(), work);

        let upload_bytes = frame.belt.staged() + (work.len() * size_of::<scratch::Control>()) as u64;
        let staging: u64 = self.belts.iter().map(Belt::bytes).sum();
        let counters = meter.counters(number);
        counters.sprites = scene.len() as u64;
        counters.upload_bytes = upload_bytes;
        counters.buffer_bytes = store.bytes() + scratch.bytes() + draw.bytes() + tiles.bytes() + staging;
        counters.texture_bytes = textures.bytes();
        counters.target_bytes = target.bytes + outputs.bytes();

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
            self.meter.read_next(&self.settings.budgets, |pass, outcome| {
                self.payoffs.get_mut(pass).into_iter().for_each(|payoff| payoff.learn(outcome));
            });
        }
    }
}
