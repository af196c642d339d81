//! Tiled maps and worlds, and LDtk projects. Each is read into one [`MapFile`], which becomes a [`TileMap`] in a scene.

mod builder;
mod cells;
mod edges;
mod feet;
mod host;
mod lattice;
mod layer;
mod ldtk;
mod map_atlas;
mod map_file;
mod merge;
mod object;
mod ties;
mod tile;
mod tile_map;
mod tiled;
mod tileset;

pub use builder::MapBuilder;
pub use layer::{Layer, Level};
pub use map_file::MapFile;
pub use object::{Object, Properties, Shape};
pub use tile::Tile;
pub use tile_map::TileMap;
pub use tiled::read_tileset;
pub use tileset::{TileData, Tileset};

use super::file::File;
use super::kind::FileKind;
use crate::{Error, Result};

/// The error for a level that is asked of a file that has none.
pub fn no_levels(file: &File<'_>) -> Error {
    file.error("only an LDtk project has levels, and a Tiled world maps, to choose from")
}

pub fn read(file: &File<'_>, kind: FileKind, level: Option<&str>) -> Result<MapFile> {
    match kind {
        FileKind::Tiled if level.is_some() => Err(no_levels(file)),
        FileKind::Tiled => file.with_root(tiled::read),
        FileKind::TiledWorld => file.with_root(|root| tiled::read_world(root, level)),
        FileKind::Ldtk => ldtk::read(file, level),
        other => Err(other.unwanted(file, "a map")),
    }
}
