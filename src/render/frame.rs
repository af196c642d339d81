//! The frame function: every stage, in order, with its barriers.

use super::feed::{self, Positions};
use super::kernels::Later;
use super::meter::Stages;
use super::plan::Plan;
use super::scratch::Work;
use super::{Counters, Culling, Frame, Settings, Stage, Target, working};
use super::{cull, draw, keep, occlude, output, payoff, pick, programs, scratch, sort, steps, store, textures, tiles};
use crate::gpu::{Access, Gpu};
use crate::{BatchId, Result, Scene, abi, limits};

/// What the stages keep from frame to frame.
pub struct Parts {
    pub textures: textures::Textures,
    store: store::Store,
    scratch: scratch::Scratch,
    programs: programs::Programs,
    draw: draw::Draw,
    tiles: tiles::Tiles,
    pub steps: steps::Steps,
    picks: pick::Picks,
    outputs: output::Outputs,
    working_images: working::WorkingImages,
    pub feeds: Vec<(BatchId, Positions)>,
    /// These three are by plan.
    pub plans: Vec<Plan>,
    work: Vec<Work>,
    pub payoffs: Vec<payoff::Payoff>,
    /// What the last draw may still be reading.
    drawing: Access,
}

fn writes() -> Access {
    Access::TRANSFER | Access::COMPUTE
}

impl Parts {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (store, programs, outputs, plans, work, payoffs) = Default::default();
        Ok(Self {
            textures: textures::Textures::new(gpu)?,
            scratch: scratch::Scratch::new(gpu)?,
            draw: draw::Draw::new(gpu)?,
            tiles: tiles::Tiles::new(gpu)?,
            picks: pick::Picks::new(gpu)?,
            drawing: Access::GEOMETRY,
            feeds: Vec::new(),
            working_images: Default::default(),
            store,
            programs,
            steps: steps::Steps::new(gpu),
            outputs,
            plans,
            work,
            payoffs,
        })
    }

    /// Records the frame that `plans` describe.
    pub fn record(
        &mut self,
        frame: &mut Frame<'_>,
        mut stages: Stages<'_>,
        scene: &mut Scene,
        screen: Target,
        settings: &Settings,
        catch_up: Option<steps::CatchUp<'_>>,
    ) -> Result<()> {
        let commands = frame.commands;
        // Frames share the sprite buffer and the scratch memory.
        commands.barrier(writes() | self.drawing, writes());
        stages.run(Stage::Upload, || self.upload(frame, scene, screen, settings))?;
        commands.barrier(writes(), writes() | Access::GEOMETRY | Access::SHADING);

        let Self { store, textures, scratch, programs, draw, tiles, steps, picks, outputs, plans, work, .. } = self;
        if scene.has_compute() {
            stages.run(Stage::Animate, || steps.record(frame, store, scene, catch_up))?;
        }
        if store.animated_places() > 0 || !self.feeds.is_empty() {
            stages.run(Stage::Animate, || {
                feed::feed(frame, store, scene, &self.feeds);
                super::animate::animate(frame, store, scene);
            });
            commands.barrier(Access::COMPUTE, Access::GEOMETRY);
        }

        stages.count_invocations();
        let (passes, all_work) = (scene.passes.len().max(1), &*work);
        for (earlier, (plan, work)) in
            plans[..passes].iter().zip(all_work).filter(|(plan, _)| !plan.is_empty()).enumerate()
        {
            let (pass, shading) = (scratch.pass(work), (programs.get(work.program), &*textures));
            if earlier > 0 {
                // So do passes.
                commands.barrier(writes() | self.drawing, writes());
            }
            stages.run(Stage::Cull, || {
                if let Some(frozen) = plan.frozen {
                    frame.features = all_work[frozen].features;
                    keep::keep(frame, &scratch.pass(&all_work[frozen]));
                }
                frame.features = pass.features;
                cull::cull(frame, &pass, plan.frozen.is_some());
            });
            if pass.sorting.groups > 0 {
                stages.run(Stage::Sort, || sort::sort(frame, &pass));
            }
            if picks.asks(frame.number, pass.index) {
                stages.run(Stage::Pick, || picks.record(frame, &pass, programs, textures.set(frame)));
            }
            match pass.rounds {
                Some(rounds) => stages.run(Stage::Occlude, || occlude::project_and_occlude(frame, &pass, rounds)),
                None => stages.run(Stage::Project, || occlude::project(frame, &pass)),
            }
            if !plan.tiled {
                stages.run(Stage::Commands, || draw::write_commands(frame, &pass));
                commands.barrier(Access::COMPUTE, Access::GEOMETRY | Access::TRANSFER);
            }
            stages.run(if plan.tiled { Stage::Tiles } else { Stage::Draw }, || {
                if plan.texture.is_none() {
                    outputs.ready_screen(commands, screen, scene.background, Some(plan));
                }
                outputs.around(commands, plan, textures, screen, |attachment| match plan.tiled {
                    true => tiles.draw(frame, plan, &pass, shading, attachment),
                    false => self.working_images.around(frame, plan, (programs, textures), attachment, |attachment| {
                        draw.draw(frame, &pass, shading, attachment);
                    }),
                });
            });
            self.drawing = draw::reads(work);
        }
        outputs.ready_screen(commands, screen, scene.background, None);
        stages.finish(scratch.control(), &work[..passes]);
        Ok(())
    }

    /// Sends what has changed, and does all else that can fail.
    fn upload(&mut self, frame: &mut Frame<'_>, scene: &mut Scene, screen: Target, settings: &Settings) -> Result<()> {
        let culling = settings.culling;
        let Self { store, programs, plans, work, payoffs, .. } = self;
        self.textures.upload(frame, scene)?;
        store.upload(frame, scene, plans)?;

        programs.follow(frame, &scene.materials.shaders);
        payoffs.resize_with(plans.len(), Default::default);
        work.clear();
        let scene_features = self.textures.features()
            | scene.images.census.features()
            | abi::when(scene.fades_from_outside(), abi::FEATURE_FAINT);
        for (index, (plan, payoff)) in plans.iter_mut().zip(payoffs).enumerate() {
            let spans = store.spans(index);
            let features = scene_features | spans.features | plan.lens.features() | plan.features;
            working::choose(plan, frame.commands.gpu(), settings.precision, features, spans.sprites);
            if let Some(resolve) = working::resolve_variant(plan) {
                programs.prepare(frame, resolve)?;
            }
            let mut pass = Work::new(index, plan, store, scene, culling, features);
            let drawn = plan.pass == index;
            // A frozen camera shows what occlusion can drop, whether that pays or not.
            let culling = if !drawn && culling == Culling::Auto { Culling::Occlusion } else { culling };
            pass.rounds = payoff.plan(culling, frame.number, pass.most).filter(|_| !plan.is_empty() && !plan.tiled);
            let variant = if plan.tiled { tiles::variant } else { draw::variant };
            match drawn {
                true => pass.program = programs.prepare(frame, variant(plan, &pass))?,
                false => frame.kernels.prepare(Later::Freezing)?,
            }
            if pass.features & abi::FEATURES_RICH != 0 {
                frame.kernels.prepare(Later::Rich)?;
            }
            work.push(pass);
        }
        let needs = [(store.animated_places() > 0, Later::Animation), (!self.feeds.is_empty(), Later::Feeding)];
        needs.into_iter().filter(|need| need.0).try_for_each(|need| frame.kernels.prepare(need.1))?;
        let (room, passes) = (scene.len().max(store.reserved().min(limits::SPRITES)), scene.passes.len().max(1));
        self.scratch.prepare(frame, work, room as u64, plans.len() > passes)?;
        let (plans, work) = (&plans[..passes], &work[..passes]);
        self.draw.prepare(frame)?;
        self.tiles.prepare(frame, plans, work)?;
        self.outputs.prepare(frame, plans, screen)?;
        self.working_images.prepare(frame, plans, &mut self.textures)?;
        self.steps.prepare(frame, scene)?;
        self.picks.prepare(frame, scene, programs, (plans, work))
    }

    /// Drops the device's copy of the scene.
    pub fn forget(&mut self, frame: &mut Frame<'_>) {
        self.store.forget(frame);
        self.textures.forget(frame);
        self.draw.forget();
        self.steps.forget(frame);
        self.picks.forget(frame.number);
        self.payoffs.clear();
        self.drawing = Access::GEOMETRY | Access::SHADING;
    }

    /// Answers what was asked of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        self.steps.finished(number);
        self.picks.finished(number);
    }

    /// Adds the bytes that it holds, and that the frame's passes were sent in.
    pub fn count(&self, counters: &mut Counters) {
        counters.steps_behind = self.steps.behind();
        counters.upload_bytes += (self.work.len() * size_of::<scratch::Control>()) as u64;
        counters.buffer_bytes +=
            self.store.bytes() + self.scratch.bytes() + self.draw.bytes() + self.tiles.bytes() + self.steps.bytes();
        counters.texture_bytes += self.textures.bytes();
        counters.target_bytes += self.outputs.bytes() + self.working_images.bytes();
    }
}
