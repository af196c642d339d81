//! A lossless JSON syntax tree: whatever is not changed comes out as it went in, to the byte. Comments are kept too,
//! except those inside a value that is removed or replaced.
//!
//! A value is parsed only when something inside it is asked for, and clones share all that they have in common.

use crate::formats::syntax::uncommented;
use serde::Serialize;
use serde::de::Error as _;
use serde_json::value::RawValue;
use serde_json::{Error, Result, Value};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

/// A JSON value with its source text, which `Display` writes out.
#[derive(Clone)]
pub enum JsonTree {
    /// The source text of a value that has not been parsed.
    Text(Arc<str>),
    /// An object or array that has been split into its items.
    Container(Arc<Container>),
}

/// An object or array.
#[derive(Clone)]
pub struct Container {
    /// The text up to and including the opening bracket.
    head: String,
    pub items: Vec<JsonItem>,
    /// The text between the last value and the closing bracket: spaces, comments and any trailing comma.
    tail: String,
    /// The text from the closing bracket on.
    end: String,
}

/// One element of an array, or one member of an object.
#[derive(Clone)]
pub struct JsonItem {
    /// The text between the previous value and this one: the comma, spaces, comments, and any key.
    gap: Arc<str>,
    pub key: Option<Box<str>>,
    pub value: JsonTree,
}

impl fmt::Display for JsonTree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Container(container) => {
                out.write_str(&container.head)?;
                for item in &container.items {
                    out.write_str(&item.gap)?;
                    item.value.fmt(out)?;
                }
                out.write_str(&container.tail)?;
                out.write_str(&container.end)
            }
        }
    }
}

/// Writes on one line, with a space after each comma and colon, as people do.
struct SpacedFormatter;

impl serde_json::ser::Formatter for SpacedFormatter {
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

impl JsonTree {
    pub fn new(value: &Value) -> Result<Self> {
        let mut bytes = Vec::new();
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, SpacedFormatter))?;
        Ok(Self::Text(String::from_utf8_lossy(&bytes).into()))
    }

    /// Parses the whole value.
    pub fn read(&self) -> Result<Value> {
        serde_json::from_str(&uncommented(&self.to_string()))
    }

    /// The value as an object or array, which is parsed on first use. Any other value is an error.
    pub fn container(&mut self) -> Result<&mut Container> {
        match self {
            Self::Container(container) => Ok(Arc::make_mut(container)),
            Self::Text(text) => {
                *self = Self::Container(Container::parse(text)?.into());
                self.container()
            }
        }
    }

    /// An object's value for a key. A missing key is added, with the JSON text `absent` as its value.
    pub fn key(&mut self, key: &str, absent: &str) -> Result<&mut Self> {
        let container = self.container()?;
        if !container.head.ends_with('{') {
            return Err(Error::custom(format!("{key:?} belongs in an object, and this is a list")));
        }
        let index = container.items.iter().position(|item| item.key.as_deref() == Some(key));
        let index = index.unwrap_or_else(|| container.push(Some(key), Self::Text(absent.into())));
        Ok(&mut container.items[index].value)
    }

    /// An array's value at an index.
    pub fn index(&mut self, index: usize) -> Result<&mut Self> {
        let item = self.container()?.items.get_mut(index);
        item.map(|item| &mut item.value).ok_or_else(|| Error::custom(format!("there is no entry {index}")))
    }

    /// Makes the tree equal to `value`, and rewrites as little of its text as it can.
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

impl Container {
    fn parse(text: &str) -> Result<Self> {
        // Blanking the comments moves no byte, so offsets that are found in the blanked text hold for the original.
        let json = uncommented(text);
        let opened = json.find(['{', '[']).map_or(0, |bracket| bracket + 1);
        let mut values: Vec<(Option<Box<str>>, &RawValue)> = match json[..opened].trim_start() {
            // When a key is repeated the later value counts, and the earlier one stays as part of a gap.
            "{" => {
                serde_json::from_str::<HashMap<_, _>>(&json)?.into_iter().map(|(key, raw)| (Some(key), raw)).collect()
            }
            _ => serde_json::from_str::<Vec<_>>(&json)?.into_iter().map(|raw| (None, raw)).collect(),
        };
        values.sort_by_key(|(_, raw)| raw.get().as_ptr());
        let mut end = opened;
        // Most items have the same gap as the one before, and share its allocation.
        let mut gap = Arc::<str>::from("");
        let item = |(key, raw): (_, &RawValue)| {
            let start = raw.get().as_ptr().addr() - json.as_ptr().addr();
            if *gap != text[end..start] {
                gap = text[end..start].into();
            }
            end = start + raw.get().len();
            JsonItem { gap: gap.clone(), key, value: JsonTree::Text(text[start..end].into()) }
        };
        let items = values.into_iter().map(item).collect();
        let closing = json.trim_end().len() - 1;
        Ok(Self { head: text[..opened].into(), items, tail: text[end..closing].into(), end: text[closing..].into() })
    }

    /// Adds a value, indented like the last one, and returns its index.
    pub fn push(&mut self, key: Option<&str>, value: JsonTree) -> usize {
        let indent = self.items.last().and_then(|last| {
            last.gap.split(|letter: char| !letter.is_whitespace()).rfind(|spaces| spaces.contains('\n'))
        });
        let mut gap = String::from(if self.items.is_empty() { "" } else { "," });
        let tail = Filler::of(&self.tail);
        if tail.has_comment() {
            // A comment after the last value stays with that value.
            let (comments, spaces) = tail.text.split_at(tail.text.trim_end().len());
            gap.extend([comments, indent.unwrap_or(spaces)]);
            self.tail = format!("{}{spaces}", tail.comma);
        } else if !self.items.is_empty() {
            gap.push_str(indent.unwrap_or(" "));
        }
        gap.extend(key.map(|key| format!("{}: ", Value::from(key))));
        self.items.push(JsonItem { gap: gap.into(), key: key.map(Into::into), value });
        self.items.len() - 1
    }

    /// Removes an array's values at the indices for which `is_removed` is true. The comments between values stay.
    pub fn remove(&mut self, is_removed: impl Fn(usize) -> bool) {
        // The comments of removed values, and the first value's indentation, are carried over to the next gap.
        let mut carried: Option<String> = None;
        let mut kept = Vec::with_capacity(self.items.len());
        for (index, mut item) in std::mem::take(&mut self.items).into_iter().enumerate() {
            if is_removed(index) {
                let gap = Filler::of(&item.gap);
                if index == 0 || gap.has_comment() {
                    carried = Some(gap.after(carried));
                }
                continue;
            }
            if carried.is_some() {
                let comma = if kept.is_empty() { "" } else { "," };
                item.gap = format!("{comma}{}", Filler::of(&item.gap).after(carried.take())).into();
            }
            kept.push(item);
        }
        if carried.is_some() {
            let tail = Filler::of(&self.tail);
            self.tail = format!("{}{}", if kept.is_empty() { "" } else { tail.comma }, tail.after(carried));
        }
        self.items = kept;
    }
}

/// The text between two values of an array, or after the last value of an array or object.
struct Filler {
    /// The spaces and comments, without the comma.
    text: String,
    /// A comma if the text had one, and otherwise empty.
    comma: &'static str,
}

impl Filler {
    fn of(source: &str) -> Self {
        match uncommented(source).find(',') {
            Some(comma) => Self { text: [&source[..comma], &source[comma + 1..]].concat(), comma: "," },
            None => Self { text: source.into(), comma: "" },
        }
    }

    fn has_comment(&self) -> bool {
        !self.text.trim().is_empty()
    }

    /// Appends this filler's text to an earlier one's, without the empty line that the value removed between them would
    /// leave.
    fn after(self, earlier: Option<String>) -> String {
        let Some(mut joined) = earlier else { return self.text };
        if self.text.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) {
            joined.truncate(joined.trim_end().len());
            joined + &self.text
        } else {
            joined + self.text.trim_start()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn changed(text: &str, change: impl FnOnce(&mut JsonTree) -> Result<()>) -> String {
        let mut json = JsonTree::Text(text.into());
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
                json.container()?.remove(|index| gone.contains(&index));
                json.container()?.push(None, JsonTree::new(&json!(9))?);
                Ok(())
            })
        };
        assert_eq!(edit("[\n  1,\n  2,\n  3\n]", &[0, 2]), "[\n  2,\n  9\n]");
        assert_eq!(edit("[1,2]", &[0, 1]), "[9]");
        assert_eq!(edit("[ ]", &[]), "[9 ]");
        assert_eq!(edit("[1,]", &[0]), "[9]");
        let commented = "/* [ */ [\n  // a, b\n  1, // one\n  2,\n  3, // three ]\n] // ]";
        assert_eq!(edit(commented, &[]), "/* [ */ [\n  // a, b\n  1, // one\n  2,\n  3, // three ]\n  9,\n] // ]");
        for gone in [&[0][..], &[1], &[2], &[0, 1], &[1, 2], &[0, 1, 2]] {
            let text = edit(commented, gone);
            let values = [1, 2, 3].into_iter().filter(|value| !gone.contains(&(value - 1))).chain([9]);
            assert_eq!(JsonTree::Text(text.as_str().into()).read().unwrap(), Value::from_iter(values));
            assert!(["// a, b\n", "// one\n", "// three ]\n"].iter().all(|comment| text.contains(comment)), "{text}");
        }
        assert!(
            JsonTree::Text("\"[1]\"".into()).container().is_err() && JsonTree::Text("[]".into()).key("a", "0").is_err()
        );
    }
}
