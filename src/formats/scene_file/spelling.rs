//! JSON that keeps its spelling: whatever is not changed comes out as it went in, to the byte.
//!
//! A value is taken apart only when something in it is asked for, and copies share all that they have in common.

use serde::Serialize;
use serde::de::Error as _;
use serde_json::value::RawValue;
use serde_json::{Error, Result, Value};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

#[derive(Clone)]
pub enum Spelled {
    Whole(Arc<str>),
    Apart(Arc<Parts>),
}

/// An object or array.
#[derive(Clone)]
pub struct Parts {
    /// Up to and with the opening bracket.
    head: String,
    pub items: Vec<Item>,
    /// All after the last value.
    tail: String,
}

#[derive(Clone)]
pub struct Item {
    /// All between the value before and this one: the comma, spaces, and any key.
    gap: Arc<str>,
    pub key: Option<Box<str>>,
    pub value: Spelled,
}

impl fmt::Display for Spelled {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(text) => out.write_str(text),
            Self::Apart(parts) => {
                out.write_str(&parts.head)?;
                parts.items.iter().try_for_each(|item| out.write_str(&item.gap).and_then(|()| item.value.fmt(out)))?;
                out.write_str(&parts.tail)
            }
        }
    }
}

/// Writes on one line, with a space after each comma and colon, as people do.
struct Spaced;

impl serde_json::ser::Formatter for Spaced {
    fn begin_array_value<W: std::io::Write + ?Sized>(&mut self, out: &mut W, first: bool) -> std::io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: std::io::Write + ?Sized>(&mut self, out: &mut W, first: bool) -> std::io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: std::io::Write + ?Sized>(&mut self, out: &mut W) -> std::io::Result<()> {
        out.write_all(b": ")
    }
}

impl Spelled {
    pub fn new(value: &Value) -> Result<Self> {
        let mut bytes = Vec::new();
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Spaced))?;
        Ok(Self::Whole(String::from_utf8_lossy(&bytes).into()))
    }

    pub fn read(&self) -> Result<Value> {
        serde_json::from_str(&self.to_string())
    }

    pub fn parts(&mut self) -> Result<&mut Parts> {
        match self {
            Self::Apart(parts) => Ok(Arc::make_mut(parts)),
            Self::Whole(text) => {
                *self = Self::Apart(Parts::of(text)?.into());
                self.parts()
            }
        }
    }

    /// An object's value for a key. One that it lacks is added, spelled as `absent`.
    pub fn key(&mut self, key: &str, absent: &str) -> Result<&mut Self> {
        let parts = self.parts()?;
        if !parts.head.ends_with('{') {
            return Err(Error::custom(format!("{key:?} belongs in an object, and this is a list")));
        }
        let index = parts.items.iter().position(|item| item.key.as_deref() == Some(key));
        let index = index.unwrap_or_else(|| parts.push(Some(key), Self::Whole(absent.into())));
        Ok(&mut parts.items[index].value)
    }

    pub fn index(&mut self, index: usize) -> Result<&mut Self> {
        let item = self.parts()?.items.get_mut(index);
        item.map(|item| &mut item.value).ok_or_else(|| Error::custom(format!("there is no entry {index}")))
    }

    /// Makes it equal to `value`, respelling as little as it can.
    pub fn assign(&mut self, value: &Value) -> Result<()> {
        match (self.read()?, value) {
            (old, new) if old == *new || old.as_f64().is_some_and(|old| Some(old) == new.as_f64()) => Ok(()),
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
                new.iter().enumerate().try_for_each(|(index, value)| self.index(index)?.assign(value))
            }
            (Value::Object(old), Value::Object(new)) if old.keys().all(|key| new.contains_key(key)) => {
                new.iter().try_for_each(|(key, value)| self.key(key, "null")?.assign(value))
            }
            _ => Self::new(value).map(|new| *self = new),
        }
    }
}

impl Parts {
    fn of(text: &str) -> Result<Self> {
        let (head, rest) = text.split_at(text.find(['{', '[']).map_or(0, |bracket| bracket + 1));
        let mut values: Vec<(Option<Box<str>>, &RawValue)> = match head.trim_start() {
            // Of two with one key the later counts, and the earlier stays in a gap.
            "{" => {
                serde_json::from_str::<HashMap<_, _>>(text)?.into_iter().map(|(key, raw)| (Some(key), raw)).collect()
            }
            _ => serde_json::from_str::<Vec<_>>(text)?.into_iter().map(|raw| (None, raw)).collect(),
        };
        values.sort_by_key(|(_, raw)| raw.get().as_ptr());
        let (mut end, mut gap) = (0, Arc::<str>::from(""));
        let item = |(key, raw): (_, &RawValue)| {
            let start = raw.get().as_ptr().addr() - rest.as_ptr().addr();
            if *gap != rest[end..start] {
                gap = rest[end..start].into();
            }
            end = start + raw.get().len();
            Item { gap: gap.clone(), key, value: Spelled::Whole(raw.get().into()) }
        };
        let items = values.into_iter().map(item).collect();
        Ok(Self { head: head.into(), items, tail: rest[end..].into() })
    }

    /// Adds a value, indented like the last one, and returns its index.
    pub fn push(&mut self, key: Option<&str>, value: Spelled) -> usize {
        let mut gap = self.items.last().map_or(String::new(), |last| {
            let spaces = last.gap.split(|letter: char| !letter.is_whitespace()).rfind(|part| part.contains('\n'));
            format!(",{}", spaces.unwrap_or(" "))
        });
        gap.extend(key.map(|key| format!("{}: ", Value::from(key))));
        self.items.push(Item { gap: gap.into(), key: key.map(Into::into), value });
        self.items.len() - 1
    }

    /// Removes an array's values at the indices that `goes` picks.
    pub fn remove(&mut self, goes: impl Fn(usize) -> bool) {
        let (first_gap, mut indices) = (self.items.first().map(|first| first.gap.clone()), 0..);
        self.items.retain(|_| !indices.next().is_some_and(&goes));
        if let (Some(first), Some(gap)) = (self.items.first_mut(), first_gap) {
            first.gap = gap;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn changed(text: &str, change: impl FnOnce(&mut Spelled) -> Result<()>) -> String {
        let mut json = Spelled::Whole(text.into());
        change(&mut json).unwrap();
        json.read().unwrap();
        json.to_string()
    }

    #[test]
    fn only_what_differs_is_respelled() {
        let text = " {\r\n\t\"b\" : [1.50 ,2e0],\"\\u0061\":0,\r\n\t\"a\": \"[{\"\r\n}\n";
        assert_eq!(changed(text, |json| json.assign(&json!({"a": "[{", "b": [1.5, 2]}))), text);
        assert_eq!(
            changed(text, |json| json.assign(&json!({"a": 7, "b": [1.5, 3], "c\"": [1, 2]}))),
            " {\r\n\t\"b\" : [1.50 ,3],\"\\u0061\":0,\r\n\t\"a\": 7,\r\n\t\"c\\\"\": [1, 2]\r\n}\n"
        );
    }

    #[test]
    fn lists_keep_their_layout_as_they_shrink_and_grow() {
        let edit = |text, gone: &[usize]| {
            changed(text, |json| {
                json.parts()?.remove(|index| gone.contains(&index));
                json.parts()?.push(None, Spelled::new(&json!(9))?);
                Ok(())
            })
        };
        assert_eq!(edit("[\n  1,\n  2,\n  3\n]", &[0, 2]), "[\n  2,\n  9\n]");
        assert_eq!(edit("[1,2]", &[0, 1]), "[9]");
        assert_eq!(edit("[ ]", &[]), "[9 ]");
        assert!(
            Spelled::Whole("\"[1]\"".into()).parts().is_err() && Spelled::Whole("[]".into()).key("a", "0").is_err()
        );
    }
}
