//! Tiled's colours, custom properties and images.

use crate::atlas::shared::{Digest, SharedAtlas};
use crate::formats::bytes::from_base64;
use crate::formats::causes::DeferredError;
use crate::formats::file::{File, FileContent, Place};
use crate::formats::map::object::Properties;
use crate::formats::pictures;
use crate::formats::tree::Node;
use crate::{Atlas, Color, Grid, Result, RgbaImage};
use serde_json::Value;

/// How deep groups, and properties, may be nested.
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

/// The class of an object or tile. Its key is `type` in all but one version of Tiled, which has `class`.
pub fn class(node: &Node<'_>) -> Option<String> {
    ["type", "class"].into_iter().map(|key| node.string(key)).find(|class| !class.is_empty())
}

fn value(node: &Node<'_>, depth: usize) -> Result<Value> {
    let text = node.text("value").unwrap_or_else(|| node.content());
    Ok(match &*node.string("type") {
        _ if depth > DEPTH => return Err(node.error(format!("properties are nested over {DEPTH} deep"))),
        "list" => node.list(&["item"], "value")?.iter().map(|item| value_or_text(item, depth + 1)).collect(),
        _ if node.tag().is_none() => node.json("value", "a value")?.unwrap_or_default(),
        "class" => nested(node, depth + 1)?.into(),
        "int" | "object" => node.value("value", "a whole number", |text| text.parse::<i64>().ok())?.unwrap_or(0).into(),
        "float" => node.value("value", "a number", |text| text.parse::<f64>().ok())?.unwrap_or(0.0).into(),
        "bool" => node.flag("value")?.unwrap_or(false).into(),
        _ => text.into(),
    })
}

/// A value that is not of its declared type is kept as text, with a warning.
fn value_or_text(node: &Node<'_>, depth: usize) -> Value {
    node.or_ignore(value(node, depth).map(Some)).unwrap_or_else(|| node.string("value").into())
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
    Ok(all.iter().map(|property| (property.string("name"), value_or_text(property, depth))).collect())
}

/// A node's custom properties. If they are wrong as a whole it has none, with a warning.
pub fn optional_properties(node: &Node<'_>) -> Properties {
    node.or_ignore(nested(node, 0).map(Some)).unwrap_or_default()
}

/// What a file holds, or the error for its being missing or damaged, which counts only if something visible needs it.
pub type OrDeferred<T> = Result<T, DeferredError>;

/// Handles a layer or object that needs a missing or damaged file: fails if it is visible, and otherwise warns.
pub fn do_without(node: &Node<'_>, what: &str, lack: &DeferredError, visible: bool) -> Result<()> {
    if visible {
        return Err(node.error(lack.raise().at(format!("this {what} cannot be drawn"))));
    }
    node.place.warn(format!("this hidden {what} has nothing to draw: {lack}"));
    Ok(())
}

/// The picture of a tileset, a tile or an image layer.
pub struct ImageElement<'a> {
    place: Place<'a>,
    /// The path as the file gives it. It is empty if the picture is embedded.
    pub source: String,
    /// The base64 of an embedded file.
    embedded: Option<String>,
    /// The colour key: pixels of this colour become clear.
    pub key: Option<Color>,
}

impl<'a> ImageElement<'a> {
    pub fn of(node: &Node<'a>) -> Option<Self> {
        let image = match node.elements(&["image"]).next() {
            Some(image) => Self {
                place: image.place,
                source: image.string("source"),
                embedded: image.elements(&["data"]).next().map(|data| data.content().into_owned()),
                key: image.or_ignore(color(&image, "trans")),
            },
            None => Self {
                place: node.place,
                source: node.string("image"),
                embedded: None,
                key: node.or_ignore(color(node, "transparentcolor")),
            },
        };
        Some(image).filter(|image| !image.source.is_empty() || image.embedded.is_some())
    }

    /// Reads the picture's file, without decoding it.
    pub fn open(&self) -> OrDeferred<PictureFile<'a>> {
        let owner = self.place.file;
        let file = match &self.embedded {
            Some(text) => from_base64(text)
                .map(|bytes| File::new(owner.context, "the embedded image".as_ref(), FileContent::Binary(bytes))),
            None => File::binary(owner.context, &owner.resolve(&self.source)),
        };
        let file = file.map_err(|error| DeferredError::new(self.place.error(error)))?;
        let clear_color = self.key.map(|Color { r, g, b, .. }| [r, g, b]);
        Ok(PictureFile { digest: pictures::digest(&file, clear_color), place: self.place, file, clear_color })
    }
}

/// A picture that has been read, and need not be decoded if its digest is known.
pub struct PictureFile<'a> {
    pub digest: Digest,
    /// Where the map or tileset names it.
    place: Place<'a>,
    file: File<'a>,
    clear_color: Option<[u8; 3]>,
}

impl PictureFile<'_> {
    pub fn decode(&self) -> OrDeferred<RgbaImage> {
        pictures::as_in_map_editors(&self.file, self.clear_color)
            .map_err(|error| DeferredError::new(self.place.error(error)))
    }

    /// The picture as a lone image, or cut by a grid.
    pub fn atlas(&self, grid: Option<Grid>) -> OrDeferred<SharedAtlas> {
        self.file.context.atlases.get_or_make(Digest::of((self.digest, grid)), || {
            let whole = Atlas::from_picture(self.decode()?);
            let cut = if let Some(grid) = grid { whole.and_then(|whole| whole.grid("", grid)) } else { whole };
            cut.map_err(|error| DeferredError::new(self.place.error(error)))
        })
    }
}
