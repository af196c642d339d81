//! What the buttons and keys do.

use super::store::StoreChange;
use super::{Inspector, Notice, Tool, pointer};
use crate::{Camera, Frame, LightView, Result, Vec2, save_png};
use egui::{Key, Modifiers, Ui};
use std::path::PathBuf;
use std::time::Instant;

#[derive(Clone, Copy)]
pub enum Command {
    Pause,
    /// Pauses, and moves the scene on by one sixtieth of a second.
    Advance,
    Home,
    Screenshot,
    Undo,
    Redo,
    Save,
    Duplicate,
    Delete,
    Use(Tool),
    Freeze,
    Overdraw,
    /// Shows this view of the light, or the picture again if it is shown already.
    Show(LightView),
    Panels,
    Escape,
    /// Moves the selection by one unit, with y pointing down the screen.
    Nudge(Vec2),
}

impl Command {
    /// Whether holding the key down repeats the command.
    fn repeats(self) -> bool {
        matches!(self, Self::Advance | Self::Undo | Self::Redo | Self::Nudge(_))
    }

    /// Whether the command's key belongs to the program while the tool is [`Tool::Off`].
    fn needs_tool(self) -> bool {
        !matches!(self, Self::Escape | Self::Panels | Self::Screenshot)
    }
}

/// The keyboard shortcuts. The first match wins, so of two with the same key, the one with more modifiers comes first.
const KEYS: [(Modifiers, Key, Command); 22] = [
    (Modifiers::NONE, Key::Escape, Command::Escape),
    (Modifiers::NONE, Key::F1, Command::Panels),
    (Modifiers::NONE, Key::F12, Command::Screenshot),
    (Modifiers::NONE, Key::Space, Command::Pause),
    (Modifiers::NONE, Key::Period, Command::Advance),
    (Modifiers::NONE, Key::Home, Command::Home),
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, Command::Redo),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::COMMAND, Key::Z, Command::Undo),
    (Modifiers::COMMAND, Key::S, Command::Save),
    (Modifiers::COMMAND, Key::D, Command::Duplicate),
    (Modifiers::NONE, Key::Delete, Command::Delete),
    (Modifiers::NONE, Key::H, Command::Use(Tool::Pan)),
    (Modifiers::NONE, Key::V, Command::Use(Tool::Select)),
    (Modifiers::NONE, Key::F, Command::Freeze),
    (Modifiers::NONE, Key::O, Command::Overdraw),
    (Modifiers::NONE, Key::L, Command::Show(LightView::LightMap)),
    (Modifiers::NONE, Key::B, Command::Show(LightView::Blockers)),
    (Modifiers::NONE, Key::ArrowLeft, Command::Nudge(Vec2::NEG_X)),
    (Modifiers::NONE, Key::ArrowRight, Command::Nudge(Vec2::X)),
    (Modifiers::NONE, Key::ArrowUp, Command::Nudge(Vec2::NEG_Y)),
    (Modifiers::NONE, Key::ArrowDown, Command::Nudge(Vec2::Y)),
];

/// The first of the numbered paths that no file has.
pub fn first_unused_path(path: impl Fn(u64) -> PathBuf) -> PathBuf {
    (1..).map(path).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

impl Inspector {
    /// Handles mouse and key events in the order in which they came. `keyboard_is_free` is false while a text field,
    /// popup or dialog has the keys.
    pub(super) fn input(&mut self, frame: &mut Frame<'_>, ui: &Ui, keyboard_is_free: bool) -> Result<()> {
        for event in ui.input(|input| input.events.clone()) {
            if self.tool != Tool::Off {
                self.pointer.listen(ui, &event);
            }
            let egui::Event::Key { key, pressed: true, modifiers, repeat, .. } = event else { continue };
            if let Some(command) = self.command(key, modifiers)
                && keyboard_is_free
                && (!repeat || command.repeats())
                && let Some(command) = self.pointer.defer(command)
            {
                self.run(frame, command);
            }
        }
        while let Some(waiting) = self.pointer.advance(frame, &mut self.editor, &self.light_markers, self.tool)? {
            for command in waiting {
                self.run(frame, command);
            }
        }
        if self.tool != Tool::Off && !ui.input(|input| input.modifiers.command) {
            pointer::camera_controls(frame);
        }
        Ok(())
    }

    /// The command that a key gives with the present tool.
    fn command(&self, key: Key, held: Modifiers) -> Option<Command> {
        let (.., command) =
            KEYS.into_iter().find(|&(modifiers, own, _)| own == key && held.matches_logically(modifiers))?;
        (self.tool != Tool::Off || !command.needs_tool()).then_some(command)
    }

    pub(super) fn run(&mut self, frame: &mut Frame<'_>, command: Command) {
        match command {
            Command::Pause => self.paused ^= true,
            Command::Advance => {
                self.paused = true;
                self.stepping = true;
            }
            Command::Home => *frame.camera = Camera { size: frame.camera.size, ..self.home.unwrap_or(*frame.camera) },
            Command::Screenshot => {
                self.awaits_screenshot = true;
                frame.capture();
            }
            Command::Undo => self.editor.change(frame.scene, StoreChange::Undo),
            Command::Redo => self.editor.change(frame.scene, StoreChange::Redo),
            Command::Save => self.saving.due = true,
            Command::Duplicate | Command::Delete | Command::Nudge(_) if self.editor.selection().is_empty() => {}
            Command::Duplicate => self.editor.change(frame.scene, StoreChange::Duplicate),
            Command::Delete => self.editor.change(frame.scene, StoreChange::Delete),
            Command::Nudge(Vec2 { x, y }) => {
                self.editor.move_selection(frame.scene, |_| Vec2::new(x, if frame.camera.y_up { -y } else { y }))
            }
            Command::Use(tool) => self.tool = tool,
            Command::Freeze => frame.settings.freeze_culling ^= true,
            Command::Overdraw => frame.settings.overdraw ^= true,
            Command::Show(view) => {
                frame.settings.light_view = if frame.settings.light_view == view { LightView::Off } else { view };
                frame.settings.unlit = false;
            }
            Command::Panels => self.hidden ^= true,
            Command::Escape if self.escape_closes && self.editor.selection().is_empty() => frame.exit(),
            Command::Escape => self.editor.select(frame.scene, Vec::new()),
        }
    }

    pub(super) fn show_notice(&mut self, text: String) {
        self.notice = Some(Notice { text, since: Instant::now() });
    }

    /// Saves the frame's capture, if the inspector asked for it.
    pub(super) fn save_screenshot(&mut self, frame: &mut Frame<'_>) {
        if let Some(capture) = frame.captured.take_if(|_| std::mem::take(&mut self.awaits_screenshot)) {
            let path = first_unused_path(|count| format!("throng-{count}.png").into());
            match capture.picture().and_then(|picture| save_png(&path, &picture)) {
                Ok(()) => self.show_notice(format!("Saved {}", path.display())),
                Err(error) => self.report(&error),
            }
        }
    }
}
