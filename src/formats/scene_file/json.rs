//! JSON as people write it, with comments, trailing commas and repeated keys, and the places in it.
//!
//! What serde would refuse is replaced by spaces, so every byte keeps its offset, line and column.

use crate::formats::syntax::uncommented;
use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

/// The text as strict JSON. Where a key is repeated, only its last member is kept.
pub fn strict(text: &str) -> String {
    let json = uncommented(text);
    without(&json, &repeats(&json))
}

/// A member of an object that a later one with the same key overrides.
pub struct Repeat {
    /// The member's path from the root, such as `atlases.hero`.
    pub path: String,
    /// The bytes from the member's key up to the key of the next member.
    pub bytes: Range<usize>,
    /// The offset of the key that overrides it.
    pub later_key: usize,
}

/// All overridden members, in the order of the text. The search ends at a syntax error.
pub fn repeats(json: &str) -> Vec<Repeat> {
    let mut found = Vec::new();
    let mut by_key = Vec::new();
    walk(json, |path, members| {
        by_key.clear();
        by_key.extend(0..members.len());
        by_key.sort_unstable_by_key(|&index| (&members[index].key, index));
        for (&earlier, &later) in by_key.iter().zip(by_key.iter().skip(1)) {
            if members[earlier].key == members[later].key {
                let mut path = path.to_owned();
                push_key(&mut path, &members[earlier].key);
                let bytes = members[earlier].offset..members[earlier + 1].offset;
                found.push(Repeat { path, bytes, later_key: members[later].offset });
            }
        }
    });
    found.sort_by_key(|repeat| repeat.bytes.start);
    found
}

/// The text with spaces in place of the overridden members.
pub fn without(json: &str, repeats: &[Repeat]) -> String {
    let mut bytes = json.as_bytes().to_vec();
    for repeat in repeats {
        bytes[repeat.bytes.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The message for a parser's error, with the path of the value at fault in front.
pub fn explain(json: &str, error: &serde_json::Error) -> String {
    let line_start: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let path = walk(&json[..json.floor_char_boundary(line_start + error.column())], |_, _| {});
    // serde_json reports "trailing characters" when a list of a fixed length has too many values.
    let cause = match error.to_string().strip_prefix("trailing characters") {
        Some(place) if path.ends_with(']') => format!("the list has too many values{place}"),
        _ => error.to_string(),
    };
    // The message about an unknown key names it already, so the path ends at the object that has it.
    let path =
        if cause.starts_with("unknown field") { path.rsplit_once('.').map_or("", |(object, _)| object) } else { &path };
    if path.is_empty() { cause } else { format!("{path}: {cause}") }
}

/// A key of an object, and where it is in the text.
#[derive(Clone, Debug)]
pub struct KeyOffset<'a> {
    pub key: Cow<'a, str>,
    /// The offset of the key's opening quote.
    pub offset: usize,
}

/// Visits each object as it ends, with its path and its members in order. If the text breaks off or is no JSON,
/// it returns the path of the last value that was begun.
pub fn walk<'a>(json: &'a str, visit: impl FnMut(&str, &[KeyOffset<'a>])) -> String {
    let mut walker = Walker { json, path: String::new(), members: Vec::new(), visit };
    // Whoever parses the text for its values reports the same error.
    _ = serde_json::Deserializer::from_str(json).deserialize_any(&mut walker);
    walker.path
}

fn push_key(path: &mut String, key: &str) {
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}

struct Walker<'a, F> {
    json: &'a str,
    path: String,
    /// The members so far of all objects that are open, outermost first.
    members: Vec<KeyOffset<'a>>,
    visit: F,
}

/// An element of a list, which joins the path only once it is known to exist.
struct Element<'w, 'a, F> {
    walker: &'w mut Walker<'a, F>,
    /// The length of the list's own path.
    base: usize,
    index: usize,
}

impl<'a, F: FnMut(&str, &[KeyOffset<'a>])> DeserializeSeed<'a> for Element<'_, 'a, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        self.walker.path.truncate(self.base);
        write!(self.walker.path, "[{}]", self.index).map_err(D::Error::custom)?;
        deserializer.deserialize_any(self.walker)
    }
}

impl<'a, F: FnMut(&str, &[KeyOffset<'a>])> DeserializeSeed<'a> for &mut Walker<'a, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Defines a visitor's methods for values that hold no keys.
macro_rules! skip {
    ($($method:ident($($type:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'a, F: FnMut(&str, &[KeyOffset<'a>])> Visitor<'a> for &mut Walker<'a, F> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    skip!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        let base = self.path.len();
        let mut index = 0;
        while list.next_element_seed(Element { walker: &mut *self, base, index })?.is_some() {
            index += 1;
        }
        self.path.truncate(base);
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        let base = self.path.len();
        let first = self.members.len();
        while let Some(quoted) = object.next_key::<&RawValue>()?.map(RawValue::get) {
            let key = if quoted.contains('\\') {
                Cow::Owned(serde_json::from_str(quoted).map_err(A::Error::custom)?)
            } else {
                Cow::Borrowed(quoted.trim_matches('"'))
            };
            self.path.truncate(base);
            push_key(&mut self.path, &key);
            self.members.push(KeyOffset { key, offset: quoted.as_ptr().addr() - self.json.as_ptr().addr() });
            object.next_value_seed(&mut *self)?;
        }
        self.path.truncate(base);
        (self.visit)(&self.path, &self.members[first..]);
        self.members.truncate(first);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_blanked_keeps_its_bytes_and_lines() {
        let text = "{ /* é\n#1 */ \"a\": [1,], // \"\n\"b\": \"//,]\", \"\\u0061\": {\"é\": 1,\n\"é\": 2}, } # end";
        let json = strict(text);
        let lines = |text: &str| Vec::from_iter(text.lines().map(str::len));
        assert_eq!(lines(&json), lines(text));
        assert_eq!(String::from_iter(json.split_whitespace()), r#"{"b":"//,]","\u0061":{"é":2}}"#);
        let paths = Vec::from_iter(repeats(&uncommented(text)).into_iter().map(|repeat| repeat.path));
        assert_eq!(paths, ["a", "a.é"]);
    }
}
