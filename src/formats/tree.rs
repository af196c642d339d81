//! One view of XML elements and JSON objects, for formats that come as both. Each value knows its place.

use super::causes::Reworded;
use super::file::{File, Place};
use super::syntax;
use crate::{Cause, Error, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// A JSON string. Serde borrows a `Cow` from the text only where it is a field.
#[derive(serde::Deserialize)]
struct BorrowedString<'a>(#[serde(borrow)] Cow<'a, str>);

/// A key of a JSON object, with its value still unparsed.
struct RawMember<'a> {
    key: Cow<'a, str>,
    value: &'a RawValue,
}

/// The members of a JSON object, in the order of the file.
struct RawMembers<'a>(Vec<RawMember<'a>>);

impl<'de> Deserialize<'de> for RawMembers<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RawMembers(Vec::new()))
    }
}

impl<'de> Visitor<'de> for RawMembers<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((BorrowedString(key), value)) = map.next_entry()? {
            self.0.push(RawMember { key, value });
        }
        Ok(self)
    }
}

enum Syntax<'a> {
    Xml(roxmltree::Node<'a, 'a>),
    Json(RawMembers<'a>),
}

/// An XML element or a JSON object. An element's attributes serve as an object's members do.
pub struct Node<'a> {
    pub place: Place<'a>,
    syntax: Syntax<'a>,
}

/// An entry of a list, or a member of an object that serves as one.
pub struct ListEntry<'a> {
    /// The member's key. An entry of a list has none.
    pub key: Option<Cow<'a, str>>,
    /// The entry's value, or an error if that is not an object.
    pub node: Result<Node<'a>>,
}

impl File<'_> {
    /// Parses the file, as XML if it starts with a tag and otherwise as JSON, and runs `read` on its root.
    pub fn with_root<T>(&self, read: impl FnOnce(&Node<'_>) -> Result<T>) -> Result<T> {
        let text = self.tree_text();
        if !text.trim_start().starts_with('<') {
            let members = serde_json::from_str(text).map_err(|error| self.error(error))?;
            return read(&Node { place: self.place_of(text), syntax: Syntax::Json(members) });
        }
        // Old versions of Tiled name a document type.
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| match error {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                self.place(self.text().len()).error(Reworded::new("the file ends too soon", error))
            }
            _ => self.error(error),
        })?;
        read(&Node::of_element(self, document.root_element()))
    }
}

impl<'a> Node<'a> {
    fn of_element(file: &'a File<'a>, element: roxmltree::Node<'a, 'a>) -> Self {
        Self { place: Place { file, offset: element.range().start }, syntax: Syntax::Xml(element) }
    }

    fn of_value(&self, key: &str, value: &'a RawValue) -> Result<Self> {
        Ok(Self {
            place: self.place.file.place_of(value.get()),
            syntax: Syntax::Json(self.parse(key, value, "an object")?),
        })
    }

    fn parse<T: Deserialize<'a>>(&self, key: &str, value: &'a RawValue, what: &str) -> Result<T> {
        let place = self.place.file.place_of(value.get());
        syntax::from_json(value.get())
            .map_err(|error| place.error(Reworded::new(format!("`{key}` is not {what}"), error)))
    }

    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        self.place.error(cause)
    }

    fn element(&self) -> Option<roxmltree::Node<'a, 'a>> {
        if let Syntax::Xml(element) = self.syntax { Some(element) } else { None }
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

    /// The unparsed value of a JSON object's member. One that is null counts as absent.
    pub fn raw(&self, key: &str) -> Option<&'a RawValue> {
        let Syntax::Json(members) = &self.syntax else { return None };
        members.0.iter().find(|member| member.key == key && member.value.get() != "null").map(|member| member.value)
    }

    /// Each member of a JSON object: its key, and an object that has only that member.
    pub fn members(&self) -> impl Iterator<Item = (String, Self)> + use<'a> {
        let members = if let Syntax::Json(members) = &self.syntax { &members.0[..] } else { &[] };
        let alone = |RawMember { key, value }: &RawMember<'a>| {
            let syntax = Syntax::Json(RawMembers(vec![RawMember { key: key.clone(), value }]));
            (key.to_string(), Self { place: self.place.file.place_of(value.get()), syntax })
        };
        Vec::from_iter(members.iter().map(alone)).into_iter()
    }

    /// Parses a JSON object's member. Here and below, `what` describes a right value for errors, as "a number" does.
    pub fn json<T: Deserialize<'a>>(&self, key: &str, what: &str) -> Result<Option<T>> {
        self.raw(key).map(|value| self.parse(key, value, what)).transpose()
    }

    /// Parses a JSON object's member that must be there.
    pub fn required<T: Deserialize<'a>>(&self, key: &str, what: &str) -> Result<T> {
        self.json(key, what)?.ok_or_else(|| self.missing(key))
    }

    /// Parses a JSON object's optional member. One that is wrong is ignored, with a warning.
    pub fn optional<T: Deserialize<'a>>(&self, key: &str, what: &str) -> Option<T> {
        self.or_ignore(self.json(key, what))
    }

    /// Calls [`File::or_ignore`] on the node's file.
    pub fn or_ignore<T>(&self, value: Result<Option<T>>) -> Option<T> {
        self.place.file.or_ignore(value)
    }

    /// An attribute or a member as text, whatever its type.
    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        match &self.syntax {
            Syntax::Xml(element) => element.attribute(key).map(Cow::Borrowed),
            Syntax::Json(_) => self.raw(key).map(|value| match value.get() {
                quoted if quoted.starts_with('"') => {
                    serde_json::from_str(quoted).map_or(quoted.into(), |BorrowedString(text)| text)
                }
                other => other.into(),
            }),
        }
    }

    /// An attribute or a member as text, which is empty if it is absent.
    pub fn string(&self, key: &str) -> String {
        self.text(key).unwrap_or_default().into_owned()
    }

    /// Converts an attribute or a member from its text. One that is empty counts as absent.
    pub fn value<T>(&self, key: &str, what: &str, convert: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let place = self.raw(key).map_or(self.place, |value| self.place.file.place_of(value.get()));
        let text = self.text(key).filter(|text| !text.is_empty());
        text.map(|text| convert(text.trim()).ok_or_else(|| wrong(place, key, &text, what))).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.value(key, "a number of up to a billion", number)
    }

    /// Reads two numbers as x and y. One that is absent is `default`.
    pub fn pair(&self, keys: [&str; 2], default: f64) -> Result<glam::DVec2> {
        Ok([self.number(keys[0])?.unwrap_or(default), self.number(keys[1])?.unwrap_or(default)].into())
    }

    /// Reads two numbers as x and y. One that is absent is `default`, and so is one that is wrong, with a warning.
    pub fn optional_pair(&self, keys: [&str; 2], default: f64) -> glam::DVec2 {
        keys.map(|key| self.or_ignore(self.number(key)).unwrap_or(default)).into()
    }

    /// Reads a number that is not negative, and drops any fraction.
    pub fn count(&self, key: &str) -> Result<Option<u32>> {
        self.value(key, "a number from 0 to a billion", |text| {
            number(text).filter(|&number| number >= 0.0).map(|n| n as u32)
        })
    }

    /// Reads several numbers as [`Self::count`] does. All must be there.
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

    /// Reads one of several names, and returns the value that `choices` pairs it with.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let pick = |text: &str| choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value);
        self.value(key, "", pick).or_else(|_| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.value(key, &format!("one of {}", names.join(", ")), pick)
        })
    }

    pub fn missing(&self, key: &str) -> Error {
        self.error(format!("`{key}` is missing"))
    }

    /// The first child element with this name, or the object that is the member with this key.
    pub fn child(&self, key: &str) -> Result<Option<Self>> {
        match &self.syntax {
            Syntax::Xml(_) => Ok(self.elements(&[key]).next()),
            Syntax::Json(_) => self.raw(key).map(|value| self.of_value(key, value)).transpose(),
        }
    }

    /// A [`Self::child`] that must be there.
    pub fn required_child(&self, key: &str) -> Result<Self> {
        self.child(key)?.ok_or_else(|| self.missing(key))
    }

    /// Runs `read` on an optional [`Self::child`]. One that is wrong is ignored, with a warning.
    pub fn optional_child<T>(&self, key: &str, read: impl FnOnce(&Self) -> Result<T>) -> Option<T> {
        self.or_ignore(self.child(key).and_then(|child| child.as_ref().map(read).transpose()))
    }

    /// The child elements that have any of these names.
    pub fn elements(&self, tags: &[&str]) -> impl Iterator<Item = Self> {
        let children = self.element().into_iter().flat_map(|element| element.children());
        let named = children.filter(|child| tags.contains(&child.tag_name().name()));
        named.map(|child| Self::of_element(self.place.file, child))
    }

    /// The child elements that have any of these `tags`, or the objects in the member `key`. If that member is an
    /// object and not a list, the entries come with their keys.
    pub fn entries(&self, tags: &[&str], key: &str) -> Result<Vec<ListEntry<'a>>> {
        let Some(container) = self.raw(key) else {
            return Ok(self.elements(tags).map(|element| ListEntry { key: None, node: Ok(element) }).collect());
        };
        let entry = |name, value: &'a RawValue| {
            let place = self.place.file.place_of(value.get());
            let node = match serde_json::from_str(value.get()) {
                Ok(members) => Ok(Self { place, syntax: Syntax::Json(members) }),
                Err(error) => Err(place.error(Reworded::new(format!("an entry of `{key}` is not an object"), error))),
            };
            ListEntry { key: name, node }
        };
        if container.get().starts_with('{') {
            let RawMembers(members) = self.parse(key, container, "an object")?;
            Ok(members.into_iter().map(|member| entry(Some(member.key), member.value)).collect())
        } else {
            let values: Vec<&RawValue> = self.parse(key, container, "a list")?;
            Ok(values.into_iter().map(|value| entry(None, value)).collect())
        }
    }

    /// The nodes of [`Self::entries`]. An entry that is not an object is left out, with a warning.
    pub fn list(&self, tags: &[&str], key: &str) -> Result<Vec<Self>> {
        let entries = self.entries(tags, key)?.into_iter();
        Ok(entries.filter_map(|entry| self.place.file.or_leave_out("it", entry.node)).collect())
    }

    /// The nodes of [`Self::list`]. If the member is no list at all, there are none, with a warning.
    pub fn optional_list(&self, tags: &[&str], key: &str) -> Vec<Self> {
        self.place.file.or_leave_out("it", self.list(tags, key)).unwrap_or_default()
    }

    /// Runs `read` on each object in a member. One that it refuses is left out, with a warning that calls it `what`.
    pub fn records<T>(&self, key: &str, what: &str, mut read: impl FnMut(&Self) -> Result<T>) -> Vec<T> {
        let nodes = self.optional_list(&[], key);
        nodes.iter().filter_map(|node| self.place.file.or_leave_out(what, read(node))).collect()
    }
}

/// Parses a number of up to a billion, so that sums and products of a few cannot overflow.
pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e9)
}

/// The error for a value that is not what it should be.
pub fn wrong(place: Place<'_>, key: &str, text: &str, what: &str) -> Error {
    place.error(format!("`{key}` is {:?}, not {what}", text.chars().take(40).collect::<String>()))
}
