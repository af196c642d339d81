//! The options that choose the device and how it draws.

use crate::output::tell;
use crate::scene_options::amount;
use clap::{Args, ValueEnum};
use throng::{Budgets, Culling, Error, Gpu, GpuOptions, Precision, Raster, Result, Settings, profile};

#[derive(Clone, Copy, ValueEnum)]
enum Path {
    /// The hardware rasteriser, through one indirect draw
    Indirect,
    /// Compute shaders, tile by tile from the front
    Tiled,
}

#[derive(Args)]
#[command(next_help_heading = "Renderer")]
pub struct RendererOptions {
    /// A device's index in `throng devices`, or part of its name
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
    /// How sprites become pixels; `bench` takes several, such as indirect,tiled
    #[arg(long, value_enum, value_delimiter = ',', default_value = "indirect")]
    raster: Vec<Path>,
    /// Draw every sprite, in view or not
    #[arg(long)]
    no_cull: bool,
    /// Draw sprites that others hide
    #[arg(long)]
    no_occlusion: bool,
    /// Look for hidden sprites in every frame, even where it does not pay
    #[arg(long, conflicts_with_all = ["no_cull", "no_occlusion"])]
    always_occlude: bool,
    /// Blend in the target's own eight bits, which is faster and loses faint layers
    #[arg(long)]
    eight_bit: bool,
    /// Run under the validation layer, and fail if it reports anything
    #[arg(long)]
    validate: bool,
    /// Have the device count triangles and shader invocations
    #[arg(long)]
    pipeline_statistics: bool,
    /// Listen for Tracy, on loopback
    #[arg(long)]
    tracy: bool,
    /// Listen for Tracy, and hold the first frame until it connects
    #[arg(long)]
    tracy_wait: bool,
    /// Warn of frames with more draw calls than this
    #[arg(long, value_name = "N", value_parser = amount, help_heading = "Budgets")]
    budget_draw_calls: Option<usize>,
    /// Warn of frames that upload more bytes than this
    #[arg(long, value_name = "BYTES", value_parser = amount, help_heading = "Budgets")]
    budget_upload: Option<usize>,
    /// Warn of frames with more sprites than this
    #[arg(long, value_name = "N", value_parser = amount, help_heading = "Budgets")]
    budget_sprites: Option<usize>,
    /// Warn of frames that hold more bytes of device memory than this
    #[arg(long, value_name = "BYTES", value_parser = amount, help_heading = "Budgets")]
    budget_memory: Option<usize>,
}

impl RendererOptions {
    /// The settings of a command that draws in one way only.
    pub fn only_settings(&self) -> Result<Settings> {
        match self.settings()[..] {
            [settings] => Ok(settings),
            _ => Err(Error::Invalid("only `bench` takes more than one --raster".into())),
        }
    }

    /// The settings for each rasteriser that was named.
    pub fn settings(&self) -> Vec<Settings> {
        let mut settings = Settings::default();
        let chosen = [
            (self.no_cull, Culling::Off),
            (self.no_occlusion, Culling::View),
            (self.always_occlude, Culling::Occlusion),
        ];
        settings.culling = chosen.into_iter().find_map(|(given, culling)| given.then_some(culling)).unwrap_or_default();
        settings.precision = if self.eight_bit { Precision::Target } else { Precision::Fine };
        let [draw_calls, upload_bytes, sprites, memory_bytes] =
            [self.budget_draw_calls, self.budget_upload, self.budget_sprites, self.budget_memory]
                .map(|budget| budget.map(|n| n as u64));
        settings.budgets = Budgets { draw_calls, upload_bytes, sprites, memory_bytes };
        let mut with = |path: &Path| {
            settings.raster = [Raster::Indirect, Raster::Tiled][*path as usize];
            settings
        };
        self.raster.iter().map(&mut with).collect()
    }

    /// Runs `work` on the chosen device, under Tracy and the validation layer if they were asked for.
    pub fn with_gpu<T>(&self, work: impl FnOnce(&Gpu) -> Result<T>) -> Result<T> {
        if self.tracy || self.tracy_wait {
            profile::start()?;
        }
        let (device, validate, pipeline_statistics) = (self.device.clone(), self.validate, self.pipeline_statistics);
        let gpu = Gpu::new(&GpuOptions { device, validate, pipeline_statistics, ..GpuOptions::default() })?;
        if self.tracy_wait {
            tell(format_args!("waiting for Tracy {} to connect on localhost", profile::TRACY_VERSION));
            profile::start_and_wait()?;
        }
        let (result, log) = (work(&gpu)?, gpu.validation());
        // Leaks are reported as the device closes.
        drop(gpu);
        match log.messages().len() {
            0 => Ok(result),
            count => Err(Error::Invalid(format!("the validation layer reported problems: {count}"))),
        }
    }
}
