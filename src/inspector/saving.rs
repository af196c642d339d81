//! Saving, reloading and closing, without losing anything.

use super::store::StoreChange;
use super::{Inspector, commands, look};
use crate::{Camera, Error, Frame, escape, save};
use egui::{Id, Modal, Ui};
use std::path::{Path, PathBuf};

/// How far closing a window with unsaved edits has got.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Closing {
    #[default]
    /// Nobody has asked to close the window.
    No,
    /// The dialog that offers to save is open.
    Asking,
    /// The window closes once the save has succeeded.
    OnceSaved,
    /// The user chose to close without saving.
    Discarding,
}

#[derive(Default)]
pub struct Saving {
    /// Whether a save was asked for. It waits until the edits have been drawn.
    pub due: bool,
    /// Whether Ctrl+S was pressed in a field. Typing ends a frame later, so that the field still gets the characters
    /// that arrived with that key.
    pub ends_typing: bool,
    pub closing: Closing,
    last_backup: Option<Backup>,
}

/// A copy of unsaved edits that has been written to a file.
struct Backup {
    path: PathBuf,
    text: String,
}

/// A button of the dialog that offers to save.
enum Answer {
    Save,
    Discard,
    Cancel,
}

/// Shows the question whether to save, and returns the answer that was clicked.
fn closing_dialog(ui: &mut Ui) -> Option<Answer> {
    ui.colored_label(look::BRIGHT, "Save the edits before closing?");
    ui.add_space(6.0);
    let mut clicked = None;
    ui.horizontal(|ui| {
        for (label, answer) in [("Save", Answer::Save), ("Discard", Answer::Discard), ("Cancel", Answer::Cancel)] {
            if ui.button(label).clicked() {
                clicked = Some(answer);
            }
        }
    });
    clicked
}

/// However the app ends, only an answer of "Discard" loses the edits.
impl Drop for Inspector {
    fn drop(&mut self) {
        if self.saving.closing != Closing::Discarding
            && let Some(sentence) = self.write_backup()
        {
            log::warn!("{sentence}");
        }
    }
}

impl Inspector {
    pub(super) fn is_modified(&self) -> bool {
        self.document().is_some_and(|document| document.is_modified())
    }

    /// Writes any unsaved edits beside the scene file, or failing that in the temporary folder. Returns a sentence that
    /// tells the user where they are.
    pub(super) fn write_backup(&mut self) -> Option<String> {
        let document = self.editor.document().filter(|document| document.is_modified())?;
        let text = document.text();
        let write_beside = |original: &Path| {
            let path = commands::first_unused_path(|count| original.with_extension(format!("unsaved-{count}.json")));
            save::write(&path, text.as_bytes()).map(|()| path)
        };
        let elsewhere = std::env::temp_dir().join(document.path().file_name().unwrap_or_default());
        let kept = match self.saving.last_backup.take().filter(|backup| backup.text == text && backup.path.exists()) {
            Some(backup) => Ok(backup.path),
            None => write_beside(document.path()).or_else(|error| write_beside(&elsewhere).map_err(|_| error)),
        };
        Some(match kept {
            Ok(path) => {
                let sentence = format!("The unsaved edits are in {}.", escape::line(&path.to_string_lossy()));
                self.saving.last_backup = Some(Backup { path, text });
                sentence
            }
            Err(error) => format!("The unsaved edits could not be kept in {error}"),
        })
    }

    /// Saves the scene file, and closes the window if that was waiting for the save.
    pub(super) fn save(&mut self, frame: &mut Frame<'_>) {
        let closes = std::mem::take(&mut self.saving.closing) == Closing::OnceSaved;
        let Some(store) = &mut self.editor.file_store else {
            self.show_notice("Only a scene file can be saved".into());
            return;
        };
        match store.save() {
            Ok(()) if closes => frame.exit(),
            Ok(()) => {
                let notice = format!("Saved {}", store.file.document.path().display());
                self.show_notice(notice);
            }
            Err(error) => {
                let backup = self.write_backup().unwrap_or_default();
                self.report(&Error::Other(format!("Could not save. {error}\n{backup}").into()));
            }
        }
    }

    /// Loads the scene file again if another program has changed it, or in any case with `always`. If the file is
    /// broken, the scene stays and the error shows. If its new text replaces unsaved edits, those go to a file beside
    /// it, and undo brings them back.
    pub fn reload(&mut self, frame: &mut Frame<'_>, always: bool) {
        let Some(store) = self.editor.file_store.as_ref().filter(|store| always || !store.is_current()) else { return };
        let old_camera = store.file.camera;
        let replaces_edits = self.is_modified() && store.file.document.has_changed_on_disk();
        let backup = if replaces_edits { self.write_backup() } else { None };
        self.editor.change(frame.scene, StoreChange::Reload);
        self.was_idle = false;
        let replaced = backup.map(|backup| format!("Another program has changed the file. {backup}"));
        let messages = Vec::from_iter(self.editor.error.take().into_iter().chain(replaced));
        if !messages.is_empty() {
            self.report(&Error::Other(messages.join("\n").into()));
        }
        // The view stays where the user has put it, unless the file's own camera has changed.
        if let Some(store) = &self.editor.file_store
            && store.file.camera != old_camera
        {
            let display_scale = self.home.map_or(1.0, |home| home.zoom / old_camera.zoom);
            let home = Camera { size: frame.camera.size, ..store.file.camera.denser(display_scale) };
            self.home = Some(home);
            *frame.camera = home;
        }
    }

    /// Keeps the window open while it has unsaved edits, and asks what to do with them.
    pub(super) fn guard_closing(&mut self, frame: &mut Frame<'_>, ui: &Ui) {
        if self.saving.closing == Closing::Asking {
            let dialog = Modal::new(Id::new("closing")).show(ui.ctx(), closing_dialog);
            match dialog.inner {
                Some(Answer::Save) => {
                    self.saving.due = true;
                    self.saving.closing = Closing::OnceSaved;
                }
                Some(Answer::Discard) => {
                    self.saving.closing = Closing::Discarding;
                    frame.exit();
                }
                Some(Answer::Cancel) => self.saving.closing = Closing::No,
                None if dialog.should_close() => self.saving.closing = Closing::No,
                None => {}
            }
        }
        if frame.is_exiting() && self.is_modified() && self.saving.closing != Closing::Discarding {
            self.saving.closing = if self.saving.due { Closing::OnceSaved } else { Closing::Asking };
            frame.stay();
        }
    }
}
