//! Times the stages of each frame, and reads its counters back once it is done.

use super::budget::Watch;
use super::payoff::Outcome;
use super::scratch::{COUNTS, Pass};
use super::{Budgets, Counters, Frame, Invocations, Stage, Stats, Totals};
use crate::gpu::{self, Access, Buffer, Commands, FRAMES_IN_FLIGHT, Gpu, Location, Timestamps};
use crate::{Result, abi, profile};
use ash::vk;
use std::time::{Duration, Instant};

const MARKS: usize = Stage::ALL.len() + 1;

/// How often Tracy's idea of the device's clock is corrected for drift.
const CALIBRATION: Duration = Duration::from_secs(1);

/// The queries and counts of one frame in flight.
struct Slot {
    timestamps: Timestamps<MARKS>,
    invocations: Option<gpu::Invocations>,
    counts: Buffer,
    /// The stages that ran, each from its mark to the next.
    stages: Vec<Stage>,
    counters: Counters,
    pixels: u64,
}

/// Runs a frame's stages under their names.
pub(super) struct Stages<'a> {
    slot: &'a mut Slot,
    commands: &'a Commands,
}

impl Stages<'_> {
    pub fn run<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let _zone = profile::zone(stage.name());
        let invocations = self.slot.invocations.as_ref().filter(|_| stage == Stage::Draw);
        invocations.inspect(|query| query.begin(self.commands));
        let result = self.commands.labelled(stage.label(), work);
        invocations.inspect(|query| query.end(self.commands));
        self.slot.timestamps.mark(self.commands);
        self.slot.stages.push(stage);
        result
    }

    /// Sends what the GPU counted to where the CPU will find it.
    pub fn finish(self, pass: &Pass<'_>) {
        let region = vk::BufferCopy { src_offset: COUNTS, dst_offset: 0, size: size_of::<abi::Counts>() as u64 };
        self.commands.copy(pass.control.raw(), &self.slot.counts, &[region]);
        self.commands.barrier(Access::TRANSFER, Access::HOST);
        let recorded = self.commands.recorded();
        self.slot.pixels = (pass.record.size[0] * pass.record.size[1]) as u64;
        self.slot.counters = Counters {
            draw_calls: recorded.draws,
            dispatches: recorded.dispatches,
            pipeline_binds: recorded.pipeline_binds,
            descriptor_binds: recorded.descriptor_binds,
            ..Counters::default()
        };
    }
}

pub struct Meter {
    pub stats: Stats,
    pub totals: Totals,
    gpu: Gpu,
    slots: Vec<Slot>,
    watch: Watch,
    timeline: Option<(profile::GpuTimeline, Instant)>,
}

impl Meter {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let slot = |_| {
            Ok(Slot {
                timestamps: Timestamps::new(gpu)?,
                invocations: gpu::Invocations::new(gpu)?,
                counts: Buffer::new(gpu, "the counters", size_of::<abi::Counts>() as u64, Location::GpuToCpu)?,
                stages: Vec::with_capacity(MARKS),
                counters: Counters::default(),
                pixels: 0,
            })
        };
        let slots = (0..FRAMES_IN_FLIGHT).map(slot).collect::<Result<_>>()?;
        let (stats, totals, watch) = Default::default();
        Ok(Self { stats, totals, gpu: gpu.clone(), slots, watch, timeline: None })
    }

    pub(super) fn start<'a, 'f: 'a>(&'a mut self, frame: &Frame<'f>) -> Stages<'a> {
        let slot = &mut self.slots[frame.slot()];
        slot.stages.clear();
        slot.timestamps.start(frame.commands);
        Stages { slot, commands: frame.commands }
    }

    /// The counters of a frame in flight, for the CPU to add what it knows.
    pub(super) fn counters(&mut self, frame: u64) -> &mut Counters {
        &mut self.slots[frame as usize % FRAMES_IN_FLIGHT].counters
    }

    /// Makes the frame after the one in `stats`, which must be finished, the one in `stats`.
    pub(super) fn read_next(&mut self, budgets: &Budgets) -> Outcome {
        let frame = self.stats.frame + 1;
        let slot = &self.slots[frame as usize % FRAMES_IN_FLIGHT];
        let counts: abi::Counts = bytemuck::pod_read_unaligned(slot.counts.mapped());
        let counters = Counters {
            visible: counts.visible.into(),
            drawn: counts.drawn.into(),
            invalid: counts.invalid.into(),
            indirect_commands: counts.commands.into(),
            ..slot.counters
        };
        let invocations = slot.invocations.as_ref().and_then(gpu::Invocations::read);
        self.stats = Stats {
            frame,
            counters,
            invocations: invocations.map(|[triangles, vertices, fragments]| Invocations {
                triangles,
                vertices,
                fragments,
            }),
            over_budget: self.watch.check(frame, &counters, budgets),
            ..Stats::default()
        };
        self.totals.frames = frame;
        self.totals.counters.accumulate(&counters);
        self.totals.frames_over_budget += u64::from(self.stats.over_budget.any());

        if let Some(ticks) = slot.timestamps.ticks() {
            let ticks = &ticks[..=slot.stages.len()];
            let ms = |from: u64, to: u64| {
                to.wrapping_sub(from) as f64 * f64::from(self.gpu.adapter().timestamp_period) / 1e6
            };
            for (&stage, span) in slot.stages.iter().zip(ticks.windows(2)) {
                self.stats.stage_ms[stage as usize] = Some(ms(span[0], span[1]));
            }
            self.stats.gpu_ms = Some(ms(ticks[0], ticks[slot.stages.len()]));
            if profile::is_connected() {
                report_zones(&self.gpu, &mut self.timeline, &slot.stages, ticks);
            }
        }
        if profile::is_connected() {
            counters.plot();
        }
        let [visible_cost, drawn_cost] = bytemuck::cast(counts.costs);
        let occluded = slot.stages.contains(&Stage::Occlude);
        Outcome {
            frame,
            occluded,
            visible: counts.visible,
            drawn: counts.drawn,
            visible_cost,
            drawn_cost,
            pixels: slot.pixels,
        }
    }
}

/// Shows a finished frame on the device's row in Tracy: the upload, then the pass with its stages.
fn report_zones(gpu: &Gpu, timeline: &mut Option<(profile::GpuTimeline, Instant)>, stages: &[Stage], ticks: &[u64]) {
    let end = ticks[stages.len()];
    if timeline.is_none() {
        // Without calibrated timestamps, the end of a frame that has just finished is the best idea of now.
        let row =
            profile::GpuTimeline::new(&gpu.info().name, gpu.ticks_now().unwrap_or(end), gpu.adapter().timestamp_period);
        *timeline = row.map(|row| (row, Instant::now()));
    }
    let Some((row, calibrated)) = timeline else { return };
    if calibrated.elapsed() >= CALIBRATION {
        gpu.ticks_now().inspect(|&now| row.calibrate(now));
        *calibrated = Instant::now();
    }
    for (&stage, span) in stages.iter().zip(ticks.windows(2)) {
        if stage == Stage::Cull {
            row.begin("pass", span[0]);
        }
        row.begin(stage.name(), span[0]);
        row.end(span[1]);
    }
    row.end(end);
}
