//! A map in a scene.

use super::cells::CellStyle;
use super::layer::{FontStyle, Layer, Level};
use super::tile::Tile;
use super::tileset::{self, TileSource, Tileset};
use crate::{AtlasId, Camera, Color, Error, FlipbookId, FontId, Result, Scene, Sprite};
use glam::{DVec2, Vec2};
use std::collections::HashMap;

/// A map in a scene: its data, and the handles of what draws it. Dropping it leaves those in the scene.
///
/// ```no_run
/// # use throng::{Scene, formats::Tile};
/// # let mut scene = Scene::new();
/// let mut map = scene.load_map("cave.tmx")?;
/// for object in &map.layer("spawns")?.objects {
///     println!("{} at {}: {:?}", object.class, object.position, object.properties.get("health"));
/// }
/// map.set_tile(&mut scene, map.find("walls")?, [12, 7], Some(Tile::new(0, 33)))?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Default)]
#[non_exhaustive]
pub struct TileMap {
    /// The colour behind it, for [`Scene::background`], if it has one.
    pub background: Option<Color>,
    /// The levels of an LDtk project. A Tiled map is one level, and a Tiled world has one for each map.
    pub levels: Vec<Level>,
    /// The layers of all its levels, back to front.
    pub layers: Vec<Layer>,
    /// The tilesets that [`Tile::tileset`] indexes.
    pub tilesets: Vec<Tileset>,
    pub(super) atlases: Vec<AtlasId>,
    /// The built-in fonts that the map's texts use.
    pub(super) fonts: HashMap<FontStyle, FontId>,
}

impl TileMap {
    pub(super) fn new(
        background: Option<Color>,
        levels: Vec<Level>,
        layers: Vec<Layer>,
        tilesets: Vec<Tileset>,
    ) -> Self {
        Self { background, levels, layers, tilesets, ..Self::default() }
    }

    /// The index of the first layer with this name.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.layers.iter().position(|layer| layer.name == name).ok_or_else(|| {
            let some: Vec<_> = self.layers.iter().take(12).map(|layer| &layer.name).collect();
            Error::UnknownName(format!("{name:?} names no layer of the map, which has {some:?}"))
        })
    }

    /// The first layer with this name.
    pub fn layer(&self, name: &str) -> Result<&Layer> {
        self.find(name).map(|index| &self.layers[index])
    }

    /// Whether the layer at this index has the name, or lies in a Tiled group layer that has it.
    pub(super) fn is_named(&self, index: usize, name: &str) -> bool {
        std::iter::successors(Some(index), |&inner| self.layers[inner].parent).any(|at| self.layers[at].name == name)
    }

    /// Makes all layers with this name [cast shadows](crate::Group::blocks_light), in every level. The name of a Tiled
    /// group layer means the layers in it. The tiles of a [merged](Self::merge) layer follow their new group instead.
    ///
    /// # Errors
    /// If no layer has the name.
    pub fn block_light(&self, scene: &mut Scene, name: &str) -> Result<()> {
        self.find(name)?;
        for (_, layer) in self.layers.iter().enumerate().filter(|&(index, _)| self.is_named(index, name)) {
            scene.edit_group(layer.group)?.blocks_light = true;
        }
        Ok(())
    }

    /// The top left and bottom right of all its levels: the part of the world that its editor exports.
    pub fn bounds(&self) -> [DVec2; 2] {
        let each = self.levels.iter().map(|level| [level.corner, level.corner + level.size]);
        each.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    /// A camera at zoom 1 whose top left is the map's. Without a size, it shows all of the map.
    pub fn camera(&self, size: Option<[u32; 2]>) -> Camera {
        let [low, high] = self.bounds();
        let camera = Camera::new(size.unwrap_or((high - low).max(DVec2::ONE).as_uvec2().into()));
        camera.center(camera.center + low)
    }

    /// Puts a tile in a cell of the layer at this index, in place of all that are there, or with `None` empties it.
    ///
    /// Only that cell is uploaded, with one exception. Where tiles can overlap, the first to be put in a cell that the file
    /// left empty gives each tile of the layer a depth, and from then on its group is sorted. In a
    /// [merged](Self::merge) layer, the tiles that get another foot are uploaded too, and where tiles can overlap,
    /// others on the same foot lines.
    pub fn set_tile(&mut self, scene: &mut Scene, layer: usize, cell: [i32; 2], tile: Option<Tile>) -> Result<()> {
        let Some(Layer { cells: Some(cells), group, merged_into, blend, .. }) = self.layers.get_mut(layer) else {
            return Err(Error::WrongKind(format!("layer {layer} of the map is no tile layer")));
        };
        cells.set(
            scene,
            CellStyle { tilesets: &self.tilesets, group: merged_into.unwrap_or(*group), blend: *blend },
            cell,
            tile,
        )
    }

    /// A sprite that shows a tile, mirrored and turned as the tile says, with its middle at the origin: for a cursor, an
    /// icon, or a crate that is picked up.
    pub fn sprite(&self, tile: Tile) -> Result<Sprite> {
        let TileSource { tileset, look } = tileset::find(&self.tilesets, tile)?;
        let hexagonal = self.layers.iter().flat_map(|layer| &layer.cells).any(|cells| cells.lattice.is_hexagonal());
        Ok(tileset.sprite(tile, look, Vec2::ZERO, look.size, hexagonal).at(Vec2::ZERO))
    }

    /// The flipbook that a tile plays, if it is animated.
    pub fn flipbook(&self, tile: Tile) -> Result<Option<FlipbookId>> {
        Ok(tileset::find(&self.tilesets, tile)?.look.flipbook)
    }

    /// Removes those of its groups, merged tiles and fonts that the scene still has, and the atlases that no other map
    /// shares.
    pub fn remove(mut self, scene: &mut Scene) {
        for layer in &mut self.layers {
            layer.remove(scene);
        }
        for atlas in self.atlases {
            scene.release_atlas(atlas);
        }
        for font in self.fonts.into_values() {
            _ = scene.remove_font(font);
        }
    }
}

impl std::fmt::Debug for TileMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TileMap").field("levels", &self.levels).field("layers", &self.layers).finish_non_exhaustive()
    }
}
