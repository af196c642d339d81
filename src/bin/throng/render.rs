//! `throng render`.

use crate::claims::{Claims, OutputKind};
use crate::frame_rate::FrameRate;
use crate::output;
use crate::picture_format::PictureFormat;
use crate::renderer_options::RendererOptions;
use crate::scene_options::SceneOptions;
use crate::sequence::{self, Sequence};
use crate::source::{SceneUse, Source};
use indicatif::{ProgressBar, ProgressIterator, ProgressStyle};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use throng::bench::Workload;
use throng::formats::Loader;
use throng::{Error, Headless, Result, StepProgress, save};

#[derive(clap::Args)]
pub struct RenderCommand {
    /// A built-in scene (see `throng bench --list`), a scene file, a map, an atlas, a skeleton or a font
    scene: PathBuf,
    /// Where to write the picture: a .png, .jpg, .webp, .gif, .bmp or .tga file. With --frames: a name such as
    /// f_%05d.png, or - for raw frames on standard output
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Draw the scene as it is after this many frames
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u64,
    /// Draw each frame from A until before B
    #[arg(long, value_name = "A..B", value_parser = sequence::range, conflicts_with_all = ["frame", "stats"])]
    frames: Option<Range<u64>>,
    /// Frames for each second of the scene's clock, such as 30, 29.97 or 30000/1001
    #[arg(long, value_name = "RATE", default_value = "60")]
    fps: FrameRate,
    /// Print the frame's counters as JSON
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    renderer: RendererOptions,
}

/// What the command writes.
enum Product {
    Picture(PictureFormat),
    Sequence(Sequence),
}

impl RenderCommand {
    pub fn run(self) -> Result<ExitCode> {
        let mut claims = Claims::default();
        claims.read(self.options.art.iter().chain([&self.scene]))?;
        let product = self.product(&mut claims)?;
        let loader = Loader::new().system_fonts(true);
        let options = self.options.load(&loader)?;
        let source = Source::find(self.scene.clone(), &options, self.options.level.as_deref())?;
        let mut workload = source.build(&loader, &options, SceneUse::Picture)?;
        claims.read(loader.files())?;
        self.renderer.with_gpu(|gpu| {
            let too_large = |error| Error::Invalid(format!("{}: {error}; choose a smaller --size", workload.name));
            let mut headless = Headless::on(gpu, workload.camera.size).map_err(too_large)?;
            *headless.settings() = self.renderer.only_settings()?;
            headless.on_catch_up(catch_up_reporter()?);
            self.advance_to_first_frame(&mut headless, &mut workload)?;
            match product {
                Product::Picture(format) => {
                    draw(&mut headless, &mut workload)?;
                    save::write(&self.output, &format.encode(&headless.read()?, &self.output)?)?;
                }
                Product::Sequence(sequence) => match record(&mut headless, &mut workload, sequence, self.fps) {
                    // The program that reads the frames has closed the pipe, which is no error.
                    Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {}
                    result => result?,
                },
            }
            let mut stats = *headless.finish()?;
            stats.frame = self.frame;
            if let invalid @ 1.. = stats.counters.invalid {
                output::tell(format_args!(
                    "warn: sprites skipped for a value that is not finite, or a missing image or material: {invalid}"
                ));
            }
            if self.stats {
                output::print(output::json(&stats)?)?;
            }
            Ok(ExitCode::SUCCESS)
        })
    }

    /// Fails unless the output can be written, and may replace what is there.
    fn product(&self, claims: &mut Claims) -> Result<Product> {
        if let Some(frames) = self.frames.clone() {
            return Sequence::new(frames, &self.output, claims).map(Product::Sequence);
        }
        if output::is_dash(&self.output) {
            return Err(Error::Invalid(
                "a picture goes to a file, and only --frames to standard output; a file named - is ./-".into(),
            ));
        }
        let format = PictureFormat::of(&self.output);
        // That a file would be lost says more about the mistake than its extension does.
        claims.write(&self.output, OutputKind::Picture(*format.as_ref().unwrap_or(&PictureFormat::PNG)))?;
        format.map(Product::Picture)
    }

    /// Advances the scene to the first frame that is written. Earlier frames are drawn only if that frame depends on
    /// them.
    fn advance_to_first_frame(&self, headless: &mut Headless, workload: &mut Workload) -> Result<()> {
        let first = self.frames.as_ref().map_or(self.frame, |frames| frames.start);
        let has_history = workload.scene.has_history();
        let bar = if has_history { progress_bar(first, "earlier frames".into())? } else { ProgressBar::hidden() };
        for frame in 0..first {
            // The counters should tell what this frame costs, not what loading the scene does.
            let for_counters = frame + 1 == first && self.stats;
            if has_history || for_counters {
                draw(headless, workload)?;
                bar.inc(1);
            }
            workload.advance_to(self.fps.time_of(frame + 1))?;
        }
        Ok(())
    }
}

/// A progress bar, which shows only in a terminal.
fn progress_bar(frames: u64, message: String) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .map_err(|error| Error::Other(error.into()))?;
    Ok(ProgressBar::new(frames).with_style(style).with_message(message))
}

/// Shows the progress of compute steps that take a while: as a bar in a terminal, and elsewhere as a line now and then.
fn catch_up_reporter() -> Result<impl FnMut(StepProgress) + Send> {
    const QUIET: Duration = Duration::from_secs(2);
    let bar = progress_bar(0, "compute steps".into())?;
    // When the current catch-up began, or was last reported.
    let mut silent_since = None;
    Ok(move |StepProgress { done, due, .. }| {
        if done == due {
            silent_since = None;
            bar.finish_and_clear();
        } else if !bar.is_hidden() {
            if bar.is_finished() {
                bar.reset();
            }
            bar.set_length(due);
            bar.set_position(done);
        } else if silent_since.get_or_insert_with(Instant::now).elapsed() >= QUIET {
            silent_since = Some(Instant::now());
            output::tell(format_args!("{done} of {due} compute steps are taken"));
        }
    })
}

/// Draws a frame. A limit that it passes is the scene's fault, so that error names the scene.
fn draw(headless: &mut Headless, workload: &mut Workload) -> Result<()> {
    match headless.draw(&mut workload.scene, &workload.camera) {
        Err(error @ Error::Limit { .. }) => Err(Error::file(&workload.name, error)),
        result => result.map(drop),
    }
}

/// Draws and writes a sequence's frames, and advances the scene between them.
fn record(headless: &mut Headless, workload: &mut Workload, sequence: Sequence, rate: FrameRate) -> Result<()> {
    let frames = sequence.frames.clone();
    let [width, height] = headless.size();
    let bar = progress_bar(frames.end - frames.start, format!("{width}x{height}"))?;
    let mut recorder = sequence.open();
    for frame in frames.clone().progress_with(bar) {
        workload.advance_to(rate.time_of(frame))?;
        draw(headless, workload)?;
        recorder.push(headless.capture()?)?;
    }
    recorder.finish()
}
