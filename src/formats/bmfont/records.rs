//! The text, XML and binary forms, which all become the same records.

use crate::formats::bytes::Bytes;
use crate::formats::file::{File, Place};
use crate::formats::kind::bmfont::lines;
use crate::formats::tree::{Node, number, wrong};
use crate::{Error, Result};
use std::borrow::Cow;

/// A line, element or block of a font file, such as a `char` or a `kerning`, with its values by key.
pub struct FontRecord<'a> {
    pub place: Place<'a>,
    pub tag: &'a str,
    values: Vec<(&'a str, Cow<'a, str>)>,
}

impl FontRecord<'_> {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(name, value)| *name == key && !value.is_empty()).map(|(_, value)| &**value)
    }

    /// Reads the numbers with these keys. One that is missing is zero.
    pub fn numbers<const N: usize>(&self, keys: [&str; N]) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for (to, key) in numbers.iter_mut().zip(keys) {
            let text = self.text(key).unwrap_or("0");
            *to = number(text).ok_or_else(|| wrong(self.place, key, text, "a number"))? as f32;
        }
        Ok(numbers)
    }

    /// Reads numbers of a record that the font can do without. If one is wrong, the record is left out.
    pub fn numbers_or_warn<const N: usize>(&self, keys: [&str; N]) -> Option<[f32; N]> {
        self.numbers(keys).map_err(|error| self.leave_out(error)).ok()
    }

    pub fn leave_out(&self, error: Error) {
        self.place.file.leave_out_saying(error, ", so that is left out");
    }
}

pub fn from_text<'a>(file: &'a File<'a>) -> Result<Vec<FontRecord<'a>>> {
    let record = |(tag, mut rest): (&'a str, &'a str)| {
        let mut values = Vec::new();
        while let Some((before, after)) = rest.split_once('=') {
            let (value, next) = match after.strip_prefix('"') {
                Some(quoted) => {
                    // A quoted value ends at the quote before a space, since `letter="""` is not escaped.
                    let closes = |at: &usize| quoted[at + 1..].chars().next().is_none_or(char::is_whitespace);
                    let end = quoted.match_indices('"').map(|(at, _)| at).find(closes);
                    end.map_or((quoted, ""), |end| (&quoted[..end], &quoted[end + 1..]))
                }
                None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            values.push((before.rsplit(char::is_whitespace).next().unwrap_or(before), value.into()));
            rest = next;
        }
        FontRecord { place: file.place_of(tag), tag, values }
    };
    let records = Vec::from_iter(lines(file.text()).map(record));
    check_end(&records).map(|()| records)
}

/// Looks for the signs of a text that was cut short. Some tools miscount, so a count alone is no proof.
fn check_end(records: &[FontRecord<'_>]) -> Result<()> {
    let Some(last) = records.last() else { return Ok(()) };
    let tag = last.tag.trim_end_matches('s');
    let Some(list) = records.iter().find(|record| record.tag.strip_suffix('s') == Some(tag)) else { return Ok(()) };
    let unfinished = last.tag == tag && last.text(if tag == "char" { "xadvance" } else { "amount" }).is_none();
    let whole = records.iter().filter(|record| record.tag == tag).count() - usize::from(unfinished);
    let [count] = list.numbers_or_warn(["count"]).unwrap_or_default();
    let cause = format!("after {whole} of its {count} `{tag}` records");
    match (whole < count as usize, unfinished) {
        (true, true) => return Err(last.place.error(format!("the file ends too soon, {cause}"))),
        (true, false) => last.place.warn(format!("the file may be cut short: it ends {cause}")),
        (false, _) => {}
    }
    Ok(())
}

pub fn from_xml<'a>(root: &Node<'a>) -> Vec<FontRecord<'a>> {
    let inner = root
        .elements(&["pages", "chars", "kernings"])
        .flat_map(|list| Vec::from_iter(list.elements(&["page", "char", "kerning"])));
    let record = |node: Node<'a>| FontRecord {
        place: node.place,
        tag: node.tag().unwrap_or(""),
        values: node.attributes().collect(),
    };
    root.elements(&["info", "common", "distanceField"]).chain(inner).map(record).collect()
}

pub fn from_binary<'a>(file: &'a File<'a>) -> Result<Vec<FontRecord<'a>>> {
    // Each field's name and bytes. Those with a negative width are signed.
    type BinaryFields = &'static [(&'static str, i8)];
    const BLOCK_HEADER: usize = 5;
    const COMMON: BinaryFields =
        &[("lineHeight", 2), ("base", 2), ("", 7), ("alphaChnl", 1), ("redChnl", 1), ("greenChnl", 1), ("blueChnl", 1)];
    const CHAR: BinaryFields = &[
        ("id", -4),
        ("x", 2),
        ("y", 2),
        ("width", 2),
        ("height", 2),
        ("xoffset", -2),
        ("yoffset", -2),
        ("xadvance", -2),
        ("page", 1),
        ("chnl", 1),
    ];
    let mut bytes = Bytes::new(file);
    let mut records = Vec::new();
    match bytes.get::<[u8; 4]>()?[3] {
        3 => {}
        version => {
            return Err(file.error(format!("it is version {version} of the binary format: save it as version 3")));
        }
    }
    while !bytes.rest.is_empty() {
        if bytes.rest.len() < BLOCK_HEADER {
            bytes.place().warn("the bytes after the last block are left out");
            break;
        }
        let kind = bytes.get::<u8>()?;
        let len = bytes.get::<u32>()?;
        let mut block = bytes.take(len as usize)?;
        let (tag, fields): (_, BinaryFields) = match kind {
            1 => ("info", &[("size", -2)]),
            2 => ("common", COMMON),
            4 => ("char", CHAR),
            5 => ("kerning", &[("first", -4), ("second", -4), ("amount", -2)]),
            3 => {
                for (id, name) in block.rest.split(|&byte| byte == 0).filter(|name| !name.is_empty()).enumerate() {
                    let values = vec![("id", id.to_string().into()), ("file", String::from_utf8_lossy(name))];
                    records.push(FontRecord { place: file.place_of(name), tag: "page", values });
                }
                continue;
            }
            _ => continue,
        };
        while !block.rest.is_empty() {
            let place = block.place();
            if kind > 3 && block.rest.len() < fields.iter().map(|(_, width)| usize::from(width.unsigned_abs())).sum() {
                place.warn(format!("the block ends within a `{tag}` record, so that is left out"));
                break;
            }
            let field = |&(key, width): &(&'a str, i8)| {
                let part = block.take(width.unsigned_abs().into())?.rest;
                let sign = if width < 0 && part[part.len() - 1] > 127 { -1 } else { 0 };
                Ok((
                    key,
                    part.iter().rev().fold(sign, |value: i64, &byte| value << 8 | i64::from(byte)).to_string().into(),
                ))
            };
            records.push(FontRecord { place, tag, values: fields.iter().map(field).collect::<Result<_>>()? });
            if kind < 3 {
                break;
            }
        }
    }
    Ok(records)
}
