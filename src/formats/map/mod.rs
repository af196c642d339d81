//! Tiled maps and LDtk projects. Both are read into one [`MapFile`], which becomes a [`TileMap`] in a scene.

mod cells;
mod data;
mod lattice;
mod ldtk;
mod live;
mod tiled;
mod tileset;

pub use data::{Layer, Level, Object, Properties, Shape};
pub use live::TileMap;
pub use tiled::read_tileset;
pub use tileset::{Tile, TileData, Tileset};

use super::file::File;
use super::kind::Kind;
use crate::{Atlas, Error, Filter, Result};
use glam::DVec2;

/// A map that has been read and decoded, and is in no scene yet.
pub struct MapFile {
    /// With no handles so far.
    map: TileMap,
    /// What tilesets and pieces refer to by index.
    atlases: Vec<Atlas>,
    filter: Filter,
    parallax: bool,
    position: DVec2,
    layer: i32,
}

impl MapFile {
    fn new(map: TileMap, atlases: Vec<Atlas>) -> Self {
        let atlases = atlases.into_iter().map(Atlas::ready).collect();
        Self { map, atlases, filter: Filter::Nearest, parallax: true, position: DVec2::ZERO, layer: 0 }
    }

    /// Sets the filter of its images. It is `Nearest` at first, as in the editors.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// With `false`, its layers ignore their parallax, as they do in a picture that the editor exports.
    #[must_use]
    pub fn parallax(self, parallax: bool) -> Self {
        Self { parallax, ..self }
    }

    /// Puts its origin here in the world.
    #[must_use]
    pub fn at(self, position: impl Into<DVec2>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Gives all its groups this [`Group::layer`](crate::Group::layer).
    #[must_use]
    pub fn layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }
}

pub fn no_levels(file: &File<'_>) -> Error {
    file.error("only an LDtk project has levels to choose from")
}

pub fn read(file: &File<'_>, kind: Kind, level: Option<&str>) -> Result<MapFile> {
    match kind {
        Kind::Tiled if level.is_some() => Err(no_levels(file)),
        Kind::Tiled => file.with_root(tiled::read),
        Kind::Ldtk => ldtk::read(file, level),
        other => Err(file.error(format!("it is {}, not a map", other.name()))),
    }
}
