//! AngelCode's BMFont files.

mod channels;
mod records;
mod xml;

use super::file::{File, FileContent};
use super::kind::bmfont::{is_binary, is_xml};
use super::pictures;
use crate::atlas::picture;
use crate::font::Face;
use crate::font::bitmap::{Bitmap, BitmapGlyph, StoredImage};
use crate::{Atlas, Font, Result};
use channels::Channels;
use glam::Vec2;
use image::RgbaImage;
use records::{FontRecord, from_binary, from_text, from_xml};
use std::collections::HashMap;

pub fn read(file: &File<'_>) -> Result<Font> {
    if is_binary(file.bytes()) {
        return build(file, &from_binary(file)?);
    }
    // A file with a stray zero byte was taken for binary data.
    let text = String::from_utf8_lossy(file.bytes());
    let is_xml = is_xml(&text);
    let text = if is_xml { xml::without_free_text(&text) } else { text.into_owned() };
    let file = &File::new(file.context, &file.path, FileContent::Text(text));
    if is_xml { file.with_root(|root| build(file, &from_xml(root))) } else { build(file, &from_text(file)?) }
}

/// One of a font's pictures.
struct FontPage<'a> {
    picture: &'a RgbaImage,
    holds: Channels,
}

fn build(file: &File<'_>, records: &[FontRecord<'_>]) -> Result<Font> {
    let all = |tag| records.iter().filter(move |record| record.tag == tag);
    let common = all("common").next().ok_or_else(|| file.error("it has no `common` record"))?;
    let [line_height, ascent] = common.numbers(["lineHeight", "base"])?;
    let declared = common.numbers_or_warn(["redChnl", "greenChnl", "blueChnl", "alphaChnl"]).unwrap_or_default();
    let declared = declared.map(|holds| holds as u8);
    // A negative size is one that was matched to the characters' height.
    let [size] = all("info").next().and_then(|info| info.numbers_or_warn(["size"])).unwrap_or_default();
    let size = [size.abs(), line_height]
        .into_iter()
        .find(|&size| size > 0.0)
        .ok_or_else(|| common.place.error("it has no size"))?;
    let field = all("distanceField").next().filter(|field| field.text("fieldType") != Some("none"));
    let distance_range = field.map(|field| field.numbers(["distanceRange"])).transpose()?.map(|[range]| range);

    let named = Vec::from_iter(all("page"));
    // Distances, and glyphs that are packed in channels, are not colours.
    let holds_colors = field.is_none() && common.text("packed").is_none_or(|packed| packed == "0");
    let page_context = file.context.color_profiles(holds_colors && file.context.converts_colors());
    let pictures = file.context.read_each(&named, |page| {
        let name = page.text("file").unwrap_or("");
        let path = if named.len() == 1 { page.place.only_page(name) } else { file.resolve(name) };
        pictures::load(&page_context, &path).map_err(|error| page.place.error(error))
    })?;
    let mut pages = HashMap::new();
    for (record, picture) in all("page").zip(&pictures) {
        let holds = Channels::of(picture, field.map(|field| field.text("fieldType").unwrap_or("sdf")));
        pages.extend(record.numbers_or_warn(["id"]).map(|[id]| (id as i32, FontPage { picture, holds })));
    }

    let mut glyphs = HashMap::new();
    let mut images = Vec::new();
    for record in all("char") {
        let keys = ["id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"];
        let Some([id, x, y, width, height, left, top, advance, page, channels]) = record.numbers_or_warn(keys) else {
            continue;
        };
        let rect @ [x, y, width, height] = [x, y, width, height].map(|value| value as u32);
        if width.min(height) == 0 {
            glyphs.insert(id as i32 as u32, BitmapGlyph { advance, image: None });
            continue;
        }
        let contains = |page: &&FontPage<'_>| x + width <= page.picture.width() && y + height <= page.picture.height();
        let Some(&FontPage { picture: from, holds }) = pages.get(&(page as i32)).filter(contains) else {
            record.leave_out(
                record
                    .place
                    .error(format!("character {id}, {width}x{height} at {x}, {y}, is not within a page {page}")),
            );
            continue;
        };
        let image = StoredImage { index: images.len(), corner: Vec2::new(left, top - ascent) };
        glyphs.insert(id as i32 as u32, BitmapGlyph { advance, image: Some(image) });
        file.context.spend(width as usize * height as usize * 4).map_err(|error| record.place.error(error))?;
        // Glyphs may be packed one over another, each in a channel: blue, green, red or alpha.
        let own = [4.0, 2.0, 1.0, 8.0].iter().position(|&bit| bit == channels).filter(|_| holds == Channels::Colors);
        let holds = match own.map_or(holds, Channels::Channel) {
            holds if field.is_some() => holds,
            Channels::Channel(c) if declared[3] == 2 => Channels::Encoded(c),
            Channels::Colors => Channels::declared(declared).unwrap_or(holds),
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
    let kernings = all("kerning").filter_map(|record| record.numbers_or_warn(["first", "second", "amount"]));
    let kernings = kernings.map(|[first, second, amount]| ([first as u32, second as u32], amount)).collect();
    let mut atlas = Atlas::pack(images)?;
    if let Some(range) = distance_range {
        for region in &mut atlas.regions {
            region.hold_distances(range);
        }
    }
    let atlas = atlas.ready();
    let has_distances = distance_range.is_some();
    Ok(Font::new(Face::Bitmap(Bitmap { atlas, size, ascent, line_height, glyphs, kernings, has_distances }.into())))
}
