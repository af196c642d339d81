//! One view of XML elements and JSON objects, for formats that come as both. Each value knows its place.

use super::file::{File, Place};
use super::syntax;
use crate::{Error, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt::{self, Display};

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members in order, each still unparsed.
struct Members<'a>(Vec<(Key<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

enum Inner<'a> {
    Xml(roxmltree::Node<'a, 'a>),
    Json(Members<'a>),
}

/// An element, whose values are its attributes; or an object.
pub struct Node<'a> {
    pub place: Place<'a>,
    inner: Inner<'a>,
}

/// An entry of a list, or a member of an object that serves as one.
pub struct Entry<'a> {
    pub key: Option<Cow<'a, str>>,
    /// An error, if it is not an object.
    pub node: Result<Node<'a>>,
}

impl File<'_> {
    /// Parses it as XML if it starts with a tag, and otherwise as JSON.
    pub fn with_root<T>(&self, read: impl FnOnce(&Node<'_>) -> Result<T>) -> Result<T> {
        let text = self.tree_text();
        if !text.trim_start().starts_with('<') {
            let members = serde_json::from_str(text).map_err(|error| self.error(error))?;
            return read(&Node { place: self.place_of(text), inner: Inner::Json(members) });
        }
        // Old versions of Tiled name a document type.
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| match error {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                Place { file: self, offset: self.text().len() }.error("the file ends too soon")
            }
            _ => self.error(error),
        })?;
        read(&Node::of_element(self, document.root_element()))
    }
}

impl<'a> Node<'a> {
    fn of_element(file: &'a File<'a>, element: roxmltree::Node<'a, 'a>) -> Self {
        Self { place: Place { file, offset: element.range().start }, inner: Inner::Xml(element) }
    }

    fn of_value(&self, key: &str, value: &'a RawValue) -> Result<Self> {
        Ok(Self {
            place: self.place.file.place_of(value.get()),
            inner: Inner::Json(self.parse(key, value, "an object")?),
        })
    }

    fn parse<T: Deserialize<'a>>(&self, key: &str, value: &'a RawValue, what: &str) -> Result<T> {
        let place = self.place.file.place_of(value.get());
        syntax::from_json(value.get()).map_err(|_| place.error(format!("`{key}` is not {what}")))
    }

    pub fn error(&self, cause: impl Display) -> Error {
        self.place.error(cause)
    }

    fn element(&self) -> Option<roxmltree::Node<'a, 'a>> {
        if let Inner::Xml(element) = self.inner { Some(element) } else { None }
    }

    /// An element's name. An object has none.
    pub fn tag(&self) -> Option<&'a str> {
        self.element().map(|element| element.tag_name().name())
    }

    /// An element's attributes.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let all = self.element().into_iter().flat_map(|element| element.attributes());
        all.map(|attribute| (attribute.name(), attribute.value().into()))
    }

    /// An element's own text, which comments may split.
    pub fn content(&self) -> Cow<'a, str> {
        let children = self.element().into_iter().flat_map(|element| element.children());
        let parts = children.filter(|child| child.is_text()).filter_map(|child| child.text());
        parts.fold(Cow::Borrowed(""), |all, part| all + part)
    }

    /// A member of an object, unless it is null.
    pub fn raw(&self, key: &str) -> Option<&'a RawValue> {
        let Inner::Json(members) = &self.inner else { return None };
        members.0.iter().find(|(name, value)| name.0 == key && value.get() != "null").map(|member| member.1)
    }

    /// A member of an object, which must be `what`.
    pub fn json<T: Deserialize<'a>>(&self, key: &str, what: &str) -> Result<Option<T>> {
        self.raw(key).map(|value| self.parse(key, value, what)).transpose()
    }

    /// A member that must be there, and be `what`.
    pub fn required<T: Deserialize<'a>>(&self, key: &str, what: &str) -> Result<T> {
        self.json(key, what)?.ok_or_else(|| self.missing(key))
    }

    /// A member that it can do without. One that is not `what` is ignored, with a warning.
    pub fn optional<T: Deserialize<'a>>(&self, key: &str, what: &str) -> Option<T> {
        self.or_ignore(self.json(key, what))
    }

    /// As [`File::or_ignore`].
    pub fn or_ignore<T>(&self, value: Result<Option<T>>) -> Option<T> {
        self.place.file.or_ignore(value)
    }

    /// A value as text, whatever its type.
    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        match &self.inner {
            Inner::Xml(element) => element.attribute(key).map(Cow::Borrowed),
            Inner::Json(_) => self.raw(key).map(|value| match value.get() {
                quoted if quoted.starts_with('"') => {
                    serde_json::from_str(quoted).map_or(quoted.into(), |Key(text)| text)
                }
                other => other.into(),
            }),
        }
    }

    /// The same, or nothing.
    pub fn string(&self, key: &str) -> String {
        self.text(key).unwrap_or_default().into_owned()
    }

    /// What `convert` makes of a value that is there and not empty, which must be `what`.
    pub fn value<T>(&self, key: &str, what: &str, convert: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let place = self.raw(key).map_or(self.place, |value| self.place.file.place_of(value.get()));
        let text = self.text(key).filter(|text| !text.is_empty());
        text.map(|text| convert(text.trim()).ok_or_else(|| wrong(place, key, &text, what))).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.value(key, "a number of up to a billion", number)
    }

    /// Two numbers, each with this default.
    pub fn pair(&self, keys: [&str; 2], default: f64) -> Result<glam::DVec2> {
        Ok([self.number(keys[0])?.unwrap_or(default), self.number(keys[1])?.unwrap_or(default)].into())
    }

    /// The same, where one that is wrong has the default too, with a warning.
    pub fn optional_pair(&self, keys: [&str; 2], default: f64) -> glam::DVec2 {
        keys.map(|key| self.or_ignore(self.number(key)).unwrap_or(default)).into()
    }

    /// A number from 0, of which any fraction is dropped.
    pub fn count(&self, key: &str) -> Result<Option<u32>> {
        self.value(key, "a number from 0 to a billion", |text| {
            number(text).filter(|&number| number >= 0.0).map(|n| n as u32)
        })
    }

    /// Counts that must be there.
    pub fn counts<const N: usize>(&self, keys: [&str; N]) -> Result<[u32; N]> {
        let mut counts = [0; N];
        for (count, key) in counts.iter_mut().zip(keys) {
            *count = self.count(key)?.ok_or_else(|| self.missing(key))?;
        }
        Ok(counts)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.choice(key, &[("true", true), ("false", false), ("1", true), ("0", false)])
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let pick = |text: &str| choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1);
        self.value(key, "", pick).or_else(|_| {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.value(key, &format!("one of {}", names.join(", ")), pick)
        })
    }

    pub fn missing(&self, key: &str) -> Error {
        self.error(format!("`{key}` is missing"))
    }

    /// The first element of this name in it, or the object that is this member.
    pub fn child(&self, key: &str) -> Result<Option<Self>> {
        match &self.inner {
            Inner::Xml(_) => Ok(self.elements(&[key]).next()),
            Inner::Json(_) => self.raw(key).map(|value| self.of_value(key, value)).transpose(),
        }
    }

    /// What `read` makes of such a child that it can do without. One that is wrong is ignored, with a warning.
    pub fn optional_child<T>(&self, key: &str, read: impl FnOnce(&Self) -> Result<T>) -> Option<T> {
        self.or_ignore(self.child(key).and_then(|child| child.as_ref().map(read).transpose()))
    }

    /// The elements in it that have any of these names.
    pub fn elements(&self, tags: &[&str]) -> impl Iterator<Item = Self> {
        let children = self.element().into_iter().flat_map(|element| element.children());
        let named = children.filter(|child| tags.contains(&child.tag_name().name()));
        named.map(|child| Self::of_element(self.place.file, child))
    }

    /// Those elements, or the objects in the member `key`. Where that is an object and not a list, they come with their keys.
    pub fn entries(&self, tags: &[&str], key: &str) -> Result<Vec<Entry<'a>>> {
        let values: Vec<(_, &RawValue)> = match self.raw(key) {
            None => return Ok(self.elements(tags).map(|element| Entry { key: None, node: Ok(element) }).collect()),
            Some(value) if value.get().starts_with('{') => self
                .parse::<Members<'a>>(key, value, "an object")?
                .0
                .into_iter()
                .map(|(key, value)| (Some(key.0), value))
                .collect(),
            Some(value) => self.parse::<Vec<_>>(key, value, "a list")?.into_iter().map(|value| (None, value)).collect(),
        };
        let entry = |(name, value): (_, &'a RawValue)| {
            let place = self.place.file.place_of(value.get());
            let members = serde_json::from_str(value.get());
            let node = members.map(|members| Self { place, inner: Inner::Json(members) });
            Entry { key: name, node: node.map_err(|_| place.error(format!("an entry of `{key}` is not an object"))) }
        };
        Ok(values.into_iter().map(entry).collect())
    }

    /// The same without the keys. An entry that is not an object is left out, with a warning.
    pub fn list(&self, tags: &[&str], key: &str) -> Result<Vec<Self>> {
        let entries = self.entries(tags, key)?.into_iter();
        Ok(entries.filter_map(|entry| self.place.file.or_leave_out("it", entry.node)).collect())
    }

    /// What `read` makes of each object in a member. One that it refuses is left out, with a warning that calls it `what`.
    pub fn records<T>(&self, key: &str, what: &str, mut read: impl FnMut(&Self) -> Result<T>) -> Vec<T> {
        let file = self.place.file;
        let nodes = file.or_leave_out("it", self.list(&[], key)).unwrap_or_default();
        nodes.iter().filter_map(|node| file.or_leave_out(what, read(node))).collect()
    }
}

/// A number of a size that sums and products of a few cannot overflow.
pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e9)
}

/// The error for a value that is not what it should be.
pub fn wrong(place: Place<'_>, key: &str, text: &str, what: &str) -> Error {
    place.error(format!("`{key}` is {:?}, not {what}", text.chars().take(40).collect::<String>()))
}
