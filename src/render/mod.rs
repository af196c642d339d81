//! Records frames. It never submits, presents or waits: `submit`, `window` and `embed` do that around it.
//!
//! `frame.rs` is the frame function. It has `mirror` bring the device's copy of the scene up to date, and then runs the
//! `stages`, which see only that copy.

mod ahead;
mod blocker_grid;
mod budget;
mod chooser;
mod context;
mod dispatch_timer;
mod formats;
mod frame;
mod growable;
mod heuristic;
mod kernels;
mod laps;
mod meter;
mod mirror;
mod pace;
mod piece_scratch;
mod plan;
mod programs;
mod scratch;
#[cfg(feature = "wgpu")]
mod screen_use;
mod settings;
mod slots;
mod stages;
mod stats;
#[cfg(test)]
mod tests;
mod work;

pub use budget::{Budgets, OverBudget};
pub use dispatch_timer::DispatchTime;
pub(crate) use formats::{PixelLayout, format_of, vulkan_format};
pub use mirror::feeds::Positions;
pub use plan::Screen;
pub use programs::WhenMissing;
#[cfg(feature = "wgpu")]
pub use screen_use::ScreenUse;
pub use settings::{Culling, LightView, Precision, Settings};
pub use stages::steps::{CatchUp, StepProgress};
pub use stats::{Counters, Stage, Stats, Totals};

use crate::gpu::{Commands, Gpu, StagingBelt};
use crate::{BatchId, Camera, Result, Scene, profile};
use context::{FrameContext, Retired};
use mirror::SceneLink;

/// Keeps a device's copy of one scene, and records the frames that draw it.
pub struct Renderer {
    pub settings: Settings,
    /// What a frame does when it lacks a program.
    pub when_missing: WhenMissing,
    /// Whether a frame removes the sprites that last for one. It does not where a caller shows several frames as one.
    pub removes_once: bool,
    pub meter: meter::Meter,
    gpu: Gpu,
    kernels: kernels::Kernels,
    resources: frame::Resources,
    slots: slots::FrameSlots,
    /// By frame slot.
    belts: Vec<StagingBelt>,
    retired: Retired,
    /// The camera that culls, while culling is frozen.
    frozen_camera: Option<Camera>,
}

/// A frame whose passes have been checked, and that has yet to be recorded.
pub struct PlannedFrame<'a> {
    renderer: &'a mut Renderer,
    scene: SceneLink<'a>,
    screen: Screen,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let _zone = profile::zone("create renderer");
        let resources = frame::Resources::new(gpu)?;
        Ok(Self {
            settings: Settings::default(),
            when_missing: WhenMissing::Wait,
            removes_once: true,
            meter: meter::Meter::new(gpu)?,
            gpu: gpu.clone(),
            kernels: kernels::Kernels::new(resources.mirror.textures.table().layout().clone())?,
            slots: Default::default(),
            belts: Vec::new(),
            retired: Retired::default(),
            frozen_camera: None,
            resources,
        })
    }

    /// Readies the pipelines that a scene can need. Of `screen`, only the description counts, and not the image.
    pub fn prepare(&mut self, scene: &mut Scene, camera: &Camera, screen: Screen) -> Result<()> {
        self.make_ahead(&mut SceneLink::preview(scene, camera, screen)?, camera, screen)
    }

    /// What the next frame will do with `screen`, of which only the description counts.
    #[cfg(feature = "wgpu")]
    pub fn screen_use(&self, scene: &mut Scene, camera: &Camera, screen: Screen) -> Result<ScreenUse> {
        self.foresee_screen_use(&mut SceneLink::preview(scene, camera, screen)?, camera, screen)
    }

    /// Takes a scene through one frame: checks its passes, and has `submit` [record](PlannedFrame::record) and submit
    /// it.
    ///
    /// A mistake in the passes, or a compile that has failed in the background, leaves the device's copy of the scene
    /// intact. If `submit` fails once recording has begun, the next frame uploads the whole scene. Either way the scene
    /// keeps its edits.
    pub fn frame<T>(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        screen: Screen,
        submit: impl FnOnce(&mut PlannedFrame<'_>) -> Result<T>,
    ) -> Result<T> {
        let removes_once = self.removes_once;
        let draw = |mut scene: SceneLink<'_>| {
            let frozen = self.frozen_camera.or(Some(*camera)).filter(|_| self.settings.freeze_culling);
            let chosen = self.meter.chooser.raster();
            let request = mirror::plans::FrameRequest {
                gpu: &self.gpu,
                camera,
                frozen,
                screen,
                settings: &self.settings,
                chosen,
                foresees: false,
            };
            mirror::plans::make(&mut self.resources.plans, &mut self.resources.effects, &mut scene, &request)?;
            let frame::Resources { mirror, programs, .. } = &mut self.resources;
            mirror.follow_materials(&mut scene, programs, &self.kernels.layout, self.when_missing)?;
            self.frozen_camera = frozen;

            let token = self.resources.mirror.token();
            let result = submit(&mut PlannedFrame { renderer: self, scene, screen });
            if result.is_err() && self.resources.mirror.token() != token {
                self.forget();
            }
            result
        };
        if removes_once {
            SceneLink::open(scene, camera, screen, draw)
        } else {
            draw(SceneLink::preview(scene, camera, screen)?)
        }
    }

    /// Whether the last frame was drawn with earlier material shaders, because the scene's own are still compiling.
    #[cfg(feature = "surface")]
    pub fn is_compiling_materials(&self) -> bool {
        self.resources.programs.old_materials().is_some()
    }

    /// Has a batch's positions come from a buffer of the user's, or with `None` from the scene again. Returns the
    /// earlier buffer.
    pub fn set_feed(&mut self, batch: BatchId, from: Option<Positions>) -> Option<Positions> {
        self.resources.mirror.feeds.set(batch, from)
    }

    /// Stops trusting the device's copy of the scene: the next frame uploads all of it.
    pub fn forget(&mut self) {
        self.resources.mirror.distrust();
    }

    /// Reads the counters of the frames up to `number`, answers their picks, and frees what only they used.
    ///
    /// # Safety
    /// The device has finished those frames.
    pub unsafe fn finished(&mut self, number: u64) {
        let frame::Resources { mirror, heuristics, laps, .. } = &mut self.resources;
        self.retired.free(number);
        mirror.finished(number);
        while self.meter.stats.frame < number {
            let slot = self.slots.of(self.meter.stats.frame + 1);
            let steps_took = self.meter.read_next(slot, number, &self.settings.budgets, |pass, outcome| {
                if let Some(heuristic) = heuristics.get_mut(pass) {
                    heuristic.learn(outcome);
                }
                if let Some(laps) = laps.get_mut(pass) {
                    laps.learn(outcome.frame, outcome.last_lap);
                }
            });
            if let Some(took) = steps_took {
                mirror.simulations.learn(slot, took);
            }
        }
    }
}

impl PlannedFrame<'_> {
    /// Fails if the frame has more compute steps due than it may [catch up](CatchUp) with.
    pub fn check_catch_up(&self) -> Result<()> {
        self.renderer.resources.mirror.check_catch_up(&self.scene)
    }

    /// Records the frame, as frame `number`. If the commands then never run, call [`Renderer::forget`].
    ///
    /// # Safety
    /// It is called once. Frames run on one queue, in order of their numbers, which rise by one from 1.
    /// The renderer and the screen outlive the frame's execution.
    pub unsafe fn record(&mut self, commands: &Commands, number: u64, catch_up: Option<CatchUp<'_>>) -> Result<()> {
        let _zone = profile::zone("record");
        let Renderer { settings, meter, kernels, resources, slots, belts, retired, .. } = &mut *self.renderer;
        let slot = slots.take(number, meter.stats.frame);
        belts.resize_with(belts.len().max(slot + 1), Default::default);
        let belt = &mut belts[slot];
        belt.reset();
        let frame =
            &mut FrameContext { number, slot, commands, kernels, belt, retired, features: 0, dispatch_timer: None };
        if !resources.mirror.begin_upload(&mut self.scene) {
            resources.forget(frame);
            // This frame uses none of what was just retired. If it fails too, nothing must pile up waiting for it.
            frame.retired.release_from(number);
            frame.retired.free(meter.stats.frame);
        }
        let facts = self.scene.facts();
        let timer = meter.start(frame, &resources.plans, settings.time_dispatches)?;
        let inputs = frame::Inputs { scene: &mut self.scene, screen: self.screen, settings, catch_up };
        resources.record(frame, timer, inputs)?;

        let upload_bytes = frame.belt.staged();
        let counters = meter.counters(slot);
        counters.sprites = facts.sprites as u64;
        counters.pipelines_made = kernels.take_made();
        counters.upload_bytes = upload_bytes;
        counters.target_bytes = self.screen.bytes;
        counters.buffer_bytes = belts.iter().map(StagingBelt::bytes).sum();
        resources.count(counters);
        resources.mirror.finish_upload(&mut self.scene);
        Ok(())
    }
}
