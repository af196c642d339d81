//! Marks that stand for lights in the scene. Lights draw nothing, so these are what a user sees and clicks.

use super::editor::Editor;
use super::look;
use super::store::{Selected, get_sprite_now};
use crate::{Affine2, Camera, Frame, GroupId, LightShape, Pass, Scene, Selection, Sprite, Vec2};
use egui::{Color32, Painter, Shape, Ui, pos2};
use std::collections::HashSet;
use std::f32::consts::TAU;
use std::time::Instant;

/// The most lights that are listed, and the most that are marked. The largest come first.
pub const MOST_LIGHTS: usize = 200;
/// A marker's radius, and how far from its middle a click still counts, in points.
const MARKER_RADIUS: f32 = 4.5;
const CLICK_RADIUS: f32 = 8.0;
/// A search is repeated once this many times its own duration has passed, so that many lights do not slow each frame.
const SEARCH_PAUSE: u32 = 20;

/// A light that can be edited.
#[derive(Clone, Copy)]
pub struct KnownLight {
    pub selected: Selected,
    pub radius: f32,
    /// Its place in its group when it was found, unless only the device knows that.
    pub position: Option<Vec2>,
}

/// A light where one pass shows it.
struct Marker {
    selected: Selected,
    sprite: Sprite,
    pixel: Vec2,
    /// The index of the pass, if the scene lists any.
    pass: usize,
}

/// When a search stops being good enough.
struct Expiry {
    time: Instant,
    scene_version: u64,
}

#[derive(Default)]
pub struct LightMarkers {
    /// How many lights can be edited.
    pub count: usize,
    /// The largest lights of the scene.
    pub largest: Vec<KnownLight>,
    /// The selected and then the largest of the lights in view.
    in_view: Vec<KnownLight>,
    expiry: Option<Expiry>,
    markers: Vec<Marker>,
    pixels_per_point: f32,
}

/// The passes that a scene draws.
fn passes_of(scene: &Scene) -> std::borrow::Cow<'_, [Pass]> {
    if scene.passes.is_empty() { vec![Pass::new()].into() } else { scene.passes[..].into() }
}

fn shows(pass: &Pass, group: GroupId) -> bool {
    pass.target.is_none()
        && match &pass.groups {
            Selection::All => true,
            Selection::Only(groups) => groups.contains(&group),
            Selection::Except(groups) => !groups.contains(&group),
        }
}

/// The pixel of the screen at which a pass has a point of a group, in its viewport or not.
fn project(scene: &Scene, camera: &Camera, pass: &Pass, group: GroupId, position: Vec2) -> Vec2 {
    let (camera, corner) = pass.view(camera);
    scene.group(group).map_or(Vec2::NAN, |group| camera.group_to_screen(group, position) + corner)
}

/// The pixel of the screen at which a pass shows a point of a group, if it does.
fn pixel_in(scene: &Scene, camera: &Camera, pass: &Pass, group: GroupId, position: Vec2) -> Option<Vec2> {
    let pixel = shows(pass, group).then(|| project(scene, camera, pass, group, position))?;
    pass.screen_to_world(camera, pixel).map(|_| pixel)
}

/// Whether any of these passes shows a light's place.
fn is_in_view(scene: &Scene, camera: &Camera, passes: &[Pass], light: &KnownLight) -> bool {
    let shown_by = |pass| pixel_in(scene, camera, pass, light.selected.group, light.position?);
    passes.iter().any(|pass| shown_by(pass).is_some())
}

/// Pans the frame's camera to a light that is out of view.
pub fn bring_into_view(frame: &mut Frame<'_>, light: &KnownLight) {
    let (passes, group) = (passes_of(frame.scene), light.selected.group);
    let pass = passes.iter().rfind(|pass| pass.camera.is_none() && shows(pass, group));
    let (Some(pass), Some(position)) = (pass, light.position) else { return };
    let (view, corner) = pass.view(frame.camera);
    let offset = corner + Vec2::from(view.size.map(|side| side as f32)) / 2.0
        - project(frame.scene, frame.camera, pass, group, position);
    if offset.is_finite() && !is_in_view(frame.scene, frame.camera, &passes, light) {
        frame.camera.pan(offset);
    }
}

impl LightMarkers {
    /// Takes all markers away.
    pub fn hide(&mut self) {
        self.markers.clear();
        self.expiry = None;
    }

    /// Puts the markers where the lights are now.
    pub fn update(&mut self, ui: &Ui, frame: &Frame<'_>, editor: &mut Editor) {
        let (scene, camera) = (&*frame.scene, &*frame.camera);
        let is_fresh = |expiry: &Expiry| expiry.scene_version == editor.scene_version && Instant::now() < expiry.time;
        if !self.expiry.as_ref().is_some_and(is_fresh) {
            self.search(scene, camera, editor);
        }
        self.pixels_per_point = ui.pixels_per_point();
        self.markers.clear();
        for (index, pass) in passes_of(scene).iter().enumerate() {
            self.markers.extend(self.in_view.iter().filter_map(|&KnownLight { selected, .. }| {
                let sprite = get_sprite_now(scene, selected.found).ok().filter(|sprite| !sprite.hidden)?;
                let pixel = pixel_in(scene, camera, pass, selected.group, sprite.position)?;
                Some(Marker { selected, sprite, pixel, pass: index })
            }));
        }
    }

    fn search(&mut self, scene: &Scene, camera: &Camera, editor: &mut Editor) {
        let start = Instant::now();
        let mut lights = Vec::new();
        for group in scene.groups() {
            let store = editor.store();
            lights.extend(scene.lights(group).into_iter().flatten().filter_map(|light| {
                let selected = Selected { found: store.selectable(light.found)?, group };
                Some(KnownLight { selected, radius: light.source.radius, position: light.position })
            }));
        }
        lights.sort_by(|a, b| b.radius.total_cmp(&a.radius));
        let (passes, selection) = (passes_of(scene), HashSet::<_>::from_iter(editor.selection()));
        let shown = |is_selected: bool| {
            let selection = &selection;
            let wanted = move |light: &&KnownLight| selection.contains(&light.selected) == is_selected;
            lights.iter().filter(wanted).filter(|light| is_in_view(scene, camera, &passes, light))
        };
        self.in_view = shown(true).chain(shown(false)).take(MOST_LIGHTS).copied().collect();
        self.count = lights.len();
        lights.truncate(MOST_LIGHTS);
        self.largest = lights;
        self.expiry =
            Some(Expiry { time: start + start.elapsed() * SEARCH_PAUSE, scene_version: editor.scene_version });
    }

    /// The light whose marker is nearest to a pixel, if a click there hits it.
    pub fn at(&self, pixel: Vec2) -> Option<Selected> {
        let distance = |marker: &Marker| marker.pixel.distance(pixel);
        let nearest = self.markers.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (distance(nearest) <= CLICK_RADIUS * self.pixels_per_point).then_some(nearest.selected)
    }

    /// The lights whose markers lie in the rectangle with these opposite corners.
    pub fn within(&self, corner: Vec2, opposite: Vec2) -> Vec<Selected> {
        let (low, high) = (corner.min(opposite), corner.max(opposite));
        let inside = self.markers.iter().filter(|marker| marker.pixel.clamp(low, high) == marker.pixel);
        let mut seen = HashSet::new();
        inside.map(|marker| marker.selected).filter(|&selected| seen.insert(selected)).collect()
    }

    /// Draws the markers over the scene, and outlines how far each selected light reaches.
    pub fn annotate(&self, ui: &Ui, frame: &Frame<'_>) {
        let painter = ui.painter_at(ui.available_rect_before_wrap());
        for marker in &self.markers {
            let Sprite { tint, selected, .. } = marker.sprite;
            let middle = pos2(marker.pixel.x, marker.pixel.y) / self.pixels_per_point;
            let rim = if selected { look::ACCENT } else { look::BRIGHT };
            painter.circle(middle, MARKER_RADIUS + 2.0, look::WELL, (1.5, rim));
            painter.circle_filled(middle, MARKER_RADIUS - 1.0, Color32::from_rgb(tint.r, tint.g, tint.b));
            if selected {
                self.outline(&painter, frame, marker);
            }
        }
    }

    fn outline(&self, painter: &Painter, frame: &Frame<'_>, marker: &Marker) {
        const SIDES: u8 = 48;
        let (Sprite { position, scale, rotation, flip_x, .. }, passes) = (marker.sprite, passes_of(frame.scene));
        let (Some(light), Some(pass)) = (marker.sprite.light, passes.get(marker.pass)) else { return };
        // Every outline is symmetric about the light's x axis, so the other flip changes none.
        let mirror = Vec2::new(if flip_x { -1.0 } else { 1.0 }, 1.0);
        let group_from_light = Affine2::from_scale_angle_translation(scale * mirror * light.radius, rotation, position);
        let angle = if let LightShape::Spot { angle, .. } = light.shape { angle.min(TAU) } else { TAU };
        let arc = (0..=SIDES).map(|step| Vec2::from_angle(angle * (f32::from(step) / f32::from(SIDES) - 0.5)));
        let apex = (angle < TAU).then_some(Vec2::ZERO);
        let pixels = Vec::from_iter(apex.into_iter().chain(arc).chain(apex).map(|point| {
            project(frame.scene, frame.camera, pass, marker.selected.group, group_from_light.transform_point2(point))
        }));
        // Under perspective, part of the outline may lie behind the eye.
        for ends in pixels.windows(2).filter(|ends| ends.iter().all(|end| end.abs().cmplt(Vec2::splat(1e6)).all())) {
            let ends = [ends[0], ends[1]].map(|end| pos2(end.x, end.y) / self.pixels_per_point);
            painter.add(Shape::line_segment(ends, (1.5, look::ACCENT)));
        }
    }
}
