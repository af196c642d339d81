//! Times the scenes of figures with skinning on the CPU and with both of throng's rasterisers, by one method, and
//! prints the ratios.

mod clipping;
mod crowd;
mod skinner;
mod tables;
#[path = "../yardstick/mod.rs"]
mod yardstick;

use clap::Parser;
use crowd::Crowd;
use tables::Tables;
// The library's plumbing looks for these at the root of the crate.
use throng::{Error, Result, demos, limits};
use yardstick::sheet::Sheet;
use yardstick::{Contest, gpu, mutex, profile};

/// The pictures may differ by this many levels on average, because of rounding.
const SAME_PICTURE: f64 = 0.5;
/// The same with mip levels, of which the yardstick may sample only the nearest, while throng mixes two.
const SAME_PICTURE_WITH_MIPS: f64 = 3.0;
/// Enough for art that is 32 times as large as it is drawn.
const MIP_LEVELS: u32 = 6;

#[derive(Parser)]
struct Command {
    /// Built-in scenes
    #[arg(value_parser = demos::FIGURES.map(|demo| demo.name), default_value = "parade")]
    scenes: Vec<String>,
    /// Have the yardstick mix two mip levels as throng does, instead of sampling the nearest
    #[arg(long)]
    trilinear: bool,
    #[command(flatten)]
    arguments: yardstick::Arguments,
}

fn main() -> Result<()> {
    let Command { scenes, trilinear, arguments } = Command::parse();
    let options = gpu::GpuOptions { device: arguments.device.clone(), ..Default::default() };
    let mut contest = Contest::new(arguments)?;
    if trilinear {
        let overrides = gpu::testing::Overrides { force_trilinear_sampler: true, ..Default::default() };
        contest.gpu = gpu::testing::open(&options, overrides)?;
    }
    for demo in demos::FIGURES.iter().filter(|demo| scenes.iter().any(|name| name == demo.name)) {
        let (workload, cast) = demo.build_with_cast(&contest.options)?;
        let cast = cast.ok_or_else(|| Error::WrongKind(format!("{} has no figures", demo.name)))?;
        let sheet = Sheet::new(&workload.scene, &cast.images, if cast.has_mips { MIP_LEVELS } else { 1 })?;
        let tables = Tables::new(&workload.scene, &cast, &sheet)?;
        drop(workload);
        let tolerance = if cast.has_mips { SAME_PICTURE_WITH_MIPS } else { SAME_PICTURE };
        contest.time(demo, tolerance, |gpu, workload| Crowd::renderer(gpu, workload.camera.size, &sheet, &tables))?;
    }
    contest.print("skinned ms");
    Ok(())
}
