//! `throng view`.

use crate::renderer_options::RendererOptions;
use crate::scene_options::SceneOptions;
use crate::source::{Purpose, Source};
use std::path::PathBuf;
use std::process::ExitCode;
use throng::bench::STEPS_PER_SECOND;
use throng::formats::Loader;
use throng::{App, Frame, KeyCode, MouseButton, PresentMode, Projection, Result};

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
pub struct View {
    /// A built-in scene (see `throng bench --list`), a scene file, a map, an atlas or a font
    #[arg(default_value = "bunnymark")]
    scene: PathBuf,
    /// Close after this many frames
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// How frames reach the screen
    #[arg(long, value_enum, default_value_t = Present::Vsync)]
    present_mode: Present,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    renderer: RendererOptions,
}

impl View {
    pub fn run(self) -> Result<ExitCode> {
        let loader = Loader::new();
        let options = self.options.load(&loader)?;
        let source = Source::find(self.scene, &options, self.options.level.as_deref())?;
        let mut workload = source.build(&loader, &options, Purpose::Window)?;
        let (name, scene, camera) = (workload.name.clone(), std::mem::take(&mut workload.scene), workload.camera);
        self.renderer.with_gpu(|gpu| {
            let mut app = App::on(gpu, &format!("throng: {name}"), camera.size)?;
            (app.scene, app.camera, app.settings) = (scene, camera, self.renderer.only_settings()?);
            app.clock_speed = 0.0;
            app.present_mode =
                [PresentMode::Vsync, PresentMode::Mailbox, PresentMode::Immediate][self.present_mode as usize];
            let (mut paused, mut steps_owed, mut titled) = (false, 0.0, (0.0, 0));
            app.run(|frame| {
                if frame.input.key_pressed(KeyCode::Escape) || self.frames.is_some_and(|frames| frame.drawn >= frames) {
                    frame.exit();
                }
                steer(frame);
                retitle(frame, &name, &mut titled);
                paused ^= frame.input.key_pressed(KeyCode::Space);
                // The scene keeps real time on a fast display, and slows down rather than jumping on a slow one.
                steps_owed = (steps_owed + frame.delta * STEPS_PER_SECOND).min(1.5);
                if steps_owed >= 0.5 && !paused {
                    steps_owed -= 1.0;
                    workload.advance_with(frame.scene, frame.camera)?;
                }
                Ok(())
            })?;
            Ok(ExitCode::SUCCESS)
        })
    }
}

fn steer(frame: &mut Frame<'_>) {
    if frame.input.button_down(MouseButton::Left) && !frame.input.button_pressed(MouseButton::Left) {
        frame.camera.pan(frame.input.cursor_motion());
    }
    if frame.input.button_down(MouseButton::Right) && !frame.input.button_pressed(MouseButton::Right) {
        let turn = frame.input.cursor_motion() * 0.005;
        frame.camera.orbit(turn.x, turn.y);
    }
    if let Projection::Perspective(eye) = frame.camera.projection {
        let axis = |more, less| f32::from(frame.input.key_down(more)) - f32::from(frame.input.key_down(less));
        let step = eye.distance * frame.delta;
        let [right, up, ahead] =
            [(KeyCode::KeyD, KeyCode::KeyA), (KeyCode::KeyE, KeyCode::KeyQ), (KeyCode::KeyW, KeyCode::KeyS)]
                .map(|(more, less)| axis(more, less) * step);
        frame.camera.fly(right, up, ahead);
    }
    if frame.input.wheel() != 0.0 {
        let zoom = (frame.camera.zoom * 1.2_f32.powf(frame.input.wheel())).clamp(1e-4, 1e4);
        frame.camera.zoom_about(frame.input.cursor(), zoom / frame.camera.zoom);
    }
}

/// Shows the frame time twice a second. `since` is the seconds and the frame count since it last did.
fn retitle(frame: &Frame<'_>, name: &str, since: &mut (f32, u64)) {
    *since = (since.0 + frame.delta, since.1 + 1);
    if since.0 >= 0.5 {
        let (ms, counters) = (since.0 * 1e3 / since.1 as f32, frame.stats.counters);
        frame.window.set_title(&format!(
            "throng: {name} - {ms:.2} ms, {} of {} sprites drawn",
            counters.drawn, counters.sprites
        ));
        *since = (0.0, 0);
    }
}
