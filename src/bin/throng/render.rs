//! `throng render`.

use crate::output;
use crate::renderer_options::RendererOptions;
use crate::scene_options::SceneOptions;
use crate::source::{Purpose, Source};
use std::path::PathBuf;
use std::process::ExitCode;
use throng::formats::Loader;
use throng::{Error, Headless, Result};

#[derive(clap::Args)]
pub struct Render {
    /// A built-in scene (see `throng bench --list`), a scene file, a map, an atlas or a font
    scene: PathBuf,
    /// Where to write the picture, as RGBA with straight alpha
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Draw the scene as it is after this many steps of 1/60 s
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u64,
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
        if self.output.as_os_str() == "-" {
            return Err(Error::Invalid(
                "a picture goes to a file, not to standard output; a file named - is ./-".into(),
            ));
        }
        output::check_place(&self.output, self.options.art.iter().chain([&self.scene]))?;
        let loader = Loader::new();
        let options = self.options.load(&loader)?;
        let source = Source::find(self.scene, &options, self.options.level.as_deref())?;
        let mut workload = source.build(&loader, &options, Purpose::Picture)?;
        output::check_place(&self.output, &loader.files())?;
        self.renderer.with_gpu(|gpu| {
            let mut headless = Headless::on(gpu, workload.camera.size)?;
            *headless.settings() = self.renderer.only_settings()?;
            for steps_left in (1..=self.frame).rev() {
                // The counters should tell what this frame costs, not what loading the scene does.
                // Compute steps catch up with a minute at most.
                if steps_left == 1 && self.stats || steps_left % 3000 == 0 && workload.scene.has_compute() {
                    headless.draw(&mut workload.scene, &workload.camera)?;
                }
                workload.advance()?;
            }
            output::save_png(&self.output, &headless.render(&mut workload.scene, &workload.camera)?)?;
            let mut stats = *headless.stats();
            stats.frame = self.frame;
            if let invalid @ 1.. = stats.counters.invalid {
                output::tell(format_args!("warn: sprites skipped for a value that is not finite: {invalid}"));
            }
            if self.stats {
                output::print(output::json(&stats)?)?;
            }
            Ok(ExitCode::SUCCESS)
        })
    }
}
