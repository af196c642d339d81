//! What the buttons and keys do.

use super::store::Change;
use super::{Inspector, Tool, pointer};
use crate::{Camera, Frame, Result, Vec2, save_png};
use egui::{Key, Modifiers, Ui};
use std::path::PathBuf;
use std::time::Instant;

#[derive(Clone, Copy)]
pub enum Command {
    Pause,
    Step,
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
    Panels,
    Escape,
    Nudge([f32; 2]),
}

impl Command {
    /// Whether a key that is held does it again.
    fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::Undo | Self::Redo | Self::Nudge(_))
    }

    fn needs_tool(self) -> bool {
        !matches!(self, Self::Escape | Self::Panels | Self::Screenshot)
    }
}

/// Of two with one key, that with more modifiers comes first.
const KEYS: [(Modifiers, Key, Command); 20] = [
    (Modifiers::NONE, Key::Escape, Command::Escape),
    (Modifiers::NONE, Key::F1, Command::Panels),
    (Modifiers::NONE, Key::F12, Command::Screenshot),
    (Modifiers::NONE, Key::Space, Command::Pause),
    (Modifiers::NONE, Key::Period, Command::Step),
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
    (Modifiers::NONE, Key::ArrowLeft, Command::Nudge([-1.0, 0.0])),
    (Modifiers::NONE, Key::ArrowRight, Command::Nudge([1.0, 0.0])),
    (Modifiers::NONE, Key::ArrowUp, Command::Nudge([0.0, -1.0])),
    (Modifiers::NONE, Key::ArrowDown, Command::Nudge([0.0, 1.0])),
];

/// The first of the numbered paths that no file has.
pub fn unused(path: impl Fn(u64) -> PathBuf) -> PathBuf {
    (1..).map(path).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

impl Inspector {
    /// Takes the mouse and keys in the order in which they came. `keyboard` is whether no panel had that.
    pub(super) fn input(&mut self, frame: &mut Frame<'_>, ui: &Ui, keyboard: bool) -> Result<()> {
        for event in ui.input(|input| input.events.clone()) {
            if self.tool != Tool::Off {
                self.pointer.listen(ui, &event);
            }
            let egui::Event::Key { key, pressed: true, modifiers, repeat, .. } = event else { continue };
            if let Some(command) = self.command(key, modifiers)
                && keyboard
                && (!repeat || command.repeats())
                && let Some(command) = self.pointer.defer(command)
            {
                self.run(frame, command);
            }
        }
        while let Some(waiting) = self.pointer.advance(frame, &mut self.editor, self.tool)? {
            for command in waiting {
                self.run(frame, command);
            }
        }
        if self.tool != Tool::Off && !ui.input(|input| input.modifiers.command) {
            pointer::steer(frame);
        }
        Ok(())
    }

    /// What a key does with the present tool.
    fn command(&self, key: Key, held: Modifiers) -> Option<Command> {
        let (.., command) =
            KEYS.into_iter().find(|&(modifiers, own, _)| own == key && held.matches_logically(modifiers))?;
        (self.tool != Tool::Off || !command.needs_tool()).then_some(command)
    }

    pub(super) fn run(&mut self, frame: &mut Frame<'_>, command: Command) {
        match command {
            Command::Pause => self.paused ^= true,
            Command::Step => {
                self.paused = true;
                self.stepping = true;
            }
            Command::Home => *frame.camera = Camera { size: frame.camera.size, ..self.home.unwrap_or(*frame.camera) },
            Command::Screenshot => {
                self.shooting = true;
                frame.capture();
            }
            Command::Undo => self.editor.change(frame.scene, Change::Undo),
            Command::Redo => self.editor.change(frame.scene, Change::Redo),
            Command::Save => self.saving.due = true,
            Command::Duplicate | Command::Delete | Command::Nudge(_) if self.editor.selection().is_empty() => {}
            Command::Duplicate => self.editor.change(frame.scene, Change::Duplicate),
            Command::Delete => self.editor.change(frame.scene, Change::Delete),
            Command::Nudge([x, y]) => {
                self.editor.shift(frame.scene, |_| Vec2::new(x, if frame.camera.y_up { -y } else { y }))
            }
            Command::Use(tool) => self.tool = tool,
            Command::Freeze => frame.settings.freeze_culling ^= true,
            Command::Overdraw => frame.settings.overdraw ^= true,
            Command::Panels => self.hidden ^= true,
            Command::Escape if self.escape_closes && self.editor.selection().is_empty() => frame.exit(),
            Command::Escape => self.editor.select(frame.scene, Vec::new()),
        }
    }

    pub(super) fn tell(&mut self, result: Result<String>) {
        match result {
            Ok(notice) => self.notice = Some((notice, Instant::now())),
            Err(error) => self.report(&error),
        }
    }

    pub(super) fn save_screenshot(&mut self, frame: &mut Frame<'_>) {
        if let Some(capture) = frame.captured.take_if(|_| std::mem::take(&mut self.shooting)) {
            let path = unused(|count| format!("throng-{count}.png").into());
            let saved = capture.picture().and_then(|picture| save_png(&path, &picture));
            self.tell(saved.map(|()| format!("Saved {}", path.display())));
        }
    }
}
