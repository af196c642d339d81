//! `throng bench`.

use crate::claims::{self, Claims, OutputKind};
use crate::compare::Comparison;
use crate::measurer::Measurer;
use crate::output::{self, tell};
use crate::picture_format::PictureFormat;
use crate::renderer_options::RendererOptions;
use crate::scene_options::{SceneOptions, amount};
use crate::source::{SceneUse, Source};
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use throng::bench::{self as runner, Baseline, Measured, Plan, Record, Section, Setup};
use throng::demos::{self, Options};
use throng::formats::Loader;
use throng::{Error, Gpu, Raster, Result};

/// A parser for a number in a range, which may end in a percent sign.
pub fn within(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim_end_matches('%').parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("expected a number from {low} to {high}"))
    }
}

#[derive(clap::Args)]
pub struct BenchCommand {
    /// Built-in scenes or scene files [default: the standard set]
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// List the built-in scenes
    #[arg(long, exclusive = true)]
    list: bool,
    /// Time this many frames in each run, instead of as many as fit the time budget
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    frames: Option<NonZeroUsize>,
    /// The time budget of each run [default: 1.5]
    #[arg(long, value_name = "S", value_parser = within(0.001, 86_400.0))]
    seconds: Option<f64>,
    /// Untimed frames before each run [default: at least 2 frames and 0.3 s]
    #[arg(long, value_name = "N")]
    warmup: Option<usize>,
    /// How many times to build each scene afresh and time it [default: 3, or 1 with --frames]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Time each built-in scene at each of these sprite counts, such as 10k,100k,1M
    #[arg(long, value_name = "N,…", value_parser = amount, value_delimiter = ',', conflicts_with = "sprites")]
    sweep: Vec<usize>,
    /// Find the most sprites at which each built-in scene holds this frame rate
    #[arg(long, value_name = "FPS", value_parser = within(0.01, 1e6), conflicts_with_all = ["sprites", "sweep", "compare"])]
    hold_fps: Option<f64>,
    /// Write the records as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Put every frame's times in the JSON
    #[arg(long, requires = "json")]
    samples: bool,
    /// Show each change from these records beside the run-to-run spread, and what else differs
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// Exit with status 3 if a mean frame time rose by more than this
    #[arg(long, value_name = "PERCENT", value_parser = within(0.0, 1e9), requires = "compare")]
    fail_over: Option<f64>,
    /// Write one self-contained page with pictures and plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Save each scene's last frame in this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    renderer: RendererOptions,
}

/// All that one `throng bench` has measured.
struct Results {
    records: Vec<Record>,
    /// One section for each scene and rasteriser, at its greatest sprite count.
    sections: Vec<Section>,
}

impl BenchCommand {
    pub fn run(self) -> Result<ExitCode> {
        if self.list {
            output::print(demos::all().map(|demo| format!("{:<12}{}\n", demo.name, demo.about)).collect::<String>())?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut claims = self.claim_results()?;
        let loader = Loader::new().system_fonts(true);
        let baseline = self.compare.as_ref().map(Baseline::load).transpose()?;
        let comparison = baseline.map(|baseline| Comparison { baseline, fail_over: self.fail_over });
        let options = self.options.load(&loader)?;
        let mut sources = self
            .scenes
            .iter()
            .map(|scene| Source::find(scene.clone(), &options, self.options.level.as_deref()))
            .collect::<Result<Vec<_>>>()?;
        if sources.is_empty() {
            sources.extend(demos::STANDARD.map(Source::BuiltIn));
        }
        self.claim_pictures(&mut claims, &sources)?;

        let Results { records, sections } = self.renderer.with_gpu(|gpu| {
            let mut measurer = self.measurer(gpu, options);
            let mut setups = Vec::new();
            for settings in self.renderer.settings() {
                measurer.runner.settings = settings;
                setups.extend(self.check(&measurer, &loader, &sources)?);
            }
            if let Some(comparison) = &comparison {
                // The standard set may have grown since the baseline, but a scene that was asked for must be gated.
                comparison.check(&Vec::from_iter(&setups), !self.scenes.is_empty())?;
            }
            claims.read(loader.files())?;
            self.show(format!("{} ({})\n\n", gpu.info().name, gpu.info().driver))?;
            self.measure_all(&mut measurer, &sources)
        })?;

        self.show(runner::record_table(&records))?;
        if let Some(path) = &self.json {
            let mut saved = records.clone();
            if !self.samples {
                saved.iter_mut().for_each(|record| record.samples.clear());
            }
            output::save(path, &output::json(&saved)?)?;
        }
        let changes = comparison.as_ref().map(|comparison| comparison.baseline.changes(&records)).unwrap_or_default();
        if let Some(path) = &self.report {
            output::save(path, &runner::report_with_changes(&sections, &changes)?)?;
        }
        self.save_pictures(&sections)?;
        let Some(comparison) = &comparison else { return Ok(ExitCode::SUCCESS) };
        self.show(format!("\n{}", runner::change_table(&changes)))?;
        Ok(comparison.status(&changes))
    }

    /// Fails unless the records and the report can be written, and may replace what is there.
    fn claim_results(&self) -> Result<Claims> {
        if let Some(path) = self.json.as_ref().filter(|&path| output::is_dash(path) && self.report == self.json) {
            return Err(claims::clash(path));
        }
        let mut claims = Claims::default();
        claims.read(self.scenes.iter().chain(&self.options.art))?;
        // `--json` may replace the file that `--compare` reads, but not with `--fail-over`: a check that failed would
        // then pass when it was run again.
        claims.read(self.compare.iter().filter(|_| self.fail_over.is_some()))?;
        for (path, kind) in [(&self.json, OutputKind::Records), (&self.report, OutputKind::Report)] {
            if let Some(path) = path.as_ref().filter(|path| !output::is_dash(path)) {
                claims.write(path, kind)?;
            }
        }
        Ok(claims)
    }

    /// Creates the folder for the pictures, and fails unless each of them can be written there.
    fn claim_pictures(&self, claims: &mut Claims, sources: &[Source]) -> Result<()> {
        let Some(folder) = &self.pictures else { return Ok(()) };
        std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
        let rasters = BTreeSet::from_iter(self.renderer.settings().iter().map(|settings| settings.raster.name()));
        for scene in BTreeSet::from_iter(sources.iter().map(Source::name)) {
            for raster in &rasters {
                claims.write(&self.picture_path(folder, &scene, raster), OutputKind::Picture(PictureFormat::PNG))?;
            }
        }
        Ok(())
    }

    fn picture_path(&self, folder: &Path, scene: &str, raster: &str) -> PathBuf {
        // The whole name is kept, so that `level.json` cannot overwrite its own `level.png`.
        let name = scene.trim_start_matches(['.', '/']).replace(['/', '\\', ':'], "_");
        let names_raster = raster != Raster::default().name() && self.renderer.settings().len() > 1;
        folder.join(if names_raster { format!("{name}.{raster}.png") } else { format!("{name}.png") })
    }

    fn show(&self, text: String) -> Result<()> {
        output::show(text, self.json.iter().chain(&self.report))
    }

    fn measurer(&self, gpu: &Gpu, options: Options) -> Measurer {
        let mut runner = runner::Bench::new(gpu);
        runner.plan.frames = self.frames.map(Into::into);
        runner.plan.budget = self.seconds.map_or(Plan::default().budget, Duration::from_secs_f64);
        runner.plan.warmup = self.warmup;
        runner.plan.runs = self.runs.map(Into::into);
        Measurer::new(runner, options)
    }

    /// The sprite counts to time a scene at.
    fn counts(&self, source: &Source, options: &Options) -> Vec<Option<usize>> {
        match source {
            Source::BuiltIn(_) if !self.sweep.is_empty() => self.sweep.iter().copied().map(Some).collect(),
            _ => vec![options.sprites],
        }
    }

    /// Refuses, before anything is timed, what would fail afterwards. Returns the setups of the scenes that it built,
    /// which with `--compare` are all.
    fn check(&self, measurer: &Measurer, loader: &Loader, sources: &[Source]) -> Result<Vec<Setup>> {
        let mut setups = Vec::new();
        for source in sources {
            match source {
                Source::File { path, .. } if self.hold_fps.is_some() || !self.sweep.is_empty() => {
                    return Err(Error::file(
                        path,
                        "a file has a fixed number of sprites, so --sweep and --hold-fps need a built-in scene",
                    ));
                }
                Source::BuiltIn(_) if self.compare.is_none() => continue,
                _ => {}
            }
            for sprites in self.counts(source, &measurer.options) {
                let workload = source.build(loader, &measurer.options(sprites), SceneUse::Benchmark)?;
                setups.push(measurer.runner.setup(&workload));
            }
        }
        Ok(setups)
    }

    /// Times each scene with each rasteriser, at each of its sprite counts.
    fn measure_all(&self, measurer: &mut Measurer, sources: &[Source]) -> Result<Results> {
        let mut records = Vec::new();
        let mut sections = Vec::new();
        let all_settings = self.renderer.settings();
        for (source, &settings) in
            sources.iter().flat_map(|source| all_settings.iter().map(move |settings| (source, settings)))
        {
            measurer.runner.settings = settings;
            let mut results = match self.hold_fps {
                Some(fps) => Vec::from_iter(measurer.search(source, fps)?),
                None => self
                    .counts(source, &measurer.options)
                    .into_iter()
                    .map(|sprites| measurer.measure(source, sprites))
                    .collect::<Result<_>>()?,
            };
            records.extend(results.iter().map(|measured| measured.record.clone()));
            results.sort_by_key(|measured| measured.record.setup.initial_sprites);
            if let (Some(fps), Source::BuiltIn(demo)) = (self.hold_fps, source) {
                let most =
                    results.last().map_or("no".into(), |measured| measured.record.setup.initial_sprites.to_string());
                measurer.bar.suspend(|| {
                    self.show(format!(
                        "{} holds {fps} frames a second with {most} sprites, {}\n",
                        demo.name,
                        settings.raster.name()
                    ))
                })?;
            }
            let Some(Measured { record, picture, .. }) = results.pop() else { continue };
            let mut scaling: Vec<_> = results.into_iter().map(|measured| measured.record).collect();
            if self.report.is_some() && scaling.is_empty() && matches!(source, Source::BuiltIn(_)) {
                for divisor in [16, 4, 2] {
                    scaling.push(measurer.measure_briefly(source, record.setup.initial_sprites / divisor)?.record);
                }
            }
            sections.push(Section { record, picture, scaling });
        }
        Ok(Results { records, sections })
    }

    fn save_pictures(&self, sections: &[Section]) -> Result<()> {
        let Some(folder) = &self.pictures else { return Ok(()) };
        for Section { record, picture, .. } in sections {
            let path = self.picture_path(folder, &record.setup.scene, &record.setup.raster);
            throng::save_png(&path, picture)?;
            tell(format_args!("saved {}", path.display()));
        }
        Ok(())
    }
}
