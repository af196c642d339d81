//! The tabs that edit sprites, groups and materials.

use super::editor::Editor;
use super::fields::{ChangedField, form};
use super::store::{FieldOwner, Named, NewSprite, StoreChange};
use super::{lights, look, pointer, skeletons};
use crate::{Frame, Group, Scene, Vec2};
use egui::{ComboBox, ScrollArea, Ui};
use serde::Deserialize;
use serde_json::Value;

/// The keys that say what a sprite is, which are hidden when several sprites are selected.
const INDIVIDUAL_KEYS: [&str; 9] =
    ["image", "shape", "text", "skeleton", "skin", "animate", "parent", "tile", "nine_slice"];

fn material_names(scene: &Scene, editor: &mut Editor) -> Vec<String> {
    editor.store().materials(scene).into_iter().map(|material| material.name).collect()
}

pub fn sprites(ui: &mut Ui, scene: &mut Scene, editor: &mut Editor) {
    let count = editor.selection().len();
    let first = editor.selection().first().copied();
    let fields = first.and_then(|first| editor.store().fields(scene, FieldOwner::Sprite(first.found)).ok());
    let (Some(first), Some(mut fields)) = (first, fields) else {
        look::heading(ui, "Nothing selected");
        ui.label("Click a sprite, or drag a box with Shift held. To add one, choose its image under Atlases.");
        ui.label("Lights draw nothing, and are found under Lights.");
        if editor.file_store.is_some() {
            ui.weak("Tiles, particles and the parts of rigs have no entries of their own, and cannot be selected.");
        }
        return;
    };
    look::heading(ui, &if count == 1 { "1 sprite".into() } else { format!("{} sprites", look::count(count as u64)) });
    let groups = editor.store().groups(scene);
    let mut change = None;
    ui.horizontal(|ui| {
        for (name, keys, wanted) in
            [("Duplicate", "Ctrl+D", StoreChange::Duplicate), ("Delete", "Delete", StoreChange::Delete)]
        {
            if ui.button(name).on_hover_text(keys).clicked() {
                change = Some(wanted);
            }
        }
    });
    look::rows(ui, "group", |ui| {
        ui.label("group");
        let name = groups.iter().find(|group| group.id == first.group).map_or("", |group| &group.name);
        ComboBox::from_id_salt("group").selected_text(name).show_ui(ui, |ui| {
            if let Some(index) = list(ui, &groups, None) {
                change = Some(StoreChange::Regroup(groups[index].id));
            }
        });
    });
    skeletons::choosers(ui, scene, editor, first.found);
    if let Some(light) = fields.remove("light") {
        ui.push_id(first.found, |ui| lights::light_form(ui, scene, editor, &light));
        ui.separator();
        fields.retain(|key, _| lights::SPRITE_KEYS.contains(&&**key));
    }
    // The chooser stands for one skin, and a list of them is edited as any other is.
    fields.retain(|key, value| key != "skin" || value.is_array());
    fields.retain(|key, _| count == 1 || !INDIVIDUAL_KEYS.contains(&&**key));
    let materials = material_names(scene, editor);
    if let Some(ChangedField { key, value }) = ui.push_id(first.found, |ui| form(ui, fields.clone(), &materials)).inner
    {
        let old = &fields[&key];
        let position = |value| Vec2::deserialize(value).unwrap_or_default();
        // The form shows the first sprite. The others take only the number that changed, or move by as much.
        let numbers = value.as_array().filter(|list| count > 1 && list.iter().all(Value::is_number));
        match numbers.and_then(|list| (0..list.len()).find(|&index| list[index] != old[index])) {
            Some(_) if key == "position" => editor.move_selection(scene, |_| position(&value) - position(old)),
            component => editor.set_all(scene, &key, component, &value),
        }
    }
    if let Some(change) = change {
        editor.change(scene, change);
    }
}

/// Shows a button that adds a sprite to the chosen group, in the middle of the view. If it is clicked, the result is
/// that change.
pub fn add_button(
    ui: &mut Ui,
    frame: &Frame<'_>,
    editor: &mut Editor,
    label: &str,
    sprite: NewSprite,
) -> Option<StoreChange> {
    let groups = editor.store().groups(frame.scene);
    let group = editor.group.and_then(|index| groups.get(index)).or(groups.last());
    let hint = format!("In the middle of the view, in {}", group.map_or("a new group", |group| &group.name));
    ui.button(label).on_hover_text(hint).clicked().then(|| {
        let group = group.map(|group| group.id);
        let middle = Vec2::from(frame.camera.size.map(|side| side as f32)) / 2.0;
        let settings = group.and_then(|id| frame.scene.group(id).ok()).copied().unwrap_or(Group::new());
        let pointer::Viewport { camera, corner } = pointer::viewport_at(frame.scene, frame.camera, middle);
        let position = Some(camera.screen_to_group(&settings, middle - corner).round()).filter(|at| at.is_finite());
        StoreChange::Add { group, sprite, position: position.unwrap_or_default() }
    })
}

/// Shows a scrolling list of names, and returns the index that was clicked.
pub fn list<T>(ui: &mut Ui, named: &[Named<T>], chosen: Option<usize>) -> Option<usize> {
    let area = ScrollArea::vertical().max_height(140.0).auto_shrink([false, true]);
    let shown = area.show_rows(ui, ui.spacing().interact_size.y, named.len(), |ui, rows| {
        let mut clicked = None;
        for index in rows {
            if ui.selectable_label(Some(index) == chosen, &named[index].name).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    });
    shown.inner
}

/// Shows a list with the form of its chosen item, by default the last, and returns that item's index.
fn chooser<T: Copy>(
    ui: &mut Ui,
    scene: &mut Scene,
    editor: &mut Editor,
    named: &[Named<T>],
    chosen: Option<usize>,
    owner: fn(T) -> FieldOwner,
) -> Option<usize> {
    let chosen = chosen.filter(|&index| index < named.len()).or(named.len().checked_sub(1));
    let index = list(ui, named, chosen).or(chosen)?;
    look::heading(ui, &named[index].name);
    let owner = owner(named[index].id);
    let id = (index, editor.entries_version);
    let materials = material_names(scene, editor);
    match editor.store().fields(scene, owner) {
        Ok(fields) if fields.values().all(|value| value.as_array().is_some_and(Vec::is_empty)) => {
            ui.weak("It has no parameters.");
        }
        Ok(fields) => {
            if let Some(ChangedField { key, value }) = ui.push_id(id, |ui| form(ui, fields, &materials)).inner {
                editor.set(scene, owner, &key, &value);
            }
        }
        Err(error) => {
            ui.weak(error.to_string());
        }
    }
    Some(index)
}

pub fn groups(ui: &mut Ui, scene: &mut Scene, editor: &mut Editor) {
    look::heading(ui, "Groups");
    let groups = editor.store().groups(scene);
    let chosen = editor.group;
    editor.group = chooser(ui, scene, editor, &groups, chosen, FieldOwner::Group);
    ui.add_space(4.0);
    if ui.button("Add a group").clicked() {
        editor.change(scene, StoreChange::AddGroup);
        editor.group = None;
    }
}

pub fn materials(ui: &mut Ui, scene: &mut Scene, editor: &mut Editor, chosen: &mut Option<usize>) {
    look::heading(ui, "Materials");
    let materials = editor.store().materials(scene);
    *chosen = chooser(ui, scene, editor, &materials, chosen.or(Some(0)), FieldOwner::Material);
    if chosen.is_none() {
        ui.label("This scene has none.");
    }
}
