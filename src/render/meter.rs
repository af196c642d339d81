//! Times the stages of each frame, and reads its counters back once it is done.

use super::budget::{BudgetWarnings, Budgets};
use super::context::FrameContext;
use super::dispatch_timer::{DispatchTime, DispatchTimer, TimedDispatch};
use super::heuristic::PassOutcome;
use super::scratch::counts_of;
use super::stats::{Counters, Stage, Stats, Totals};
use super::work::PassWork;
use crate::gpu::{Access, Buffer, Commands, FRAMES_IN_FLIGHT, Gpu, InvocationQuery, Location, Timestamps};
use crate::{Result, abi, limits, profile};
use ash::vk;
use std::cell::RefCell;
use std::ops::Range;
use std::time::{Duration, Instant};

/// The most timestamps that a frame of this many passes writes: a pass has up to six stages.
const fn most_timestamps(passes: usize) -> usize {
    4 + passes * 6
}

const COUNTS_BYTES: usize = size_of::<abi::Counts>();

/// How often Tracy's idea of the device's clock is corrected for drift.
const CALIBRATION_INTERVAL: Duration = Duration::from_secs(1);

/// What the CPU knows of a pass when it records it.
#[derive(Clone, Copy)]
struct RecordedPass {
    pixels: u64,
    occluded: bool,
}

/// The queries and counts of one frame in flight.
struct FrameMeasurements {
    timestamps: Timestamps,
    invocations: Option<InvocationQuery>,
    counts: Buffer,
    /// The stages that ran, each from its mark to the next.
    stages: Vec<Stage>,
    counters: Counters,
    passes: Vec<RecordedPass>,
}

/// Runs a frame's stages under their names.
pub(super) struct StageTimer<'a> {
    measurements: &'a mut FrameMeasurements,
    dispatch_timer: Option<&'a RefCell<DispatchTimer>>,
    commands: &'a Commands,
}

impl StageTimer<'_> {
    pub fn run<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let _zone = profile::zone(stage.name());
        let result = self.commands.labelled(stage.label(), work);
        self.measurements.timestamps.mark(self.commands);
        self.measurements.stages.push(stage);
        self.dispatch_timer.inspect(|timer| timer.borrow_mut().end_stage());
        result
    }

    /// Has the device count what the draws do from here on. The frame must not be flushed after this.
    pub fn count_invocations(&self) {
        self.measurements.invocations.as_ref().inspect(|query| query.begin(self.commands));
    }

    /// Sends what the GPU counted to where the CPU will find it.
    pub fn finish(self, control: &Buffer, passes: &[PassWork]) {
        self.measurements.invocations.as_ref().inspect(|query| query.end(self.commands));
        self.measurements.passes.clear();
        for work in passes {
            let (src_offset, dst_offset) = (counts_of(work.index), (work.index * COUNTS_BYTES) as u64);
            self.commands.copy(
                control.raw(),
                &self.measurements.counts,
                &[vk::BufferCopy { src_offset, dst_offset, size: COUNTS_BYTES as u64 }],
            );
            let [width, height] = work.record.size;
            self.measurements.passes.push(RecordedPass { pixels: (width * height) as u64, occluded: work.occluded() });
        }
        self.commands.barrier(Access::TRANSFER, Access::HOST);
        let recorded = self.commands.recorded();

        self.measurements.counters = Counters {
            passes: passes.len() as u64,
            draw_calls: recorded.draws,
            dispatches: recorded.dispatches,
            pipeline_binds: recorded.pipeline_binds,
            descriptor_binds: recorded.descriptor_binds,
            ..Counters::default()
        };
    }
}

/// The device's row in Tracy.
struct TracyRow {
    timeline: profile::GpuTimeline,
    /// When its clock was last corrected.
    calibrated: Instant,
}

/// Measures the frames in flight, and keeps the results of the finished ones.
pub struct Meter {
    pub stats: Stats,
    /// The dispatches of the frame that `stats` describes, if they were timed.
    pub dispatch_times: Vec<DispatchTime>,
    pub totals: Totals,
    gpu: Gpu,
    slots: Vec<FrameMeasurements>,
    /// One for each frame in flight whose dispatches are timed.
    dispatch_timers: [Option<RefCell<DispatchTimer>>; FRAMES_IN_FLIGHT],
    budget_warnings: BudgetWarnings,
    tracy_row: Option<TracyRow>,
}

impl Meter {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let slot = |_| {
            Ok(FrameMeasurements {
                timestamps: Timestamps::new(gpu, most_timestamps(limits::PASSES))?,
                invocations: InvocationQuery::new(gpu)?,
                counts: Buffer::new(gpu, "the counters", (limits::PASSES * COUNTS_BYTES) as u64, Location::GpuToCpu)?,
                stages: Vec::with_capacity(most_timestamps(1)),
                counters: Counters::default(),
                passes: Vec::with_capacity(1),
            })
        };
        let slots = (0..FRAMES_IN_FLIGHT).map(slot).collect::<Result<_>>()?;
        Ok(Self {
            stats: Stats::default(),
            dispatch_times: Vec::new(),
            totals: Totals::default(),
            gpu: gpu.clone(),
            slots,
            dispatch_timers: Default::default(),
            budget_warnings: BudgetWarnings::default(),
            tracy_row: None,
        })
    }

    /// Begins to measure a frame of this many passes.
    pub(super) fn start<'a>(
        &'a mut self,
        frame: &mut FrameContext<'a>,
        passes: usize,
        time_dispatches: bool,
    ) -> Result<StageTimer<'a>> {
        let dispatch_timer = &mut self.dispatch_timers[frame.slot()];
        if !time_dispatches {
            *dispatch_timer = None;
        } else if dispatch_timer.is_none() {
            *dispatch_timer = Some(DispatchTimer::new(&self.gpu)?.into());
        }
        frame.dispatch_timer = dispatch_timer.as_ref().inspect(|timer| timer.borrow_mut().start(frame.commands));

        let slot = &mut self.slots[frame.slot()];
        slot.stages.clear();
        slot.timestamps.start(frame.commands, most_timestamps(passes));
        Ok(StageTimer { measurements: slot, dispatch_timer: frame.dispatch_timer, commands: frame.commands })
    }

    /// The counters of a frame in flight, for the CPU to add what it knows.
    pub(super) fn counters(&mut self, frame: u64) -> &mut Counters {
        &mut self.slots[frame as usize % FRAMES_IN_FLIGHT].counters
    }

    /// Advances `stats` to the next frame, which must be finished. It gives each pass's outcome to `report`, and
    /// returns the time of the first animation stage, which holds the compute steps if there are any.
    pub(super) fn read_next(
        &mut self,
        budgets: &Budgets,
        mut report: impl FnMut(usize, PassOutcome),
    ) -> Option<Duration> {
        let frame = self.stats.frame + 1;
        let slot = &mut self.slots[frame as usize % FRAMES_IN_FLIGHT];
        let mut counters = slot.counters;
        for (index, (&RecordedPass { pixels, occluded }, bytes)) in
            slot.passes.iter().zip(slot.counts.mapped().chunks(COUNTS_BYTES)).enumerate()
        {
            let abi::Counts { visible_cost, drawn_cost, invalid, visible, drawn, commands } =
                bytemuck::pod_read_unaligned(bytes);
            counters.visible += u64::from(visible);
            counters.drawn += u64::from(drawn);
            counters.invalid += u64::from(invalid);
            counters.indirect_commands += u64::from(commands);
            let [visible_cost, drawn_cost] = [visible_cost, drawn_cost].map(bytemuck::cast);
            report(index, PassOutcome { frame, occluded, visible, drawn, visible_cost, drawn_cost, pixels });
        }
        let invocations = slot.invocations.as_ref().and_then(InvocationQuery::read);
        self.stats = Stats {
            frame,
            counters,
            invocations,
            over_budget: self.budget_warnings.check(frame, &counters, budgets),
            ..Stats::default()
        };
        self.totals.frames = frame;
        self.totals.counters.accumulate(&counters);
        self.totals.frames_over_budget += u64::from(self.stats.over_budget.any());

        self.dispatch_times.clear();
        let mut first_animation = None;
        if let Some(ticks) = slot.timestamps.ticks() {
            let ms = |from: u64, to: u64| {
                to.wrapping_sub(from) as f64 * f64::from(self.gpu.adapter().timestamp_period) / 1e6
            };
            for (&stage, bounds) in slot.stages.iter().zip(ticks.windows(2)) {
                *self.stats.stage_ms[stage as usize].get_or_insert(0.0) += ms(bounds[0], bounds[1]);
                if stage == Stage::Animate {
                    first_animation.get_or_insert(Duration::from_secs_f64(ms(bounds[0], bounds[1]) / 1e3));
                }
            }
            self.stats.gpu_ms = Some(ms(ticks[0], ticks[slot.stages.len()]));
            let timer = self.dispatch_timers[frame as usize % FRAMES_IN_FLIGHT].as_mut();
            let dispatches = timer.map(|timer| timer.get_mut().read()).into_iter().flatten();
            self.dispatch_times.extend(dispatches.clone().map(|(TimedDispatch { stage_index, shader }, ticks)| {
                DispatchTime { stage: slot.stages[stage_index], shader, ms: ms(ticks.start, ticks.end) }
            }));
            if profile::is_connected() {
                report_zones(&self.gpu, &mut self.tracy_row, &slot.stages, ticks, dispatches);
            }
        }
        if profile::is_connected() {
            counters.plot();
        }
        first_animation
    }
}

/// Shows a finished frame on the device's row in Tracy: the upload, then each pass with its stages, and in each stage
/// the dispatches that were timed.
fn report_zones(
    gpu: &Gpu,
    row: &mut Option<TracyRow>,
    stages: &[Stage],
    ticks: &[u64],
    dispatches: impl Iterator<Item = (TimedDispatch, Range<u64>)>,
) {
    let end = ticks[stages.len()];
    if row.is_none() {
        // Without calibrated timestamps, the end of a frame that has just finished is the best idea of now.
        let timeline =
            profile::GpuTimeline::new(&gpu.info().name, gpu.ticks_now().unwrap_or(end), gpu.adapter().timestamp_period);
        *row = timeline.map(|timeline| TracyRow { timeline, calibrated: Instant::now() });
    }
    let Some(TracyRow { timeline, calibrated }) = row else { return };
    if calibrated.elapsed() >= CALIBRATION_INTERVAL {
        gpu.ticks_now().inspect(|&now| timeline.calibrate(now));
        *calibrated = Instant::now();
    }
    let mut dispatches = dispatches.peekable();
    for (index, (&stage, bounds)) in stages.iter().zip(ticks.windows(2)).enumerate() {
        if stage == Stage::Cull {
            timeline.begin("pass", bounds[0]);
        }
        timeline.begin(stage.name(), bounds[0]);
        while let Some((dispatch, ticks)) = dispatches.next_if(|(dispatch, _)| dispatch.stage_index == index) {
            timeline.begin(dispatch.shader, ticks.start);
            timeline.end(ticks.end);
        }
        timeline.end(bounds[1]);
        if matches!(stage, Stage::Draw | Stage::Tiles) {
            timeline.end(bounds[1]);
        }
    }
}
