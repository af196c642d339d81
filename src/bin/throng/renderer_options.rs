//! The options that choose the device and how it draws.

use crate::output::tell;
use crate::scene_options::amount;
use clap::{Args, ValueEnum};
use throng::{Budgets, Culling, Error, Gpu, GpuOptions, Precision, Raster, Result, Settings, profile};

#[derive(Clone, Copy, ValueEnum)]
enum RasterOption {
    /// The hardware rasteriser, through one indirect draw
    Indirect,
    /// Compute shaders, tile by tile from the front
    Tiled,
    /// Whichever is faster on this device, found by timing both; pictures may then differ slightly from run to run
    Auto,
}

#[derive(Args)]
#[command(next_help_heading = "Renderer")]
pub struct RendererOptions {
    /// A device's index in `throng devices`, or part of its name
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
    /// How sprites become pixels; `bench` takes several, such as indirect,tiled
    #[arg(long, value_enum, value_delimiter = ',', default_value = "indirect")]
    raster: Vec<RasterOption>,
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
    /// Leave the scene's lighting out, with all its lights and shadows
    #[arg(long)]
    unlit: bool,
    /// Run under the validation layer, and fail if it reports anything
    #[arg(long)]
    validate: bool,
    /// Have the device count triangles and shader invocations
    #[arg(long)]
    pipeline_statistics: bool,
    /// Time each compute dispatch, for the results of `bench` and for Tracy
    #[arg(long)]
    time_dispatches: bool,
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
    /// The settings for a command that takes only one rasteriser.
    pub fn only_settings(&self) -> Result<Settings> {
        match self.settings()[..] {
            [settings] => Ok(settings),
            _ => Err(Error::Invalid("only `bench` takes more than one --raster".into())),
        }
    }

    /// The settings for each rasteriser that was named.
    pub fn settings(&self) -> Vec<Settings> {
        let mut settings = Settings::default();
        if self.no_cull {
            settings.culling = Culling::Off;
        } else if self.no_occlusion {
            settings.culling = Culling::View;
        } else if self.always_occlude {
            settings.culling = Culling::Occlusion;
        }
        settings.precision = if self.eight_bit { Precision::Target } else { Precision::Fine };
        settings.unlit = self.unlit;
        settings.time_dispatches = self.time_dispatches;
        let budget = |amount: Option<usize>| amount.map(|amount| amount as u64);
        settings.budgets = Budgets {
            draw_calls: budget(self.budget_draw_calls),
            upload_bytes: budget(self.budget_upload),
            sprites: budget(self.budget_sprites),
            memory_bytes: budget(self.budget_memory),
        };
        let mut with = |raster: &RasterOption| {
            settings.raster = match raster {
                RasterOption::Indirect => Raster::Indirect,
                RasterOption::Tiled => Raster::Tiled,
                RasterOption::Auto => Raster::Auto,
            };
            settings
        };
        self.raster.iter().map(&mut with).collect()
    }

    /// Runs `work` on the chosen device, under Tracy and the validation layer if they were asked for.
    pub fn with_gpu<T>(&self, work: impl FnOnce(&Gpu) -> Result<T>) -> Result<T> {
        if self.tracy || self.tracy_wait {
            profile::start()?;
        }
        let device = self.device.clone();
        let validate = self.validate;
        let pipeline_statistics = self.pipeline_statistics;
        let gpu = Gpu::new(&GpuOptions { device, validate, pipeline_statistics })?;
        if self.tracy_wait {
            tell(format_args!("waiting for Tracy {} to connect on localhost", profile::TRACY_VERSION));
            profile::start_and_wait()?;
        }
        let result = work(&gpu)?;
        let log = gpu.validation();
        // Leaks are reported as the device closes.
        drop(gpu);
        match log.messages().len() {
            0 => Ok(result),
            count => Err(Error::Invalid(format!("the validation layer reported problems: {count}"))),
        }
    }
}
