//! Times the built-in scenes with plain instancing and with both of throng's rasterisers, by one method, and prints
//! the ratios.

mod instances;
#[path = "../yardstick/mod.rs"]
mod yardstick;

use clap::Parser;
use instances::Instances;
use throng::bench::Workload;
// The library's plumbing looks for these at the root of the crate.
use throng::{Error, Result, demos, limits};
use yardstick::{Contest, gpu, mutex, profile};

/// The pictures may differ by this many levels on average, because of different sines and rounding.
const SAME_PICTURE: f64 = 0.5;

#[derive(Parser)]
struct Command {
    /// Built-in scenes [default: all]
    #[arg(value_parser = demos::STANDARD.map(|demo| demo.name))]
    scenes: Vec<String>,
    #[command(flatten)]
    arguments: yardstick::Arguments,
}

/// Whether an update changes any sprite.
fn moves(mut workload: Workload) -> Result<bool> {
    let group = workload.scene.groups()[0];
    let before: Vec<_> = workload.scene.sprites(group)?.collect();
    workload.advance()?;
    Ok(workload.scene.sprites(group)?.ne(before))
}

fn main() -> Result<()> {
    let Command { scenes, arguments } = Command::parse();
    let mut contest = Contest::new(arguments)?;
    for demo in demos::STANDARD.iter().filter(|demo| scenes.is_empty() || scenes.iter().any(|name| name == demo.name)) {
        let moving = moves(demo.build(&contest.options)?)?;
        contest.time(demo, SAME_PICTURE, |gpu, workload| Instances::renderer(gpu, workload, moving))?;
    }
    contest.print("plain ms");
    Ok(())
}
