//! A window, a scene and a loop.

use super::{Input, PresentMode, WindowRenderer};
use crate::{Camera, Error, Gpu, GpuOptions, ImageId, Result, Scene, Settings, Stats, Totals, profile};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

/// The most seconds that one frame advances the clock by, so that a slow frame cannot bring on ever slower ones.
const LONGEST_STEP: f32 = 0.25;

/// A window that draws a scene until it is closed. Fill in its fields, then call [`App::run`].
///
/// ```no_run
#[doc = include_str!("../../docs/examples/hello.rs")]
/// ```
#[non_exhaustive]
pub struct App {
    /// What is drawn.
    pub scene: Scene,
    /// How it is seen. When the window is resized, the same point stays in the middle.
    pub camera: Camera,
    /// Culling and budgets.
    pub settings: Settings,
    /// How frames reach the screen.
    pub present_mode: PresentMode,
    /// Seconds that the scene's clock advances in each real one, before each call of the callback. 0 leaves the clock to
    /// the caller.
    pub clock_speed: f32,
    gpu: Gpu,
    title: String,
    size: [u32; 2],
}

/// What the callback of [`App::run`] gets before each frame is drawn.
#[non_exhaustive]
pub struct Frame<'a> {
    /// What is drawn.
    pub scene: &'a mut Scene,
    /// How it is seen.
    pub camera: &'a mut Camera,
    /// Culling and budgets.
    pub settings: &'a mut Settings,
    /// How frames reach the screen.
    pub present_mode: &'a mut PresentMode,
    /// As [`App::clock_speed`].
    pub clock_speed: &'a mut f32,
    /// The keyboard and mouse.
    pub input: &'a Input,
    /// The last finished frame.
    pub stats: &'a Stats,
    /// All finished frames.
    pub totals: &'a Totals,
    /// The window, for its title, cursor and the like.
    pub window: &'a Window,
    /// How many frames have been drawn.
    pub drawn: u64,
    /// Seconds since the last call. Time spent minimised does not count.
    pub delta: f32,
    exit: bool,
}

impl Frame<'_> {
    /// Closes the window instead of drawing this frame.
    pub fn exit(&mut self) {
        self.exit = true;
    }
}

impl App {
    /// Opens the best device, for a window of this title and size in pixels.
    pub fn new(title: &str, size: [u32; 2]) -> Result<Self> {
        Self::on(&Gpu::new(&GpuOptions::default())?, title, size)
    }

    /// As [`App::new`], on an open device.
    pub fn on(gpu: &Gpu, title: &str, size: [u32; 2]) -> Result<Self> {
        gpu.info().check_size("a window", size)?;
        let (scene, settings, present_mode) = Default::default();
        Ok(Self {
            scene,
            camera: Camera::new(size),
            settings,
            present_mode,
            clock_speed: 1.0,
            gpu: gpu.clone(),
            title: title.into(),
            size,
        })
    }

    /// Adds an image file to the scene, as [`Scene::load_image`] does.
    pub fn load_image(&mut self, path: impl AsRef<Path>) -> Result<ImageId> {
        self.scene.load_image(path)
    }

    /// Opens the window, and calls `update` before each frame until the window is closed or something fails. Call it
    /// once, on the main thread.
    pub fn run(self, update: impl FnMut(&mut Frame<'_>) -> Result<()>) -> Result<()> {
        let events = EventLoop::new().map_err(window_error)?;
        let mut shell =
            Shell { app: self, update, open: None, input: Input::default(), last: None, drawn: 0, result: Ok(()) };
        events.run_app(&mut shell).map_err(window_error)?;
        shell.result
    }
}

/// winit starts its messages with the line of its own source that they come from, which tells a user nothing.
fn window_error(error: impl ToString) -> Error {
    let text = error.to_string();
    let cause = text.strip_prefix("os error at ").and_then(|located| located.split_once(": "));
    Error::Window(cause.map_or(&*text, |(_, cause)| cause).into())
}

struct Shell<F> {
    app: App,
    update: F,
    open: Option<(WindowRenderer, Arc<Window>)>,
    input: Input,
    last: Option<Instant>,
    drawn: u64,
    result: Result<()>,
}

impl<F: FnMut(&mut Frame<'_>) -> Result<()>> Shell<F> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let size = winit::dpi::PhysicalSize::<u32>::from(self.app.size);
        let attributes = Window::default_attributes().with_title(&self.app.title).with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).map_err(window_error)?);
        window.request_redraw();
        self.open = Some((WindowRenderer::new(&self.app.gpu, window.clone(), self.app.size)?, window));
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some((renderer, window)) = &mut self.open else { return Ok(()) };
        let size: [u32; 2] = window.inner_size().into();
        if size.contains(&0) || window.is_minimized() == Some(true) {
            // No redraw is asked for, so the loop sleeps until the window is back.
            self.last = None;
            return Ok(());
        }
        let App { scene, camera, settings, present_mode, clock_speed, .. } = &mut self.app;
        camera.size = size;
        let now = Instant::now();
        let delta = self.last.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        scene.clock = scene
            .clock
            .saturating_add(Duration::try_from_secs_f32(delta.min(LONGEST_STEP) * *clock_speed).unwrap_or_default());
        let (input, stats, totals, drawn) = (&self.input, renderer.stats(), renderer.totals(), self.drawn);
        let mut frame = Frame {
            scene,
            camera,
            settings,
            present_mode,
            clock_speed,
            input,
            stats,
            totals,
            window,
            drawn,
            delta,
            exit: false,
        };
        let zone = profile::zone("update");
        (self.update)(&mut frame)?;
        drop(zone);
        if frame.exit {
            events.exit();
            return Ok(());
        }
        self.input.end_frame();

        *renderer.settings() = *settings;
        renderer.resize(size);
        renderer.set_present_mode(*present_mode);
        self.drawn = renderer.draw(scene, camera)?.unwrap_or(self.drawn);
        window.request_redraw();
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl<F: FnMut(&mut Frame<'_>) -> Result<()>> ApplicationHandler for Shell<F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let result = self.open(events);
            self.stop_on_error(events, result);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.input.handle(&event);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => {
                let result = self.redraw(events);
                self.stop_on_error(events, result);
            }
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) | WindowEvent::Focused(true) => {
                self.open.iter().for_each(|(_, window)| window.request_redraw());
            }
            _ => {}
        }
    }

    // The surface must go while the display's connection is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
