//! The arguments, runner and picture check of every yardstick, whatever it draws with.

#[path = "../../src/bin/throng/scene_options.rs"]
#[allow(unused_imports, reason = "its tests are not built here")]
mod scene_options;

use throng::bench::{Bench, Record};
use throng::{Error, Gpu, GpuOptions, Result, RgbaImage, demos};

/// The arguments of any yardstick, apart from its scenes.
#[derive(clap::Args)]
pub struct Arguments {
    /// Time this many frames in each run
    #[arg(long)]
    frames: Option<usize>,
    /// How many times to build each scene afresh and time it
    #[arg(long)]
    runs: Option<usize>,
    /// A device's index, or part of its name
    #[arg(long)]
    pub device: Option<String>,
    #[command(flatten)]
    options: scene_options::SceneOptions,
    /// `cargo bench` passes this flag, and it is ignored.
    #[arg(long, hide = true)]
    bench: bool,
}

/// What the arguments ask for.
pub struct Method {
    pub options: demos::Options,
    pub gpu: Gpu,
    pub bench: Bench,
}

impl Method {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        if let Some(folder) = std::env::var_os("THRONG_CALLED_FROM") {
            std::env::set_current_dir(&folder).map_err(|error| Error::file(folder, error))?;
        }
        let options = arguments.options.load(&throng::formats::Loader::new())?;
        let gpu = Gpu::new(&GpuOptions { device: arguments.device.clone(), ..Default::default() })?;
        let mut bench = Bench::new(&gpu);
        (bench.plan.frames, bench.plan.runs) = (arguments.frames, arguments.runs);
        Ok(Self { options, gpu, bench })
    }
}

/// The mean difference between two pictures of one size, in levels.
pub fn difference([a, b]: [&RgbaImage; 2]) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

/// The [`difference`] between two pictures of `what`. It fails if that is more than `tolerance`.
pub fn check_pictures(what: &str, pictures: [&RgbaImage; 2], tolerance: f64) -> Result<f64> {
    let difference = difference(pictures);
    if difference > tolerance {
        return Err(Error::Invalid(format!("{what}: the two pictures differ by {difference:.2} levels")));
    }
    Ok(difference)
}

/// A record's mean frame time, its spread and its CPU time, as cells of the table.
pub fn cells(record: &Record) -> [String; 3] {
    let spread = record.spread_percent.map_or("-".into(), |percent| format!("{percent:.1}%"));
    [format!("{:.3}", record.frame_ms.mean), spread, format!("{:.3}", record.cpu_ms.mean)]
}
