//! The keyboard and mouse, as they stand at the start of a frame.

use glam::Vec2;
use std::collections::HashSet;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// A trackpad's pixels that count as one notch of a wheel.
const NOTCH_PIXELS: f32 = 40.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Switch {
    Key(KeyCode),
    Button(MouseButton),
}

/// What is held now, and what happened since the last frame.
#[derive(Default)]
pub struct Input {
    cursor: Option<Vec2>,
    moved: Vec2,
    wheel: f32,
    down: HashSet<Switch>,
    pressed: HashSet<Switch>,
}

impl Input {
    /// Where the cursor last was, in pixels from the window's top left.
    pub fn cursor(&self) -> Vec2 {
        self.cursor.unwrap_or_default()
    }

    /// How far the cursor has moved since the last frame.
    pub fn cursor_motion(&self) -> Vec2 {
        self.moved
    }

    /// Notches that the wheel has turned since the last frame, positive away from the user.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// Whether a key is held.
    pub fn key_down(&self, key: KeyCode) -> bool {
        self.down.contains(&Switch::Key(key))
    }

    /// Whether a key went down since the last frame.
    pub fn key_pressed(&self, key: KeyCode) -> bool {
        self.pressed.contains(&Switch::Key(key))
    }

    /// Whether a mouse button is held.
    pub fn button_down(&self, button: MouseButton) -> bool {
        self.down.contains(&Switch::Button(button))
    }

    /// Whether a mouse button went down since the last frame.
    pub fn button_pressed(&self, button: MouseButton) -> bool {
        self.pressed.contains(&Switch::Button(button))
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                let position = Vec2::new(position.x as f32, position.y as f32);
                self.moved += position - self.cursor.replace(position).unwrap_or(position);
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => self.wheel += notches,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.wheel += pixels.y as f32 / NOTCH_PIXELS;
            }
            WindowEvent::MouseInput { button, state, .. } => self.switch(Switch::Button(button), state),
            WindowEvent::KeyboardInput { ref event, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    self.switch(Switch::Key(key), event.state);
                }
            }
            // The releases will go to another window.
            WindowEvent::Focused(false) => self.down.clear(),
            _ => {}
        }
    }

    fn switch(&mut self, switch: Switch, state: ElementState) {
        if !state.is_pressed() {
            self.down.remove(&switch);
        } else if self.down.insert(switch) {
            self.pressed.insert(switch);
        }
    }

    pub(super) fn end_frame(&mut self) {
        (self.moved, self.wheel) = Default::default();
        self.pressed.clear();
    }
}
