//! The kinds of value that all parts of an export have: numbers, colours, modes and names.

use crate::formats::spine::transform::Inherit;
use crate::formats::tree::Node;
use crate::{Error, Result};
use glam::{Vec2, Vec4};
use std::collections::HashMap;

pub fn float(node: &Node<'_>, key: &str, default: f32) -> Result<f32> {
    Ok(node.number(key)?.map_or(default, |number| number as f32))
}

pub fn vector(node: &Node<'_>, keys: [&str; 2], default: f32) -> Result<Vec2> {
    Ok(node.pair(keys, default.into())?.as_vec2())
}

/// Reads a list of numbers, which is empty if it is absent.
pub fn floats(node: &Node<'_>, key: &str) -> Result<Vec<f32>> {
    let numbers: Vec<f32> = node.json(key, "a list of numbers")?.unwrap_or_default();
    if numbers.iter().all(|number| number.abs() <= 1e9) {
        return Ok(numbers);
    }
    Err(node.error(format!("`{key}` has a number of over a billion")))
}

pub fn flag(node: &Node<'_>, key: &str, default: bool) -> Result<bool> {
    Ok(node.flag(key)?.unwrap_or(default))
}

/// Reads `RRGGBB` or `RRGGBBAA`.
pub fn color(node: &Node<'_>, key: &str) -> Result<Option<Vec4>> {
    node.value(key, "a colour of 6 or 8 hexadecimal digits", |text| {
        let digits = text.trim_start_matches('#');
        let number = u32::from_str_radix(digits, 16).ok()?;
        let rgba = match digits.len() {
            6 => number << 8 | 0xff,
            8 => number,
            _ => return None,
        };
        Some(Vec4::from(rgba.to_be_bytes().map(f32::from)) / 255.0)
    })
}

/// Reads one of several names, in any case of letters. The first is the default.
pub fn mode<T: Copy>(node: &Node<'_>, key: &str, choices: &[(&str, T)]) -> Result<T> {
    let text = node.text(key).unwrap_or_default();
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text)) {
        Some(&(_, value)) => Ok(value),
        None => Ok(node.choice(key, choices)?.unwrap_or(choices[0].1)),
    }
}

/// Reads how a bone inherits, which was called `transform` before 4.2.
pub fn inherit(node: &Node<'_>) -> Result<Inherit> {
    let choices = [
        ("normal", Inherit::Normal),
        ("onlyTranslation", Inherit::OnlyTranslation),
        ("noRotationOrReflection", Inherit::NoRotationOrReflection),
        ("noScale", Inherit::NoScale),
        ("noScaleOrReflection", Inherit::NoScaleOrReflection),
    ];
    mode(node, spelling(node, "inherit", "transform"), &choices)
}

/// The key that a node uses for something that versions name differently.
pub fn spelling<'k>(node: &Node<'_>, new: &'k str, old: &'k str) -> &'k str {
    if node.raw(new).is_none() && node.raw(old).is_some() { old } else { new }
}

/// The objects in a list. Others depend on their indices, so none can be left out.
pub fn objects<'a>(node: &Node<'a>, key: &str) -> Result<Vec<Node<'a>>> {
    node.entries(&[], key)?.into_iter().map(|entry| entry.node).collect()
}

/// The members of an object whose values are objects, each with its key.
pub fn named_objects<'a>(node: &Node<'a>) -> Result<Vec<(String, Node<'a>)>> {
    node.members().map(|(name, member)| member.required_child(&name).map(|value| (name, value))).collect()
}

/// The [`named_objects`] of the member `key`, which may be absent.
pub fn section<'a>(node: &Node<'a>, key: &str) -> Result<Vec<(String, Node<'a>)>> {
    node.child(key)?.map_or(Ok(Vec::new()), |child| named_objects(&child))
}

/// Fails, at a node's place, if `asked` is over `limit`.
pub fn check_limit(node: &Node<'_>, what: &'static str, asked: usize, limit: usize) -> Result<()> {
    Error::check_limit(what, asked, limit).map_err(|error| node.error(error))
}

/// The indices of one kind of thing, by name.
pub struct Names {
    /// What they name, such as "bone".
    kind: &'static str,
    indices: HashMap<String, usize>,
}

impl Names {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, indices: HashMap::new() }
    }

    pub fn define(&mut self, node: &Node<'_>, name: &str, index: usize) -> Result<()> {
        match self.indices.insert(name.into(), index) {
            Some(_) => Err(node.error(format!("the {} {name:?} is defined twice", self.kind))),
            None => Ok(()),
        }
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// Finds a name that `node` uses.
    pub fn find(&self, node: &Node<'_>, name: &str) -> Result<usize> {
        self.get(name).ok_or_else(|| node.error(Error::UnknownName(format!("there is no {} {name:?}", self.kind))))
    }

    /// Finds the name that is the member `key`, which must be there.
    pub fn required(&self, node: &Node<'_>, key: &str) -> Result<usize> {
        self.find(node, &node.text(key).ok_or_else(|| node.missing(key))?)
    }

    /// Finds all names in the list `key`, which may be absent.
    pub fn list(&self, node: &Node<'_>, key: &str) -> Result<Vec<usize>> {
        let names: Vec<String> = node.json(key, "a list of names")?.unwrap_or_default();
        names.iter().map(|name| self.find(node, name)).collect()
    }
}
