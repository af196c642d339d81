//! The tabs that edit sprites, groups and materials.

use super::editor::Editor;
use super::fields::form;
use super::look;
use super::store::{Change, Target};
use crate::{Scene, Vec2};
use egui::{ComboBox, ScrollArea, Ui};
use serde::Deserialize;
use serde_json::Value;

/// What a sprite has of its own, so that it is not set for many at once.
const OWN: [&str; 7] = ["image", "shape", "text", "animate", "parent", "tile", "nine_slice"];

pub fn sprites(ui: &mut Ui, scene: &mut Scene, editor: &mut Editor) {
    let (count, first) = (editor.selection().len(), editor.selection().first().copied());
    let fields = first.and_then(|first| editor.store().fields(scene, Target::Sprite(first.found)).ok());
    let (Some(first), Some(mut fields)) = (first, fields) else {
        look::heading(ui, "Nothing selected");
        ui.label("Click a sprite, or drag a box with Shift held. To add one, choose its image under Atlases.");
        if editor.filed.is_some() {
            ui.weak("Tiles, particles and the parts of figures have no entries of their own, and cannot be selected.");
        }
        return;
    };
    look::heading(ui, &if count == 1 { "1 sprite".into() } else { format!("{} sprites", look::count(count as u64)) });
    let (groups, mut change) = (editor.store().groups(scene), None);
    ui.horizontal(|ui| {
        for (name, keys, wanted) in [("Duplicate", "Ctrl+D", Change::Duplicate), ("Delete", "Delete", Change::Delete)] {
            if ui.button(name).on_hover_text(keys).clicked() {
                change = Some(wanted);
            }
        }
    });
    look::rows(ui, "group", |ui| {
        ui.label("group");
        let name = groups.iter().find(|group| group.0 == first.group).map_or("", |group| &group.1);
        ComboBox::from_id_salt("group").selected_text(name).show_ui(ui, |ui| {
            if let Some(index) = list(ui, &groups, None) {
                change = Some(Change::Regroup(groups[index].0));
            }
        });
    });
    fields.retain(|key, _| count == 1 || !OWN.contains(&&**key));
    let materials = Vec::from_iter(editor.store().materials(scene).into_iter().map(|material| material.1));
    if let Some((key, value)) = ui.push_id(first.found, |ui| form(ui, fields.clone(), &materials)).inner {
        let (old, position) = (&fields[&key], |value| Vec2::deserialize(value).unwrap_or_default());
        let numbers = value.as_array().filter(|list| count > 1 && list.iter().all(Value::is_number));
        match numbers.and_then(|list| (0..list.len()).find(|&part| list[part] != old[part])) {
            Some(_) if key == "position" => editor.shift(scene, |_| position(&value) - position(old)),
            part => editor.set_all(scene, &key, part, &value),
        }
    }
    if let Some(change) = change {
        editor.change(scene, change);
    }
}

/// A list of any length, which returns the index that was clicked.
pub fn list<T>(ui: &mut Ui, named: &[(T, String)], chosen: Option<usize>) -> Option<usize> {
    let area = ScrollArea::vertical().max_height(140.0).auto_shrink([false, true]);
    let shown = area.show_rows(ui, ui.spacing().interact_size.y, named.len(), |ui, rows| {
        let mut clicked = None;
        for index in rows {
            if ui.selectable_label(Some(index) == chosen, &named[index].1).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    });
    shown.inner
}

/// A list, and the form of the one that is chosen, by default the last.
fn chooser<T: Copy>(
    ui: &mut Ui,
    scene: &mut Scene,
    editor: &mut Editor,
    named: &[(T, String)],
    chosen: Option<usize>,
    target: fn(T) -> Target,
) -> Option<usize> {
    let chosen = chosen.filter(|&index| index < named.len()).or(named.len().checked_sub(1));
    let index = list(ui, named, chosen).or(chosen)?;
    look::heading(ui, &named[index].1);
    let target = target(named[index].0);
    let id = (index, editor.layout);
    match editor.store().fields(scene, target) {
        Ok(fields) if fields.values().all(|value| value.as_array().is_some_and(Vec::is_empty)) => {
            ui.weak("It has no parameters.");
        }
        Ok(fields) => {
            if let Some((key, value)) = ui.push_id(id, |ui| form(ui, fields, &[])).inner {
                editor.set(scene, target, &key, &value);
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
    let (groups, chosen) = (editor.store().groups(scene), editor.group);
    editor.group = chooser(ui, scene, editor, &groups, chosen, Target::Group);
    ui.add_space(4.0);
    if ui.button("Add a group").clicked() {
        editor.change(scene, Change::AddGroup);
        editor.group = None;
    }
}

pub fn materials(ui: &mut Ui, scene: &mut Scene, editor: &mut Editor, chosen: &mut Option<usize>) {
    look::heading(ui, "Materials");
    let materials = editor.store().materials(scene);
    *chosen = chooser(ui, scene, editor, &materials, chosen.or(Some(0)), Target::Material);
    if chosen.is_none() {
        ui.label("This scene has none.");
    }
}
