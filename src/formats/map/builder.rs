//! Maps that a program makes, without a file.

use super::cells::{Cells, Placed};
use super::lattice::Lattice;
use super::layer::{GroupSettings, Layer, Level};
use super::map_atlas::MapAtlas;
use super::map_file::MapFile;
use super::tile::Tile;
use super::tile_map::TileMap;
use super::tileset::{self, Tileset};
use crate::atlas::shared::SharedAtlas;
use crate::{Atlas, Error, Group, Result, limits};
use glam::{DVec2, UVec2};

/// Makes an orthogonal map in code, as for a generated level. The result is what a Tiled file would give.
///
/// ```
/// # use throng::{Atlas, Grid, Scene, formats::{MapBuilder, Tile}};
/// let sheet = Atlas::from_rgba([32, 16], [255; 2048])?.grid("", Grid::new([16, 16]))?;
/// let builder = MapBuilder::new([40, 30], [16, 16])?.tileset(sheet)?;
/// let builder = builder.layer("Floor", |[x, y]| Some(Tile::new(0, (x + y) as u32 % 2)))?;
/// let map = builder.build().add_to(&mut Scene::new())?;
/// assert_eq!(map.layer("Floor")?.tile([2, 1]), Some(Tile::new(0, 1)));
/// # Ok::<(), throng::Error>(())
/// ```
pub struct MapBuilder {
    /// The number of columns and rows.
    size: [u32; 2],
    lattice: Lattice,
    map: TileMap,
    atlases: Vec<MapAtlas>,
}

impl MapBuilder {
    /// Starts a map of this many columns and rows, whose cells have this width and height.
    ///
    /// # Errors
    /// If any of the four is zero, or there are more cells than a scene can have sprites.
    pub fn new(size: [u32; 2], cell: [u32; 2]) -> Result<Self> {
        if size.contains(&0) || cell.contains(&0) {
            return Err(Error::Size(format!("a map of {size:?} cells of {cell:?} units is empty")));
        }
        Error::check_limit("cells", (size[0] as usize).saturating_mul(size[1] as usize), limits::SPRITES)?;
        let cell = UVec2::from(cell).as_dvec2();
        let level = Level { size: UVec2::from(size).as_dvec2() * cell, ..Level::default() };
        let map = TileMap::new(None, vec![level], Vec::new(), Vec::new());
        let lattice = Lattice { orientation: Lattice::PLAIN, cell, anchor: DVec2::Y };
        Ok(Self { size, lattice, map, atlases: Vec::new() })
    }

    /// Adds the next tileset, counted from 0. Each image is named by its tile's number, as [`Atlas::grid`] does it
    /// without a prefix. The atlas's own pivots, scale and filter do not count.
    ///
    /// # Errors
    /// If the images' names are not rising numbers.
    pub fn tileset(mut self, atlas: Atlas) -> Result<Self> {
        let mut previous = None;
        for name in atlas.names() {
            let number = name.parse::<u32>().ok();
            if number <= previous {
                let rule = "a tileset's images are named by rising numbers, as `Atlas::grid(\"\", …)` names them";
                return Err(Error::Value(format!("{rule}, which {name:?} is not")));
            }
            previous = number;
        }
        let mut atlas = atlas.pivots([0.5, 0.5]);
        atlas.regions.iter_mut().for_each(|region| region.unit = 1.0);
        let animations = std::mem::take(&mut atlas.animations);
        let mut tileset = Tileset::default();
        tileset.use_atlas(MapAtlas { images: SharedAtlas::unique(atlas), animations }, &mut self.atlases);
        self.map.tilesets.push(tileset);
        Ok(self)
    }

    /// Adds a tile layer in front of the others, with the tile that `tile_at` gives for each column and row. A tile of
    /// another size than its cell shares the cell's bottom left corner.
    ///
    /// # Errors
    /// If a tile is in none of the tilesets so far.
    pub fn layer(mut self, name: &str, mut tile_at: impl FnMut([i32; 2]) -> Option<Tile>) -> Result<Self> {
        let [columns, rows] = self.size.map(|side| side as i32);
        let mut placed = Vec::new();
        for cell in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            let Some(tile) = tile_at(cell) else { continue };
            tileset::find(&self.map.tilesets, tile)
                .map_err(|error| Error::OutOfBounds(format!("the layer {name:?}, at {cell:?}: {error}")))?;
            placed.push(Placed { cell, tile: Some(tile) });
        }
        let mut layer = Layer::new(name.into(), GroupSettings { still: Group::new(), with_parallax: Group::new() });
        layer.cells = Some(Cells::ordered(self.lattice, placed));
        self.map.layers.push(layer);
        Ok(self)
    }

    /// The map, to be added to a scene as one that was read.
    pub fn build(self) -> MapFile {
        MapFile::new(self.map, self.atlases)
    }
}

impl std::fmt::Debug for MapBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MapBuilder").field("size", &self.size).field("map", &self.map).finish_non_exhaustive()
    }
}
