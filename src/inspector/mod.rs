//! egui panels that show what the renderer does, and edit the scene.

mod browser;
mod commands;
mod editor;
mod fields;
mod filed;
mod forms;
mod live;
mod look;
mod meters;
mod panels;
mod pointer;
mod store;

use crate::formats::{Document, Loader, SceneFile};
use crate::{Camera, Error, Frame, Result, Settings};
use egui::{Popup, Ui};
use std::time::{Duration, Instant};
use store::Change;

/// What the mouse and keys do in the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    /// Nothing: they are the program's own.
    #[default]
    Off,
    /// A drag pans, and a click selects.
    Pan,
    /// A drag selects all in a box, or moves the sprite under it.
    Select,
}

/// Panels that show an app's times and counters, switch its renderer's settings, and edit its scene. It gives egui its own
/// dark style.
///
/// ```no_run
/// let app = throng::App::new("inspected", [1280, 720])?;
/// let mut inspector = throng::Inspector::new();
/// app.run(|frame| inspector.show(frame))?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Default)]
pub struct Inspector {
    /// Whether the panels are put away. F1 toggles it.
    pub hidden: bool,
    /// Whether it holds the app's clock still.
    pub paused: bool,
    /// What the mouse and keys do in the scene.
    pub tool: Tool,
    /// Whether Escape closes the window, once there is no selection for it to clear.
    pub escape_closes: bool,
    stepping: bool,
    /// Whether the next capture is its own.
    shooting: bool,
    /// The app's clock speed, while paused.
    speed: Option<f32>,
    /// The camera that Home brings back.
    home: Option<Camera>,
    tab: panels::Tab,
    material: Option<usize>,
    editor: editor::Editor,
    pointer: pointer::Pointer,
    meters: meters::Meters,
    browser: browser::Browser,
    notice: Option<(String, Instant)>,
    closing: Closing,
    /// Those of the last frame that was drawn, unless one has failed since.
    good: Option<Settings>,
    /// Whether no edit was under way when the last frame ended.
    was_idle: bool,
    was_typing: bool,
    styled: bool,
}

/// How far closing a window with unsaved edits has got.
#[derive(Clone, Copy, Default, PartialEq)]
enum Closing {
    #[default]
    No,
    Asking,
    Agreed,
}

impl Inspector {
    /// The points that its panels take from a window's width and height.
    pub const MARGINS: [u32; 2] = [320, 26];

    /// With its panels shown, and the mouse left to the program.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows it over a frame. Call it in each one.
    ///
    /// # Errors
    /// That of a frame that could not be drawn, even once the last edit or switch was taken back.
    pub fn show(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        frame.ui(|frame, ui| self.show_in(frame, ui, |_| {}))
    }

    /// The same within a [`Frame::ui`] of your own, with `more` at the top of its first tab.
    pub fn show_in(&mut self, frame: &mut Frame<'_>, ui: &mut Ui, more: impl FnOnce(&mut Ui)) -> Result<()> {
        if !std::mem::replace(&mut self.styled, true) {
            look::apply(ui.ctx());
            ui.set_style(ui.ctx().global_style());
        }
        self.recover(frame)?;
        self.stepping = false;
        self.home.get_or_insert(*frame.camera);
        self.meters.note(frame);

        // egui ends typing at an Escape before anything here can see that it had begun.
        let keyboard = !self.was_typing && !Popup::is_any_open(ui.ctx()) && self.closing != Closing::Asking;
        if !self.hidden {
            self.status_bar(frame, ui);
            self.side_panel(frame, ui, more);
        }
        self.was_typing = ui.ctx().text_edit_focused();
        self.input(frame, ui, keyboard && !self.was_typing)?;
        self.pointer.annotate(ui);
        self.meters.annotate(ui, frame);
        self.dialogs(frame, ui);
        self.save_screenshot(frame);

        self.was_idle = self.pointer.is_idle() && !ui.input(|input| input.pointer.any_down());
        if self.was_idle && self.editor.store().is_behind() {
            self.editor.change(frame.scene, Change::CatchUp);
        }
        frame.settings.highlight = !self.editor.selection().is_empty();
        self.hold_clock(frame);
        frame.catch_failure();
        Ok(())
    }

    /// Keeps what was done before the last frame if that could be drawn, and otherwise takes it back.
    fn recover(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let Some(failure) = frame.failure.take() else {
            if self.was_idle {
                self.editor.store().commit();
            }
            self.good = Some(*frame.settings);
            return Ok(());
        };
        let Some(good) = self.good.take() else { return Err(self.rescue(failure)) };
        *frame.settings = good;
        self.editor.change(frame.scene, Change::Revert);
        self.report(&failure);
        Ok(())
    }

    /// Puts unsaved edits in a file beside their own, before an error ends the app.
    fn rescue(&mut self, failure: Error) -> Error {
        let Some(document) = self.editor.document().filter(|document| document.is_modified()) else { return failure };
        let path = commands::unused(|count| document.path().with_extension(format!("unsaved-{count}.json")));
        match std::fs::write(&path, document.text()) {
            Ok(()) => log::error!("the edits that were not saved are in {}", path.display()),
            Err(error) => log::error!("{}", Error::file(path, error)),
        }
        failure
    }

    fn hold_clock(&mut self, frame: &mut Frame<'_>) {
        if !self.paused {
            *frame.clock_speed = self.speed.take().unwrap_or(*frame.clock_speed);
        } else if *frame.clock_speed != 0.0 {
            self.speed = Some(std::mem::take(frame.clock_speed));
        }
        if self.stepping && self.speed.is_some() {
            frame.scene.clock = frame.scene.clock.saturating_add(Duration::from_secs(1) / 60);
        }
    }

    /// Whether one step was asked for in this frame, while paused. A program with a simulation of its own runs that when
    /// this is true, or [`Self::paused`] is not.
    pub fn is_stepping(&self) -> bool {
        self.stepping
    }

    /// Shows an error over the scene, until it is dismissed or an edit or reload succeeds.
    pub fn report(&mut self, error: &Error) {
        log::error!("{error}");
        self.editor.error = Some(error.to_string());
    }

    /// Tells it that the frame has another scene, and the camera to call home. It forgets its selection, history and file.
    pub fn start_over(&mut self, home: Camera) {
        self.editor.restart(None);
        self.home = Some(home);
    }

    /// Makes a scene file's scene the frame's. Edits then go to the file's text, which can be saved.
    pub fn edit_file(&mut self, frame: &mut Frame<'_>, file: SceneFile, loader: &Loader) {
        self.editor.restart(Some(filed::Filed::new(file, loader, frame.scene)));
    }

    /// The text of the file that is being edited.
    pub fn document(&self) -> Option<&Document> {
        self.editor.filed.as_ref().map(|filed| &filed.file.document)
    }

    /// Loads the file that is being edited again, if another program has changed it, or `always`. Unsaved edits stay unless
    /// it has changed, and then undo brings them back. If it is broken, the scene stays and the error shows.
    pub fn reload(&mut self, frame: &mut Frame<'_>, always: bool) {
        let camera = |this: &Self| this.editor.filed.as_ref().map(|filed| filed.file.camera);
        let before = camera(self);
        self.editor.change(frame.scene, Change::Reload { always });
        self.was_idle = false;
        self.editor.error.iter().for_each(|error| log::error!("{error}"));
        if let Some(new) = camera(self).filter(|&new| Some(new) != before) {
            let denser = self.home.zip(before).map_or(1.0, |(home, before)| home.zoom / before.zoom);
            *frame.camera = *self.home.insert(Camera { size: frame.camera.size, ..new.denser(denser) });
        }
    }
}
