//! The device's side of users' compute steps. Each has a buffer of its own, so nothing that happens to its group can
//! touch its state. `stages/steps.rs` advances them.

use super::buffer::SpriteBuffer;
use crate::abi::{self, AgentRecord};
use crate::gpu::{Buffer, Gpu, Location, Pipeline, PipelineLayout, Spirv};
use crate::render::context::FrameContext;
use crate::render::pace::Pace;
use crate::scene::sync::{ComputeJob, SceneSync};
use crate::{Error, Reading, Result, StepShader, limits};
use ash::vk;
use glam::Vec4;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::Duration;

const PARAM_BYTES: u64 = (limits::PARAMS * size_of::<Vec4>()) as u64;

/// One batch's compute shader and agents, and how many steps they have taken.
pub struct Simulation {
    /// The agents before any step. The allocation also identifies the simulation.
    initial: Arc<Vec<AgentRecord>>,
    /// The parameters, and then two halves, each of agents and sums. Even steps read the first half and write the
    /// second, and odd steps go the other way.
    pub buffer: Buffer,
    params: Vec<Vec4>,
    /// The arguments that all its dispatches in this frame share.
    pub args: abi::StepArgs,
    /// Its index among the pipelines.
    pub pipeline: usize,
    /// How many steps it has taken.
    pub done: u64,
    /// How many of its agents have taken the next step too.
    pub agents_ahead: u64,
    /// How many steps the clock asks for.
    pub wanted: u64,
    /// Whether the batch's streams hold the last step's results, as they do after a whole step in this frame.
    pub is_shown: bool,
}

impl Simulation {
    fn start(frame: &mut FrameContext<'_>, job: &ComputeJob<'_>) -> Result<Self> {
        let bytes = PARAM_BYTES + 2 * (size_of_val(&job.first[..]) + job.sums * 4 + 16) as u64;
        let new = Self {
            initial: job.first.clone(),
            buffer: Buffer::new(frame.commands.gpu(), "a compute step's state", bytes, Location::GpuOnly)?,
            params: Vec::new(),
            args: abi::StepArgs { count: job.first.len() as u32, sum_count: job.sums as u32, ..Default::default() },
            pipeline: 0,
            done: 0,
            agents_ahead: 0,
            wanted: 0,
            is_shown: false,
        };
        new.send(frame, bytemuck::cast_slice(&new.initial), new.agents_after(0))?;
        frame.commands.zero(&new.buffer, new.sums_after(0), new.sum_bytes());
        Ok(new)
    }

    /// Whether it can go on to where the job's clock is. One that the clock has gone back from must start again.
    fn can_continue(&self, job: &ComputeJob<'_>) -> bool {
        Arc::ptr_eq(&self.initial, job.first) && self.done <= job.steps_wanted
    }

    /// Takes this frame's parameters, addresses and clock.
    fn follow(&mut self, frame: &mut FrameContext<'_>, job: &ComputeJob<'_>, sprites: &SpriteBuffer) -> Result<()> {
        if self.params != job.params {
            job.params.clone_into(&mut self.params);
            self.send(frame, bytemuck::cast_slice(&self.params), 0)?;
        }
        let (streams, first_slot) = (sprites.streams(job.batch.group), job.batch.slots.start as u64);
        self.args = abi::StepArgs {
            positions: (streams.positions + first_slot * 8).into(),
            poses: (streams.poses + first_slot * 16).into(),
            tints: (streams.tints + first_slot * 4).into(),
            params: self.buffer.at(0),
            param_count: self.params.len() as u32,
            owns: job.owns,
            seconds: job.seconds,
            ..self.args
        };
        self.wanted = job.steps_wanted;
        self.is_shown = false;
        if self.initial.is_empty() {
            self.done = self.wanted;
        }
        Ok(())
    }

    pub fn agent_bytes(&self) -> u64 {
        size_of_val(&self.initial[..]) as u64
    }

    pub fn sum_bytes(&self) -> u64 {
        (u64::from(self.args.sum_count) * 4).next_multiple_of(16).max(16)
    }

    /// Where the agents lie after this many steps.
    pub fn agents_after(&self, steps: u64) -> u64 {
        PARAM_BYTES + steps % 2 * (self.agent_bytes() + self.sum_bytes())
    }

    /// Where the sums lie after this many steps.
    pub fn sums_after(&self, steps: u64) -> u64 {
        self.agents_after(steps) + self.agent_bytes()
    }

    fn send(&self, frame: &mut FrameContext<'_>, bytes: &[u8], dst_offset: u64) -> Result<()> {
        if !bytes.is_empty() {
            let staged = frame.belt.write(frame.commands.gpu(), bytes)?;
            let region = vk::BufferCopy { src_offset: staged.offset, dst_offset, size: bytes.len() as u64 };
            frame.commands.copy(staged.buffer, &self.buffer, &[region]);
        }
        Ok(())
    }
}

/// A reading on its way from the device.
pub struct ReadingInFlight {
    pub frame: u64,
    /// Its simulation's index in that frame.
    pub simulation: usize,
    pub agents: usize,
    pub buffer: Buffer,
    reading: Reading,
}

/// A user's compute shader, and its pipeline.
pub struct StepPipeline {
    shader: StepShader,
    pub pipeline: Pipeline,
}

impl StepPipeline {
    fn new(layout: &PipelineLayout, shader: &StepShader) -> Result<Self> {
        let pipeline = layout.compute(Spirv { name: "steps/step.comp", bytes: &shader.link()? }, &[])?;
        Ok(Self { shader: shader.clone(), pipeline })
    }
}

/// The simulations of a scene.
pub struct Simulations {
    /// In the order of the scene's compute steps.
    pub list: Vec<Simulation>,
    pub pipelines: Vec<StepPipeline>,
    pub readings: Vec<ReadingInFlight>,
    pub pace: Pace,
    /// For each frame slot, the work of its frame's steps, in sprites stepped.
    pub recorded_work: Vec<u64>,
}

impl Simulations {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            list: Vec::new(),
            pipelines: Vec::new(),
            readings: Vec::new(),
            pace: Pace::new(gpu.info().timestamps),
            recorded_work: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.list.iter().map(|simulation| simulation.buffer.size()).sum()
    }

    /// The steps that are due and not taken, of all batches together.
    pub fn behind(&self) -> u64 {
        self.list.iter().map(|simulation| simulation.wanted - simulation.done).fold(0, u64::saturating_add)
    }

    /// Drops the device's copies. The steps start again, and catch up.
    pub fn forget(&mut self, frame: &mut FrameContext<'_>) {
        frame.retire(std::mem::take(&mut self.list));
        self.readings.retain(|reading| reading.frame < frame.number);
    }

    /// Fails if a step has more due than one frame may catch up with. Unless `synced`, all will start again.
    pub(super) fn check_catch_up(&self, scene: &SceneSync<'_>, synced: bool) -> Result<()> {
        (0..scene.compute_count()).try_for_each(|index| {
            let job = scene.compute(index)?;
            let simulation = self.list.iter().find(|simulation| synced && simulation.can_continue(&job));
            let due = job.steps_wanted - simulation.map_or(0, |simulation| simulation.done);
            let what = "compute steps due at once (lower their rate, or draw frames on the way to this time)";
            Error::check_limit(what, usize::try_from(due).unwrap_or(usize::MAX), limits::DUE_STEPS)
        })
    }

    /// Makes the list match the scene's compute steps, and makes this frame answer their readings. All that can
    /// fail is done here, and not in the stage.
    pub(super) fn prepare(
        &mut self,
        frame: &mut FrameContext<'_>,
        scene: &mut SceneSync<'_>,
        sprites: &SpriteBuffer,
    ) -> Result<()> {
        let count = scene.compute_count();
        let is_used =
            |shader: &StepShader| (0..count).any(|index| scene.compute(index).is_ok_and(|job| job.shader == shader));
        self.pipelines.extract_if(.., |made| !is_used(&made.shader)).for_each(|made| frame.retire(made.pipeline));
        self.recorded_work.resize(self.recorded_work.len().max(frame.slot + 1), 0);
        self.recorded_work[frame.slot] = 0;
        for index in 0..count {
            let job = scene.compute(index)?;
            match self.list[index..].iter().position(|simulation| simulation.can_continue(&job)) {
                Some(later) => self.list.swap(index, index + later),
                None => {
                    // A step that visits other sprites costs more for each in a larger batch.
                    if self.list.iter().all(|simulation| simulation.initial.len() * 2 < job.first.len()) {
                        self.restart_pace(frame.commands.gpu());
                    }
                    self.list.insert(index, Simulation::start(frame, &job)?);
                }
            }
            self.list[index].pipeline = self.pipeline_for(frame, job.shader)?;
            let simulation = &mut self.list[index];
            simulation.follow(frame, &job, sprites)?;

            scene.take_readings(index, |reading| {
                let (gpu, agents) = (frame.commands.gpu(), simulation.initial.len());
                let buffer =
                    Buffer::new(gpu, "a compute step's results", simulation.agent_bytes(), Location::GpuToCpu)?;
                self.readings.push(ReadingInFlight { frame: frame.number, simulation: index, agents, buffer, reading });
                Ok(())
            })?;
        }
        self.list.drain(count..).for_each(|simulation| frame.retire(simulation.buffer));
        Ok(())
    }

    /// The index of a shader's pipeline, which is made if it is new.
    fn pipeline_for(&mut self, frame: &FrameContext<'_>, shader: &StepShader) -> Result<usize> {
        if let Some(index) = self.pipelines.iter().position(|made| made.shader == *shader) {
            return Ok(index);
        }
        self.pipelines.push(StepPipeline::new(&frame.kernels.layout, shader)?);
        frame.kernels.count_made(1);
        // What was measured of other shaders says nothing of this one.
        self.restart_pace(frame.commands.gpu());
        Ok(self.pipelines.len() - 1)
    }

    /// Makes the pipelines of those shaders that have none yet, on all cores.
    pub fn make_ahead(&mut self, layout: &PipelineLayout, shaders: &[StepShader]) -> Result<()> {
        let missing = shaders.par_iter().filter(|&shader| self.pipelines.iter().all(|made| made.shader != *shader));
        let made = missing.map(|shader| StepPipeline::new(layout, shader)).collect::<Result<Vec<_>>>()?;
        if !made.is_empty() {
            self.restart_pace(layout.gpu());
        }
        self.pipelines.extend(made);
        Ok(())
    }

    fn restart_pace(&mut self, gpu: &Gpu) {
        self.pace = Pace::new(gpu.info().timestamps);
        self.recorded_work.fill(0);
    }

    /// Takes in how long the steps took of the finished frame that had this frame slot.
    pub fn learn(&mut self, slot: usize, took: Duration) {
        let work = self.recorded_work[slot];
        if work > 0 {
            self.pace.learn(work, took);
        }
    }

    /// Answers the readings of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        for ReadingInFlight { agents, buffer, reading, .. } in
            self.readings.extract_if(.., |reading| reading.frame <= number)
        {
            let records = buffer.mapped().chunks_exact(size_of::<AgentRecord>()).take(agents);
            reading.answer(records.map(bytemuck::pod_read_unaligned));
        }
    }
}
