//! Tiled's colours, custom properties and images.

use crate::formats::file::{Content, File};
use crate::formats::loader::picture_of;
use crate::formats::map::Properties;
use crate::formats::tree::Node;
use crate::{Color, Result, RgbaImage};
use serde_json::Value;
use std::path::Path;

/// Groups within groups, and properties within properties.
pub const DEPTH: usize = 64;

/// `#RRGGBB` or `#AARRGGBB`. Only a colour key may lack its `#`.
pub fn color(node: &Node<'_>, key: &str) -> Result<Option<Color>> {
    if let Some(text) = node.text(key).filter(|text| key != "trans" && !text.is_empty() && !text.starts_with('#')) {
        node.place.warn(format!("`{key}` is {text:?}, with no #, and is ignored as Tiled ignores it"));
        return Ok(None);
    }
    node.value(key, "a colour", |text| {
        let digits = text.trim_start_matches('#');
        let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        [(6, 255), (8, a)].into_iter().find(|form| form.0 == digits.len()).map(|(_, a)| Color { r, g, b, a })
    })
}

/// `type` was spelt `class` in one version.
pub fn class(node: &Node<'_>) -> Option<String> {
    ["type", "class"].into_iter().map(|key| node.string(key)).find(|class| !class.is_empty())
}

fn value(node: &Node<'_>, depth: usize) -> Result<Value> {
    let text = node.text("value").unwrap_or_else(|| node.content());
    Ok(match &*node.string("type") {
        _ if depth > DEPTH => return Err(node.error(format!("properties are nested over {DEPTH} deep"))),
        "list" => node.list(&["item"], "value")?.iter().map(|item| value(item, depth + 1)).collect::<Result<_>>()?,
        _ if node.tag().is_none() => node.json("value", "a value")?.unwrap_or_default(),
        "class" => nested(node, depth + 1)?.into(),
        "int" | "object" => node.value("value", "a whole number", |text| text.parse::<i64>().ok())?.unwrap_or(0).into(),
        "float" => node.value("value", "a number", |text| text.parse::<f64>().ok())?.unwrap_or(0.0).into(),
        "bool" => node.flag("value")?.unwrap_or(false).into(),
        _ => text.into(),
    })
}

fn nested(node: &Node<'_>, depth: usize) -> Result<Properties> {
    let all = match node.raw("properties") {
        // Before Tiled 1.2.
        Some(raw) if raw.get().starts_with('{') => {
            return node.json("properties", "an object").map(Option::unwrap_or_default);
        }
        Some(_) => node.list(&[], "properties")?,
        None => node.child("properties")?.map_or(Ok(Vec::new()), |list| list.list(&["property"], ""))?,
    };
    all.iter().map(|property| Ok((property.string("name"), value(property, depth)?))).collect()
}

pub fn properties(node: &Node<'_>) -> Result<Properties> {
    nested(node, 0)
}

/// What a file holds, or the error for its being missing, which counts only if something visible needs it.
pub type Found<T> = Result<T, String>;

pub fn found<T>(path: &Path, read: Result<T>) -> Result<Found<T>> {
    match read {
        Err(error) if !path.exists() => Ok(Err(error.to_string())),
        read => read.map(Ok),
    }
}

/// An error for a layer or object that lacks a file, or if it is hidden, a warning.
pub fn do_without(node: &Node<'_>, what: &str, lack: &str, visible: bool) -> Result<()> {
    if visible {
        return Err(node.error(format!("this {what} cannot be drawn: {lack}")));
    }
    node.place.warn(format!("this hidden {what} has nothing to draw: {lack}"));
    Ok(())
}

/// The picture of a tileset, a tile or an image layer.
pub struct Image<'a> {
    place: crate::formats::file::Place<'a>,
    /// As named, or empty if it is embedded.
    pub source: String,
    embedded: Option<Vec<u8>>,
    /// A colour that stands for nothing.
    pub key: Option<Color>,
}

impl<'a> Image<'a> {
    pub fn of(node: &Node<'a>) -> Result<Option<Self>> {
        let image = match node.elements(&["image"]).next() {
            Some(image) => {
                let embedded = image
                    .child("data")?
                    .map(|data| super::tiles::base64(&data.content()).map_err(|error| data.error(error)));
                Self {
                    place: image.place,
                    source: image.string("source"),
                    embedded: embedded.transpose()?,
                    key: color(&image, "trans")?,
                }
            }
            None => Self {
                place: node.place,
                source: node.string("image"),
                embedded: None,
                key: color(node, "transparentcolor")?,
            },
        };
        Ok(Some(image).filter(|image| !image.source.is_empty() || image.embedded.is_some()))
    }

    pub fn load(&self) -> Result<Found<RgbaImage>> {
        let file = self.place.file;
        let keyed = |picture: Result<RgbaImage>| {
            let mut picture = picture.map_err(|error| self.place.error(error))?;
            if let Some(Color { r, g, b, .. }) = self.key {
                picture.pixels_mut().filter(|pixel| pixel.0 == [r, g, b, 255]).for_each(|pixel| pixel.0 = [0; 4]);
            }
            Ok(picture)
        };
        if let Some(bytes) = self.embedded.clone() {
            return keyed(picture_of(&File::new(file.loader, "the embedded image".as_ref(), Content::Binary(bytes))))
                .map(Ok);
        }
        let path = file.beside(&self.source);
        found(&path, keyed(file.loader.picture(&path)))
    }
}
