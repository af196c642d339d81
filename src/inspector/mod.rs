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
mod saving;
mod store;

use crate::formats::{Document, Loader, SceneFile};
use crate::{Camera, Error, Frame, Result, Settings};
use egui::{Key, Modifiers, Popup, Ui};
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
/// dark style. If it is dropped with unsaved edits of a scene file, it writes them to `NAME.unsaved-1.json`.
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
    saving: saving::Saving,
    /// The settings, camera and home of the last frame that was drawn, unless one has failed since.
    good: Option<(Settings, Camera, Option<Camera>)>,
    /// Whether no edit was under way when the last frame ended.
    was_idle: bool,
    was_typing: bool,
    styled: bool,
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
        let keyboard =
            !self.was_typing && !Popup::is_any_open(ui.ctx()) && self.saving.closing != saving::Closing::Asking;
        if self.was_typing
            && self.editor.filed.is_some()
            && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S))
        {
            ui.memory_mut(|memory| memory.stop_text_input());
            self.saving.due = true;
        }
        if !self.hidden {
            self.status_bar(frame, ui);
            self.side_panel(frame, ui, more);
        }
        self.was_typing = ui.ctx().text_edit_focused();
        self.input(frame, ui, keyboard && !self.was_typing)?;
        self.pointer.annotate(ui);
        self.meters.annotate(ui, frame);
        self.error_banner(ui);
        self.guard_closing(frame, ui);
        self.save_screenshot(frame);

        self.was_idle = self.pointer.is_idle() && !ui.input(|input| input.pointer.any_down());
        if self.was_idle && self.editor.store().is_behind() {
            self.editor.change(frame.scene, Change::CatchUp);
        }
        frame.settings.highlight = !self.editor.selection().is_empty() && !self.shooting;
        self.hold_clock(frame);
        frame.catch_failure();
        Ok(())
    }

    /// Keeps what was done before the last frame if that could be drawn, and otherwise takes it back.
    fn recover(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let Some(failure) = frame.failure.take() else {
            if self.was_idle {
                self.editor.store().commit();
                if std::mem::take(&mut self.saving.due) {
                    self.save(frame);
                }
            }
            self.good = Some((*frame.settings, *frame.camera, self.home));
            return Ok(());
        };
        let Some(good) = self.good.take() else { return Err(failure) };
        (*frame.settings, *frame.camera, self.home) = good;
        self.saving.due = false;
        self.saving.closing = saving::Closing::No;
        self.editor.change(frame.scene, Change::Revert);
        self.report(&failure);
        Ok(())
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
        self.editor.document()
    }
}
