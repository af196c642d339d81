//! AngelCode's BMFont files.

mod channels;
mod records;

use super::file::{Content, File};
use crate::atlas::picture;
use crate::font::Face;
use crate::font::bitmap::{Bitmap, Letter};
use crate::{Atlas, Font, Result};
use channels::Holds;
use glam::Vec2;
use records::{Record, from_binary, from_text, from_xml};
use std::collections::HashMap;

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
            *pixel = holds.decode(*pixel, field.is_some());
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
