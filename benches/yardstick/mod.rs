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

mod method;
pub mod renderer;
pub mod sheet;
pub mod sort;

pub use method::Arguments;

use method::{Method, cells, check_pictures};
use throng::bench::{Bench, Subject, Workload, table};
use throng::demos::{self, Demo};
use throng::{Headless, Precision, Raster, Result, RgbaImage};

/// Times a yardstick and both of throng's rasterisers by one method, and keeps a row of the table for each scene.
pub struct Contest {
    pub options: demos::Options,
    /// The yardstick's own device.
    pub gpu: gpu::Gpu,
    throng_gpu: throng::Gpu,
    bench: Bench,
    rows: Vec<Vec<String>>,
}

/// Two renderers' pictures of the workload after one update.
fn pictures(mut workload: Workload, subjects: [&mut dyn Subject; 2]) -> Result<[RgbaImage; 2]> {
    workload.advance()?;
    let [a, b] =
        subjects.map(|subject| subject.draw(&mut workload.scene, &workload.camera).and_then(|_| subject.picture()));
    Ok([a?, b?])
}

impl Contest {
    pub fn new(arguments: Arguments) -> Result<Self> {
        let Method { options, gpu: throng_gpu, bench } = Method::new(&arguments)?;
        let gpu = gpu::Gpu::new(&gpu::GpuOptions { device: arguments.device, ..Default::default() })?;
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
        let [ours, theirs] = pictures(workload, [&mut headless, &mut yardstick])?;
        let difference = check_pictures(demo.name, [&ours, &theirs], tolerance)?;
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
