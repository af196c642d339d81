//! Runs users' compute steps. Each has a buffer of its own, so nothing that happens to its group can touch its state.
//!
//! A submission takes only as many of the due steps as its [`Pace`] allows, and may end part way through one. The rest
//! wait for the next frame, or for the next submission of this frame if the caller offers a [`CatchUp`].

use super::Frame;
use super::kernels::Size;
use super::pace::Pace;
use super::store::Store;
use crate::abi::{self, AgentRecord};
use crate::gpu::{Access, Buffer, FRAMES_IN_FLIGHT, Gpu, Location, Pipeline, Spirv};
use crate::scene::motion::compute::{Reading, Running};
use crate::{Error, Result, Scene, StepShader, limits};
use ash::vk;
use glam::Vec4;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PARAM_BYTES: u64 = (limits::PARAMS * size_of::<Vec4>()) as u64;
/// The most sprites in one dispatch, so that a driver can interrupt even one step of a vast batch.
const DISPATCH_AGENTS: u64 = 1 << 20;
/// The work that a dispatch counts as at least, for its barrier and its place in the command buffer.
const DISPATCH_WORK: u64 = 1024;
/// The most dispatches in a submission, which bounds the memory of its command buffer.
const DISPATCHES: u64 = 4096;

/// How far a frame has got with compute steps that take several submissions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepProgress {
    /// The steps that are taken, of all batches together.
    pub done: u64,
    /// The steps that the frame had due.
    pub due: u64,
}

/// Lets a frame take all its due steps, however many submissions that needs.
pub struct CatchUp<'a> {
    /// Runs all that has been recorded, waits for it, and leaves the command buffer empty and recording.
    pub flush: &'a dyn Fn() -> Result<()>,
    pub progress: &'a mut dyn FnMut(StepProgress),
}

/// The device's side of one batch's step.
struct Simulation {
    first: Arc<Vec<AgentRecord>>,
    /// The parameters, and then two halves, each of agents and sums. Even steps read the first half and write the
    /// second, and odd steps go the other way.
    buffer: Buffer,
    sums: usize,
    params: Vec<Vec4>,
    /// The steps that are taken, and the agents that have taken the next one too.
    done: u64,
    agents_ahead: u64,
    /// The steps that the clock asks for.
    wanted: u64,
    seconds: f32,
    /// Its index among the pipelines.
    pipeline: usize,
    /// Whether the batch's columns hold the last step's results, as they do after a whole step in this frame.
    is_shown: bool,
}

impl Simulation {
    fn start(frame: &mut Frame<'_>, running: &Running) -> Result<Self> {
        let (first, sums) = (running.first.clone(), running.compute.sums);
        let bytes = PARAM_BYTES + 2 * (size_of_val(&first[..]) + sums * 4 + 16) as u64;
        let buffer = Buffer::new(frame.commands.gpu(), "a compute step's state", bytes, Location::GpuOnly)?;
        let (params, done, agents_ahead, wanted, seconds, pipeline, is_shown) = Default::default();
        let new = Self { first, buffer, sums, params, done, agents_ahead, wanted, seconds, pipeline, is_shown };
        new.send(frame, bytemuck::cast_slice(&new.first), new.agents_after(0))?;
        frame.commands.zero(&new.buffer, new.sums_after(0), new.sum_bytes());
        Ok(new)
    }

    /// Whether it can go on to where the clock is. One that the clock has gone back from starts again.
    fn serves(&self, running: &Running, wanted: u64) -> bool {
        Arc::ptr_eq(&self.first, &running.first) && self.done <= wanted
    }

    fn agent_bytes(&self) -> u64 {
        size_of_val(&self.first[..]) as u64
    }

    fn sum_bytes(&self) -> u64 {
        (self.sums as u64 * 4).next_multiple_of(16).max(16)
    }

    /// Where the agents lie after this many steps.
    fn agents_after(&self, steps: u64) -> u64 {
        PARAM_BYTES + steps % 2 * (self.agent_bytes() + self.sum_bytes())
    }

    fn sums_after(&self, steps: u64) -> u64 {
        self.agents_after(steps) + self.agent_bytes()
    }

    fn send(&self, frame: &mut Frame<'_>, bytes: &[u8], dst_offset: u64) -> Result<()> {
        if !bytes.is_empty() {
            let staged = frame.belt.write(frame.commands.gpu(), bytes)?;
            let region = vk::BufferCopy { src_offset: staged.offset, dst_offset, size: bytes.len() as u64 };
            frame.commands.copy(staged.buffer, &self.buffer, &[region]);
        }
        Ok(())
    }

    /// Records due steps until `allowance` is spent or `dispatches` are made, and returns the work that they are.
    fn advance(&mut self, frame: &Frame<'_>, job: &Job<'_>, allowance: u64, dispatches: u64) -> u64 {
        let (count, mut work, mut began_here) = (self.first.len() as u64, 0, false);
        for _ in 0..dispatches {
            if self.done == self.wanted || work >= allowance {
                break;
            }
            if self.agents_ahead == 0 && self.sums > 0 {
                frame.commands.zero(&self.buffer, self.sums_after(self.done + 1), self.sum_bytes());
                frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
            }
            began_here |= self.agents_ahead == 0;
            let agents = (count - self.agents_ahead).min((allowance - work).clamp(DISPATCH_WORK, DISPATCH_AGENTS));
            self.dispatch(frame, job, self.agents_ahead..self.agents_ahead + agents, self.seconds);
            work += agents.max(DISPATCH_WORK);
            self.agents_ahead += agents;
            if self.agents_ahead == count {
                (self.done, self.agents_ahead) = (self.done + 1, 0);
            }
            self.is_shown = began_here && self.agents_ahead == 0;
        }
        work
    }

    /// Has some agents take the next step. With no `seconds`, their columns get the last step's results instead.
    fn dispatch(&self, frame: &Frame<'_>, job: &Job<'_>, agents: Range<u64>, seconds: f32) {
        let args = abi::StepArgs {
            before: self.buffer.at(self.agents_after(self.done)),
            after: self.buffer.at(self.agents_after(self.done + 1)),
            sums_before: self.buffer.at(self.sums_after(self.done)),
            sums: self.buffer.at(self.sums_after(self.done + 1)),
            params: self.buffer.at(0),
            count: self.first.len() as u32,
            sum_count: self.sums as u32,
            param_count: self.params.len() as u32,
            number: self.done as u32,
            seconds,
            first_agent: agents.start as u32,
            end_agent: agents.end as u32,
            ..job.args
        };
        frame.run(job.pipeline, &args, Size::Threads(args.end_agent - args.first_agent));
        frame.commands.barrier(Access::COMPUTE, Access::TRANSFER | Access::COMPUTE | Access::GEOMETRY);
    }
}

/// What all of a simulation's dispatches in one frame share.
struct Job<'a> {
    pipeline: &'a Pipeline,
    /// Only the batch's columns and the fields that the step owns are filled in.
    args: abi::StepArgs,
}

/// A reading on its way from the device.
struct Fetch {
    frame: u64,
    /// Its simulation's index in that frame.
    simulation: usize,
    agents: usize,
    buffer: Buffer,
    reading: Reading,
}

pub struct Steps {
    /// In the order of the scene's.
    simulations: Vec<Simulation>,
    pipelines: Vec<(StepShader, Pipeline)>,
    fetches: Vec<Fetch>,
    pace: Pace,
    /// For each frame slot, the work that its steps were.
    recorded_work: [u64; FRAMES_IN_FLIGHT],
}

impl Steps {
    pub fn new(gpu: &Gpu) -> Self {
        let (simulations, pipelines, fetches, recorded_work) = Default::default();
        Self { simulations, pipelines, fetches, pace: Pace::new(gpu.info().timestamps), recorded_work }
    }

    pub fn bytes(&self) -> u64 {
        self.simulations.iter().map(|simulation| simulation.buffer.size()).sum()
    }

    /// The steps that are due and not taken, of all batches together.
    pub fn behind(&self) -> u64 {
        self.simulations.iter().map(|simulation| simulation.wanted - simulation.done).fold(0, u64::saturating_add)
    }

    /// Drops the device's copies. The steps start again, and catch up.
    pub fn forget(&mut self, frame: &mut Frame<'_>) {
        frame.retire(std::mem::take(&mut self.simulations));
        self.fetches.retain(|fetch| fetch.frame < frame.number);
    }

    /// Fails if a step has more due than one frame may catch up with. Unless `synced`, all will start again.
    pub fn check_catch_up(&self, scene: &Scene, synced: bool) -> Result<()> {
        scene.computes.iter().try_for_each(|running| {
            let wanted = running.steps_at(scene.ticks())?;
            let simulation = self.simulations.iter().find(|simulation| synced && simulation.serves(running, wanted));
            let due = wanted - simulation.map_or(0, |simulation| simulation.done);
            let what = "compute steps due at once (lower their rate, or draw frames on the way to this time)";
            Error::check_limit(what, usize::try_from(due).unwrap_or(usize::MAX), limits::DUE_STEPS)
        })
    }

    /// Does all that can fail, and the uploads.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, scene: &mut Scene) -> Result<()> {
        let unused =
            |(shader, _): &mut (StepShader, _)| !scene.computes.iter().any(|running| running.compute.shader == *shader);
        self.pipelines.extract_if(.., unused).for_each(|(_, pipeline)| frame.retire(pipeline));
        self.recorded_work[frame.slot()] = 0;
        let now = scene.ticks();
        for (index, running) in scene.computes.iter_mut().enumerate() {
            let wanted = running.steps_at(now)?;
            // The scene's list loses entries anywhere, and gains them at its end.
            match self.simulations[index..].iter().position(|simulation| simulation.serves(running, wanted)) {
                Some(later) => self.simulations.swap(index, index + later),
                None => self.simulations.insert(index, Simulation::start(frame, running)?),
            }
            let pipeline = self.pipeline_for(frame, &running.compute.shader)?;
            let simulation = &mut self.simulations[index];
            if simulation.params != running.compute.params {
                simulation.params.clone_from(&running.compute.params);
                simulation.send(frame, bytemuck::cast_slice(&simulation.params), 0)?;
            }
            simulation.seconds = running.compute.check()? as f32 / abi::TICKS_PER_SECOND as f32;
            (simulation.wanted, simulation.pipeline, simulation.is_shown) = (wanted, pipeline, false);

            for (reading, sent) in running.readings.iter_mut().filter(|(_, sent)| !sent) {
                let (gpu, agents) = (frame.commands.gpu(), simulation.first.len());
                let buffer =
                    Buffer::new(gpu, "a compute step's results", simulation.agent_bytes(), Location::GpuToCpu)?;
                self.fetches.push(Fetch {
                    frame: frame.number,
                    simulation: index,
                    agents,
                    buffer,
                    reading: reading.clone(),
                });
                *sent = true;
            }
        }
        self.simulations.drain(scene.computes.len()..).for_each(|simulation| frame.retire(simulation.buffer));
        Ok(())
    }

    /// The index of a shader's pipeline, which is made if it is new.
    fn pipeline_for(&mut self, frame: &Frame<'_>, shader: &StepShader) -> Result<usize> {
        if let Some(index) = self.pipelines.iter().position(|(made, _)| made == shader) {
            return Ok(index);
        }
        let pipeline = frame.kernels.layout.compute(Spirv { name: "step.comp", bytes: &shader.link()? }, &[])?;
        self.pipelines.push((shader.clone(), pipeline));
        // What was measured of other shaders says nothing of this one.
        (self.pace, self.recorded_work) = (Pace::new(frame.commands.gpu().info().timestamps), Default::default());
        Ok(self.pipelines.len() - 1)
    }

    /// Takes the due steps: all of them with a `catch_up`, and otherwise as many as one submission may.
    pub fn record(
        &mut self,
        frame: &Frame<'_>,
        store: &Store,
        scene: &Scene,
        catch_up: Option<CatchUp<'_>>,
    ) -> Result<()> {
        let due = self.behind();
        let mut work = self.advance(frame, store, scene);
        if let Some(CatchUp { flush, progress }) = catch_up.filter(|_| self.behind() > 0) {
            // The first wait is for the upload and the frame before too, and so is no measure of the steps.
            flush()?;
            while self.behind() > 0 {
                progress(StepProgress { done: due - self.behind(), due });
                let (more, started) = (self.advance(frame, store, scene), Instant::now());
                flush()?;
                self.pace.learn(more, started.elapsed());
            }
            progress(StepProgress { done: due, due });
            // The frame's timestamps span those waits.
            work = 0;
        }
        self.recorded_work[frame.slot()] = work;

        // An upload, or a step that is only partly taken, may have left other values in the columns.
        for (simulation, running) in self.simulations.iter().zip(&scene.computes) {
            if let Some(job) = job(&self.pipelines, simulation, running, store, scene).filter(|_| !simulation.is_shown)
            {
                simulation.dispatch(frame, &job, 0..simulation.first.len() as u64, 0.0);
            }
        }
        for fetch in self.fetches.iter().filter(|fetch| fetch.frame == frame.number && fetch.agents > 0) {
            let simulation = &self.simulations[fetch.simulation];
            let (src_offset, size) = (simulation.agents_after(simulation.done), simulation.agent_bytes());
            let region = vk::BufferCopy { src_offset, dst_offset: 0, size };
            frame.commands.copy(simulation.buffer.raw(), &fetch.buffer, &[region]);
        }
        Ok(())
    }

    /// Records one submission's steps, and returns the work that they are. Each batch in turn may take an equal share
    /// of what is left of the allowance.
    fn advance(&mut self, frame: &Frame<'_>, store: &Store, scene: &Scene) -> u64 {
        let is_behind = |simulation: &Simulation| simulation.done < simulation.wanted;
        let count = self.simulations.iter().filter(|simulation| is_behind(simulation)).count() as u64;
        let behind = self.simulations.iter_mut().zip(&scene.computes).filter(|(simulation, _)| is_behind(simulation));
        let mut work = 0;
        for ((simulation, running), sharers) in behind.zip((1..=count).rev()) {
            let allowance = (self.pace.allowance().saturating_sub(work) / sharers).max(DISPATCH_WORK);
            match job(&self.pipelines, simulation, running, store, scene) {
                Some(job) => work += simulation.advance(frame, &job, allowance, DISPATCHES.div_ceil(count)),
                None => simulation.done = simulation.wanted,
            }
        }
        work
    }

    /// Takes in how long a finished frame's steps took.
    pub fn learn(&mut self, frame: u64, took: Duration) {
        let work = self.recorded_work[frame as usize % FRAMES_IN_FLIGHT];
        if work > 0 {
            self.pace.learn(work, took);
        }
    }

    /// Answers the readings of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        for Fetch { agents, buffer, reading, .. } in self.fetches.extract_if(.., |fetch| fetch.frame <= number) {
            let records = buffer.mapped().chunks_exact(size_of::<AgentRecord>()).take(agents);
            reading.0.get_or_init(|| {
                Some(records.map(|bytes| bytemuck::pod_read_unaligned::<AgentRecord>(bytes).into()).collect())
            });
        }
    }
}

/// `None` if the batch is empty, and there is nothing to dispatch.
fn job<'a>(
    pipelines: &'a [(StepShader, Pipeline)],
    simulation: &Simulation,
    running: &Running,
    store: &Store,
    scene: &Scene,
) -> Option<Job<'a>> {
    let batch = scene.run(running.batch).ok().filter(|_| !simulation.first.is_empty())?;
    let [positions, poses, _, tints, ..] = store.columns(batch.group.0.index);
    let first = batch.slots().start as u64;
    let args = abi::StepArgs {
        positions: (positions + first * 8).into(),
        poses: (poses + first * 16).into(),
        tints: (tints + first * 4).into(),
        owns: running.compute.owns,
        ..Default::default()
    };
    Some(Job { pipeline: &pipelines[simulation.pipeline].1, args })
}
