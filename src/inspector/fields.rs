//! A form for fields that are spelled as in a scene file.

use super::look;
use super::store::{Fields, number};
use crate::Color;
use egui::{ComboBox, DragValue, Id, TextEdit, Ui};
use serde_json::Value;

/// The keys that come first. Others follow by name.
const ORDER: [&str; 20] = [
    "name", "image", "visible", "order", "layer", "position", "height", "scale", "rotation", "depth", "origin",
    "parallax", "tint", "blend", "facing", "flip_x", "flip_y", "hidden", "material", "data",
];

const CHOICES: [(&str, &[&str]); 4] = [
    ("blend", &["alpha", "additive", "multiply", "screen", "opaque"]),
    ("facing", &["auto", "camera", "upright", "ground"]),
    ("order", &["creation", "depth", "y", "iso", "view", "distance"]),
    ("align", &["left", "center", "right", "justify"]),
];

/// Shows the fields, and returns the one that was changed. `materials` are the names that `material` may have.
pub fn form(ui: &mut Ui, fields: Fields, materials: &[String]) -> Option<(String, Value)> {
    let mut fields = Vec::from_iter(fields);
    fields.sort_by_key(|(key, _)| ORDER.iter().position(|first| first == key).unwrap_or(ORDER.len()));
    look::rows(ui, "fields", |ui| {
        let mut changed = None;
        for (key, mut value) in fields {
            if row(ui, &key, &key, &mut value, materials, 0) {
                changed = Some((key, value));
            }
        }
        changed
    })
}

/// Shows a value on one row, or its parts on rows below it. Its `key` is the nearest one that leads to it.
fn row(ui: &mut Ui, label: &str, key: &str, value: &mut Value, materials: &[String], depth: usize) -> bool {
    let parts: Vec<(String, Option<String>, _)> = match value {
        Value::Object(object) => object.iter_mut().map(|(key, part)| (key.clone(), Some(key.clone()), part)).collect(),
        Value::Array(list) if list.len() > 4 || !list.iter().all(Value::is_number) => {
            list.iter_mut().zip(0..).map(|(part, index)| (index.to_string(), None, part)).collect()
        }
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
    for (label, own, part) in parts {
        changed |= row(ui, &label, own.as_deref().unwrap_or(key), part, materials, depth + 1);
    }
    changed
}

/// The values that a key may have, if they are few.
fn choices(key: &str, materials: &[String]) -> Option<Vec<Value>> {
    if key == "material" {
        return Some([Value::Null].into_iter().chain(materials.iter().map(|name| name.as_str().into())).collect());
    }
    let (_, names) = CHOICES.iter().find(|choices| choices.0 == key)?;
    Some(names.iter().map(|&name| name.into()).collect())
}

fn widget(ui: &mut Ui, key: &str, value: &mut Value, materials: &[String]) -> bool {
    let (old, id) = (value.clone(), ui.next_auto_id());
    match (choices(key, materials), &mut *value) {
        (Some(choices), value) => {
            let name = |value: &Value| value.as_str().unwrap_or("none").to_owned();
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
            for part in list {
                widget(ui, key, part, materials);
            }
        }
        (_, Value::Number(own)) => {
            if let Some(new) = number_widget(ui, key, own.as_f64().unwrap_or_default()) {
                *value = number(new);
            }
        }
        (_, Value::String(text)) => text_widget(ui, id, key, text),
        (_, Value::Null | Value::Object(_)) => {
            ui.weak("none");
        }
    }
    *value != old
}

/// Returns the number that it was changed to.
fn number_widget(ui: &mut Ui, key: &str, value: f64) -> Option<f64> {
    let (unit, speed, decimals, suffix) = match key {
        "rotation" => (1_f64.to_degrees(), 0.5, 2, "°"),
        "layer" | "user" | "repeat" | "bone" => (1.0, 0.1, 0, ""),
        "position" | "origin" | "height" | "depth" | "size" | "wrap" | "rect" | "disc" | "nine_slice" | "clip"
        | "velocity" | "gravity" | "to" => (1.0, 0.5, 3, ""),
        _ => (1.0, 0.01, 3, ""),
    };
    let mut shown = value * unit;
    let text = spelled(shown);
    // What shows is rounded, so it must not come back as if it had been typed.
    let parse = |typed: &str| typed.trim().parse().ok().filter(|&typed: &f64| (typed as f32).is_finite());
    let drag = DragValue::new(&mut shown).speed(speed).max_decimals(decimals).suffix(suffix);
    let drag =
        drag.custom_formatter(|value, _| spelled(value)).custom_parser(|typed| parse(typed).filter(|_| typed != text));
    let changed = ui.add(drag.update_while_editing(false)).changed();
    changed.then(|| match key {
        "rotation" => (shown / unit * 1e7).round() / 1e7,
        _ if decimals == 0 => shown.round(),
        _ => shown,
    })
}

/// A colour, or any other text. What is being typed is kept under `id`.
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
            // Half a name means nothing, so what is typed counts once it is left.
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

/// To three places, or to three digits if that shows more.
fn spelled(value: f64) -> String {
    let places = if value == 0.0 { 3 } else { (2.0 - value.abs().log10().floor()).clamp(3.0, 9.0) as usize };
    // Adding zero takes the sign off a zero.
    format!("{:.places$}", value + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}
