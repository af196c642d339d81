//! egui panels that show what the renderer does, and edit the scene.

mod browser;
mod commands;
mod editor;
mod fields;
mod file_store;
mod forms;
mod light_markers;
mod lights;
mod live_store;
mod look;
mod meters;
mod panels;
mod pointer;
mod saving;
mod skeletons;
mod store;

use crate::formats::{Document, Loader, SceneFile};
use crate::{Camera, Error, Frame, Result, Scene, Settings};
use egui::{Key, Modifiers, Popup, Ui};
use std::fmt;
use std::time::{Duration, Instant};
use store::StoreChange;

/// What the mouse and keys do in the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// The inspector leaves the mouse and keys to the program.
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
    /// Whether the inspector holds the app's clock still.
    pub paused: bool,
    /// What the mouse and keys do in the scene.
    pub tool: Tool,
    /// Whether Escape closes the window, once there is no selection for it to clear.
    pub escape_closes: bool,
    /// Whether the user asked, in this frame, to advance the paused scene once.
    stepping: bool,
    /// Whether the next capture is a screenshot that the inspector asked for.
    awaits_screenshot: bool,
    /// The clock speed to give back to the app when the pause ends.
    speed_before_pause: Option<f32>,
    /// The camera that Home brings back.
    home: Option<Camera>,
    tab: panels::Tab,
    /// The index of the material that the Materials tab shows.
    material: Option<usize>,
    editor: editor::Editor,
    pointer: pointer::Pointer,
    meters: meters::Meters,
    browser: browser::Browser,
    lights: lights::LightsTab,
    light_markers: light_markers::LightMarkers,
    notice: Option<Notice>,
    saving: saving::Saving,
    /// The view of the last frame that was drawn, unless a frame has failed since.
    last_good: Option<ViewState>,
    /// Whether no edit was under way when the last frame ended.
    was_idle: bool,
    /// Whether a text field had the keyboard when the last frame ended.
    was_typing: bool,
    /// Whether egui has been given the inspector's style.
    styled: bool,
}

/// A message that the status bar shows for a few seconds.
struct Notice {
    text: String,
    since: Instant,
}

/// What is restored, besides the scene, after a frame that could not be drawn.
struct ViewState {
    settings: Settings,
    camera: Camera,
    home: Option<Camera>,
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector")
            .field("hidden", &self.hidden)
            .field("paused", &self.paused)
            .field("tool", &self.tool)
            .finish_non_exhaustive()
    }
}

impl Inspector {
    /// The room that the panels take from a window's width and height, in points.
    pub const MARGINS: [u32; 2] = [320, 26];

    /// An inspector with its panels shown, which leaves the mouse to the program.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows the inspector over a frame. Call it in every frame.
    ///
    /// # Errors
    /// The error of a frame that could not be drawn even after the last edit or change of settings was taken back.
    pub fn show(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        frame.ui(|frame, ui| self.show_in(frame, ui, |_| {}))
    }

    /// As [`Self::show`], within a [`Frame::ui`] of your own. `more` adds widgets at the top of the first tab.
    pub fn show_in(&mut self, frame: &mut Frame<'_>, ui: &mut Ui, more: impl FnOnce(&mut Ui)) -> Result<()> {
        if !std::mem::replace(&mut self.styled, true) {
            look::apply(ui.ctx());
            ui.set_style(ui.ctx().global_style());
        }
        self.recover(frame)?;
        self.stepping = false;
        self.home.get_or_insert(*frame.camera);
        self.meters.record_frame(frame);

        // egui ends typing at an Escape before this code runs, so the last frame's focus decides who gets the keys.
        let keyboard_is_free =
            !self.was_typing && !Popup::is_any_open(ui.ctx()) && self.saving.closing != saving::Closing::Asking;
        if std::mem::take(&mut self.saving.ends_typing) {
            ui.memory_mut(|memory| memory.stop_text_input());
            self.saving.due = true;
        }
        self.saving.ends_typing = self.was_typing
            && self.editor.file_store.is_some()
            && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
        if !self.hidden && (self.tab == panels::Tab::Lights || self.editor.has_light_selected(frame.scene)) {
            self.light_markers.update(ui, frame, &mut self.editor);
        } else {
            self.light_markers.hide();
        }
        if !self.hidden {
            self.status_bar(frame, ui);
            self.side_panel(frame, ui, more);
        }
        self.was_typing = ui.ctx().text_edit_focused();
        self.input(frame, ui, keyboard_is_free && !self.was_typing)?;
        self.light_markers.annotate(ui, frame);
        self.pointer.annotate(ui);
        self.meters.annotate(ui, frame);
        self.error_banner(ui);
        self.guard_closing(frame, ui);
        self.save_screenshot(frame);

        self.was_idle = self.pointer.is_idle() && !ui.input(|input| input.pointer.any_down());
        if self.was_idle && self.editor.store().needs_rebuild() {
            self.editor.change(frame.scene, StoreChange::Rebuild);
        }
        frame.settings.highlight = !self.editor.selection().is_empty() && !self.awaits_screenshot;
        self.hold_clock(frame);
        frame.catch_failure();
        Ok(())
    }

    /// Commits the edits before the last frame if that frame could be drawn, and otherwise takes them back.
    fn recover(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let Some(failure) = frame.failure.take() else {
            // New material shaders have been drawn with only once they have compiled.
            if self.was_idle && !frame.is_compiling_materials {
                self.editor.store().commit();
                if std::mem::take(&mut self.saving.due) {
                    self.save(frame);
                }
            }
            self.last_good = Some(ViewState { settings: *frame.settings, camera: *frame.camera, home: self.home });
            return Ok(());
        };
        let Some(last_good) = self.last_good.take() else { return Err(failure) };
        *frame.settings = last_good.settings;
        *frame.camera = last_good.camera;
        self.home = last_good.home;
        self.saving.due = false;
        self.saving.closing = saving::Closing::No;
        self.editor.change(frame.scene, StoreChange::Revert);
        self.report(&failure);
        Ok(())
    }

    /// Stops the app's clock during a pause, and restarts it afterwards.
    fn hold_clock(&mut self, frame: &mut Frame<'_>) {
        if !self.paused {
            *frame.clock_speed = self.speed_before_pause.take().unwrap_or(*frame.clock_speed);
        } else if *frame.clock_speed != 0.0 {
            self.speed_before_pause = Some(std::mem::take(frame.clock_speed));
        }
        if self.stepping && self.speed_before_pause.is_some() {
            frame.scene.clock = frame.scene.clock.saturating_add(Duration::from_secs(1) / 60);
        }
    }

    /// Whether the user asked, in this frame, to advance the paused scene once. A program with a simulation of its own
    /// runs it when this is true or [`Self::paused`] is false.
    pub fn is_stepping(&self) -> bool {
        self.stepping
    }

    /// Shows an error over the scene, until it is dismissed or an edit or reload succeeds.
    pub fn report(&mut self, error: &Error) {
        log::error!("{error}");
        self.editor.error = Some(error.to_string());
    }

    /// Forgets the selection, history and file, because the frame has another scene. `home` is the camera that the Home
    /// key brings back.
    pub fn start_over(&mut self, home: Camera) {
        self.editor.restart(None);
        self.home = Some(home);
    }

    /// Moves a scene file's scene into the frame, and returns the scene that it replaces. Edits then go to the file's
    /// text, which can be saved.
    pub fn edit_file(&mut self, frame: &mut Frame<'_>, file: SceneFile, loader: &Loader) -> Scene {
        let (scene, file) = file.detach();
        self.editor.restart(Some(file_store::FileStore::new(file, loader)));
        std::mem::replace(frame.scene, scene)
    }

    /// The text of the file that is being edited.
    pub fn document(&self) -> Option<&Document> {
        self.editor.document()
    }
}
