//! Repeats runs of a workload, and makes a record of them.

use super::dispatches::shader_times;
use super::timing::{TimedRun, time};
use super::{FORMAT_VERSION, Flags, Plan, Record, Sample, Setup, Subject, Summary, Workload};
use crate::{DeviceKind, Gpu, Headless, Result, RgbaImage, Settings, Stage};
use std::fmt;
use std::time::Instant;

/// Times workloads on one device.
#[non_exhaustive]
pub struct Bench {
    /// How long to measure.
    pub plan: Plan,
    /// Culling and budgets.
    pub settings: Settings,
    /// A function that is called between frames with how much of the workload is done, from 0 to 1. It should be quick.
    pub progress: Box<dyn FnMut(f64)>,
    gpu: Gpu,
}

/// A record, and the picture of the last frame drawn.
#[non_exhaustive]
pub struct Measured {
    /// The figures.
    pub record: Record,
    /// The last frame's picture, with straight alpha.
    pub picture: RgbaImage,
}

impl fmt::Debug for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bench").field("plan", &self.plan).field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl fmt::Debug for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Measured").field("record", &self.record).finish_non_exhaustive()
    }
}

impl Bench {
    /// A runner with the default plan and settings.
    pub fn new(gpu: &Gpu) -> Self {
        Self { plan: Plan::default(), settings: Settings::default(), progress: Box::new(|_| {}), gpu: gpu.clone() }
    }

    /// What a record of this workload would say of its circumstances.
    pub fn setup(&self, workload: &Workload) -> Setup {
        let info = self.gpu.info();
        let options = self.gpu.options();
        Setup {
            scene: workload.name.clone(),
            device: info.name.clone(),
            driver: info.driver.clone(),
            raster: self.settings.raster.name().into(),
            size: workload.camera.size,
            seed: workload.seed,
            initial_sprites: workload.scene.len(),
            flags: Flags {
                culling: self.settings.culling,
                art: workload.art.clone(),
                validate: options.validate,
                pipeline_statistics: options.pipeline_statistics,
                time_dispatches: self.settings.time_dispatches,
                count_fallback: !info.draw_indirect_count,
                eight_bit: self.settings.precision == crate::Precision::Target,
                unlit: self.settings.unlit,
                debug_build: cfg!(debug_assertions),
                cold: self.plan.warmup == Some(0),
            },
        }
    }

    /// Times throng on a workload, which `build` makes afresh for each run.
    pub fn run(&mut self, build: impl FnMut() -> Result<Workload>) -> Result<Measured> {
        let gpu = self.gpu.clone();
        let settings = self.settings;
        self.run_with(build, |workload| {
            let mut headless = Headless::on(&gpu, workload.camera.size)?;
            *headless.settings() = settings;
            Ok(headless)
        })
    }

    /// As [`Self::run`], with the renderer that `open` makes for each run.
    pub fn run_with<S: Subject>(
        &mut self,
        mut build: impl FnMut() -> Result<Workload>,
        mut open: impl FnMut(&Workload) -> Result<S>,
    ) -> Result<Measured> {
        let count = self.plan.runs.unwrap_or(if self.plan.frames.is_some() { 1 } else { 3 }).max(1);
        // A software device shares the CPU's cores: overlap gains nothing there, and would blur the CPU's times.
        let overlap = self.gpu.info().kind != DeviceKind::Software;
        let mut runs = Vec::new();
        loop {
            let mut workload = build()?;
            let setup = self.setup(&workload);
            let opened = Instant::now();
            let done = runs.len() as f64;
            let mut subject = open(&workload)?;
            let mut progress = |fraction| (self.progress)((done + fraction) / count as f64);
            runs.push(time(&mut subject, &mut workload, &self.plan, overlap, &mut progress)?);
            if runs.len() == count {
                let picture = crate::atlas::picture::straightened(subject.picture()?);
                return Ok(Measured { record: record(setup, &runs, opened), picture });
            }
        }
    }
}

/// Summarises the runs, of which there is at least one. `last_opened` is when the last run's renderer was created.
fn record(setup: Setup, runs: &[TimedRun], last_opened: Instant) -> Record {
    let last = &runs[runs.len() - 1];
    let stats = || runs.iter().flat_map(|run| &run.frames).map(|frame| &frame.stats);
    let samples: Vec<Sample> = runs.iter().flat_map(|run| &run.frames).map(|frame| frame.sample).collect();
    let frame_ms = Summary::of(samples.iter().map(|sample| sample.frame_ms)).unwrap_or_default();

    // The spread compares whole runs, or the thirds of a lone run.
    let parts: Vec<_> = match runs {
        [only] => only.frames.chunks(only.frames.len().div_ceil(3)).collect(),
        _ => runs.iter().map(|run| &run.frames[..]).collect(),
    };
    let means = || {
        parts
            .iter()
            .filter_map(|part| Summary::of(part.iter().map(|frame| frame.sample.frame_ms)))
            .map(|part| part.mean)
    };
    let spread = means().fold(0.0, f64::max) - means().fold(f64::INFINITY, f64::min);

    let stage_mean = |stage: Stage| {
        let total = stats().filter_map(|stats| stats.stage_ms(stage)).reduce(|sum, ms| sum + ms)?;
        Some((stage.name().to_owned(), total / samples.len() as f64))
    };
    Record {
        format_version: FORMAT_VERSION,
        throng_version: env!("CARGO_PKG_VERSION").into(),
        setup,
        counters: stats().next_back().map(|stats| stats.counters).unwrap_or_default(),
        runs: runs.len(),
        frames: samples.len(),
        warmup: last.warmup,
        frame_ms,
        cpu_ms: Summary::of(samples.iter().map(|sample| sample.cpu_ms)).unwrap_or_default(),
        gpu_ms: Summary::of(samples.iter().filter_map(|sample| sample.gpu_ms)),
        stage_ms: Stage::ALL.into_iter().filter_map(stage_mean).collect(),
        dispatch_ms: shader_times(runs.iter().flat_map(|run| &run.frames).map(|frame| &frame.dispatches[..])),
        spread_percent: (parts.len() > 1).then(|| spread / frame_ms.mean * 100.0),
        first_frame_ms: (last.first_frame - last_opened).as_secs_f64() * 1e3,
        frames_over_budget: stats().filter(|stats| stats.over_budget.any()).count(),
        holds_fps: None,
        samples,
    }
}
