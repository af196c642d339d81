//! Tells a file's format from its content.

pub mod bmfont;

use super::causes::into_error;
use super::file::{File, FileContent, PICTURES, has_extension};
use super::tree::Node;
use crate::{Error, Result};

/// How far into a file with zero bytes a BMFont's first record is looked for.
const HEAD_BYTES: usize = 4096;
/// The keys that tell a scene file from other JSON.
const SCENE_KEYS: [&str; 13] = [
    "groups",
    "maps",
    "atlases",
    "fonts",
    "passes",
    "effects",
    "materials",
    "flipbooks",
    "rigs",
    "skeletons",
    "nodes",
    "camera",
    "background",
];

/// A format that one of the readers takes.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Picture,
    Aseprite,
    JsonAtlas,
    Starling,
    Gdx,
    Tileset,
    Tiled,
    TiledWorld,
    Ldtk,
    OutlineFont,
    BitmapFont,
    Spine,
    Scene,
    /// JSON that has no key of any known format. It may still be a scene file that holds nothing.
    Json,
}

/// Adds to the scene reader's error for [`FileKind::Json`] that the file is of no other format either.
pub fn unknown(error: Error) -> Error {
    let Error::File { path, cause } = error else { return error };
    Error::file(path, into_error(cause).at("it is JSON of no known atlas, map or font format, and no scene file"))
}

/// Spine's binary files start with a hash, of 8 bytes or as a string of 27 letters, and then have their version.
fn is_binary_skeleton(file: &File<'_>) -> bool {
    let has_version_at = |at| matches!(file.bytes().get(at..), Some([b'2'..=b'9', b'.', b'0'..=b'9', b'.' | b'-', ..]));
    has_extension(&file.path, &["skel"]) || has_version_at(9) || has_version_at(29)
}

impl FileKind {
    /// Tells a file's kind. A damaged file still counts as its kind, so that its reader can say what is wrong.
    pub fn of(file: &File<'_>) -> Result<Self> {
        // A project is compressed, and has no mark to tell it by.
        if has_extension(&file.path, &["spine"]) && !file.text().trim_start().starts_with('{') {
            return Err(file.error("it is a Spine project: export it from Spine as JSON, with a packed atlas"));
        }
        match &file.content {
            FileContent::Text(text) => Self::of_text(file, text.trim_start()),
            FileContent::Binary(bytes) => Self::of_bytes(file, bytes),
        }
    }

    fn of_bytes(file: &File<'_>, bytes: &[u8]) -> Result<Self> {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
        match bytes {
            // A WebP picture has its length where Aseprite has its mark.
            [b'R', b'I', b'F', b'F', ..] => Ok(Self::Picture),
            [_, _, _, _, 0xe0, 0xa5, ..] => Ok(Self::Aseprite),
            [0, 1, 0, 0, ..] | [b'O', b'T', b'T', b'O', ..] | [b't', b'r', b'u', b'e', ..] => Ok(Self::OutlineFont),
            [b't', b't', b'c', b'f', ..] => Ok(Self::OutlineFont),
            [b'w', b'O', b'F', ..] => Err(file.error("it is a web font: convert it to TrueType or OpenType")),
            _ if bmfont::is_binary(bytes) => Ok(Self::BitmapFont),
            _ if image::guess_format(bytes).is_ok() => Ok(Self::Picture),
            _ if is_binary_skeleton(file) => {
                Err(file.error("it is a binary Spine skeleton: export it from Spine as JSON, of version 3.8 to 4.2"))
            }
            // Some tools write the zero that ends the face's name.
            _ if bmfont::is_xml(&head) || bmfont::is_text(&head) => Ok(Self::BitmapFont),
            _ => Ok(Self::Picture),
        }
    }

    fn of_text(file: &File<'_>, text: &str) -> Result<Self> {
        let has_key = |keys: &[&str]| {
            text.lines().any(|line| line.split_once(':').is_some_and(|(key, _)| keys.contains(&key.trim())))
        };
        let is_gdx = || has_key(&["bounds", "xy", "filter"]);
        let Some(first_line) = text.lines().next() else { return Err(file.error("it is empty")) };
        // The name of a libGDX page may start as any other format does.
        if has_extension(first_line.trim_end().as_ref(), &PICTURES) && is_gdx() {
            return Ok(Self::Gdx);
        }
        if text.starts_with('<') {
            return if bmfont::is_xml(text) { Ok(Self::BitmapFont) } else { file.with_root(Self::of_tree) };
        }
        if text.starts_with('{') || text.starts_with("//") || text.starts_with("/*") {
            return file.with_root(Self::of_tree);
        }
        if is_gdx() {
            Ok(Self::Gdx)
        } else if bmfont::is_text(text) {
            Ok(Self::BitmapFont)
        } else {
            Err(file.error("it is not a PNG or other image, an atlas, a map, a skeleton, a font or a scene file"))
        }
    }

    fn of_tree(root: &Node<'_>) -> Result<Self> {
        let has = |key| root.raw(key).is_some();
        let declared = root.string("type");
        // A world that was written by hand may lack its `type`, and a scene file has `maps` too.
        let lists_map_files = || {
            let mut maps = root.entries(&[], "maps").into_iter().flatten();
            maps.any(|entry| entry.node.is_ok_and(|map| map.raw("fileName").is_some()))
        };
        let refuse = |what| Err(root.place.file.error(what));
        match root.tag().unwrap_or(&declared) {
            "TextureAtlas" => Ok(Self::Starling),
            "font" if root.tag().is_some() => Ok(Self::BitmapFont),
            "map" => Ok(Self::Tiled),
            "tileset" => Ok(Self::Tileset),
            "template" => refuse("it is a Tiled object template: open a map that uses it"),
            "world" => Ok(Self::TiledWorld),
            _ if root.elements(&["SubTexture"]).next().is_some() => Ok(Self::Starling),
            tag if root.tag().is_some() => Err(root.error(format!("<{tag}> does not start an atlas, a map or a font"))),
            _ if has("frames") && has("images") && !has("meta") => {
                refuse("it is a CreateJS sheet: export it as a JSON hash or array")
            }
            _ if has("frames") || has("textures") => Ok(Self::JsonAtlas),
            _ if has("defs") => Ok(Self::Ldtk),
            _ if has("layerInstances") => {
                refuse("it is one level of an LDtk project: open the project, and name the level")
            }
            _ if has("tilewidth") => Ok(if has("layers") { Self::Tiled } else { Self::Tileset }),
            _ if has("chars") || has("glyphs") => {
                refuse("it is a bitmap font as JSON: export it as a text or XML BMFont")
            }
            _ if has("bones") => Ok(Self::Spine),
            _ if has("patterns") || lists_map_files() => Ok(Self::TiledWorld),
            _ if SCENE_KEYS.into_iter().any(has) => Ok(Self::Scene),
            // In a scene file, this key is a slip for `skeletons`.
            _ if has("skeleton") => Ok(Self::Spine),
            _ => Ok(Self::Json),
        }
    }

    /// The error for a file of this kind where another is `wanted`, such as "a map".
    pub fn unwanted(self, file: &File<'_>, wanted: &str) -> Error {
        let found = match self {
            Self::Picture => "an image",
            Self::Aseprite | Self::JsonAtlas | Self::Starling | Self::Gdx | Self::Tileset => "an atlas",
            Self::Tiled | Self::TiledWorld | Self::Ldtk => "a map",
            Self::OutlineFont | Self::BitmapFont => "a font",
            Self::Spine => "a Spine skeleton",
            Self::Scene => "a scene file",
            Self::Json => "JSON of no known format",
        };
        file.error(format!("it is {found}, not {wanted}"))
    }
}
