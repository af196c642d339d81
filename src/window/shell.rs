//! An app's event loop.

use super::frame::Requests;
#[cfg(feature = "egui")]
use super::overlay::Overlay;
use super::{App, Frame, Input, WindowRenderer};
use crate::{Error, Result, profile};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

/// The most seconds that one frame advances the clock by, so that a slow frame cannot bring on ever slower ones.
const LONGEST_ADVANCE: f32 = 0.25;

/// Stands in for egui's overlay when that feature is off: it takes no events and draws nothing over the scene.
#[cfg(not(feature = "egui"))]
#[derive(Default)]
struct Overlay {}

#[cfg(not(feature = "egui"))]
impl Overlay {
    fn handle_event(&mut self, _: &Window, _: &WindowEvent) -> bool {
        false
    }

    fn margins(&self) -> [u32; 2] {
        [0; 2]
    }

    fn draw(&mut self, renderer: &mut WindowRenderer, app: &mut App) -> Result<Option<u64>> {
        renderer.draw(&mut app.scene, &app.camera)
    }
}

pub fn run(app: App, update: impl FnMut(&mut Frame<'_>) -> Result<()>) -> Result<()> {
    let events = EventLoop::new().map_err(window_error)?;
    app.closer.connect(events.create_proxy());
    let mut shell = Shell {
        app,
        update,
        open: None,
        input: Input::default(),
        last_call: None,
        last_clock: None,
        drawn: 0,
        failure: None,
        scale: 1.0,
        result: Ok(()),
    };
    events.run_app(&mut shell).map_err(window_error)?;
    shell.result
}

/// winit starts its messages with the line of its own source that they come from, which tells a user nothing.
fn window_error(error: impl ToString) -> Error {
    let text = error.to_string();
    let cause = text.strip_prefix("os error at ").and_then(|located| located.split_once(": "));
    Error::Window(cause.map_or(&*text, |(_, cause)| cause).into())
}

/// The window with what draws into it. The renderer is dropped first, because it waits for the frames that use the overlay.
struct OpenWindow {
    renderer: WindowRenderer,
    overlay: Overlay,
    window: Arc<Window>,
}

/// The state of a running app, whose callback is `update`.
struct Shell<F> {
    app: App,
    update: F,
    open: Option<OpenWindow>,
    input: Input,
    /// When the callback was last called, unless the window has been minimised since.
    last_call: Option<Instant>,
    /// The scene's clock when the last call began.
    last_clock: Option<Duration>,
    drawn: u64,
    /// Why the last frame could not be drawn, for a callback that asked to be told.
    failure: Option<Error>,
    /// The display's scale that the camera's zoom has been multiplied by.
    scale: f32,
    /// What `App::run` will return.
    result: Result<()>,
}

impl<F: FnMut(&mut Frame<'_>) -> Result<()>> Shell<F> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let [width, height] = self.app.size;
        let display = events.primary_monitor().or_else(|| events.available_monitors().next());
        let room = display.map(|display| display.size().to_logical::<u32>(display.scale_factor()));
        let size: Size = match room.filter(|room| room.width.min(room.height) > 0) {
            _ if !self.app.follows_dpi => PhysicalSize::new(width, height).into(),
            Some(room) => LogicalSize::new(width.min(room.width), height.min(room.height)).into(),
            None => LogicalSize::new(width, height).into(),
        };
        let attributes = Window::default_attributes().with_title(&self.app.title).with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).map_err(window_error)?);
        window.request_redraw();
        let renderer = WindowRenderer::new(&self.app.gpu, window.clone(), self.app.size)?;
        self.open = Some(OpenWindow { renderer, overlay: Overlay::default(), window });
        Ok(())
    }

    /// Calls the callback, and draws one frame. `closing` is whether the close button was pressed.
    fn redraw(&mut self, events: &ActiveEventLoop, closing: bool) -> Result<()> {
        let Some(OpenWindow { renderer, overlay, window }) = &mut self.open else { return Ok(()) };
        let size: [u32; 2] = window.inner_size().into();
        if !closing && (size.contains(&0) || window.is_minimized() == Some(true)) {
            // No redraw is asked for, so the loop sleeps until the window is back.
            self.last_call = None;
            return Ok(());
        }
        let App { scene, camera, settings, present_mode, clock_speed, follows_dpi, gpu, .. } = &mut self.app;
        camera.size = super::less(size, overlay.margins());
        let scale = if *follows_dpi { window.scale_factor() as f32 } else { 1.0 };
        *camera = camera.denser(scale / self.scale);
        self.scale = scale;
        let now = Instant::now();
        let delta = self.last_call.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        let advance = Duration::try_from_secs_f32(delta.min(LONGEST_ADVANCE) * *clock_speed).unwrap_or_default();
        scene.clock = scene.clock.saturating_add(advance);
        let step =
            self.last_clock.replace(scene.clock).map_or(0.0, |last| scene.clock.saturating_sub(last).as_secs_f32());
        let mut frame = Frame {
            scene,
            camera,
            settings,
            present_mode,
            clock_speed,
            input: &self.input,
            captured: renderer.take_capture(),
            failure: self.failure.take(),
            is_compiling_materials: renderer.is_compiling_materials(),
            stats: renderer.stats(),
            totals: renderer.totals(),
            window,
            drawn: self.drawn,
            delta,
            step,
            gpu,
            requests: Requests { exit: closing, prepare: self.drawn == 0, ..Requests::default() },
            #[cfg(feature = "egui")]
            overlay: Some(overlay),
        };
        let zone = profile::zone("update");
        (self.update)(&mut frame)?;
        let requests = frame.requests;
        drop(frame);
        drop(zone);
        if requests.exit {
            events.exit();
            return Ok(());
        }
        if closing {
            // The callback has refused to close, probably to ask the user something, so the window must show.
            window.set_minimized(false);
        }
        self.input.end_frame();

        *renderer.settings() = *settings;
        renderer.resize(size);
        renderer.set_present_mode(*present_mode);
        if requests.capture {
            renderer.capture_next();
        }
        let prepared = if requests.prepare { renderer.prepare_under(scene, camera, overlay.margins()) } else { Ok(()) };
        match prepared.and_then(|()| overlay.draw(renderer, &mut self.app)) {
            Err(error) if requests.catch_failure => self.failure = Some(error),
            result => self.drawn = result?.unwrap_or(self.drawn),
        }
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

    // Only a `Closer` sends these.
    fn user_event(&mut self, events: &ActiveEventLoop, (): ()) {
        events.exit();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if !self.open.as_mut().is_some_and(|open| open.overlay.handle_event(&open.window, &event)) {
            self.input.handle(&event);
        }
        match event {
            WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested | WindowEvent::CloseRequested if !events.exiting() => {
                let result = self.redraw(events, event == WindowEvent::CloseRequested);
                self.stop_on_error(events, result);
            }
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) | WindowEvent::Focused(true) => {
                if let Some(OpenWindow { window, .. }) = &self.open {
                    window.request_redraw();
                }
            }
            _ => {}
        }
    }

    // The surface must go while the display's connection is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
