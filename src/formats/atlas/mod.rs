//! Atlas files.

mod folder;
mod gdx;
mod json;
mod mend;
mod numbers;
mod packer;
mod sheet;
mod starling;
mod timeline;

pub use folder::read as read_folder;
pub use packer::{Packed, Packer};

use super::file::File;
use super::kind::Kind;
use super::loader::picture_of;
use crate::{Atlas, Result};

pub fn read(file: &File<'_>, kind: Kind) -> Result<Atlas> {
    let atlas = match kind {
        Kind::Picture if crate::atlas::ktx::recognises(file.bytes()) => {
            Atlas::decode_ktx(file.bytes(), |bytes| file.loader.spend(bytes)).map_err(|error| file.error(error))
        }
        Kind::Picture => Atlas::from_picture(picture_of(file)?),
        Kind::Aseprite => timeline::read(file),
        Kind::JsonAtlas => json::read(file),
        Kind::Starling => file.with_root(starling::read),
        Kind::Gdx => gdx::read(file),
        Kind::Tileset => super::map::read_tileset(file),
        other => Err(file.error(format!("it is {}, not an atlas", other.name()))),
    };
    atlas.map(Atlas::ready)
}
