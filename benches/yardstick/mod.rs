//! What the yardsticks share: their arguments, their Vulkan plumbing, and how they are timed beside throng.

// A yardstick borrows the library's Vulkan plumbing and the command's options, and nothing of how sprites are drawn.
#[path = "../../src/gpu/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only part of it is needed here")]
pub mod gpu;
#[path = "../../src/mutex.rs"]
pub mod mutex;
#[path = "../../src/profile/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only part of it is needed here")]
pub mod profile;
#[path = "../../src/bin/throng/scene_options.rs"]
#[allow(unused_imports, reason = "its tests are not built here")]
mod scene_options;

pub mod renderer;
pub mod sheet;
pub mod sort;

use throng::bench::{Bench, Record, Subject, Workload, table};
use throng::demos::{self, Demo};
use throng::{Error, Headless, Precision, Raster, Result};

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
    device: Option<String>,
    #[command(flatten)]
    options: scene_options::SceneOptions,
    /// `cargo bench` passes this flag, and it is ignored.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Times a yardstick and both of throng's rasterisers by one method, and keeps a row of the table for each scene.
pub struct Contest {
    pub options: demos::Options,
    /// The yardstick's own device.
    pub gpu: gpu::Gpu,
    throng_gpu: throng::Gpu,
    bench: Bench,
    rows: Vec<Vec<String>>,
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

impl Contest {
    pub fn new(arguments: Arguments) -> Result<Self> {
        if let Some(folder) = std::env::var_os("THRONG_CALLED_FROM") {
            std::env::set_current_dir(&folder).map_err(|error| Error::file(folder, error))?;
        }
        let options = arguments.options.load(&throng::formats::Loader::new())?;
        let throng_gpu =
            throng::Gpu::new(&throng::GpuOptions { device: arguments.device.clone(), ..Default::default() })?;
        let gpu = gpu::Gpu::new(&gpu::GpuOptions { device: arguments.device, ..Default::default() })?;
        let mut bench = Bench::new(&throng_gpu);
        (bench.plan.frames, bench.plan.runs) = (arguments.frames, arguments.runs);
        Ok(Self { options, gpu, throng_gpu, bench, rows: Vec::new() })
    }

    /// Times a scene with the yardstick that `open` makes, and with throng. It fails if their pictures differ by more
    /// than `tolerance` levels on average.
    pub fn time<S: Subject>(
        &mut self,
        demo: &Demo,
        tolerance: f64,
        open: impl Fn(&gpu::Gpu, &Workload) -> Result<S>,
    ) -> Result<()> {
        eprintln!("timing {}", demo.name);
        let build = || demo.build(&self.options);
        let workload = build()?;
        let mut yardstick = open(&self.gpu, &workload)?;
        let mut headless = Headless::on(&self.throng_gpu, workload.camera.size)?;
        // The yardstick blends in eight bits, so this picture must too. The timed runs keep throng's default.
        headless.settings().precision = Precision::Target;
        let difference = difference(workload, [&mut yardstick, &mut headless])?;
        if difference > tolerance {
            return Err(Error::Invalid(format!("{}: the two pictures differ by {difference:.2} levels", demo.name)));
        }
        drop((yardstick, headless));

        let yardstick = self.bench.run_with(build, |workload| open(&self.gpu, workload))?.record;
        let mut row = [&[demo.name.into()][..], &cells(&yardstick)].concat();
        for raster in [Raster::Indirect, Raster::Tiled] {
            self.bench.settings.raster = raster;
            let throng = self.bench.run(build)?.record;
            row.extend(cells(&throng));
            row.extend((raster == Raster::Indirect).then(|| throng.counters.drawn.to_string()));
            row.push(format!("{:.2}x", yardstick.frame_ms.mean / throng.frame_ms.mean));
        }
        row.push(format!("{difference:.3}"));
        self.rows.push(row);
        Ok(())
    }

    /// Prints the table. `heading` is that of the yardstick's frame times.
    pub fn print(self, heading: &str) {
        let times = |name| [name, "spread", "cpu ms"];
        let header = [
            &["scene"][..],
            &times(heading),
            &times("indirect ms"),
            &["drawn", "ratio"],
            &times("tiled ms"),
            &["ratio", "picture difference"],
        ]
        .concat();
        let info = self.throng_gpu.info();
        print!("{} ({})\n\n{}", info.name, info.driver, table(&header, self.rows));
    }
}
