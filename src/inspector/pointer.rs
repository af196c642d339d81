//! What the mouse does in the scene: moving the camera, selecting sprites and moving them.
//!
//! The device takes a frame or two to say what lies under the cursor, and one slow frame can hold several clicks, so
//! gestures queue up and each is carried out when it can be.

use super::commands::Command;
use super::editor::Editor;
use super::light_markers::LightMarkers;
use super::store::Selected;
use super::{Tool, look};
use crate::{Camera, Frame, GroupId, KeyCode, Pick, Picking, Projection, Result, Scene, Vec2};
use egui::{Event, Order, PointerButton, Rect, StrokeKind, Ui};
use std::collections::{HashMap, VecDeque};

/// How far the cursor may move, in points, before a click becomes a drag.
const CLICK_TOLERANCE: f32 = 4.0;

/// What a drag does.
#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Pan,
    Orbit,
    Move,
    SelectBox,
}

/// A click or a drag, from a button's press to its release. Positions are in pixels.
struct Gesture {
    button: PointerButton,
    shift: bool,
    start: Vec2,
    now: Vec2,
    /// The cursor position up to which the drag has taken effect.
    applied: Vec2,
    dragged: bool,
    released: bool,
    /// What the drag does, once that is known.
    drag: Option<Drag>,
    pick: Option<PointerPick>,
    /// The commands of keys that were pressed since the gesture began, which run when it is over.
    deferred: Vec<Command>,
}

/// A pick that the device has yet to answer.
struct PointerPick {
    picking: Picking,
    /// The editor's `scene_version` when the pick was asked for.
    scene_version: u64,
}

#[derive(Default)]
pub struct Pointer {
    /// The gestures that are not over, oldest first.
    gestures: VecDeque<Gesture>,
}

/// A part of the screen with the camera that it shows.
pub struct Viewport {
    pub camera: Camera,
    /// The top left corner, in pixels of the screen.
    pub corner: Vec2,
}

/// The viewport of the last pass that draws a pixel of the screen, or the whole screen if no pass does.
pub fn viewport_at(scene: &Scene, camera: &Camera, pixel: Vec2) -> Viewport {
    let showing =
        scene.passes.iter().rfind(|pass| pass.target.is_none() && pass.screen_to_world(camera, pixel).is_some());
    let (camera, corner) = showing.map_or((*camera, Vec2::ZERO), |pass| pass.view(camera));
    Viewport { camera, corner }
}

/// How far a sprite of a group must move to follow the cursor between two pixels. The result snaps to whole units, or
/// when zoomed in to a power-of-two fraction of one, so that files keep tidy numbers.
fn travel(frame: &Frame<'_>, group: GroupId, from: Vec2, to: Vec2) -> Vec2 {
    let Ok(group) = frame.scene.group(group) else { return Vec2::ZERO };
    let Viewport { camera, corner } = viewport_at(frame.scene, frame.camera, from);
    let under = |pixel: Vec2| camera.screen_to_group(group, pixel - corner);
    let snap = (under(from + Vec2::X).distance(under(from)) * 4.0).log2().floor().exp2().min(1.0);
    ((under(to) - under(from)) / snap).round() * snap
}

impl Pointer {
    pub fn is_idle(&self) -> bool {
        self.gestures.is_empty()
    }

    /// Queues a command behind the gestures that are not over. If there are none, it returns the command to be run now.
    pub fn defer(&mut self, command: Command) -> Option<Command> {
        let Some(gesture) = self.gestures.back_mut() else { return Some(command) };
        gesture.deferred.push(command);
        None
    }

    /// Works on the oldest gesture. If that gesture is then over, it returns the commands that waited for it.
    pub fn advance(
        &mut self,
        frame: &mut Frame<'_>,
        editor: &mut Editor,
        markers: &LightMarkers,
        tool: Tool,
    ) -> Result<Option<Vec<Command>>> {
        let over =
            self.gestures.front_mut().map_or(Ok(false), |gesture| gesture.advance(frame, editor, markers, tool))?;
        Ok(self.gestures.pop_front_if(|_| over).map(|gesture| gesture.deferred))
    }

    /// Draws the box that is being dragged.
    pub fn annotate(&self, ui: &Ui) {
        if let Some(gesture) = self.gestures.front().filter(|gesture| gesture.drag == Some(Drag::SelectBox)) {
            let [start, now] =
                [gesture.start, gesture.now].map(|pixel| (pixel / ui.pixels_per_point()).to_array().into());
            let fill = look::ACCENT.gamma_multiply(0.15);
            ui.painter().rect(Rect::from_two_pos(start, now), 0.0, fill, (1.0, look::ACCENT), StrokeKind::Middle);
        }
    }

    /// Starts, moves or ends a gesture according to an event. `ui` is the area that the panels have left free.
    pub fn listen(&mut self, ui: &Ui, event: &Event) {
        let held = self.gestures.back_mut().filter(|gesture| !gesture.released);
        let pixel = |point: egui::Pos2| Vec2::new(point.x, point.y) * ui.pixels_per_point();
        match (event, held) {
            (&Event::PointerButton { pos, button, pressed: true, modifiers }, None)
                if ui.available_rect_before_wrap().contains(pos)
                    && ui.ctx().layer_id_at(pos).is_none_or(|layer| layer.order == Order::Background) =>
            {
                let start = pixel(pos);
                self.gestures.push_back(Gesture {
                    button,
                    shift: modifiers.shift,
                    start,
                    now: start,
                    applied: start,
                    dragged: false,
                    released: false,
                    drag: None,
                    pick: None,
                    deferred: Vec::new(),
                });
            }
            (&Event::PointerMoved(point), Some(gesture)) => {
                gesture.now = pixel(point);
                gesture.dragged |= gesture.now.distance(gesture.start) > CLICK_TOLERANCE * ui.pixels_per_point();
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
    /// Asks for a pick, unless one is under way. Returns the editable sprites that it found once the device has
    /// answered.
    fn poll_pick(&mut self, scene: &mut Scene, editor: &mut Editor, pick: Pick) -> Result<Option<Vec<Selected>>> {
        let scene_version = editor.scene_version;
        let picking = match self.pick.take().filter(|pending| pending.scene_version == scene_version) {
            Some(pending) => pending.picking,
            None => scene.pick(pick)?,
        };
        let found = scene.picked(&picking).map(|hits| editor.selectable(hits));
        self.pick = found.is_none().then_some(PointerPick { picking, scene_version });
        Ok(found)
    }

    /// What lies at the pixel where the gesture began: a light's marker, or else as [`Self::poll_pick`] says.
    fn poll_start(
        &mut self,
        scene: &mut Scene,
        editor: &mut Editor,
        markers: &LightMarkers,
    ) -> Result<Option<Vec<Selected>>> {
        match markers.at(self.start) {
            Some(light) => Ok(Some(vec![light])),
            None => self.poll_pick(scene, editor, Pick::at(self.start)),
        }
    }

    /// What lies in the box that was dragged. Lights are among other sprites everywhere, so a box that holds any of their
    /// markers takes only those.
    fn poll_box(
        &mut self,
        scene: &mut Scene,
        editor: &mut Editor,
        markers: &LightMarkers,
    ) -> Result<Option<Vec<Selected>>> {
        let lights = markers.within(self.start, self.now);
        if lights.is_empty() {
            self.poll_pick(scene, editor, Pick::within(self.start, self.now))
        } else {
            Ok(Some(lights))
        }
    }

    /// Decides what the drag does. The result is `None` while that depends on a pick that has not been answered.
    fn decide(
        &mut self,
        scene: &mut Scene,
        editor: &mut Editor,
        markers: &LightMarkers,
        tool: Tool,
    ) -> Result<Option<Drag>> {
        Ok(Some(match self.button {
            PointerButton::Secondary => Drag::Orbit,
            PointerButton::Primary if self.shift => Drag::SelectBox,
            PointerButton::Primary if tool == Tool::Select || !editor.selection().is_empty() => {
                let Some(under) = self.poll_start(scene, editor, markers)? else { return Ok(None) };
                match under.first() {
                    Some(top) if editor.selection().contains(top) => Drag::Move,
                    _ if tool != Tool::Select => Drag::Pan,
                    None => Drag::SelectBox,
                    Some(_) => {
                        editor.select(scene, under);
                        Drag::Move
                    }
                }
            }
            _ => Drag::Pan,
        }))
    }

    /// Carries out as much of the gesture as is possible by now, and returns whether it is over.
    fn advance(
        &mut self,
        frame: &mut Frame<'_>,
        editor: &mut Editor,
        markers: &LightMarkers,
        tool: Tool,
    ) -> Result<bool> {
        if self.dragged && self.drag.is_none() {
            self.drag = self.decide(frame.scene, editor, markers, tool)?;
        }
        let before = if self.drag.is_some() { std::mem::replace(&mut self.applied, self.now) } else { self.now };
        match self.drag {
            Some(Drag::Pan) => frame.camera.pan(self.now - before),
            Some(Drag::Orbit) => {
                let turn = (self.now - before) * 0.005 / frame.window.scale_factor() as f32;
                frame.camera.orbit(turn.x, turn.y);
            }
            Some(Drag::Move) if before != self.now => {
                let mut offsets = HashMap::new();
                for &Selected { group, .. } in editor.selection() {
                    let since_start = |to| travel(frame, group, self.start, to);
                    offsets.entry(group).or_insert_with(|| since_start(self.now) - since_start(before));
                }
                editor.move_selection(frame.scene, |group| offsets[&group]);
            }
            Some(Drag::Move) => {}
            None if self.dragged => return Ok(false),
            None | Some(Drag::SelectBox) if self.released && self.button == PointerButton::Primary => {
                let poll = if self.dragged { Self::poll_box } else { Self::poll_start };
                let Some(found) = poll(self, frame.scene, editor, markers)? else { return Ok(false) };
                if self.shift {
                    editor.toggle(frame.scene, found);
                } else {
                    editor.select(frame.scene, found);
                }
            }
            None | Some(Drag::SelectBox) => {}
        }
        Ok(self.released)
    }
}

/// Zooms with the wheel, and flies a perspective camera with W, A, S, D, Q and E.
pub fn camera_controls(frame: &mut Frame<'_>) {
    if let Projection::Perspective(eye) = frame.camera.projection {
        let axis = |more, less| f32::from(frame.input.key_down(more)) - f32::from(frame.input.key_down(less));
        let distance = eye.distance * frame.delta.min(0.25);
        let right = axis(KeyCode::KeyD, KeyCode::KeyA) * distance;
        let up = axis(KeyCode::KeyE, KeyCode::KeyQ) * distance;
        let ahead = axis(KeyCode::KeyW, KeyCode::KeyS) * distance;
        frame.camera.fly(right, up, ahead);
    }
    if frame.input.wheel() != 0.0 {
        let zoom = (frame.camera.zoom * 1.2_f32.powf(frame.input.wheel())).clamp(1e-4, 1e4);
        frame.camera.zoom_about(frame.input.cursor(), zoom / frame.camera.zoom);
    }
}
