//! One timed run of frames.

use super::{Sample, Workload};
use crate::{Camera, DispatchTime, Headless, Result, RgbaImage, Scene, Stats};
use std::time::{Duration, Instant};

/// The default warm-up lasts at least this many frames, and at least [`WARM_UP_TIME`]. That is enough for buffers to reach
/// their size, for the occlusion heuristic to settle, and for a GPU's clocks to rise.
const WARM_UP_FRAMES: usize = 2;
const WARM_UP_TIME: Duration = Duration::from_millis(300);

/// How long to measure.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Timed frames in each run. Without it, `budget` decides.
    pub frames: Option<usize>,
    /// How long each run times frames for. It times at least one.
    pub budget: Duration,
    /// Untimed frames before each run. By default, at least two frames and 0.3 s, and until
    /// [`Raster::Auto`](crate::Raster::Auto) has chosen.
    pub warmup: Option<usize>,
    /// How many times to build the scene and renderer afresh and time them. By default three, or one if `frames` is
    /// set.
    pub runs: Option<usize>,
}

impl Default for Plan {
    fn default() -> Self {
        Self { frames: None, budget: Duration::from_millis(1500), warmup: None, runs: None }
    }
}

/// A renderer that can be timed. [`Headless`] is one; implement it to time another by the same method.
pub trait Subject {
    /// Starts a frame, and returns its number, counting from 1.
    fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<u64>;
    /// Waits for a frame, and returns its stats.
    fn wait(&mut self, frame: u64) -> Result<Stats>;
    /// Waits for all frames, and returns the last one's picture, premultiplied.
    fn picture(&mut self) -> Result<RgbaImage>;
    /// The time of each dispatch of the frame that was last waited for, if the renderer measures them.
    fn dispatch_times(&self) -> &[DispatchTime] {
        &[]
    }
}

impl Subject for Headless {
    fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<u64> {
        self.draw(scene, camera)
    }

    fn wait(&mut self, frame: u64) -> Result<Stats> {
        self.wait(frame).copied()
    }

    fn picture(&mut self) -> Result<RgbaImage> {
        self.read_premultiplied()
    }

    fn dispatch_times(&self) -> &[DispatchTime] {
        self.dispatch_times()
    }
}

pub struct TimedFrame {
    pub sample: Sample,
    pub stats: Stats,
    pub dispatches: Vec<DispatchTime>,
}

/// The frames of one run, from a fresh scene and renderer.
pub struct TimedRun {
    pub frames: Vec<TimedFrame>,
    pub warmup: usize,
    /// When the first frame was seen to be finished.
    pub first_frame: Instant,
}

fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// A frame's wall time runs from seeing the one before it finish to seeing it finish, so the times add up to the
/// whole run. With `overlap` the next frame is prepared meanwhile, as in a game. `progress` gets the fraction done.
pub fn time(
    subject: &mut dyn Subject,
    workload: &mut Workload,
    plan: &Plan,
    overlap: bool,
    progress: &mut dyn FnMut(f64),
) -> Result<TimedRun> {
    let start = Instant::now();
    let mut run = TimedRun { frames: Vec::with_capacity(1 << 12), warmup: 0, first_frame: start };
    let mut last_seen = start;
    let mut timed = Duration::ZERO;
    // A frame's CPU time waits here, at its number's parity, until the frame has finished.
    let mut cpu_ms = [0.0; 2];
    for index in 0_u64.. {
        let began = Instant::now();
        if index > 0 {
            workload.advance()?;
        }
        let newest = subject.draw(&mut workload.scene, &workload.camera)?;
        cpu_ms[newest as usize % 2] = ms(began.elapsed());
        let frame @ 1.. = newest - u64::from(overlap) else { continue };
        let stats = subject.wait(frame)?;
        let now = Instant::now();
        let began = std::mem::replace(&mut last_seen, now);
        let took = now - began;
        if frame == 1 {
            run.first_frame = now;
        }

        // A trial of the rasterisers that starts later is part of what frames cost.
        let is_choosing = stats.choosing_raster && run.frames.is_empty();
        let by_default = is_choosing
            || run.warmup < WARM_UP_FRAMES
            || began.saturating_duration_since(run.first_frame) < WARM_UP_TIME;
        if plan.warmup.map_or(by_default, |frames| run.warmup < frames) {
            run.warmup += 1;
            continue;
        }
        timed += took;
        let sample = Sample { frame_ms: ms(took), cpu_ms: cpu_ms[frame as usize % 2], gpu_ms: stats.gpu_ms };
        run.frames.push(TimedFrame { sample, stats, dispatches: subject.dispatch_times().into() });
        let done =
            plan.frames.map_or(timed.div_duration_f64(plan.budget), |frames| run.frames.len() as f64 / frames as f64);
        progress(done.min(1.0));
        if done >= 1.0 {
            break;
        }
    }
    Ok(run)
}
