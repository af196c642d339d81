//! Reads the JSON of Spine 3.8 to 4.2 into a [`Model`]. This file has the version, the bones and the slots.

mod animations;
mod constraints;
mod fields;
mod keys;
mod skins;

use super::model::{Bone, Event, Model, Slot, Tint};
use super::transform::Local;
use crate::formats::tree::Node;
use crate::{Blend, Result, limits};
use fields::{Names, check_limit, color, flag, float, mode, objects, section, vector};
use glam::{Vec3, Vec4};
use std::collections::BTreeMap;

/// The most constraints, skins or animations in a file, and images in a sequence.
const MAX_ITEMS: usize = 4096;
/// The most values that a file's short forms may expand to: deform keys, draw orders and the images of sequences.
const MAX_EXPANDED: usize = 1 << 24;

/// The model so far, and the names that the rest of the file may use.
struct Reader {
    model: Model,
    /// Whether the file is of version 3.8, whose keys turn the short way round and have curves from 0 to 1.
    is_old: bool,
    bones: Names,
    slots: Names,
    skins: Names,
    iks: Names,
    transforms: Names,
    paths: Names,
    event_names: Names,
    /// The values that each event has unless its key gives others.
    events: Vec<Event>,
    /// How many values count against [`MAX_EXPANDED`].
    expanded: usize,
}

pub fn read(root: &Node<'_>) -> Result<Model> {
    let header = root.child("skeleton")?;
    let mut reader = Reader {
        model: Model {
            images_folder: header.as_ref().map(|header| header.string("images")).unwrap_or_default(),
            ..Model::default()
        },
        is_old: header.as_ref().map_or(Ok(false), is_old)?,
        bones: Names::new("bone"),
        slots: Names::new("slot"),
        skins: Names::new("skin"),
        iks: Names::new("IK constraint"),
        transforms: Names::new("transform constraint"),
        paths: Names::new("path constraint"),
        event_names: Names::new("event"),
        events: Vec::new(),
        expanded: 0,
    };
    reader.read_bones(root)?;
    reader.read_slots(root)?;
    reader.read_constraints(root)?;
    reader.read_skins(root)?;
    reader.read_events(root)?;
    reader.read_animations(root)?;
    Ok(reader.model)
}

/// Tells 3.8 from 4.x, and refuses other versions. The scripts of image editors write none, and no keys either.
fn is_old(header: &Node<'_>) -> Result<bool> {
    let Some(version) = header.text("spine") else { return Ok(false) };
    let mut numbers = version.split(|letter: char| !letter.is_ascii_digit());
    match (numbers.next(), numbers.next()) {
        (Some("3"), Some("8")) => Ok(true),
        (Some("4"), Some("0" | "1" | "2")) => Ok(false),
        _ => Err(header.error(format!(
            "it is from Spine {version:.20}, and only 3.8 to 4.2 can be read: export it as JSON of one of those"
        ))),
    }
}

fn name_of(node: &Node<'_>) -> Result<String> {
    node.required("name", "a string")
}

/// Reads a position, rotation, scale and shear.
fn local(node: &Node<'_>, default_scale: f32) -> Result<Local> {
    Ok(Local {
        position: vector(node, ["x", "y"], 0.0)?,
        rotation: float(node, "rotation", 0.0)?,
        scale: vector(node, ["scaleX", "scaleY"], default_scale)?,
        shear: vector(node, ["shearX", "shearY"], 0.0)?,
        ..Local::default()
    })
}

/// Reads the values of an event, or of one of its keys.
fn event(node: &Node<'_>, defaults: &Event) -> Result<Event> {
    Ok(Event {
        name: defaults.name.clone(),
        int: node.json("int", "a whole number")?.unwrap_or(defaults.int),
        float: float(node, "float", defaults.float)?,
        string: node.text("string").map_or_else(|| defaults.string.clone(), String::from),
    })
}

impl Reader {
    fn read_bones(&mut self, root: &Node<'_>) -> Result<()> {
        let nodes = objects(root, "bones")?;
        if nodes.is_empty() {
            return Err(root.error("the skeleton has no bones"));
        }
        check_limit(root, "bones", nodes.len(), limits::BONES)?;
        for (index, node) in nodes.iter().enumerate() {
            self.bones.define(node, &name_of(node)?, index)?;
        }
        for (index, node) in nodes.iter().enumerate() {
            let name = name_of(node)?;
            let parent = node.text("parent").map(|parent| self.bones.find(node, &parent)).transpose()?;
            if parent.is_some_and(|parent| parent >= index) {
                let cause = "the bones form a cycle, or are out of order";
                return Err(node.error(format!("the bone {name:?} does not come after its parent: {cause}")));
            }
            self.model.bones.push(Bone {
                name,
                parent,
                length: float(node, "length", 0.0)?,
                setup: Local { inherit: fields::inherit(node)?, ..local(node, 1.0)? },
                needs_skin: flag(node, "skin", false)?,
            });
        }
        Ok(())
    }

    fn read_slots(&mut self, root: &Node<'_>) -> Result<()> {
        let blends = [
            ("normal", Blend::Alpha),
            ("additive", Blend::Additive),
            ("multiply", Blend::Multiply),
            ("screen", Blend::Screen),
        ];
        let nodes = objects(root, "slots")?;
        check_limit(root, "slots", nodes.len(), limits::BONES)?;
        for (index, node) in nodes.iter().enumerate() {
            let name = name_of(node)?;
            self.slots.define(node, &name, index)?;
            let dark = color(node, "dark")?;
            let light = color(node, "color")?.unwrap_or(Vec4::ONE);
            self.model.slots.push(Slot {
                name,
                bone: self.bones.required(node, "bone")?,
                tint: Tint { light, dark: dark.map_or(Vec3::ZERO, Vec4::truncate) },
                has_dark: dark.is_some(),
                blend: mode(node, "blend", &blends)?,
                shown: None,
                placeholders: BTreeMap::new(),
            });
            self.model.slots[index].shown = node.text("attachment").map(|name| self.placeholder(index, &name));
        }
        Ok(())
    }

    fn read_events(&mut self, root: &Node<'_>) -> Result<()> {
        for (name, node) in section(root, "events")? {
            self.event_names.define(&node, &name, self.events.len())?;
            self.events.push(event(&node, &Event { name, ..Event::default() })?);
        }
        Ok(())
    }

    /// The index of a slot's placeholder. Keys may name one that no skin fills, since skins can be exported apart.
    fn placeholder(&mut self, slot: usize, name: &str) -> usize {
        let placeholders = &mut self.model.slots[slot].placeholders;
        let next = placeholders.len();
        *placeholders.entry(name.into()).or_insert(next)
    }

    /// Counts values that are about to be made from a short form.
    fn expand(&mut self, node: &Node<'_>, values: usize) -> Result<()> {
        self.expanded = self.expanded.saturating_add(values);
        check_limit(node, "values in keys and sequences", self.expanded, MAX_EXPANDED)
    }
}
