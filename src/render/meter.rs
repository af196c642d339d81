//! Times the stages of each frame, and reads its counters back once it is done.

use super::budget::{Budgets, Watch};
use super::context::FrameContext;
use super::heuristic::Outcome;
use super::scratch::counts_of;
use super::stats::{Counters, Invocations, Stage, Stats, Totals};
use super::work::PassWork;
use crate::gpu::{self, Access, Buffer, Commands, FRAMES_IN_FLIGHT, Gpu, Location, Timestamps};
use crate::{Result, abi, limits, profile};
use ash::vk;
use std::time::{Duration, Instant};

/// The most timestamps that a frame of this many passes writes: a pass has up to six stages.
const fn marks(passes: usize) -> usize {
    4 + passes * 6
}

const COUNTS_BYTES: usize = size_of::<abi::Counts>();

/// How often Tracy's idea of the device's clock is corrected for drift.
const CALIBRATION: Duration = Duration::from_secs(1);

/// The queries and counts of one frame in flight.
struct Slot {
    timestamps: Timestamps,
    invocations: Option<gpu::Invocations>,
    counts: Buffer,
    /// The stages that ran, each from its mark to the next.
    stages: Vec<Stage>,
    counters: Counters,
    /// For each pass, its pixels and whether occlusion ran.
    passes: Vec<(u64, bool)>,
}

/// Runs a frame's stages under their names.
pub(super) struct StageTimer<'a> {
    slot: &'a mut Slot,
    commands: &'a Commands,
}

impl StageTimer<'_> {
    pub fn run<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let _zone = profile::zone(stage.name());
        let result = self.commands.labelled(stage.label(), work);
        self.slot.timestamps.mark(self.commands);
        self.slot.stages.push(stage);
        result
    }

    /// Has the device count what the draws do from here on. The frame must not be flushed after this.
    pub fn count_invocations(&self) {
        self.slot.invocations.as_ref().inspect(|query| query.begin(self.commands));
    }

    /// Sends what the GPU counted to where the CPU will find it.
    pub fn finish(self, control: &Buffer, passes: &[PassWork]) {
        self.slot.invocations.as_ref().inspect(|query| query.end(self.commands));
        self.slot.passes.clear();
        for work in passes {
            let (src_offset, dst_offset) = (counts_of(work.index), (work.index * COUNTS_BYTES) as u64);
            self.commands.copy(
                control.raw(),
                &self.slot.counts,
                &[vk::BufferCopy { src_offset, dst_offset, size: COUNTS_BYTES as u64 }],
            );
            self.slot.passes.push(((work.record.size[0] * work.record.size[1]) as u64, work.occluded()));
        }
        self.commands.barrier(Access::TRANSFER, Access::HOST);
        let recorded = self.commands.recorded();

        self.slot.counters = Counters {
            passes: passes.len() as u64,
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
                timestamps: Timestamps::new(gpu, marks(limits::PASSES))?,
                invocations: gpu::Invocations::new(gpu)?,
                counts: Buffer::new(gpu, "the counters", (limits::PASSES * COUNTS_BYTES) as u64, Location::GpuToCpu)?,
                stages: Vec::with_capacity(marks(1)),
                counters: Counters::default(),
                passes: Vec::with_capacity(1),
            })
        };
        let slots = (0..FRAMES_IN_FLIGHT).map(slot).collect::<Result<_>>()?;
        let (stats, totals, watch) = Default::default();
        Ok(Self { stats, totals, gpu: gpu.clone(), slots, watch, timeline: None })
    }

    pub(super) fn start<'a, 'f: 'a>(&'a mut self, frame: &FrameContext<'f>, passes: usize) -> StageTimer<'a> {
        let slot = &mut self.slots[frame.slot()];
        slot.stages.clear();
        slot.timestamps.start(frame.commands, marks(passes));
        StageTimer { slot, commands: frame.commands }
    }

    /// The counters of a frame in flight, for the CPU to add what it knows.
    pub(super) fn counters(&mut self, frame: u64) -> &mut Counters {
        &mut self.slots[frame as usize % FRAMES_IN_FLIGHT].counters
    }

    /// Makes the frame after the one in `stats`, which must be finished, the one in `stats`. Tells each pass's outcome,
    /// and returns the time of the first animation stage, which holds the compute steps if there are any.
    pub(super) fn read_next(&mut self, budgets: &Budgets, mut tell: impl FnMut(usize, Outcome)) -> Option<Duration> {
        let frame = self.stats.frame + 1;
        let slot = &mut self.slots[frame as usize % FRAMES_IN_FLIGHT];
        let mut counters = slot.counters;
        for (index, (&(pixels, occluded), bytes)) in
            slot.passes.iter().zip(slot.counts.mapped().chunks(COUNTS_BYTES)).enumerate()
        {
            let abi::Counts { visible_cost, drawn_cost, invalid, visible, drawn, commands } =
                bytemuck::pod_read_unaligned(bytes);
            counters.visible += u64::from(visible);
            counters.drawn += u64::from(drawn);
            counters.invalid += u64::from(invalid);
            counters.indirect_commands += u64::from(commands);
            let [visible_cost, drawn_cost] = [visible_cost, drawn_cost].map(bytemuck::cast);
            tell(index, Outcome { frame, occluded, visible, drawn, visible_cost, drawn_cost, pixels });
        }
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

        let mut first_animation = None;
        if let Some(ticks) = slot.timestamps.ticks() {
            let ms = |from: u64, to: u64| {
                to.wrapping_sub(from) as f64 * f64::from(self.gpu.adapter().timestamp_period) / 1e6
            };
            for (&stage, span) in slot.stages.iter().zip(ticks.windows(2)) {
                *self.stats.stage_ms[stage as usize].get_or_insert(0.0) += ms(span[0], span[1]);
                if stage == Stage::Animate {
                    first_animation.get_or_insert(Duration::from_secs_f64(ms(span[0], span[1]) / 1e3));
                }
            }
            self.stats.gpu_ms = Some(ms(ticks[0], ticks[slot.stages.len()]));
            if profile::is_connected() {
                report_zones(&self.gpu, &mut self.timeline, &slot.stages, ticks);
            }
        }
        if profile::is_connected() {
            counters.plot();
        }
        first_animation
    }
}

/// Shows a finished frame on the device's row in Tracy: the upload, then each pass with its stages.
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
        if matches!(stage, Stage::Draw | Stage::Tiles) {
            row.end(span[1]);
        }
    }
}
