//! AngelCode's BMFont files. The text, XML and binary forms all become the same records.

use super::bytes::Bytes;
use super::file::{Content, File, Place};
use super::tree::{Node, number, wrong};
use crate::atlas::picture;
use crate::font::Face;
use crate::font::bitmap::{Bitmap, Letter};
use crate::{Atlas, Font, Result};
use glam::Vec2;
use image::RgbaImage;
use std::borrow::Cow;
use std::collections::HashMap;

struct Record<'a> {
    place: Place<'a>,
    tag: &'a str,
    values: Vec<(&'a str, Cow<'a, str>)>,
}

impl Record<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|value| value.0 == key && !value.1.is_empty()).map(|value| &*value.1)
    }

    /// Those that are missing are zero.
    fn numbers<const N: usize>(&self, keys: [&str; N]) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for (to, key) in numbers.iter_mut().zip(keys) {
            let text = self.text(key).unwrap_or("0");
            *to = number(text).ok_or_else(|| wrong(self.place, key, text, "a number"))? as f32;
        }
        Ok(numbers)
    }
}

fn from_text<'a>(file: &'a File<'a>) -> Result<Vec<Record<'a>>> {
    let record = |line: &'a str| {
        let ((tag, mut rest), mut values) = (line.trim().split_once(char::is_whitespace)?, Vec::new());
        while let Some((key, after)) = rest.split_once('=') {
            // A quoted value ends at the quote before a space, since `letter="""` is not escaped.
            let (value, next) = match after.strip_prefix('"') {
                Some(quoted) => quoted.split_once("\" ").unwrap_or((quoted.strip_suffix('"').unwrap_or(quoted), "")),
                None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            values.push((key.rsplit(char::is_whitespace).next()?, value.into()));
            rest = next;
        }
        Some(Record { place: file.place_of(line), tag, values })
    };
    let records = Vec::from_iter(file.text().lines().filter_map(record));
    check_end(&records).map(|()| records)
}

/// Looks for the signs of a text that was cut short. Some tools miscount, so a count alone is no proof.
fn check_end(records: &[Record<'_>]) -> Result<()> {
    let Some(last) = records.last() else { return Ok(()) };
    let tag = last.tag.trim_end_matches('s');
    let Some(list) = records.iter().find(|record| record.tag.strip_suffix('s') == Some(tag)) else { return Ok(()) };
    let unfinished = last.tag == tag && last.text(if tag == "char" { "xadvance" } else { "amount" }).is_none();
    let whole = records.iter().filter(|record| record.tag == tag).count() - usize::from(unfinished);
    let [count] = list.numbers(["count"])?;
    let cause = format!("after {whole} of its {count} `{tag}` records");
    match (whole < count as usize, unfinished) {
        (true, true) => return Err(last.place.error(format!("the file ends too soon, {cause}"))),
        (true, false) => last.place.warn(format!("the file may be cut short: it ends {cause}")),
        (false, _) => {}
    }
    Ok(())
}

fn from_xml<'a>(root: &Node<'a>) -> Vec<Record<'a>> {
    let inner = root
        .elements(&["pages", "chars", "kernings"])
        .flat_map(|list| Vec::from_iter(list.elements(&["page", "char", "kerning"])));
    let record = |node: Node<'a>| Record {
        place: node.place,
        tag: node.tag().unwrap_or(""),
        values: node.attributes().collect(),
    };
    root.elements(&["info", "common", "distanceField"]).chain(inner).map(record).collect()
}

fn from_binary<'a>(file: &'a File<'a>) -> Result<Vec<Record<'a>>> {
    // Each field's name and bytes. Those with a negative width are signed.
    type Fields = &'static [(&'static str, i8)];
    const COMMON: Fields =
        &[("lineHeight", 2), ("base", 2), ("", 7), ("alphaChnl", 1), ("redChnl", 1), ("greenChnl", 1), ("blueChnl", 1)];
    const CHAR: Fields = &[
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
    let (mut bytes, mut records) = (Bytes::new(file), Vec::new());
    match bytes.get::<[u8; 4]>()?[3] {
        3 => {}
        version => {
            return Err(file.error(format!("it is version {version} of the binary format: save it as version 3")));
        }
    }
    while !bytes.rest.is_empty() {
        let (kind, len) = (bytes.get::<u8>()?, bytes.get::<u32>()?);
        let mut block = bytes.take(len as usize)?;
        let (tag, fields): (_, Fields) = match kind {
            1 => ("info", &[("size", -2)]),
            2 => ("common", COMMON),
            4 => ("char", CHAR),
            5 => ("kerning", &[("first", -4), ("second", -4), ("amount", -2)]),
            3 => {
                for (id, name) in block.rest.split(|&byte| byte == 0).filter(|name| !name.is_empty()).enumerate() {
                    let values = vec![("id", id.to_string().into()), ("file", String::from_utf8_lossy(name))];
                    records.push(Record { place: file.place_of(name), tag: "page", values });
                }
                continue;
            }
            _ => continue,
        };
        while !block.rest.is_empty() {
            let place = block.place();
            let field = |&(key, width): &(&'a str, i8)| {
                let part = block.take(width.unsigned_abs().into())?.rest;
                let sign = if width < 0 && part[part.len() - 1] > 127 { -1 } else { 0 };
                Ok((
                    key,
                    part.iter().rev().fold(sign, |value: i64, &byte| value << 8 | i64::from(byte)).to_string().into(),
                ))
            };
            records.push(Record { place, tag, values: fields.iter().map(field).collect::<Result<_>>()? });
            if kind < 3 {
                break;
            }
        }
    }
    Ok(records)
}

/// How a page holds its glyphs.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Colors,
    /// Coverage or distance, in this channel.
    Channel(usize),
    /// In this channel, the lower half of the values is a black outline, and the upper half the glyph over it.
    Encoded(usize),
    /// The glyph in one channel, and its black outline in another.
    Outlined(usize, usize),
}

impl Holds {
    /// What the font says of red, green, blue and alpha, unless that makes a picture as it is. Each holds the glyph
    /// (0), its outline (1), both (2), zero (3) or one (4).
    fn declared(channels @ [red, green, blue, alpha]: [u8; 4]) -> Option<Self> {
        let with = |what| channels.iter().position(|&holds| holds == what);
        match (with(0), with(1), with(2)) {
            _ if alpha < 2 || alpha != 3 && [red, green, blue] == [0; 3] => None,
            (_, _, Some(both)) => Some(Self::Encoded(both)),
            (Some(glyph), Some(outline), _) => Some(Self::Outlined(glyph, outline)),
            (glyph, outline, _) => glyph.or(outline).map(Self::Channel),
        }
    }

    fn of(page: &RgbaImage, distances: Option<&str>) -> Self {
        let opaque = page.pixels().all(|pixel| pixel[3] == 255);
        match distances {
            Some("msdf" | "mtsdf") => Self::Colors,
            Some(_) if !opaque => Self::Channel(3),
            // Eight-bit pages load as grey.
            _ if opaque && page.pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]) => Self::Channel(0),
            _ => Self::Colors,
        }
    }
}

pub fn read(file: &File<'_>) -> Result<Font> {
    match &file.content {
        Content::Binary(_) => build(file, &from_binary(file)?),
        Content::Text(text) if text.trim_start().starts_with('<') => {
            file.with_root(|root| build(file, &from_xml(root)))
        }
        Content::Text(_) => build(file, &from_text(file)?),
    }
}

fn build(file: &File<'_>, records: &[Record<'_>]) -> Result<Font> {
    let all = |tag| records.iter().filter(move |record| record.tag == tag);
    let common = all("common").next().ok_or_else(|| file.error("it has no `common` record"))?;
    let [line_height, ascent] = common.numbers(["lineHeight", "base"])?;
    let declared = common.numbers(["redChnl", "greenChnl", "blueChnl", "alphaChnl"])?.map(|holds| holds as u8);
    // A negative size is one that was matched to the characters' height.
    let [size] = all("info").next().map_or(Ok([0.0]), |info| info.numbers(["size"]))?;
    let size = [size.abs(), line_height]
        .into_iter()
        .find(|&size| size > 0.0)
        .ok_or_else(|| common.place.error("it has no size"))?;
    let field = all("distanceField").next().filter(|field| field.text("fieldType") != Some("none"));
    let distance_range = field.map(|field| field.numbers(["distanceRange"])).transpose()?.map(|[range]| range);

    let named = Vec::from_iter(all("page"));
    let pictures = file.loader.each(&named, |page| {
        let name = page.text("file").unwrap_or("");
        let path = if named.len() == 1 { page.place.only_page(name) } else { file.beside(name) };
        file.loader.picture(&path).map_err(|error| page.place.error(error))
    })?;
    let mut pages = HashMap::new();
    for (record, picture) in all("page").zip(&pictures) {
        let holds = Holds::of(picture, field.map(|field| field.text("fieldType").unwrap_or("sdf")));
        pages.insert(record.numbers(["id"])?[0] as i32, (picture, holds));
    }

    let (mut letters, mut images) = (HashMap::new(), Vec::new());
    for record in all("char") {
        let [id, x, y, width, height, left, top, advance, page, channels] =
            record.numbers(["id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"])?;
        let rect @ [x, y, width, height] = [x, y, width, height].map(|value| value as u32);
        let image = (width.min(height) > 0).then_some((images.len(), Vec2::new(left, top - ascent)));
        letters.insert(id as i32 as u32, Letter { advance, image });
        if image.is_none() {
            continue;
        }
        let found =
            pages.get(&(page as i32)).filter(|(page, _)| x + width <= page.width() && y + height <= page.height());
        let outside =
            || record.place.error(format!("character {id}, {width}x{height} at {x}, {y}, is not within a page {page}"));
        let &(from, holds) = found.ok_or_else(outside)?;
        file.loader.spend(width as usize * height as usize * 4).map_err(|error| record.place.error(error))?;
        // Glyphs may be packed one over another, each in a channel: blue, green, red or alpha.
        let own = [4.0, 2.0, 1.0, 8.0].iter().position(|&bit| bit == channels).filter(|_| holds == Holds::Colors);
        let holds = match own.map_or(holds, Holds::Channel) {
            holds if field.is_some() => holds,
            Holds::Channel(c) if declared[3] == 2 => Holds::Encoded(c),
            Holds::Colors => Holds::declared(declared).unwrap_or(holds),
            holds => holds,
        };
        let mut glyph = picture::part(from, rect);
        for pixel in glyph.as_chunks_mut::<4>().0 {
            *pixel = match holds {
                Holds::Colors if field.is_some() => [pixel[0], pixel[1], pixel[2], 255],
                Holds::Colors => *pixel,
                Holds::Channel(c) if field.is_some() => [pixel[c], pixel[c], pixel[c], 255],
                Holds::Encoded(c) => {
                    let grey = (2 * u16::from(pixel[c])).saturating_sub(255) as u8;
                    [grey, grey, grey, pixel[c].saturating_mul(2)]
                }
                Holds::Outlined(c, outline) => [pixel[c], pixel[c], pixel[c], pixel[c].max(pixel[outline])],
                Holds::Channel(c) => [255, 255, 255, pixel[c]],
            };
        }
        images.push((images.len().to_string(), glyph));
    }
    if images.is_empty() {
        return Err(file.error("it has no character with a picture"));
    }
    let kerning = |record: &Record<'_>| {
        record
            .numbers(["first", "second", "amount"])
            .map(|[first, second, amount]| ([first as u32, second as u32], amount))
    };
    let (atlas, kernings) = (Atlas::pack(images)?.ready(), all("kerning").map(kerning).collect::<Result<_>>()?);
    Ok(Font::new(Face::Bitmap(Bitmap { atlas, size, ascent, line_height, letters, kernings, distance_range }.into())))
}
