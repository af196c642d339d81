//! Atlas files.

pub mod folder;
pub mod gdx;
mod json;
mod mend;
mod numbers;
mod sheet;
mod starling;
mod timeline;

use super::file::File;
use super::kind::FileKind;
use super::pictures;
use crate::{Atlas, Result};

pub fn read(file: &File<'_>, kind: FileKind) -> Result<Atlas> {
    let atlas = match kind {
        FileKind::Picture if crate::atlas::ktx::recognises(file.bytes()) => {
            Atlas::decode_ktx(file.bytes(), |bytes| file.context.spend(bytes)).map_err(|error| file.error(error))
        }
        FileKind::Picture => Atlas::from_picture(pictures::upright(file)?),
        FileKind::Aseprite => timeline::read(file),
        FileKind::JsonAtlas => json::read(file),
        FileKind::Starling => file.with_root(starling::read),
        FileKind::Gdx => gdx::read(file),
        FileKind::Tileset => super::map::read_tileset(file),
        other => Err(other.unwanted(file, "an atlas")),
    };
    atlas.map(Atlas::ready)
}
