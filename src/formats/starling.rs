//! Starling's XML atlases, which Kenney's packs also use. Each image is cut out, turned upright, given its trimmed
//! border back, and packed anew.

use crate::atlas::picture;
use crate::{Atlas, Error, Result, limits};
use glam::Vec2;
use image::{RgbaImage, imageops};
use roxmltree::{Document, Node};
use std::collections::HashSet;
use std::path::Path;

pub fn load(path: &Path) -> Result<Atlas> {
    let text = super::read_text(path)?;
    let document = Document::parse(&text).map_err(|error| Error::file(path, error))?;
    let at = |node: Node<'_, '_>, cause| {
        Error::file(path, format!("line {}: {cause}", document.text_pos_at(node.range().start).row))
    };
    let root = document.root_element();
    let named = root.attribute("imagePath").filter(|_| root.has_tag_name("TextureAtlas"));
    let named = named.ok_or_else(|| at(root, "expected <TextureAtlas imagePath=\"…\">".to_string()))?;
    let page = picture::load(&super::beside(path, named)).map_err(|error| at(root, error.to_string()))?;

    let (mut pictures, mut pivots, mut names, mut bytes) = (Vec::new(), Vec::new(), HashSet::new(), 0);
    for node in root.children().filter(|node| node.has_tag_name("SubTexture")) {
        let name = node.attribute("name").ok_or_else(|| at(node, "the SubTexture has no `name`".into()))?;
        if !names.insert(name) {
            log::warn!("{}", at(node, format!("{name:?} is defined again; the first one counts")));
            continue;
        }
        let (picture, pivot) = cut(node, &page, &mut bytes).map_err(|error| at(node, format!("{name:?}: {error}")))?;
        pivots.extend(pivot.map(|pivot| (name, pivot)));
        pictures.push((name.to_owned(), picture));
    }
    let atlas = Atlas::pack(pictures).map_err(|error| Error::file(path, error))?;
    pivots.into_iter().try_fold(atlas, |atlas, (name, pivot)| atlas.pivot(name, pivot))
}

/// One image and its pivot. `bytes` sums the images so far.
fn cut(node: Node<'_, '_>, page: &RgbaImage, bytes: &mut usize) -> Result<(RgbaImage, Option<Vec2>)> {
    let number = |key: &str| {
        let parse = |text: &str| text.trim().parse::<f32>().ok().filter(|number| number.abs() < 1e9);
        let wrong = |text| Error::Invalid(format!("`{key}` is {text:?}, not a number of pixels"));
        node.attribute(key).map(|text| parse(text).ok_or_else(|| wrong(text))).transpose()
    };
    let needed = |key| {
        number(key)?
            .filter(|&number| number >= 0.0)
            .ok_or_else(|| Error::Invalid(format!("`{key}` is missing or negative")))
    };
    let [x, y, width, height] =
        [needed("x")?, needed("y")?, needed("width")?, needed("height")?].map(|number| number as u32);
    if x + width > page.width() || y + height > page.height() {
        return Err(Error::Invalid(format!("it leaves the {}x{} page", page.width(), page.height())));
    }
    let stored = imageops::crop_imm(page, x, y, width, height);
    let upright =
        if node.attribute("rotated") == Some("true") { imageops::rotate270(&*stored) } else { stored.to_image() };

    let side =
        |key, trimmed| Result::<_>::Ok(number(key)?.filter(|&side| side >= 1.0).map_or(trimmed, |side| side as u32));
    let size = [side("frameWidth", upright.width())?, side("frameHeight", upright.height())?];
    picture::check_size(size)?;
    *bytes += size[0] as usize * size[1] as usize * 4;
    Error::check_limit("decoded bytes", *bytes, limits::DECODED_BYTES)?;
    let mut whole = RgbaImage::new(size[0], size[1]);
    let offset = |key| Result::<_>::Ok(-number(key)?.unwrap_or(0.0) as i64);
    imageops::replace(&mut whole, &upright, offset("frameX")?, offset("frameY")?);

    let pivot = number("pivotX")?.zip(number("pivotY")?);
    Ok((whole, pivot.map(|(x, y)| Vec2::new(x / size[0] as f32, y / size[1] as f32))))
}
