//! Runs users' compute steps. Each has a buffer of its own, so nothing that happens to its group can touch its state.

use super::Frame;
use super::kernels::Size;
use super::store::Store;
use crate::abi::{self, AgentRecord};
use crate::gpu::{Access, Buffer, Location, Pipeline, Spirv};
use crate::scene::motion::compute::{Reading, Running};
use crate::{Result, Scene, StepShader, limits};
use ash::vk;
use glam::Vec4;
use std::sync::Arc;

/// The most ticks that one frame catches up with: a minute.
const CATCH_UP: u64 = 60 * abi::TICKS_PER_SECOND as u64;
const PARAM_BYTES: u64 = (limits::PARAMS * size_of::<Vec4>()) as u64;

/// The device's side of a step.
struct Run {
    first: Arc<Vec<AgentRecord>>,
    /// The parameters, and then two halves, each of agents and sums, between which the steps go back and forth.
    buffer: Buffer,
    sums: usize,
    params: Vec<Vec4>,
    /// The steps that are done or were skipped, and the half that has their results.
    done: u64,
    half: u64,
    /// Which of the pipelines it uses, and the steps that this frame takes.
    pipeline: usize,
    due: std::ops::Range<u64>,
    seconds: f32,
}

impl Run {
    fn agent_bytes(&self) -> u64 {
        size_of_val(&self.first[..]) as u64
    }

    fn sum_bytes(&self) -> u64 {
        (self.sums as u64 * 4).next_multiple_of(16).max(16)
    }

    /// Where a half's agents start.
    fn at(&self, half: u64) -> u64 {
        PARAM_BYTES + half * (self.agent_bytes() + self.sum_bytes())
    }

    fn send(&self, frame: &mut Frame<'_>, bytes: &[u8], dst_offset: u64) -> Result<()> {
        if !bytes.is_empty() {
            let staged = frame.belt.write(frame.commands.gpu(), bytes)?;
            frame.commands.copy(
                staged.buffer,
                &self.buffer,
                &[vk::BufferCopy { src_offset: staged.offset, dst_offset, size: bytes.len() as u64 }],
            );
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Steps {
    /// In the order of the scene's.
    runs: Vec<Run>,
    pipelines: Vec<(StepShader, Pipeline)>,
    /// Each with its frame, its run's index in that frame, and how many agents it fetches into its buffer.
    readings: Vec<(u64, usize, usize, Buffer, Reading)>,
}

impl Steps {
    pub fn bytes(&self) -> u64 {
        self.runs.iter().map(|run| run.buffer.size()).sum()
    }

    /// Drops the device's copies. The steps start again, and catch up.
    pub fn forget(&mut self, frame: &mut Frame<'_>) {
        frame.retire(std::mem::take(&mut self.runs));
        self.readings.retain(|reading| reading.0 < frame.number);
    }

    /// Does all that can fail, and the uploads.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, scene: &mut Scene) -> Result<()> {
        let unused =
            |(shader, _): &mut (StepShader, _)| !scene.computes.iter().any(|running| running.compute.shader == *shader);
        self.pipelines.extract_if(.., unused).for_each(|(_, pipeline)| frame.retire(pipeline));
        let now = scene.ticks();
        for (index, running) in scene.computes.iter_mut().enumerate() {
            let period = running.compute.check()?;
            let (wanted, most) =
                (now.saturating_sub(running.start) / u64::from(period), CATCH_UP.div_ceil(period.into()));
            // When the clock has gone back, it starts again if it can catch up, and otherwise goes on as it is.
            let serves = |run: &Run| Arc::ptr_eq(&run.first, &running.first) && (run.done <= wanted || wanted > most);
            // The scene's list loses entries anywhere, and gains them at its end.
            let found = self.runs[index..].iter().position(serves);
            match found {
                Some(later) => self.runs.swap(index, index + later),
                None => self.runs.insert(index, start(frame, running)?),
            }
            let run = &mut self.runs[index];
            if run.params != running.compute.params {
                run.params.clone_from(&running.compute.params);
                run.send(frame, bytemuck::cast_slice(&run.params), 0)?;
            }
            if wanted < run.done || wanted - run.done > most {
                log::warn!("a compute step skips from step {} to {wanted}: it can replay a minute at most", run.done);
                run.done = wanted;
            }
            run.seconds = period as f32 / abi::TICKS_PER_SECOND as f32;
            run.due = std::mem::replace(&mut run.done, wanted)..wanted;

            let shader = &running.compute.shader;
            run.pipeline = self.pipelines.iter().position(|(made, _)| made == shader).unwrap_or(self.pipelines.len());
            if run.pipeline == self.pipelines.len() {
                self.pipelines.push((
                    shader.clone(),
                    frame.kernels.layout.compute(Spirv { name: "step.comp", bytes: &shader.link()? }, &[])?,
                ));
            }
            for (reading, sent) in running.readings.iter_mut().filter(|(_, sent)| !sent) {
                let buffer = Buffer::new(
                    frame.commands.gpu(),
                    "a compute step's results",
                    run.agent_bytes(),
                    Location::GpuToCpu,
                )?;
                self.readings.push((frame.number, index, run.first.len(), buffer, reading.clone()));
                *sent = true;
            }
        }
        self.runs.drain(scene.computes.len()..).for_each(|run| frame.retire(run.buffer));
        Ok(())
    }

    pub fn record(&mut self, frame: &Frame<'_>, store: &Store, scene: &Scene) {
        let both = Access::TRANSFER | Access::COMPUTE;
        for (run, running) in self.runs.iter_mut().zip(&scene.computes) {
            let Ok(batch) = scene.run(running.batch) else { continue };
            let [positions, poses, _, tints, ..] = store.columns(batch.group.0.index);
            let (first, count) = (batch.slots().start as u64, run.first.len() as u32);
            // With no step due, one dispatch still puts the results back over whatever was uploaded.
            for step in run.due.clone().map(Some).chain(run.due.is_empty().then_some(None)) {
                let (before, after) = (run.at(run.half), run.at(1 - run.half));
                let args = abi::StepArgs {
                    positions: (positions + first * 8).into(),
                    poses: (poses + first * 16).into(),
                    tints: (tints + first * 4).into(),
                    before: run.buffer.at(before),
                    after: run.buffer.at(after),
                    sums_before: run.buffer.at(before + run.agent_bytes()),
                    sums: run.buffer.at(after + run.agent_bytes()),
                    params: run.buffer.at(0),
                    count,
                    sum_count: run.sums as u32,
                    param_count: run.params.len() as u32,
                    owns: running.compute.owns,
                    number: step.unwrap_or(0) as u32,
                    seconds: step.map_or(0.0, |_| run.seconds),
                };
                if step.is_some() && run.sums > 0 {
                    frame.commands.zero(&run.buffer, after + run.agent_bytes(), run.sum_bytes());
                    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
                }
                run.half ^= u64::from(step.is_some());
                frame.run(&self.pipelines[run.pipeline].1, &args, Size::Threads(count));
                frame.commands.barrier(Access::COMPUTE, both | Access::GEOMETRY);
            }
        }
        for (_, index, _, buffer, _) in
            self.readings.iter().filter(|reading| reading.0 == frame.number && reading.2 > 0)
        {
            let run = &self.runs[*index];
            frame.commands.copy(
                run.buffer.raw(),
                buffer,
                &[vk::BufferCopy { src_offset: run.at(run.half), dst_offset: 0, size: run.agent_bytes() }],
            );
        }
    }

    /// Answers the readings of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        for (_, _, count, buffer, reading) in self.readings.extract_if(.., |reading| reading.0 <= number) {
            let records = buffer.mapped().chunks_exact(size_of::<AgentRecord>()).take(count);
            reading.0.get_or_init(|| {
                Some(records.map(|bytes| bytemuck::pod_read_unaligned::<AgentRecord>(bytes).into()).collect())
            });
        }
    }
}

fn start(frame: &mut Frame<'_>, running: &Running) -> Result<Run> {
    let (first, sums) = (running.first.clone(), running.compute.sums);
    let bytes = PARAM_BYTES + 2 * (size_of_val(&first[..]) + sums * 4 + 16) as u64;
    let buffer = Buffer::new(frame.commands.gpu(), "a compute step's state", bytes, Location::GpuOnly)?;
    let run = Run { first, buffer, sums, params: Vec::new(), done: 0, half: 0, pipeline: 0, due: 0..0, seconds: 0.0 };
    run.send(frame, bytemuck::cast_slice(&run.first), run.at(0))?;
    frame.commands.zero(&run.buffer, run.at(0) + run.agent_bytes(), run.sum_bytes());
    Ok(run)
}
