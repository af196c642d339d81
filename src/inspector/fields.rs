//! A form for fields that are spelled as in a scene file.

use super::look;
use super::store::{FieldMap, json_number};
use crate::Color;
use egui::{ComboBox, DragValue, Id, TextEdit, Ui};
use serde_json::Value;
use std::ops::RangeInclusive;

/// The keys that a form shows first, in this order. Any others follow alphabetically.
const ORDER: [&str; 28] = [
    "name", "image", "skeleton", "skin", "shape", "radius", "angle", "softness", "strength", "visible", "order",
    "layer", "position", "height", "scale", "rotation", "depth", "origin", "parallax", "tint", "opacity", "blend",
    "facing", "flip_x", "flip_y", "hidden", "material", "data",
];

/// The keys that take one of a few names, each with those names.
const CHOICES: [(&str, &[&str]); 5] = [
    ("shape", &["point", "spot", "image"]),
    ("blend", &["alpha", "additive", "multiply", "screen", "opaque"]),
    ("facing", &["auto", "camera", "upright", "ground"]),
    ("order", &["creation", "depth", "y", "iso", "view", "distance"]),
    ("align", &["left", "center", "right", "justify"]),
];

/// A longer list of a mesh is only counted, since a row for each entry would bury the other fields.
const MOST_ROWS: usize = 32;

/// A field with the value that the user has just given it.
pub struct ChangedField {
    pub key: String,
    pub value: Value,
}

/// A member of an object, or an element of a list, that gets a row of its own.
struct Child<'a> {
    label: String,
    /// An object member's key. An element of a list has none.
    key: Option<String>,
    value: &'a mut Value,
}

/// How a number is shown and dragged.
struct NumberStyle {
    /// What the stored number is multiplied by for display.
    unit: f64,
    drag_speed: f64,
    decimals: usize,
    suffix: &'static str,
    /// What a scene file accepts, as it is displayed. A drag would otherwise run into an error.
    range: RangeInclusive<f64>,
}

impl NumberStyle {
    fn of(key: &str) -> Self {
        let plain = Self { unit: 1.0, drag_speed: 0.01, decimals: 3, suffix: "", range: f64::MIN..=f64::MAX };
        let degrees = |range| Self { unit: 1_f64.to_degrees(), drag_speed: 0.5, decimals: 2, suffix: "°", range };
        match key {
            "rotation" => degrees(plain.range),
            "angle" => degrees(0.0..=360.0),
            "elevation" => degrees(0.0..=90.0),
            "opacity" | "softness" => Self { range: 0.0..=1.0, ..plain },
            "strength" => Self { range: 0.0..=1000.0, ..plain },
            "radius" | "size" => Self { drag_speed: 0.5, range: 0.0..=f64::MAX, ..plain },
            "layer" | "user" | "repeat" | "bone" | "triangles" => Self { drag_speed: 0.1, decimals: 0, ..plain },
            "position" | "origin" | "height" | "depth" | "wrap" | "rect" | "disc" | "nine_slice" | "clip"
            | "velocity" | "gravity" | "to" | "vertices" => Self { drag_speed: 0.5, ..plain },
            _ => plain,
        }
    }
}

/// Shows the fields, and returns the one that was changed. `materials` are the names that `material` may have.
pub fn form(ui: &mut Ui, fields: FieldMap, materials: &[String]) -> Option<ChangedField> {
    let mut fields = Vec::from_iter(fields);
    fields.sort_by_key(|(key, _)| ORDER.iter().position(|first| first == key).unwrap_or(ORDER.len()));
    look::rows(ui, "fields", |ui| {
        let mut changed = None;
        for (key, mut value) in fields {
            if row(ui, &key, &key, &mut value, materials, 0) {
                changed = Some(ChangedField { key, value });
            }
        }
        changed
    })
}

/// Shows a value on one row, or its children on rows below it, and returns whether it was changed. `key` is the nearest
/// object key on the way to the value, and decides its widget.
fn row(ui: &mut Ui, label: &str, key: &str, value: &mut Value, materials: &[String], depth: usize) -> bool {
    let children: Vec<Child<'_>> = match value {
        Value::Object(object) => {
            object.iter_mut().map(|(key, value)| Child { label: key.clone(), key: Some(key.clone()), value }).collect()
        }
        Value::Array(list) if list.len() > MOST_ROWS && matches!(key, "vertices" | "uvs" | "colors" | "triangles") => {
            ui.label(format!("{}{label}", "   ".repeat(depth)));
            ui.weak(format!("{} entries", list.len()));
            ui.end_row();
            return false;
        }
        Value::Array(list) if list.len() > 4 || !list.iter().all(Value::is_number) => list
            .iter_mut()
            .zip(0..)
            .map(|(value, index)| Child { label: index.to_string(), key: None, value })
            .collect(),
        value => {
            ui.label(format!("{}{}", "   ".repeat(depth), label.replace('_', " ")));
            let changed = ui.horizontal(|ui| widget(ui, key, value, materials)).inner;
            ui.end_row();
            return changed;
        }
    };
    ui.colored_label(look::BRIGHT, format!("{}{label}", "   ".repeat(depth)));
    ui.end_row();
    let mut changed = false;
    for child in children {
        changed |= row(ui, &child.label, child.key.as_deref().unwrap_or(key), child.value, materials, depth + 1);
    }
    changed
}

/// The values that a key may have, if they are few.
fn choices(key: &str, materials: &[String]) -> Option<Vec<Value>> {
    if key == "material" {
        return Some([Value::Null].into_iter().chain(materials.iter().map(|name| name.as_str().into())).collect());
    }
    if key == "sun_shadows" {
        return Some(vec![Value::Null, true.into(), false.into()]);
    }
    let (_, names) = CHOICES.iter().find(|&&(own_key, _)| own_key == key)?;
    Some(names.iter().map(|&name| name.into()).collect())
}

/// Shows the widget that suits a value, and returns whether the value was changed.
fn widget(ui: &mut Ui, key: &str, value: &mut Value, materials: &[String]) -> bool {
    let old = value.clone();
    let id = ui.next_auto_id();
    match (choices(key, materials), &mut *value) {
        (Some(choices), value) => {
            let name = |value: &Value| match value {
                Value::String(name) => name.clone(),
                Value::Bool(set) => if *set { "yes" } else { "no" }.into(),
                _ => if key == "sun_shadows" { "by its order" } else { "none" }.into(),
            };
            ComboBox::from_id_salt(id).selected_text(name(value)).show_ui(ui, |ui| {
                for choice in choices {
                    let label = name(&choice);
                    ui.selectable_value(value, choice, label);
                }
            });
        }
        (_, Value::Bool(set)) => {
            ui.checkbox(set, "");
        }
        (_, Value::Array(list)) => {
            for child in list {
                widget(ui, key, child, materials);
            }
        }
        (_, Value::Number(own)) => {
            if let Some(new) = number_widget(ui, key, own.as_f64().unwrap_or_default()) {
                *value = json_number(new);
            }
        }
        (_, Value::String(summary)) if key == "mesh" => {
            ui.weak(&*summary);
        }
        (_, Value::String(text)) => text_widget(ui, id, key, text),
        (_, Value::Null | Value::Object(_)) => {
            ui.weak("none");
        }
    }
    *value != old
}

/// Shows a number that can be dragged or typed, and returns its new value if it was changed.
fn number_widget(ui: &mut Ui, key: &str, value: f64) -> Option<f64> {
    let NumberStyle { unit, drag_speed, decimals, suffix, range } = NumberStyle::of(key);
    let mut shown = value * unit;
    let text = format_number(shown);
    // The displayed text is rounded, so leaving it unchanged must not count as typing a new value.
    let parse = |typed: &str| typed.trim().parse().ok().filter(|&typed: &f64| (typed as f32).is_finite());
    let drag = DragValue::new(&mut shown).speed(drag_speed).max_decimals(decimals).suffix(suffix);
    let drag = drag
        .custom_formatter(|value, _| format_number(value))
        .custom_parser(|typed| parse(typed).filter(|_| typed != text));
    let drag = drag.range(range).clamp_existing_to_range(false);
    let changed = ui.add(drag.update_while_editing(false)).changed();
    changed.then(|| match key {
        _ if unit != 1.0 => (shown / unit * 1e7).round() / 1e7,
        _ if decimals == 0 => shown.round(),
        _ => shown,
    })
}

/// Shows a colour picker for a colour, and a text field for any other text. Half-typed text is kept under `id`.
fn text_widget(ui: &mut Ui, id: Id, key: &str, text: &mut String) {
    match text.parse::<Color>().ok().filter(|_| key != "string") {
        Some(Color { r, g, b, a }) => {
            let mut levels = [r, g, b, a];
            if ui.color_edit_button_srgba_unmultiplied(&mut levels).changed() {
                *text = bytemuck::cast::<_, Color>(levels).into();
            }
            ui.weak(&*text);
        }
        None => {
            // Half a name means nothing, so typed text takes effect only when the field loses the focus.
            let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.clone());
            let line = if key == "string" { TextEdit::multiline(&mut typed) } else { TextEdit::singleline(&mut typed) };
            let response = ui.add(line.desired_rows(1).desired_width(170.0));
            if response.lost_focus() {
                *text = typed;
            } else if response.has_focus() && typed != *text {
                ui.data_mut(|data| data.insert_temp(id, typed));
            }
        }
    }
}

/// Writes a number to three decimal places, or to three significant digits if that shows more.
fn format_number(value: f64) -> String {
    let places = if value == 0.0 { 3 } else { (2.0 - value.abs().log10().floor()).clamp(3.0, 9.0) as usize };
    // Adding zero takes the sign off a zero.
    format!("{:.places$}", value + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}
