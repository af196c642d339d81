//! The frame function: every stage, in order, with its barriers.

use super::context::FrameContext;
use super::heuristic::OcclusionHeuristic;
use super::kernels::KernelSet;
use super::laps::LapHistory;
use super::meter::StageTimer;
use super::mirror::{Mirror, SceneFacts, SceneLink};
use super::plan::{self, Helper, PassPlan, Screen};
use super::programs::{EffectShader, Programs, Variant};
use super::scratch::Scratch;
use super::settings::{Culling, LightView, Settings};
use super::stages::effects::{Painter, painter};
use super::stages::layers::RunContext;
use super::stages::lights::{self, SumResources};
use super::stages::output::OutputImage;
use super::stages::shadows::{self, ShadowInputs};
use super::stages::steps::CatchUp;
use super::stages::{Stages, animate, cull, draw, expand, freeze, layers, occlude, resolve, sort, steps, sun, tiles};
use super::stats::{Counters, Stage};
use super::work::PassWork;
use crate::gpu::{Access, Gpu};
use crate::{Effect, Error, Result, abi, limits};

/// What one frame is recorded from.
pub struct Inputs<'a, 's, 'c> {
    pub scene: &'a mut SceneLink<'s>,
    pub screen: Screen,
    pub settings: &'a Settings,
    pub catch_up: Option<CatchUp<'c>>,
}

/// All that a renderer's frames work with, and keep from one to the next.
pub struct Resources {
    // Dropped first, which waits for the threads that compile.
    pub programs: Programs,
    pub mirror: Mirror,
    stages: Stages,
    scratch: Scratch,
    /// The plans that draw the passes, then their helpers, and then those of the passes whose culling is frozen.
    pub plans: Vec<PassPlan>,
    /// The effects that the plans apply.
    pub effects: Vec<Effect>,
    /// The work of each plan in this frame.
    work: Vec<PassWork>,
    /// The occlusion heuristic of each plan.
    pub heuristics: Vec<OcclusionHeuristic>,
    /// How many laps the tiles of each plan have needed.
    pub laps: Vec<LapHistory>,
    /// Whose those two are, if they are a helper plan's. Such plans move as others come and go.
    learners: Vec<Option<(usize, Helper)>>,
    /// What the last draw may still be reading from buffers.
    drawing: Access,
}

/// All that writes to buffers on the device.
fn writes() -> Access {
    Access::TRANSFER | Access::COMPUTE
}

/// The program that draws a pass.
pub fn variant(plan: &PassPlan, work: &PassWork) -> Variant {
    if plan.grid.is_some() {
        return shadows::variant(plan, work.features);
    }
    if plan.tiled { tiles::variant(plan, work) } else { draw::variant(plan, work) }
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            mirror: Mirror::new(gpu)?,
            stages: Stages::new(gpu)?,
            scratch: Scratch::new(gpu)?,
            programs: Programs::default(),
            plans: Vec::new(),
            effects: Vec::new(),
            work: Vec::new(),
            heuristics: Vec::new(),
            laps: Vec::new(),
            learners: Vec::new(),
            drawing: Access::GEOMETRY,
        })
    }

    /// Records the frame that `plans` describe.
    pub fn record(
        &mut self,
        frame: &mut FrameContext<'_>,
        mut timer: StageTimer<'_>,
        inputs: Inputs<'_, '_, '_>,
    ) -> Result<()> {
        let Inputs { scene, screen, settings, catch_up } = inputs;
        let (commands, facts) = (frame.commands, scene.facts());
        // This frame reuses the sprite buffer and the scratch memory of the one before.
        commands.barrier(writes() | self.drawing, writes());
        timer.run(Stage::Upload, || {
            self.prepare(frame, scene, screen, settings).map(|()| {
                commands.barrier(writes(), writes() | Access::GEOMETRY | Access::SHADING);
                cull::update_blocks(frame, &self.scratch.pass(&self.work[0]), &self.mirror.blocks);
            })
        })?;

        if !self.mirror.simulations.list.is_empty() {
            timer.run(Stage::Animate, || steps::take_steps(frame, &mut self.mirror.simulations, catch_up))?;
        }
        let (feeds, animation) = (self.mirror.feeds.dispatches(), self.mirror.animation(&facts));
        if animation.is_some() || !feeds.is_empty() {
            timer.run(Stage::Animate, || {
                animate::feed(frame, feeds);
                animation.inspect(|animation| animate::animate(frame, animation));
            });
            commands.barrier(Access::COMPUTE, Access::GEOMETRY);
        }

        timer.count_invocations();
        let mut is_first = true;
        let drawn = plan::drawn_count(&self.plans);
        for index in 0..plan::own_count(&self.plans) {
            if self.plans[index].is_empty() {
                continue;
            }
            if !std::mem::take(&mut is_first) {
                // This pass reuses the scratch memory of the one before.
                commands.barrier(writes() | self.drawing, writes());
            }
            if let Some(of_sun) = self.plans[index].sun_plan.filter(|_| self.plans[index].part.begins_pass()) {
                timer.merge(Stage::Lights, |timer| self.record_pass(frame, timer, of_sun, screen, &facts));
                commands.barrier(writes() | self.drawing, writes());
            }
            if self.plans[index].part.begins_pass() && !self.plans[index].helpers.is_empty() {
                self.record_light_map(frame, &mut timer, index, &facts);
            }
            self.record_pass(frame, &mut timer, index, screen, &facts);
        }
        self.stages.outputs.ready_screen(commands, screen, facts.background, None);
        self.mirror.target_readings.record(frame, &self.mirror.textures);
        timer.finish(self.scratch.control(), &self.plans, &self.work[..drawn]);
        Ok(())
    }

    /// Records the helper plans of the plan at this index, and sums its light map.
    fn record_light_map(
        &mut self,
        frame: &mut FrameContext<'_>,
        timer: &mut StageTimer<'_>,
        index: usize,
        facts: &SceneFacts,
    ) {
        let of_lights = self.plans[index].helpers.start;
        timer.run(Stage::Lights, || {
            let pass = self.scratch.pass(&self.work[of_lights]);
            cull::cull(frame, &pass, self.mirror.animation(facts).as_ref(), false);
            self.stages.lights.place(frame, &self.plans[of_lights], &pass);
        });
        if let Some(of_blockers) = self.plans[index].blockers_plan()
            && let Some(grid) = &self.plans[of_blockers].grid
        {
            let animation = self.mirror.animation(facts);
            let inputs = ShadowInputs {
                plan: &self.plans[of_blockers],
                grid,
                blockers: &self.scratch.pass(&self.work[of_blockers]),
                lights: &self.scratch.pass(&self.work[of_lights]),
                placed: self.stages.lights.placed(),
                animation: animation.as_ref(),
                programs: &self.programs,
                textures: &self.mirror.textures,
                images: &self.stages.effects.images,
            };
            timer.run(Stage::Shadows, || self.stages.shadows.cast(frame, &inputs));
        }
        timer.run(Stage::Lights, || {
            let pass = self.scratch.pass(&self.work[of_lights]);
            let (textures, images) = (&self.mirror.textures, &self.stages.effects.images);
            let shadow_record = self.stages.shadows.record();
            let with = SumResources { pipeline: self.programs.get(pass.program), textures, images, shadow_record };
            self.stages.lights.sum(frame, &self.plans[of_lights], &pass, with);
        });
    }

    /// Records one pass, from its cull to its pixels.
    fn record_pass(
        &mut self,
        frame: &mut FrameContext<'_>,
        timer: &mut StageTimer<'_>,
        index: usize,
        screen: Screen,
        facts: &SceneFacts,
    ) {
        let Self { mirror, stages, scratch, programs, .. } = self;
        let (commands, plan, pass) = (frame.commands, &self.plans[index], scratch.pass(&self.work[index]));
        timer.run(Stage::Cull, || {
            let animation = mirror.animation(facts);
            if let Some(frozen) = plan.frozen.map(|frozen| &self.work[frozen]) {
                frame.features = frozen.features;
                freeze::freeze(frame, &scratch.pass(frozen), animation.as_ref());
            }
            frame.features = pass.features;
            cull::cull(frame, &pass, animation.as_ref(), plan.frozen.is_some());
        });
        if pass.sorting.groups > 0 {
            timer.run(Stage::Sort, || sort::sort(frame, &pass));
        }
        if pass.record.layer_count > 0 {
            timer.run(Stage::Layers, || layers::locate(frame, &pass));
        }
        if mirror.picks.searches(frame.number, index).next().is_some() {
            timer.run(Stage::Pick, || {
                stages.picker.pick(frame, &pass, mirror, programs, mirror.animation(facts).as_ref())
            });
        }
        match pass.rounds {
            Some(rounds) => timer.run(Stage::Occlude, || occlude::project_and_occlude(frame, &pass, rounds)),
            None => timer.run(Stage::Project, || occlude::project(frame, &pass)),
        }
        if pass.has_meshes() {
            timer.run(Stage::Expand, || expand::number(frame, &pass));
        } else if !plan.tiled {
            timer.run(Stage::Commands, || draw::write_commands(frame, &pass));
            commands.barrier(Access::COMPUTE, Access::GEOMETRY | Access::TRANSFER);
        }
        let (images, effects) = (&stages.effects.images, &self.effects[plan.effects.clone()]);
        let (textures, output) = (&mirror.textures, OutputImage::of(plan, &mirror.textures, images, screen));
        let painter = timer.run(if plan.tiled { Stage::Tiles } else { Stage::Draw }, || {
            if plan.draws_to_screen() {
                stages.outputs.ready_screen(commands, screen, facts.background, Some(plan));
            }
            let target = stages.outputs.open(commands, plan, output);
            let painter = target.map(|target| Painter { frame, plan, programs, textures, images, target });
            if let Some(painter) = &painter {
                let pipeline = programs.get(pass.program);
                let draw = |attachment| {
                    if plan.tiled {
                        layers::drop_masked(frame, &pass);
                        stages.tiles.draw(frame, plan, &pass, pipeline, textures, attachment);
                    } else {
                        let context = RunContext { frame, pass: &pass, programs, textures, tiles: &stages.tiles };
                        let draw_gap = |gap, to| stages.draw.draw(frame, &pass, pipeline, textures, gap, to);
                        stages.runs.around(context, attachment, draw_gap);
                    }
                };
                stages.effects.fade_trail(painter);
                if plan.draws_picture() {
                    stages.effects.around(painter, draw);
                } else {
                    stages.working_images.around(frame, plan, programs, textures, painter.target, draw);
                }
                if plan.light_view != LightView::Off {
                    stages.shadows.show(painter, &pass);
                }
            }
            if effects.is_empty() {
                stages.outputs.close(commands, plan, output);
            }
            painter
        });
        self.drawing = draw::reads(&pass);
        if plan.light_view != LightView::Off {
            self.drawing = self.drawing | Access::SHADING;
        }
        if !effects.is_empty() {
            timer.run(Stage::Effects, || {
                painter.inspect(|painter| stages.effects.apply(painter, &pass, effects, &stages.working_images));
                stages.outputs.close(commands, plan, output);
            });
            self.drawing = self.drawing | Access::SHADING;
        }
    }

    /// Uploads what has changed, and does all else that can fail: it makes every pipeline, buffer and image that the
    /// stages will need.
    fn prepare(
        &mut self,
        frame: &mut FrameContext<'_>,
        scene: &mut SceneLink<'_>,
        screen: Screen,
        settings: &Settings,
    ) -> Result<()> {
        let facts = scene.facts();
        self.mirror.update(frame, scene, &self.plans)?;
        self.programs.retire_outdated(frame);
        if let Some(animation) = self.mirror.animation(&facts) {
            frame.kernels.prepare(KernelSet::Animation)?;
            if animation.tweens_data {
                frame.kernels.prepare(KernelSet::DataTweens)?;
            }
            if animation.has_sockets {
                frame.kernels.prepare(KernelSet::Sockets)?;
            }
        }
        if !self.mirror.blocks.rebuilds.is_empty() {
            frame.kernels.prepare(KernelSet::Blocks)?;
        }
        if !self.mirror.feeds.dispatches().is_empty() {
            frame.kernels.prepare(KernelSet::Feeds)?;
        }
        self.heuristics.resize_with(self.plans.len(), Default::default);
        self.laps.resize_with(self.plans.len(), Default::default);
        self.learners.resize(self.plans.len(), None);
        self.work.clear();
        for index in 0..self.plans.len() {
            let work = self.prepare_pass(frame, index, &facts, settings)?;
            self.work.push(work);
        }

        let Self { mirror, stages, scratch, programs, .. } = self;
        let drawn = plan::drawn_count(&self.plans);
        let (plans, own) = (&self.plans[..drawn], plan::own_count(&self.plans));
        stages.effects.set_clock(facts.clock);
        lights::want_images(plans, &self.work, &mut stages.effects.images);
        stages.effects.prepare(frame, plans, &self.effects, programs, &mut mirror.textures)?;
        lights::link_images(plans, &mut self.work, &stages.effects.images);
        sun::link_masks(plans, &mut self.work, &stages.effects.images);
        stages.lights.prepare(frame, plans, &self.work)?;
        stages.shadows.prepare(frame, plans)?;
        scratch.prepare(frame, &self.work, mirror.sprite_capacity(&facts) as u64, self.plans.len() > drawn)?;
        let work = &self.work[..drawn];
        stages.draw.prepare(frame)?;
        stages.tiles.prepare(frame, plans, work)?;
        stages.runs.prepare(frame, work)?;
        stages.outputs.prepare(frame, plans, screen)?;
        stages.working_images.prepare(frame, plans, &mut mirror.textures)?;
        mirror.take_picks(frame, scene, programs, &plans[..own], &work[..own])
    }

    /// Decides how the plan at this index blends and whether it occludes, and makes its pipelines.
    fn prepare_pass(
        &mut self,
        frame: &FrameContext<'_>,
        index: usize,
        facts: &SceneFacts,
        settings: &Settings,
    ) -> Result<PassWork> {
        let plan = &mut self.plans[index];
        let learner = plan.part.helper().map(|helper| (plan.pass, helper));
        if std::mem::replace(&mut self.learners[index], learner) != learner {
            self.heuristics[index] = Default::default();
            self.laps[index] = Default::default();
        }
        let content = self.mirror.content(index, plan, facts);
        if plan.culls_lights() {
            frame.kernels.prepare(KernelSet::Lights)?;
            let program = self.programs.prepare(frame, lights::variant(plan, content.features))?;
            return Ok(PassWork { program, ..PassWork::new(index, plan, content, settings.culling) });
        }
        plan.restrict_auto(frame.commands.gpu(), settings.precision, content.features);
        resolve::choose(plan, frame.commands.gpu(), settings.precision, content.features, content.sprites);
        Error::check_limit("triangles in a pass", content.mesh_pieces as usize, limits::PASS_TRIANGLES)?;
        let mut work = PassWork::new(index, plan, content, settings.culling);
        if let Some(grid) = &plan.grid {
            work = shadows::seen_from_above(work, grid);
            frame.kernels.prepare(KernelSet::Shadows)?;
            self.programs.prepare(frame, shadows::CAST_VARIANT)?;
        } else if plan.light_view != LightView::Off {
            self.programs.prepare(frame, painter::variant(EffectShader::LightView, plan, plan.format))?;
        }
        work.window_pieces = frame.commands.gpu().adapter().overrides.force_window_pieces.unwrap_or(work.window_pieces);
        work.recent_laps = self.laps[index].plan(frame.number, tiles::crowding(frame.commands.gpu(), plan, &work));

        // The last plans only cull, with a frozen camera. They are there to show what occlusion can
        // drop, so they never back off.
        let is_drawn = plan.is_drawn;
        let culling =
            if !is_drawn && settings.culling == Culling::Auto { Culling::Occlusion } else { settings.culling };
        work.rounds = self.heuristics[index]
            .plan(culling, frame.number, work.list_capacity)
            .filter(|_| !plan.is_empty() && !plan.tiled && plan.grid.is_none());

        if is_drawn {
            let (own, of_runs) = (variant(plan, &work), layers::variants(plan, &work));
            let mut prepare = |variant: Variant| {
                let program = self.programs.prepare(frame, variant)?;
                work.has_stand_in |= self.programs.is_stand_in(program, variant);
                // Barriers, laps and buffers must suit the program that runs, which may have more features.
                work.features |= self.programs.features(program) & !variant.features;
                Ok::<_, Error>(program)
            };
            work.program = prepare(own)?;
            work.run_programs = of_runs.map(|variants| variants.try_map(prepare)).transpose()?;
            if let Some(variant) = resolve::resolve_variant(plan) {
                self.programs.prepare(frame, variant)?;
            }
        } else {
            frame.kernels.prepare(KernelSet::FrozenCulling)?;
        }
        if work.record.layer_count > 0 {
            frame.kernels.prepare(KernelSet::Layers)?;
        }
        if work.has_meshes() {
            frame.kernels.prepare(KernelSet::Meshes)?;
        }
        if work.sorting.groups > 0 {
            frame.kernels.prepare(KernelSet::Sorting)?;
        }
        if plan.tiled || work.record.layer_count > 0 {
            frame.kernels.prepare(KernelSet::Tiles)?;
        }
        if work.features & abi::FEATURES_RICH != 0 {
            frame.kernels.prepare(KernelSet::Rich)?;
        }
        Ok(work)
    }

    /// Drops the device's copy of the scene, and what was learnt from drawing it.
    pub fn forget(&mut self, frame: &mut FrameContext<'_>) {
        self.mirror.forget(frame);
        self.stages.draw.forget();
        frame.retire(std::mem::take(&mut self.stages.effects));
        self.heuristics.clear();
        self.laps.clear();
        self.drawing = Access::GEOMETRY | Access::SHADING;
    }

    /// Adds to a frame's counters the memory that is held, the upload of the pass records, and the steps left behind.
    pub fn count(&self, counters: &mut Counters) {
        counters.steps_behind = self.mirror.simulations.behind();
        counters.upload_bytes += (self.work.len() * size_of::<abi::PassRecord>()) as u64;
        counters.buffer_bytes += self.mirror.buffer_bytes() + self.scratch.bytes() + self.stages.buffer_bytes();
        counters.texture_bytes += self.mirror.textures.bytes();
        counters.target_bytes += self.stages.image_bytes();
    }
}
