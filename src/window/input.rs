//! The keyboard and mouse, as they stand at the start of a frame.

use glam::Vec2;
use std::collections::{HashMap, HashSet};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// How many pixels of scrolling on a trackpad count as one notch of a wheel.
const NOTCH_PIXELS: f32 = 40.0;

/// A key or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Control {
    Key(KeyCode),
    Button(MouseButton),
}

/// A movement of the cursor with a button held, from [`Input::drag`]. Positions are pixels from the window's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drag {
    /// Where the button went down.
    pub start: Vec2,
    /// Where the cursor is, or where the button was released.
    pub end: Vec2,
    /// Whether the button has been released, which makes this the drag's last frame.
    pub is_released: bool,
}

/// The keys and buttons that are held now, and what the keyboard and mouse did since the last frame.
#[derive(Debug, Default)]
pub struct Input {
    cursor: Option<Vec2>,
    moved: Vec2,
    wheel: f32,
    down: HashSet<Control>,
    pressed: HashSet<Control>,
    drags: HashMap<MouseButton, Drag>,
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
        self.down.contains(&Control::Key(key))
    }

    /// Whether a key went down since the last frame.
    pub fn key_pressed(&self, key: KeyCode) -> bool {
        self.pressed.contains(&Control::Key(key))
    }

    /// -1 while any key of `less` is held, 1 while any of `more` is, and 0 with both or neither. A tap that began and
    /// ended since the last frame counts as held.
    pub fn axis(&self, less: &[KeyCode], more: &[KeyCode]) -> f32 {
        let any = |keys: &[KeyCode]| f32::from(keys.iter().any(|&key| self.key_down(key) || self.key_pressed(key)));
        any(more) - any(less)
    }

    /// Where WASD and the arrow keys point, with x right and y down. Its length is 1, on diagonals too, or 0.
    pub fn direction(&self) -> Vec2 {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
        let x = self.axis(&[KeyA, ArrowLeft], &[KeyD, ArrowRight]);
        let y = self.axis(&[KeyW, ArrowUp], &[KeyS, ArrowDown]);
        Vec2::new(x, y).normalize_or_zero()
    }

    /// Whether a mouse button is held.
    pub fn button_down(&self, button: MouseButton) -> bool {
        self.down.contains(&Control::Button(button))
    }

    /// Whether a mouse button went down since the last frame.
    pub fn button_pressed(&self, button: MouseButton) -> bool {
        self.pressed.contains(&Control::Button(button))
    }

    /// The drag of a mouse button, while it is held and in the frame after its release. A click is a drag that ends
    /// where it started. One that is under way when the window loses the focus ends without a release.
    pub fn drag(&self, button: MouseButton) -> Option<Drag> {
        self.drags.get(&button).copied()
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                let position = Vec2::new(position.x as f32, position.y as f32);
                self.moved += position - self.cursor.replace(position).unwrap_or(position);
                self.drags.values_mut().filter(|drag| !drag.is_released).for_each(|drag| drag.end = position);
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => self.wheel += notches,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.wheel += pixels.y as f32 / NOTCH_PIXELS;
            }
            WindowEvent::MouseInput { button, state, .. } => {
                self.set_state(Control::Button(button), state);
                if state.is_pressed() {
                    self.drags.insert(button, Drag { start: self.cursor(), end: self.cursor(), is_released: false });
                } else if let Some(drag) = self.drags.get_mut(&button) {
                    drag.is_released = true;
                }
            }
            WindowEvent::KeyboardInput { ref event, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    self.set_state(Control::Key(key), event.state);
                }
            }
            // The releases of held keys will go to another window, so they count as released now.
            WindowEvent::Focused(false) => {
                self.down.clear();
                self.drags.retain(|_, drag| drag.is_released);
            }
            _ => {}
        }
    }

    fn set_state(&mut self, control: Control, state: ElementState) {
        if !state.is_pressed() {
            self.down.remove(&control);
        } else if self.down.insert(control) {
            self.pressed.insert(control);
        }
    }

    pub(super) fn end_frame(&mut self) {
        self.moved = Vec2::ZERO;
        self.wheel = 0.0;
        self.pressed.clear();
        self.drags.retain(|_, drag| !drag.is_released);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use KeyCode::{ArrowLeft, ArrowRight, KeyD, KeyW};

    #[test]
    fn keys_give_a_direction_of_unit_length_and_a_tap_lasts_a_frame() {
        let direction = |held: &[KeyCode]| {
            let mut input = Input::default();
            for &key in held {
                input.set_state(Control::Key(key), ElementState::Pressed);
            }
            input.end_frame();
            input.direction()
        };
        assert_eq!(direction(&[]), Vec2::ZERO);
        assert_eq!(direction(&[KeyD, ArrowRight]), Vec2::X);
        assert_eq!(direction(&[KeyD, ArrowLeft]), Vec2::ZERO);
        assert_eq!(direction(&[KeyW, ArrowLeft]), Vec2::NEG_ONE.normalize());

        let mut input = Input::default();
        input.set_state(Control::Key(KeyW), ElementState::Pressed);
        input.set_state(Control::Key(KeyW), ElementState::Released);
        assert_eq!(input.direction(), Vec2::NEG_Y);
        input.end_frame();
        assert_eq!(input.direction(), Vec2::ZERO);
    }

    #[test]
    fn a_drag_between_two_frames_keeps_its_ends_and_lasts_a_frame() {
        let (device_id, button) = (winit::event::DeviceId::dummy(), MouseButton::Left);
        let to = |x: f64| WindowEvent::CursorMoved { device_id, position: (x, 0.0).into() };
        let [down, up] = [ElementState::Pressed, ElementState::Released].map(|state| WindowEvent::MouseInput {
            device_id,
            state,
            button,
        });
        let mut input = Input::default();
        let mut frame = |events: &[&WindowEvent]| {
            input.end_frame();
            events.iter().for_each(|event| input.handle(event));
            input.drag(button).map(|drag| (drag.start.x, drag.end.x, drag.is_released))
        };
        assert_eq!(frame(&[&to(1.0), &down, &to(5.0), &up, &to(9.0)]), Some((1.0, 5.0, true)));
        assert_eq!(frame(&[]), None);
        assert_eq!(frame(&[&down]), Some((9.0, 9.0, false)));
        assert_eq!(frame(&[&to(3.0)]), Some((9.0, 3.0, false)));
        assert_eq!(frame(&[&WindowEvent::Focused(false), &up]), None);
    }
}
