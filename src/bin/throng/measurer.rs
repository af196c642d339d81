//! Timing scenes for `throng bench`, with a progress bar.

use crate::source::{SceneUse, Source};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;
use throng::bench::{self as runner, Measured};
use throng::demos::Options;
use throng::formats::Loader;
use throng::{Result, escape};

/// The runner, with what it needs to time a scene at any sprite count.
pub struct Measurer {
    pub runner: runner::Bench,
    pub options: Options,
    pub bar: ProgressBar,
}

impl Measurer {
    pub fn new(mut runner: runner::Bench, options: Options) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear);
        // Drawing then happens on the bar's own thread, not between timed frames.
        bar.enable_steady_tick(Duration::from_millis(200));
        let shown = bar.clone();
        runner.progress = Box::new(move |done| shown.set_position((done * 100.0) as u64));
        Self { runner, options, bar }
    }

    pub fn options(&self, sprites: Option<usize>) -> Options {
        Options { sprites, ..self.options.clone() }
    }

    pub fn measure(&mut self, source: &Source, sprites: Option<usize>) -> Result<Measured> {
        let options = self.options(sprites);
        self.bar.set_position(0);
        self.runner.run(|| {
            let workload = source.build(&Loader::new().system_fonts(true), &options, SceneUse::Benchmark)?;
            self.bar.set_message(format!("{}, {} sprites", escape::line(&workload.name), workload.scene.len()));
            Ok(workload)
        })
    }

    /// Times one short run, for a point on a scaling curve or a trial of a search.
    pub fn measure_briefly(&mut self, source: &Source, sprites: usize) -> Result<Measured> {
        let plan = self.runner.plan;
        self.runner.plan.runs = Some(1);
        self.runner.plan.budget = plan.budget / 2;
        let measured = self.measure(source, Some(sprites));
        self.runner.plan = plan;
        measured
    }

    /// Finds the most sprites at which a scene holds a frame rate, and returns the measurement at that count.
    pub fn search(&mut self, source: &Source, fps: f64) -> Result<Option<Measured>> {
        let trial =
            |sprites| self.measure_briefly(source, sprites).map(|measured| (measured.record.frame_ms.mean, measured));
        let mut best = runner::most_that_hold(1e3 / fps, trial)?.map(|(_, measured)| measured);
        if let Some(measured) = &mut best {
            measured.record.holds_fps = Some(fps);
        }
        Ok(best)
    }
}
