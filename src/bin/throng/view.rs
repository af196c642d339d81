//! `throng view`.

use crate::interrupt;
use crate::renderer_options::RendererOptions;
use crate::scene_options::SceneOptions;
use crate::source::{SceneUse, Source};
use crate::viewer::Viewer;
use std::path::PathBuf;
use std::process::ExitCode;
use throng::formats::Loader;
use throng::{App, Inspector, PresentMode, Result};

/// The least width and height that the scene gets beside the inspector, whose panel needs that height.
const SMALLEST_SCENE: [u32; 2] = [640, 640];

#[derive(Clone, Copy, clap::ValueEnum)]
enum Present {
    /// Each frame waits its turn for a refresh
    Vsync,
    /// Each refresh shows the newest frame
    Mailbox,
    /// Frames show at once, and may tear
    Immediate,
}

#[derive(clap::Args)]
pub struct ViewCommand {
    /// A built-in scene (see `throng bench --list`), a scene file, a map, an atlas, a skeleton or a font
    #[arg(default_value = "bunnymark")]
    scene: PathBuf,
    /// Close after this many frames
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// How frames reach the screen
    #[arg(long, value_enum, default_value_t = Present::Vsync)]
    present_mode: Present,
    /// Start with the inspector's panels put away; F1 brings them
    #[arg(long)]
    no_inspector: bool,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    renderer: RendererOptions,
}

impl ViewCommand {
    pub fn run(self) -> Result<ExitCode> {
        let loader = Loader::new().system_fonts(true);
        let options = self.options.load(&loader)?;
        let source = Source::find(self.scene, &options, self.options.level.as_deref())?;
        let opened = source.open(&loader, &options, SceneUse::Window)?;
        self.renderer.with_gpu(|gpu| {
            let camera = opened.camera();
            let margins = if self.no_inspector { [0; 2] } else { Inspector::MARGINS };
            let least = if self.no_inspector { [1; 2] } else { SMALLEST_SCENE };
            let size = [0, 1]
                .map(|axis| camera.size[axis].max(least[axis]).saturating_add(margins[axis]).min(gpu.info().max_image));
            let mut app = App::on(gpu, &format!("throng: {}", source.name()), size)?;
            app.settings = self.renderer.only_settings()?;
            // The viewer advances the clock itself, by a fixed amount for each update.
            app.clock_speed = 0.0;
            app.follows_dpi = true;
            app.present_mode = match self.present_mode {
                Present::Vsync => PresentMode::Vsync,
                Present::Mailbox => PresentMode::Mailbox,
                Present::Immediate => PresentMode::Immediate,
            };
            let closer = app.closer();
            // The inspector keeps a copy of unsaved edits when the viewer is dropped.
            interrupt::close_viewer_with(move || closer.close());
            let mut viewer = Viewer::new(source, options, loader, opened, self.no_inspector);
            app.run(|frame| {
                if self.frames.is_some_and(|frames| frame.drawn >= frames) {
                    frame.exit();
                }
                viewer.update(frame)
            })?;
            Ok(ExitCode::SUCCESS)
        })
    }
}
