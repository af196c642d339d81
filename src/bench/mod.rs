//! Times scenes: the runner behind `throng bench`, for your own scenes too.
//!
//! ```
//! use throng::bench::{Bench, Workload};
//! use throng::{Atlas, Camera, Gpu, Group, Scene, Sprite};
//!
//! let mut bench = Bench::new(&Gpu::new(&Default::default())?);
//! bench.plan.frames = Some(10);
//! let measured = bench.run(|| {
//!     let mut scene = Scene::new();
//!     let dot = scene.add_image(Atlas::from_rgba([1, 1], [255; 4])?)?;
//!     let group = scene.add_group(Group::new());
//!     let walker = scene.add(group, Sprite::new(dot).scale(8.0))?;
//!     Ok(Workload::new("walk", scene, Camera::new([64, 64])).with_step(move |scene, _camera| {
//!         scene.edit(walker)?.move_by([0.1, 0.1]);
//!         Ok(())
//!     }))
//! })?;
//! println!("{:.3} ms a frame", measured.record.frame_ms.mean);
//! # Ok::<(), throng::Error>(())
//! ```

mod chart;
mod compare;
mod comparison;
mod difference;
mod dispatches;
mod html;
mod record;
mod report;
mod runner;
mod search;
mod table;
mod timing;
mod workload;

pub use compare::{Baseline, Change};
pub use difference::Difference;
pub use dispatches::ShaderTime;
pub use record::{FORMAT_VERSION, Flags, Record, Sample, Setup, Summary};
pub use report::{Section, report, report_with_changes};
pub use runner::{Bench, Measured};
pub use search::most_that_hold;
pub use table::{change_table, record_table, table};
pub use timing::{Plan, Subject};
pub use workload::{STEPS_PER_SECOND, Step, Updater, Workload};
