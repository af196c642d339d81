//! Atlas files.

pub mod folder;
mod gdx;
mod json;
mod mend;
mod numbers;
mod sheet;
mod starling;
mod timeline;

use super::file::File;
use super::kind::Kind;
use super::pictures;
use crate::{Atlas, Result};

pub fn read(file: &File<'_>, kind: Kind) -> Result<Atlas> {
    let atlas = match kind {
        Kind::Picture if crate::atlas::ktx::recognises(file.bytes()) => {
            Atlas::decode_ktx(file.bytes(), |bytes| file.context.spend(bytes)).map_err(|error| file.error(error))
        }
        Kind::Picture => Atlas::from_picture(pictures::upright(file)?),
        Kind::Aseprite => timeline::read(file),
        Kind::JsonAtlas => json::read(file),
        Kind::Starling => file.with_root(starling::read),
        Kind::Gdx => gdx::read(file),
        Kind::Tileset => super::map::read_tileset(file),
        other => Err(other.unwanted(file, "an atlas")),
    };
    atlas.map(Atlas::ready)
}
