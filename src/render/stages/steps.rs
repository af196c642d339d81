//! Takes the steps of users' compute shaders that are due.
//!
//! A submission takes only as many as its [pace](crate::render::pace) allows, and may end part way through one. The
//! rest wait for the next frame, or for the next submission of this frame if the caller offers a [`CatchUp`].

use crate::gpu::{Access, Pipeline};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::mirror::simulations::{Simulation, Simulations};
use crate::{Result, abi};
use ash::vk;
use std::ops::Range;
use std::time::Instant;

/// The most sprites in one dispatch, so that a driver can interrupt even one step of a vast batch.
const DISPATCH_AGENTS: u64 = 1 << 20;
/// The least work that a dispatch counts as, because of its barrier and its place in the command buffer.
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

/// Takes the due steps: all of them with a `catch_up`, and otherwise as many as one submission may.
pub fn take_steps(
    frame: &FrameContext<'_>,
    simulations: &mut Simulations,
    catch_up: Option<CatchUp<'_>>,
) -> Result<()> {
    let due = simulations.behind();
    let mut work = fill_submission(frame, simulations);
    if let Some(CatchUp { flush, progress }) = catch_up.filter(|_| simulations.behind() > 0) {
        // The first wait also covers the upload and the frame before, so it does not measure the steps.
        flush()?;
        while simulations.behind() > 0 {
            progress(StepProgress { done: due - simulations.behind(), due });
            let (more, started) = (fill_submission(frame, simulations), Instant::now());
            flush()?;
            simulations.pace.learn(more, started.elapsed());
        }
        progress(StepProgress { done: due, due });
        // The frame's timestamps span those waits, so nothing must be learnt from them.
        work = 0;
    }
    simulations.recorded_work[frame.slot] = work;

    // An upload, or a step that is only partly taken, may have left other values in the streams.
    for simulation in simulations.list.iter().filter(|simulation| !simulation.is_shown && simulation.args.count > 0) {
        let pipeline = &simulations.pipelines[simulation.pipeline].pipeline;
        dispatch(frame, simulation, pipeline, 0..simulation.args.count.into(), 0.0);
    }
    for reading in simulations.readings.iter().filter(|reading| reading.frame == frame.number && reading.agents > 0) {
        let simulation = &simulations.list[reading.simulation];
        let (src_offset, size) = (simulation.agents_after(simulation.done), simulation.agent_bytes());
        frame.commands.copy(
            simulation.buffer.raw(),
            &reading.buffer,
            &[vk::BufferCopy { src_offset, dst_offset: 0, size }],
        );
    }
    Ok(())
}

/// Records one submission's steps, and returns how much work they are. Each batch in turn may take an equal share of
/// what is left of the allowance.
fn fill_submission(frame: &FrameContext<'_>, Simulations { list, pipelines, pace, .. }: &mut Simulations) -> u64 {
    let is_behind = |simulation: &Simulation| simulation.done < simulation.wanted;
    let count = list.iter().filter(|simulation| is_behind(simulation)).count() as u64;
    let mut work = 0;
    for (simulation, sharers) in list.iter_mut().filter(|simulation| is_behind(simulation)).zip((1..=count).rev()) {
        let allowance = (pace.allowance().saturating_sub(work) / sharers).max(DISPATCH_WORK);
        let pipeline = &pipelines[simulation.pipeline].pipeline;
        work += advance(frame, simulation, pipeline, allowance, DISPATCHES.div_ceil(count));
    }
    work
}

/// Records due steps until `allowance` is spent or `dispatches` are made, and returns how much work they are.
fn advance(
    frame: &FrameContext<'_>,
    simulation: &mut Simulation,
    pipeline: &Pipeline,
    allowance: u64,
    dispatches: u64,
) -> u64 {
    let count = u64::from(simulation.args.count);
    let mut work = 0;
    let mut began_a_step = false;
    for _ in 0..dispatches {
        if simulation.done == simulation.wanted || work >= allowance {
            break;
        }
        let first = simulation.agents_ahead;
        if first == 0 && simulation.args.sum_count > 0 {
            frame.commands.zero(&simulation.buffer, simulation.sums_after(simulation.done + 1), simulation.sum_bytes());
            frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
        }
        began_a_step |= first == 0;
        let end = count.min(first + (allowance - work).clamp(DISPATCH_WORK, DISPATCH_AGENTS));
        dispatch(frame, simulation, pipeline, first..end, simulation.args.seconds);
        work += (end - first).max(DISPATCH_WORK);
        simulation.done += u64::from(end == count);
        simulation.agents_ahead = end % count;
        simulation.is_shown = began_a_step && end == count;
    }
    work
}

/// Has some agents take the next step. With no `seconds`, their streams get the last step's results instead.
fn dispatch(frame: &FrameContext<'_>, simulation: &Simulation, pipeline: &Pipeline, agents: Range<u64>, seconds: f32) {
    let Simulation { buffer, done, .. } = simulation;
    let args = abi::StepArgs {
        before: buffer.at(simulation.agents_after(*done)),
        after: buffer.at(simulation.agents_after(done + 1)),
        sums_before: buffer.at(simulation.sums_after(*done)),
        sums: buffer.at(simulation.sums_after(done + 1)),
        number: *done as u32,
        seconds,
        first_agent: agents.start as u32,
        end_agent: agents.end as u32,
        ..simulation.args
    };
    frame.dispatch_pipeline(pipeline, &args, DispatchSize::Threads(args.end_agent - args.first_agent));
    frame.commands.barrier(Access::COMPUTE, Access::TRANSFER | Access::COMPUTE | Access::GEOMETRY);
}
