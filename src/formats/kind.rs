//! Tells a file's format from its content.

use super::file::{Content, File};
use super::tree::Node;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Picture,
    Aseprite,
    JsonAtlas,
    Starling,
    Gdx,
    Tileset,
    Tiled,
    Ldtk,
    OutlineFont,
    BitmapFont,
    Scene,
    /// Of no known format, unless it is a scene file that holds nothing.
    Json,
}

/// Why JSON of no known format is no scene file either.
pub fn unknown(error: Error) -> Error {
    let Error::File { path, cause } = error else { return error };
    Error::file(path, format!("it is JSON of no known atlas, map or font format, and no scene file: {cause}"))
}

impl Kind {
    pub fn of(file: &File<'_>) -> Result<Self> {
        let text = match &file.content {
            Content::Text(text) => text.trim_start(),
            Content::Binary(bytes) => {
                return match bytes[..] {
                    [_, _, _, _, 0xe0, 0xa5, ..] => Ok(Self::Aseprite),
                    [b'B', b'M', b'F', 1..=9, 1, ..] => Ok(Self::BitmapFont),
                    [0, 1, 0, 0, ..] | [b'O', b'T', b'T', b'O', ..] | [b't', b'r', b'u', b'e', ..] => {
                        Ok(Self::OutlineFont)
                    }
                    [b't', b't', b'c', b'f', ..] => Ok(Self::OutlineFont),
                    [b'w', b'O', b'F', ..] => Err(file.error("it is a web font: convert it to TrueType or OpenType")),
                    _ => Ok(Self::Picture),
                };
            }
        };
        let has_key = |keys: &[&str]| {
            text.lines().any(|line| line.split_once(':').is_some_and(|(key, _)| keys.contains(&key.trim())))
        };
        match text.chars().next() {
            None => Err(file.error("it is empty")),
            Some('<' | '{') => file.with_root(Self::of_tree),
            _ if text.starts_with("info ") || text.starts_with("common ") => Ok(Self::BitmapFont),
            _ if has_key(&["bounds", "xy", "filter"]) => Ok(Self::Gdx),
            _ => Err(file.error("it is not a PNG or other image, an atlas, a map, a font or a scene file")),
        }
    }

    fn of_tree(root: &Node<'_>) -> Result<Self> {
        let (has, declared) = (|key| root.raw(key).is_some(), root.string("type"));
        let refuse = |what| Err(root.place.file.error(what));
        match root.tag().unwrap_or(&declared) {
            "TextureAtlas" => Ok(Self::Starling),
            "font" => Ok(Self::BitmapFont),
            "map" => Ok(Self::Tiled),
            "tileset" => Ok(Self::Tileset),
            "template" => refuse("it is a Tiled object template: open a map that uses it"),
            "world" => refuse("it is a Tiled world: open its maps one by one"),
            tag if root.tag().is_some() => Err(root.error(format!("<{tag}> does not start an atlas, a map or a font"))),
            _ if has("frames") && has("images") => refuse("it is a CreateJS sheet: export it as a JSON hash or array"),
            _ if has("frames") || has("textures") => Ok(Self::JsonAtlas),
            _ if has("defs") => Ok(Self::Ldtk),
            _ if has("layerInstances") => {
                refuse("it is one level of an LDtk project: open the project, and name the level")
            }
            _ if has("tilewidth") => Ok(if has("layers") { Self::Tiled } else { Self::Tileset }),
            _ if has("chars") || has("glyphs") => {
                refuse("it is a bitmap font as JSON: export it as a text or XML BMFont")
            }
            _ if has("skeleton") || has("bones") => refuse("it is a Spine skeleton: only its .atlas file can be read"),
            _ if ["groups", "maps", "atlases", "fonts", "passes"].into_iter().any(has) => Ok(Self::Scene),
            _ => Ok(Self::Json),
        }
    }

    /// For a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Picture => "an image",
            Self::Aseprite | Self::JsonAtlas | Self::Starling | Self::Gdx | Self::Tileset => "an atlas",
            Self::Tiled | Self::Ldtk => "a map",
            Self::OutlineFont | Self::BitmapFont => "a font",
            Self::Scene => "a scene file",
            Self::Json => "JSON of no known format",
        }
    }
}
