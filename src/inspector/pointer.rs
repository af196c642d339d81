//! What the mouse does in the scene: steering the camera, selecting and moving.
//!
//! The device takes a frame or two to say what lies under the cursor, and one slow frame can hold several clicks, so
//! gestures queue up and each is carried out when it can be.

use super::commands::Command;
use super::editor::Editor;
use super::store::Picked;
use super::{Tool, look};
use crate::{Camera, Frame, GroupId, KeyCode, Pick, Picking, Projection, Result, Scene, Vec2};
use egui::{Event, Order, PointerButton, Rect, StrokeKind, Ui};
use std::collections::{HashMap, VecDeque};

/// Points that the cursor may stray in a click.
const STRAY: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Pan,
    Orbit,
    Move,
    Frame,
}

/// From a button's press to its release, in pixels.
struct Gesture {
    button: PointerButton,
    shift: bool,
    start: Vec2,
    now: Vec2,
    /// Where the cursor was when it last took effect.
    done: Vec2,
    dragged: bool,
    released: bool,
    drag: Option<Drag>,
    /// With the editor's epoch when it was asked.
    picking: Option<(Picking, u64)>,
    /// Keys that were pressed since it began.
    then: Vec<Command>,
}

#[derive(Default)]
pub struct Pointer(VecDeque<Gesture>);

/// The camera that shows a pixel of the screen, and the corner of its viewport.
pub fn view_at(scene: &Scene, camera: &Camera, pixel: Vec2) -> (Camera, Vec2) {
    let showing =
        scene.passes.iter().rfind(|pass| pass.target.is_none() && pass.screen_to_world(camera, pixel).is_some());
    showing.map_or((*camera, Vec2::ZERO), |pass| pass.view(camera))
}

/// How far a sprite of a group must move to follow the cursor between two pixels. It is whole units, or a power of two of
/// them as fine as a pixel, so that files keep tidy numbers.
fn travel(frame: &Frame<'_>, group: GroupId, from: Vec2, to: Vec2) -> Vec2 {
    let Ok(group) = frame.scene.group(group) else { return Vec2::ZERO };
    let (camera, corner) = view_at(frame.scene, frame.camera, from);
    let under = |pixel: Vec2| camera.screen_to_group(group, pixel - corner);
    let step = (under(from + Vec2::X).distance(under(from)) * 4.0).log2().floor().exp2().min(1.0);
    ((under(to) - under(from)) / step).round() * step
}

impl Pointer {
    pub fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts a command behind the gestures that are not over, or returns it if there are none.
    pub fn defer(&mut self, command: Command) -> Option<Command> {
        let Some(gesture) = self.0.back_mut() else { return Some(command) };
        gesture.then.push(command);
        None
    }

    /// Works on the oldest gesture. If that ends it, it returns the commands that waited.
    pub fn advance(&mut self, frame: &mut Frame<'_>, editor: &mut Editor, tool: Tool) -> Result<Option<Vec<Command>>> {
        let over = self.0.front_mut().map_or(Ok(false), |gesture| gesture.advance(frame, editor, tool))?;
        Ok(self.0.pop_front_if(|_| over).map(|gesture| gesture.then))
    }

    /// Draws the box that is being dragged.
    pub fn annotate(&self, ui: &Ui) {
        if let Some(gesture) = self.0.front().filter(|gesture| gesture.drag == Some(Drag::Frame)) {
            let [start, now] =
                [gesture.start, gesture.now].map(|pixel| (pixel / ui.pixels_per_point()).to_array().into());
            let fill = look::ACCENT.gamma_multiply(0.15);
            ui.painter().rect(Rect::from_two_pos(start, now), 0.0, fill, (1.0, look::ACCENT), StrokeKind::Middle);
        }
    }

    /// `ui` is what the panels have left.
    pub fn listen(&mut self, ui: &Ui, event: &Event) {
        let held = self.0.back_mut().filter(|gesture| !gesture.released);
        let pixel = |point: egui::Pos2| Vec2::new(point.x, point.y) * ui.pixels_per_point();
        match (event, held) {
            (&Event::PointerButton { pos, button, pressed: true, modifiers }, None)
                if ui.available_rect_before_wrap().contains(pos)
                    && ui.ctx().layer_id_at(pos).is_none_or(|layer| layer.order == Order::Background) =>
            {
                let start = pixel(pos);
                self.0.push_back(Gesture {
                    button,
                    shift: modifiers.shift,
                    start,
                    now: start,
                    done: start,
                    dragged: false,
                    released: false,
                    drag: None,
                    picking: None,
                    then: Vec::new(),
                });
            }
            (&Event::PointerMoved(point), Some(gesture)) => {
                gesture.now = pixel(point);
                gesture.dragged |= gesture.now.distance(gesture.start) > STRAY * ui.pixels_per_point();
            }
            (&Event::PointerButton { button, pressed: false, .. }, Some(gesture)) => {
                gesture.released = button == gesture.button
            }
            (Event::WindowFocused(false), Some(gesture)) => gesture.released = true,
            _ => {}
        }
    }
}

impl Gesture {
    /// What a pick finds that can be edited, once the device has said.
    fn found(&mut self, scene: &mut Scene, editor: &mut Editor, pick: Pick) -> Result<Option<Vec<Picked>>> {
        let picking = match self.picking.take().filter(|(_, epoch)| *epoch == editor.epoch) {
            Some((picking, _)) => picking,
            None => scene.pick(pick)?,
        };
        let found = scene.picked(&picking).map(|hits| editor.claim(hits));
        self.picking = found.is_none().then_some((picking, editor.epoch));
        Ok(found)
    }

    /// Tells what kind of drag it is, once that is known.
    fn decide(&mut self, scene: &mut Scene, editor: &mut Editor, tool: Tool) -> Result<Option<Drag>> {
        Ok(Some(match self.button {
            PointerButton::Secondary => Drag::Orbit,
            PointerButton::Primary if self.shift => Drag::Frame,
            PointerButton::Primary if tool == Tool::Select || !editor.selection().is_empty() => {
                let Some(under) = self.found(scene, editor, Pick::at(self.start))? else { return Ok(None) };
                match under.first() {
                    Some(top) if editor.selection().contains(top) => Drag::Move,
                    _ if tool != Tool::Select => Drag::Pan,
                    None => Drag::Frame,
                    Some(_) => {
                        editor.select(scene, under);
                        Drag::Move
                    }
                }
            }
            _ => Drag::Pan,
        }))
    }

    /// Does what can be done of it by now, and tells whether it is over.
    fn advance(&mut self, frame: &mut Frame<'_>, editor: &mut Editor, tool: Tool) -> Result<bool> {
        if self.dragged && self.drag.is_none() {
            self.drag = self.decide(frame.scene, editor, tool)?;
        }
        let before = if self.drag.is_some() { std::mem::replace(&mut self.done, self.now) } else { self.now };
        match self.drag {
            Some(Drag::Pan) => frame.camera.pan(self.now - before),
            Some(Drag::Orbit) => {
                let turn = (self.now - before) * 0.005 / frame.window.scale_factor() as f32;
                frame.camera.orbit(turn.x, turn.y);
            }
            Some(Drag::Move) if before != self.now => {
                let mut steps = HashMap::new();
                for &Picked { group, .. } in editor.selection() {
                    let since_start = |to| travel(frame, group, self.start, to);
                    steps.entry(group).or_insert_with(|| since_start(self.now) - since_start(before));
                }
                editor.shift(frame.scene, |group| steps[&group]);
            }
            Some(Drag::Move) => {}
            None if self.dragged => return Ok(false),
            None | Some(Drag::Frame) if self.released && self.button == PointerButton::Primary => {
                let pick = if self.dragged { Pick::within(self.start, self.now) } else { Pick::at(self.start) };
                let Some(found) = self.found(frame.scene, editor, pick)? else { return Ok(false) };
                if self.shift {
                    editor.toggle(frame.scene, found);
                } else {
                    editor.select(frame.scene, found);
                }
            }
            None | Some(Drag::Frame) => {}
        }
        Ok(self.released)
    }
}

/// The wheel zooms, and under perspective the keys fly.
pub fn steer(frame: &mut Frame<'_>) {
    if let Projection::Perspective(eye) = frame.camera.projection {
        let axis = |more, less| f32::from(frame.input.key_down(more)) - f32::from(frame.input.key_down(less));
        let step = eye.distance * frame.delta.min(0.25);
        let [right, up, ahead] =
            [(KeyCode::KeyD, KeyCode::KeyA), (KeyCode::KeyE, KeyCode::KeyQ), (KeyCode::KeyW, KeyCode::KeyS)]
                .map(|(more, less)| axis(more, less) * step);
        frame.camera.fly(right, up, ahead);
    }
    if frame.input.wheel() != 0.0 {
        let zoom = (frame.camera.zoom * 1.2_f32.powf(frame.input.wheel())).clamp(1e-4, 1e4);
        frame.camera.zoom_about(frame.input.cursor(), zoom / frame.camera.zoom);
    }
}
