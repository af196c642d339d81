//! Times the built-in scenes with plain instancing and with both of throng's rasterisers, by one method, and prints
//! the ratios.

// The yardstick borrows the library's Vulkan plumbing and the command's options, and nothing of how sprites are drawn.
#[path = "../../src/gpu/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only part of it is needed here")]
mod gpu;
#[path = "../../src/mutex.rs"]
mod mutex;
#[path = "../../src/profile/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only part of it is needed here")]
mod profile;
#[path = "../../src/bin/throng/scene_options.rs"]
#[allow(unused_imports, reason = "its tests are not built here")]
mod scene_options;

mod instances;
mod plain;

use clap::Parser;
use plain::Plain;
use throng::bench::{Bench, Record, Subject, Workload, table};
use throng::{Error, Headless, Precision, Raster, Result, demos, limits};

/// The pictures may differ by this many levels on average, because of different sines and rounding.
const SAME_PICTURE: f64 = 0.5;

#[derive(Parser)]
struct Arguments {
    /// Built-in scenes [default: all]
    #[arg(value_parser = demos::STANDARD.map(|demo| demo.name))]
    scenes: Vec<String>,
    /// Time this many frames in each run
    #[arg(long)]
    frames: Option<usize>,
    /// How many times to build each scene afresh and time it
    #[arg(long)]
    runs: Option<usize>,
    /// A device's index, or part of its name
    #[arg(long)]
    device: Option<String>,
    #[command(flatten)]
    options: scene_options::SceneOptions,
    /// `cargo bench` passes this flag, and it is ignored.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Whether an update changes any sprite.
fn moves(mut workload: Workload) -> Result<bool> {
    let group = workload.scene.groups()[0];
    let before: Vec<_> = workload.scene.sprites(group)?.collect();
    workload.advance()?;
    Ok(workload.scene.sprites(group)?.ne(before))
}

/// The mean difference, in levels, between two renderers' pictures of the workload after one update.
fn difference(mut workload: Workload, subjects: [&mut dyn Subject; 2]) -> Result<f64> {
    workload.advance()?;
    let [a, b] =
        subjects.map(|subject| subject.draw(&mut workload.scene, &workload.camera).and_then(|_| subject.picture()));
    let (a, b) = (a?, b?);
    Ok(a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64)
}

/// A record's mean frame time, its spread and its CPU time, as cells of the table.
fn cells(record: &Record) -> [String; 3] {
    let spread = record.spread_percent.map_or("-".into(), |percent| format!("{percent:.1}%"));
    [format!("{:.3}", record.frame_ms.mean), spread, format!("{:.3}", record.cpu_ms.mean)]
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(folder) = std::env::var_os("THRONG_CALLED_FROM") {
        std::env::set_current_dir(&folder).map_err(|error| Error::file(folder, error))?;
    }
    let options = arguments.options.load(&throng::formats::Loader::new())?;
    let throng_gpu = throng::Gpu::new(&throng::GpuOptions { device: arguments.device.clone(), ..Default::default() })?;
    let plain_gpu = gpu::Gpu::new(&gpu::GpuOptions { device: arguments.device, ..Default::default() })?;
    let mut bench = Bench::new(&throng_gpu);
    (bench.plan.frames, bench.plan.runs) = (arguments.frames, arguments.runs);

    let mut rows = Vec::new();
    for demo in demos::STANDARD
        .iter()
        .filter(|demo| arguments.scenes.is_empty() || arguments.scenes.iter().any(|name| name == demo.name))
    {
        eprintln!("timing {}", demo.name);
        let build = || demo.build(&options);
        let moving = moves(build()?)?;
        let open = |workload: &Workload| Plain::new(&plain_gpu, &workload.scene, workload.camera.size, moving);

        let workload = build()?;
        let mut plain = open(&workload)?;
        let mut headless = Headless::on(&throng_gpu, workload.camera.size)?;
        // The yardstick blends in eight bits, so this picture must too. The timed runs keep throng's default.
        headless.settings().precision = Precision::Target;
        let difference = difference(workload, [&mut plain, &mut headless])?;
        if difference > SAME_PICTURE {
            return Err(Error::Invalid(format!("{}: the two pictures differ by {difference:.2} levels", demo.name)));
        }
        drop((plain, headless));

        let plain = bench.run_with(build, open)?.record;
        let mut row = [&[demo.name.into()][..], &cells(&plain)].concat();
        for raster in [Raster::Indirect, Raster::Tiled] {
            bench.settings.raster = raster;
            let throng = bench.run(build)?.record;
            row.extend(cells(&throng));
            row.extend((raster == Raster::Indirect).then(|| throng.counters.drawn.to_string()));
            row.push(format!("{:.2}x", plain.frame_ms.mean / throng.frame_ms.mean));
        }
        row.push(format!("{difference:.3}"));
        rows.push(row);
    }
    let times = |name| [name, "spread", "cpu ms"];
    let header = [
        &["scene"][..],
        &times("plain ms"),
        &times("indirect ms"),
        &["drawn", "ratio"],
        &times("tiled ms"),
        &["ratio", "picture difference"],
    ]
    .concat();
    print!("{} ({})\n\n{}", throng_gpu.info().name, throng_gpu.info().driver, table(&header, rows));
    Ok(())
}
