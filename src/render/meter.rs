//! Times the stages of each frame, and reads its counters back once it is done.

use super::budget::{BudgetWarnings, Budgets};
use super::chooser::{Load, RasterChooser, Timing};
use super::context::FrameContext;
use super::dispatch_timer::{DispatchTime, DispatchTimer, TimedDispatch};
use super::heuristic::PassOutcome;
use super::plan::{self, Helper, PassPlan};
use super::scratch::counts_of;
use super::stats::{Counters, Stage, Stats, Totals};
use super::work::PassWork;
use crate::gpu::{Access, Buffer, Commands, FRAMES_IN_FLIGHT, Gpu, InvocationQuery, Location, Timestamps};
use crate::{Raster, Result, abi, limits, profile};
use ash::vk;
use std::cell::RefCell;
use std::ops::Range;
use std::time::{Duration, Instant};

/// The most timestamps that a frame of this many passes writes. A pass and its helpers run fewer stages than there are.
const fn most_timestamps(passes: usize) -> usize {
    4 + passes * Stage::ALL.len()
}

/// A pass with effects may have a second plan, for its HUD.
const MOST_OWN_PLANS: usize = 2 * limits::PASSES;

const COUNTS_BYTES: usize = size_of::<abi::Counts>();

/// A buffer for the counts of this many plans, or of a few more.
fn counts_buffer(gpu: &Gpu, plans: usize) -> Result<Buffer> {
    Buffer::new(gpu, "the counters", (plans.next_multiple_of(64) * COUNTS_BYTES) as u64, Location::GpuToCpu)
}

/// How often Tracy's idea of the device's clock is corrected for drift.
const CALIBRATION_INTERVAL: Duration = Duration::from_secs(1);

/// What the CPU knows of a pass when it records it.
#[derive(Clone, Copy)]
struct RecordedPass {
    pixels: u64,
    occluded: bool,
    /// Whether it drew with the chooser's rasteriser.
    is_auto: bool,
    helper: Option<Helper>,
}

/// A frame in which some pass drew with the chooser's rasteriser.
#[derive(Clone, Copy)]
struct AutoFrame {
    raster: Raster,
    /// When its recording ended.
    recorded: Instant,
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
    auto: Option<AutoFrame>,
}

/// Runs a frame's stages under their names.
pub(super) struct StageTimer<'a> {
    measurements: &'a mut FrameMeasurements,
    dispatch_timer: Option<&'a RefCell<DispatchTimer>>,
    commands: &'a Commands,
    /// The chooser's rasteriser for this frame.
    chosen: Raster,
    /// Whether a stage is running that takes in all others.
    is_merging: bool,
}

impl StageTimer<'_> {
    pub fn run<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        self.merge(stage, |_| work())
    }

    /// Runs a stage, and counts any stages that `work` runs as part of it.
    pub fn merge<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> T) -> T {
        if std::mem::replace(&mut self.is_merging, true) {
            return work(self);
        }
        let _zone = profile::zone(stage.name());
        let commands = self.commands;
        let result = commands.labelled(stage.label(), || work(self));
        self.is_merging = false;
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
    pub fn finish(self, control: &Buffer, plans: &[PassPlan], passes: &[PassWork]) {
        self.measurements.invocations.as_ref().inspect(|query| query.end(self.commands));
        self.measurements.passes.clear();
        let mut tiled_passes = 0;
        for (work, plan) in passes.iter().zip(plans) {
            let (src_offset, dst_offset) = (counts_of(work.index), (work.index * COUNTS_BYTES) as u64);
            self.commands.copy(
                control.raw(),
                &self.measurements.counts,
                &[vk::BufferCopy { src_offset, dst_offset, size: COUNTS_BYTES as u64 }],
            );
            let [width, height] = work.record.size;
            self.measurements.passes.push(RecordedPass {
                pixels: (width * height) as u64,
                occluded: work.occluded(),
                is_auto: plan.is_auto && !plan.is_empty(),
                helper: plan.part.helper(),
            });
            tiled_passes += u64::from(plan.tiled && !plan.is_empty() && plan.part.begins_pass());
        }
        // A stand-in's time says nothing about its rasteriser.
        let is_fair = !passes.iter().any(|work| work.has_stand_in);
        let is_auto = is_fair && self.measurements.passes.iter().any(|pass| pass.is_auto);
        self.measurements.auto = is_auto.then(|| AutoFrame { raster: self.chosen, recorded: Instant::now() });
        self.commands.barrier(Access::TRANSFER, Access::HOST);
        let recorded = self.commands.recorded();

        self.measurements.counters = Counters {
            passes: plans[..passes.len()].iter().filter(|plan| plan.part.begins_pass()).count() as u64,
            tiled_passes,
            draw_calls: recorded.draws,
            dispatches: recorded.dispatches,
            pipeline_binds: recorded.pipeline_binds,
            descriptor_binds: recorded.descriptor_binds,
            ..Counters::default()
        };
    }
}

/// Times frames by the CPU's clock, for a device without timestamps.
///
/// While the device is the bottleneck, these are its times. Otherwise they are the frame interval, which is the same
/// for both rasterisers, and so is no reason to change.
#[derive(Default)]
struct Stopwatch {
    /// When the last frame is taken to have ended.
    last_end: Option<Instant>,
}

impl Stopwatch {
    /// The time of the first of `count` frames that were all seen to be finished `now`. They share the wait equally.
    fn frame_time(&mut self, recorded: Instant, now: Instant, count: u64) -> Duration {
        let start = self.last_end.map_or(recorded, |last_end| last_end.max(recorded));
        let time = now.saturating_duration_since(start) / count as u32;
        self.last_end = Some(start + time);
        time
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
    pub(super) chooser: RasterChooser,
    stopwatch: Stopwatch,
    gpu: Gpu,
    slots: Vec<FrameMeasurements>,
    /// One for each frame in flight whose dispatches are timed.
    dispatch_timers: Vec<Option<RefCell<DispatchTimer>>>,
    budget_warnings: BudgetWarnings,
    tracy_row: Option<TracyRow>,
}

impl FrameMeasurements {
    fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            timestamps: Timestamps::new(gpu, most_timestamps(MOST_OWN_PLANS))?,
            invocations: InvocationQuery::new(gpu)?,
            counts: counts_buffer(gpu, 1)?,
            stages: Vec::with_capacity(most_timestamps(1)),
            counters: Counters::default(),
            passes: Vec::with_capacity(1),
            auto: None,
        })
    }
}

impl Meter {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let slots = (0..FRAMES_IN_FLIGHT).map(|_| FrameMeasurements::new(gpu)).collect::<Result<_>>()?;
        Ok(Self {
            stats: Stats::default(),
            dispatch_times: Vec::new(),
            totals: Totals::default(),
            chooser: RasterChooser::default(),
            stopwatch: Stopwatch::default(),
            gpu: gpu.clone(),
            slots,
            dispatch_timers: Default::default(),
            budget_warnings: BudgetWarnings::default(),
            tracy_row: None,
        })
    }

    /// Begins to measure a frame with these plans.
    pub(super) fn start<'a>(
        &'a mut self,
        frame: &mut FrameContext<'a>,
        plans: &[PassPlan],
        time_dispatches: bool,
    ) -> Result<StageTimer<'a>> {
        while self.slots.len() <= frame.slot {
            self.slots.push(FrameMeasurements::new(&self.gpu)?);
        }
        self.dispatch_timers.resize_with(self.slots.len(), || None);
        let dispatch_timer = &mut self.dispatch_timers[frame.slot];
        if !time_dispatches {
            *dispatch_timer = None;
        } else if dispatch_timer.is_none() {
            *dispatch_timer = Some(DispatchTimer::new(&self.gpu)?.into());
            self.dispatch_times.reserve(DispatchTime::MOST_IN_A_FRAME - self.dispatch_times.len());
        }
        frame.dispatch_timer = dispatch_timer.as_ref().inspect(|timer| timer.borrow_mut().start(frame.commands));

        let slot = &mut self.slots[frame.slot];
        if slot.counts.size() < (plans.len() * COUNTS_BYTES) as u64 {
            // The slot's last frame has finished, and has been read.
            slot.counts = counts_buffer(&self.gpu, plans.len())?;
        }
        slot.stages.clear();
        slot.timestamps.start(frame.commands, most_timestamps(plan::own_count(plans)));
        Ok(StageTimer {
            measurements: slot,
            dispatch_timer: frame.dispatch_timer,
            commands: frame.commands,
            chosen: self.chooser.raster(),
            is_merging: false,
        })
    }

    /// The counters of the frame in this frame slot, for the CPU to add what it knows.
    pub(super) fn counters(&mut self, frame_slot: usize) -> &mut Counters {
        &mut self.slots[frame_slot].counters
    }

    /// Advances `stats` by the frame in `frame_slot`, towards `finished`, the last that is finished. It gives each pass's outcome to
    /// `report`, and returns the time of the first animation stage, which holds the compute steps if there are any.
    pub(super) fn read_next(
        &mut self,
        frame_slot: usize,
        finished: u64,
        budgets: &Budgets,
        mut report: impl FnMut(usize, PassOutcome),
    ) -> Option<Duration> {
        let frame = self.stats.frame + 1;
        let slot = &mut self.slots[frame_slot];
        let mut counters = slot.counters;
        let mut auto_load = Load::default();
        for (index, (&RecordedPass { pixels, occluded, is_auto, helper }, bytes)) in
            slot.passes.iter().zip(slot.counts.mapped().chunks(COUNTS_BYTES)).enumerate()
        {
            let abi::Counts {
                visible_cost,
                drawn_cost,
                invalid,
                visible,
                drawn,
                commands,
                triangles,
                last_lap,
                lights,
                ..
            } = bytemuck::pod_read_unaligned(bytes);
            if helper.is_none() {
                counters.visible += u64::from(visible);
                counters.drawn += u64::from(drawn);
                counters.triangles += u64::from(triangles);
            }
            // The other helpers take sprites that the pass's own plan has counted.
            if matches!(helper, None | Some(Helper::Lights)) {
                counters.invalid += u64::from(invalid);
            }
            counters.lights += u64::from(lights);
            counters.indirect_commands += u64::from(commands);
            let [visible_cost, drawn_cost] = [visible_cost, drawn_cost].map(bytemuck::cast);
            report(index, PassOutcome { frame, occluded, visible, drawn, visible_cost, drawn_cost, pixels, last_lap });
            if is_auto {
                auto_load.sprites += f64::from(visible);
                auto_load.pixels += pixels as f64 + visible_cost as f64;
            }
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
            let timer = self.dispatch_timers[frame_slot].as_mut();
            let dispatches = timer.map(|timer| timer.get_mut().read()).into_iter().flatten();
            self.dispatch_times.extend(dispatches.clone().map(|(TimedDispatch { stage_index, shader }, ticks)| {
                DispatchTime { stage: slot.stages[stage_index], shader, ms: ms(ticks.start, ticks.end) }
            }));
            if profile::is_connected() {
                report_zones(&self.gpu, &mut self.tracy_row, &slot.stages, ticks, dispatches);
            }
        }
        if let Some(AutoFrame { raster, recorded }) = slot.auto {
            let ms = self.stats.gpu_ms.unwrap_or_else(|| {
                self.stopwatch.frame_time(recorded, Instant::now(), finished - frame + 1).as_secs_f64() * 1e3
            });
            self.stats.choosing_raster = !self.chooser.is_settled() || raster != self.chooser.raster();
            self.chooser.learn(raster, Timing { ms, load: auto_load });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stopwatch_leaves_out_queueing_and_idling_and_splits_a_shared_wait() {
        let (zero, mut stopwatch) = (Instant::now(), Stopwatch::default());
        let at = |ms| zero + Duration::from_millis(ms);
        let mut time = |recorded, now, count| stopwatch.frame_time(at(recorded), at(now), count).as_millis();
        assert_eq!([time(0, 10, 1), time(1, 25, 1), time(100, 104, 1)], [10, 15, 4]);
        assert_eq!([time(200, 220, 2), time(201, 220, 1)], [10, 10]);
    }
}
