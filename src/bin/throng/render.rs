//! `throng render`.

use crate::output;
use crate::renderer_options::RendererOptions;
use crate::scene_options::SceneOptions;
use crate::sequence::{self, Destination};
use crate::source::{Purpose, Source};
use indicatif::{ProgressBar, ProgressIterator, ProgressStyle};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use throng::bench::Workload;
use throng::formats::Loader;
use throng::{Error, Headless, Result, Video, save_png};

#[derive(clap::Args)]
pub struct Render {
    /// A built-in scene (see `throng bench --list`), a scene file, a map, an atlas or a font
    scene: PathBuf,
    /// Where to write the picture, as RGBA with straight alpha. With --frames: a name such as f_%05d.png, or - for raw
    /// frames on standard output
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Draw the scene as it is after this many steps of 1/60 s
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u64,
    /// Draw each frame from A until before B
    #[arg(long, value_name = "A..B", value_parser = sequence::range, conflicts_with_all = ["frame", "stats"])]
    frames: Option<Range<u64>>,
    /// Print the frame's counters as JSON
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    renderer: RendererOptions,
}

impl Render {
    pub fn run(self) -> Result<ExitCode> {
        let sequence =
            self.frames.clone().map(|frames| Destination::new(&self.output).map(|to| (frames, to))).transpose()?;
        let check = |others: &[PathBuf]| match &sequence {
            Some((frames, destination)) => destination.check(frames, others),
            None if self.output.as_os_str() == "-" => Err(Error::Invalid(
                "a picture goes to a file, and only --frames to standard output; a file named - is ./-".into(),
            )),
            None => output::check_place(&self.output, others),
        };
        check(&Vec::from_iter(self.options.art.iter().chain([&self.scene]).cloned()))?;
        let loader = Loader::new();
        let options = self.options.load(&loader)?;
        let source = Source::find(self.scene.clone(), &options, self.options.level.as_deref())?;
        let mut workload = source.build(&loader, &options, Purpose::Picture)?;
        check(&loader.files())?;
        self.renderer.with_gpu(|gpu| {
            let too_large = |error| Error::Invalid(format!("{}: {error}; choose a smaller --size", workload.name));
            let mut headless = Headless::on(gpu, workload.camera.size).map_err(too_large)?;
            *headless.settings() = self.renderer.only_settings()?;
            for steps_left in (1..=self.frames.as_ref().map_or(self.frame, |frames| frames.start)).rev() {
                // The counters should tell what this frame costs, not what loading the scene does.
                // Compute steps catch up with a minute at most.
                if steps_left == 1 && self.stats || steps_left % 3000 == 0 && workload.scene.has_compute() {
                    headless.draw(&mut workload.scene, &workload.camera)?;
                }
                workload.advance()?;
            }
            match sequence.map(|(frames, to)| record(&mut headless, &mut workload, to.open(frames.start), frames)) {
                // The reader has had enough.
                Some(Err(Error::Output(error))) if error.kind() == ErrorKind::BrokenPipe => {}
                Some(result) => result?,
                None => save_png(&self.output, &headless.render(&mut workload.scene, &workload.camera)?)?,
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
}

/// Draws frames one step apart. A terminal shows how far it has got.
fn record(headless: &mut Headless, workload: &mut Workload, mut video: Video, frames: Range<u64>) -> Result<()> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .map_err(|error| Error::Other(error.into()))?;
    let [width, height] = headless.size();
    let bar = ProgressBar::new(frames.end - frames.start).with_style(style).with_message(format!("{width}x{height}"));
    for frame in frames.clone().progress_with(bar) {
        if frame > frames.start {
            workload.advance()?;
        }
        headless.draw(&mut workload.scene, &workload.camera)?;
        video.push(headless.capture()?)?;
    }
    video.finish()
}
