//! The tab that edits the lighting and lists the lights, and the form of a light.

use super::editor::Editor;
use super::fields::{ChangedField, form};
use super::light_markers::{self, KnownLight, LightMarkers};
use super::store::{FieldMap, FieldOwner, Named, NewSprite, json_number};
use super::{forms, look};
use crate::{Frame, LightSource, LightView, Lighting, PassLighting, Scene, Settings};
use egui::{Button, Slider, Ui};
use serde::Deserialize;
use serde_json::{Value, json};

/// The sprite's keys that mean something for a light.
pub const SPRITE_KEYS: [&str; 13] = [
    "image", "position", "height", "scale", "rotation", "tint", "flip_x", "flip_y", "hidden", "pivot", "crop",
    "animate", "parent",
];

#[derive(Default)]
pub struct LightsTab {
    /// The hour that the slider was last given. Only a scene file remembers the hour that its lighting was made for.
    hour: Option<f64>,
}

/// Makes the change from `shown` to `edited` in `written`. A form shows every key, with defaults where the file has
/// none, and only those that the user changes are to be written.
fn write_difference(written: &mut Value, shown: &Value, edited: &Value) {
    match (written, edited) {
        _ if shown == edited => {}
        (Value::Object(written), Value::Object(edited)) => {
            for (key, value) in edited.iter().filter(|&(key, value)| shown[key] != *value) {
                write_difference(written.entry(key).or_insert(Value::Null), &shown[key], value);
            }
        }
        (Value::Array(written), Value::Array(edited)) if written.len() == edited.len() => {
            for (index, (written, value)) in written.iter_mut().zip(edited).enumerate() {
                write_difference(written, &shown[index], value);
            }
        }
        (written, _) => written.clone_from(edited),
    }
}

/// Sets one key of a `light` as it is written.
fn set_light_key(light: &mut FieldMap, key: &str, value: &Value) {
    if key == "shape" && value != "spot" {
        light.retain(|key, _| key != "angle" && key != "softness");
    }
    light.insert(key.into(), value.clone());
}

/// Shows the settings of the first selected light, as `written`, and gives what changes to all selected lights.
pub fn light_form(ui: &mut Ui, scene: &mut Scene, editor: &mut Editor, written: &Value) {
    let Ok(Value::Object(fields)) = LightSource::deserialize(written).map(|light| json!(light)) else { return };
    if let Some(ChangedField { key, value }) = ui.push_id("light", |ui| form(ui, fields, &[])).inner {
        editor.edit_lights(scene, |light| set_light_key(light, &key, &value));
    }
}

/// Shows the switch between the picture and the views that explain its light.
fn view_switch(ui: &mut Ui, settings: &mut Settings) {
    const VIEWS: [(&str, &str, bool, LightView); 4] = [
        ("picture", "The scene as it is", false, LightView::Off),
        ("unlit", "The scene without its lighting", true, LightView::Off),
        ("light map", "The light that reaches the ground (L)", false, LightView::LightMap),
        ("blockers", "What casts shadows, in white (B)", false, LightView::Blockers),
    ];
    ui.horizontal(|ui| {
        for (name, hint, unlit, view) in VIEWS {
            let is_chosen = settings.unlit == unlit && (unlit || settings.light_view == view);
            if ui.selectable_label(is_chosen, name).on_hover_text(hint).clicked() {
                settings.unlit = unlit;
                settings.light_view = view;
            }
        }
    });
}

impl LightsTab {
    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame<'_>, editor: &mut Editor, markers: &LightMarkers) {
        look::heading(ui, "View");
        view_switch(ui, frame.settings);
        look::heading(ui, "Lighting");
        let fields = editor.store().fields(frame.scene, FieldOwner::Lighting);
        let written = fields.ok().and_then(|mut fields| fields.remove("lighting")).unwrap_or_default();
        if let Some(edited) = self.lighting_form(ui, written) {
            editor.set(frame.scene, FieldOwner::Lighting, "lighting", &edited);
        }
        if frame.scene.passes.iter().any(|pass| pass.lighting != PassLighting::Scene) {
            ui.weak("Some passes have lighting of their own, or none.");
        }
        light_list(ui, frame, editor, markers);
        if editor.has_light_selected(frame.scene) {
            forms::sprites(ui, frame.scene, editor);
        }
    }

    /// Shows the lighting as it is `written`, and returns what to write instead if the user has changed it.
    fn lighting_form(&mut self, ui: &mut Ui, mut written: Value) -> Option<Value> {
        let Ok(mut lighting) = Lighting::deserialize(&written) else {
            return ui.button("Turn lighting on").clicked().then(|| json!({"ambient": "#404060"}));
        };
        // The light of an hour is the last, and has no entry to edit.
        lighting.directional.truncate(written["directional"].as_array().map_or(0, Vec::len));
        let before = written.clone();
        let mut hour = written["hour"].as_f64().or(self.hour).unwrap_or(12.0);
        let label = if written["hour"].is_null() { "set to an hour" } else { "hour" };
        let slider = Slider::new(&mut hour, 0.0..=24.0).step_by(0.05).max_decimals(2).text(label);
        let response = ui.add(slider.clamping(egui::SliderClamping::Edits));
        if response.on_hover_text("Replaces the lighting with the sky and the sun or moon of that hour").changed() {
            self.hour = Some(hour);
            if written["hour"].is_null() {
                written = json!({});
            }
            written["hour"] = json_number((hour * 100.0).round() / 100.0);
        }
        let shown = json!(lighting);
        let mut fields = shown.as_object().cloned().unwrap_or_default();
        fields.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
        if let Some(ChangedField { key, value }) = ui.push_id("lighting", |ui| form(ui, fields, &[])).inner {
            write_difference(&mut written[&key], &shown[&key], &value);
        }
        ui.horizontal(|ui| {
            let mut list = written["directional"].as_array().cloned().unwrap_or_default();
            if ui.button("Add directional").clicked() {
                list.push(json!({"direction": [1, 0.5], "color": "#ffffff", "strength": 0.3}));
                written["directional"] = list.into();
            } else if ui.add_enabled(!list.is_empty(), Button::new("Remove last")).clicked() {
                list.pop();
                written["directional"] = list.into();
            } else if ui.button("Turn off").clicked() {
                written = false.into();
            }
        });
        (written != before).then_some(written)
    }
}

/// Lists the largest lights, and selects the one that is clicked.
fn light_list(ui: &mut Ui, frame: &mut Frame<'_>, editor: &mut Editor, markers: &LightMarkers) {
    let (count, listed) = (markers.count, markers.largest.len());
    let all = if count == 1 { "1 light".into() } else { format!("{} lights", look::count(count as u64)) };
    look::heading(ui, &if listed < count { format!("The {listed} largest of {all}") } else { all });
    let groups = editor.store().groups(frame.scene);
    let named = Vec::from_iter(markers.largest.iter().map(|light @ KnownLight { selected, radius, position }| {
        let group = groups.iter().find(|group| group.id == selected.group).map_or("", |group| &group.name);
        let place = position.map_or("carried".into(), |at| format!("at {:.0}, {:.0}", at.x, at.y));
        Named { id: *light, name: format!("radius {radius:.0} {place} · {group}") }
    }));
    let chosen = named.iter().position(|named| editor.selection().first() == Some(&named.id.selected));
    if let Some(index) = ui.push_id("lights", |ui| forms::list(ui, &named, chosen)).inner {
        editor.select(frame.scene, vec![named[index].id.selected]);
        light_markers::bring_into_view(frame, &named[index].id);
    }
    if let Some(change) = forms::add_button(ui, frame, editor, "Add a light", NewSprite::Light { radius: 120.0 }) {
        editor.change(frame.scene, change);
    }
}

#[cfg(test)]
mod tests {
    use super::super::file_store::FileStore;
    use super::super::store::{Selected, StoreChange};
    use super::*;
    use crate::formats::Loader;
    use crate::{Color, Vec2};

    const SCENE: &str =
        r#"{"groups": [{"sprites": [{"light": {"radius": 80, "angle": 0.5}}, {"shape": {"disc": 2}}]}]}"#;

    #[test]
    fn only_what_a_form_changes_is_written() {
        let mut written = json!([{"direction": [1, 0]}, {}]);
        let shown = json!([{"direction": [1.0, 0.0], "strength": 1.0}, {"direction": [0.0, 0.0], "strength": 1.0}]);
        let edited = json!([{"direction": [1.0, 2.0], "strength": 1.0}, {"direction": [0.0, 3.0], "strength": 1.0}]);
        write_difference(&mut written, &shown, &edited);
        assert_eq!(written, json!([{"direction": [1, 2.0]}, {"direction": [0.0, 3.0]}]));
    }

    #[test]
    fn lights_lighting_and_blockers_are_edited_and_undone_in_a_file_and_without_one() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.json"), SCENE).unwrap();
        for has_file in [false, true] {
            let loader = Loader::new();
            let (mut scene, file) = loader.scene(folder.path().join("scene.json"), None).unwrap().detach();
            let mut editor = Editor::default();
            editor.restart(has_file.then(|| FileStore::new(file, &loader)));
            let group = scene.groups()[0];
            let lights = |scene: &Scene| {
                let shown = scene.sprites(scene.groups()[0]).unwrap().filter(|sprite| !sprite.hidden);
                Vec::from_iter(shown.filter_map(|sprite| sprite.light))
            };
            let (original, found) = (lights(&scene), scene.lights(group).unwrap().next().unwrap().found);
            editor.select(&mut scene, vec![Selected { found, group }]);
            for (key, value) in [("shape", json!("point")), ("shadows", json!(true))] {
                editor.edit_lights(&mut scene, |light| set_light_key(light, key, &value));
            }
            editor.set(&mut scene, FieldOwner::Lighting, "lighting", &json!({"ambient": "#102030"}));
            editor.set(&mut scene, FieldOwner::Group(group), "blocks_light", &true.into());
            assert_eq!((lights(&scene), &editor.error), (vec![LightSource::point(80.0).shadows(true)], &None));
            assert_eq!(scene.lighting, Some(Lighting::new(Color::rgb(16, 32, 48))));
            assert!(scene.group(group).unwrap().blocks_light);
            if let Some(document) = editor.document() {
                assert!(document.text().contains(r#"{"radius": 80, "shape": "point", "shadows": true}"#));
            }

            // What is refused leaves the light as it was.
            editor.store().commit();
            editor.edit_lights(&mut scene, |light| set_light_key(light, "shape", &"image".into()));
            assert!(editor.error.is_some() && lights(&scene) == [LightSource::point(80.0).shadows(true)]);

            let (group, sprite) = (Some(scene.groups()[0]), NewSprite::Light { radius: 30.0 });
            editor.change(&mut scene, StoreChange::Add { group, sprite, position: Vec2::ONE });
            assert_eq!(lights(&scene)[1], LightSource::point(30.0));
            for _ in 0..2 {
                editor.change(&mut scene, StoreChange::Undo);
            }
            assert_eq!((lights(&scene), &scene.lighting), (original, &None));
            assert!(editor.document().is_none_or(|document| document.text() == SCENE));
        }
    }
}
