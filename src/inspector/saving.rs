//! Saving, reloading and closing, without losing anything.

use super::store::Change;
use super::{Inspector, commands, look};
use crate::{Camera, Error, Frame, escape, save};
use egui::{Id, Modal, Ui};
use std::path::{Path, PathBuf};

/// How far closing a window with unsaved edits has got.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Closing {
    #[default]
    No,
    Asking,
    OnceSaved,
    Agreed,
}

#[derive(Default)]
pub struct Saving {
    /// A save waits until the edits have been drawn.
    pub due: bool,
    pub closing: Closing,
    /// The last copy of unsaved edits, and its text.
    copy: Option<(PathBuf, String)>,
}

/// However the app ends, only an answer of "Discard" loses the edits.
impl Drop for Inspector {
    fn drop(&mut self) {
        if self.saving.closing != Closing::Agreed
            && let Some(sentence) = self.keep_copy()
        {
            log::warn!("{sentence}");
        }
    }
}

impl Inspector {
    pub(super) fn is_modified(&self) -> bool {
        self.document().is_some_and(|document| document.is_modified())
    }

    /// Puts unsaved edits in a file beside their own, or failing that in the temporary folder, and says where in a
    /// sentence.
    pub(super) fn keep_copy(&mut self) -> Option<String> {
        let document = self.editor.document().filter(|document| document.is_modified())?;
        let text = document.text();
        let write_beside = |original: &Path| {
            let path = commands::unused(|count| original.with_extension(format!("unsaved-{count}.json")));
            save::write(&path, text.as_bytes()).map(|()| path)
        };
        let elsewhere = std::env::temp_dir().join(document.path().file_name().unwrap_or_default());
        let kept = match self.saving.copy.take().filter(|(path, kept)| *kept == text && path.exists()) {
            Some((path, _)) => Ok(path),
            None => write_beside(document.path()).or_else(|error| write_beside(&elsewhere).map_err(|_| error)),
        };
        Some(match kept {
            Ok(path) => {
                let sentence = format!("The unsaved edits are in {}.", escape::line(&path.to_string_lossy()));
                self.saving.copy = Some((path, text));
                sentence
            }
            Err(error) => format!("The unsaved edits could not be kept in {error}"),
        })
    }

    pub(super) fn save(&mut self, frame: &mut Frame<'_>) {
        let saved = self
            .editor
            .filed
            .as_mut()
            .map(|filed| filed.save().map(|()| filed.file.document.path().display().to_string()));
        let closes = std::mem::take(&mut self.saving.closing) == Closing::OnceSaved;
        match saved {
            Some(Ok(_)) if closes => frame.exit(),
            Some(Ok(path)) => self.tell(Ok(format!("Saved {path}"))),
            Some(Err(error)) => {
                let copy = self.keep_copy().unwrap_or_default();
                self.report(&Error::Other(format!("Could not save. {error}\n{copy}").into()));
            }
            None => self.tell(Ok("Only a scene file can be saved".into())),
        }
    }

    /// Loads the file that is being edited again, if another program has changed it, or `always`. If it is broken, the
    /// scene stays and the error shows. If its new text replaces unsaved edits, those go to a file beside it, and undo
    /// brings them back.
    pub fn reload(&mut self, frame: &mut Frame<'_>, always: bool) {
        let Some(filed) = self.editor.filed.as_ref().filter(|filed| always || !filed.is_current()) else { return };
        let before = filed.file.camera;
        let copy =
            (self.is_modified() && filed.file.document.has_changed_on_disk()).then(|| self.keep_copy()).flatten();
        self.editor.change(frame.scene, Change::Reload);
        self.was_idle = false;
        let replaced = copy.map(|copy| format!("Another program has changed the file. {copy}"));
        let messages = Vec::from_iter(self.editor.error.take().into_iter().chain(replaced));
        if !messages.is_empty() {
            self.report(&Error::Other(messages.join("\n").into()));
        }
        if let Some(new) = self.editor.filed.as_ref().map(|filed| filed.file.camera).filter(|&new| new != before) {
            let denser = self.home.map_or(1.0, |home| home.zoom / before.zoom);
            *frame.camera = *self.home.insert(Camera { size: frame.camera.size, ..new.denser(denser) });
        }
    }

    /// Keeps the window open while it has unsaved edits, and asks what to do with them.
    pub(super) fn guard_closing(&mut self, frame: &mut Frame<'_>, ui: &Ui) {
        if self.saving.closing == Closing::Asking {
            let asked = Modal::new(Id::new("closing")).show(ui.ctx(), |ui| {
                ui.colored_label(look::BRIGHT, "Save the edits before closing?");
                ui.add_space(6.0);
                ui.horizontal(|ui| ["Save", "Discard", "Cancel"].map(|answer| ui.button(answer).clicked())).inner
            });
            match asked.inner {
                [true, ..] => {
                    self.saving.due = true;
                    self.saving.closing = Closing::OnceSaved;
                }
                [_, true, _] => {
                    self.saving.closing = Closing::Agreed;
                    frame.exit();
                }
                [.., cancel] if cancel || asked.should_close() => self.saving.closing = Closing::No,
                _ => {}
            }
        }
        if frame.is_exiting() && self.is_modified() && self.saving.closing != Closing::Agreed {
            self.saving.closing = if self.saving.due { Closing::OnceSaved } else { Closing::Asking };
            frame.stay();
        }
    }
}
