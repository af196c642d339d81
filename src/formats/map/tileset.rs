//! A map's tiles, and the sprites that show them.

use super::map_atlas::MapAtlas;
use super::object::{Object, Properties};
use super::tile::Tile;
use crate::formats::causes::DeferredError;
use crate::{AtlasId, Error, FlipbookId, ImageId, Result, Scene, Sprite};
use bytemuck::Zeroable;
use glam::Vec2;
use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};

/// What a tileset says of one tile.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TileData {
    /// Its class in Tiled.
    pub class: String,
    /// Its custom properties. From LDtk, `data` is its custom data, and `tags` lists its enum tags.
    pub properties: Properties,
    /// Its collision shapes in Tiled.
    pub objects: Vec<Object>,
}

/// The image of one tile, and its animation if it has one.
#[derive(Clone, Copy)]
pub struct TileImage {
    id: u32,
    pub size: Vec2,
    pub image: ImageId,
    pub flipbook: Option<FlipbookId>,
}

/// A set of tiles.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Tileset {
    /// Its name in the editor.
    pub name: String,
    /// The tileset's custom properties.
    pub properties: Properties,
    /// Those of its tiles that have any data, by number.
    pub tiles: BTreeMap<u32, TileData>,
    /// The atlas with the tileset's images and animations, which are named by their tiles' numbers. An LDtk tileset
    /// that nothing uses has none. Other maps of the scene that have the same tileset share it.
    pub atlas: Option<AtlasId>,
    /// The index of the tileset's atlas among those of the map file.
    pub(super) source: Option<usize>,
    /// The tiles' images, in order of tile number. The atlas starts with the same images in the same order.
    pub(super) looks: Vec<TileImage>,
    /// The greatest width or height among `looks`.
    pub(super) longest_side: f32,
    pub(super) offset: Vec2,
    /// In a cell, a tile takes the cell's size.
    pub(super) fills_cell: bool,
    pub(super) keeps_aspect: bool,
    /// The pivot of its objects.
    pub(super) alignment: Option<Vec2>,
    /// The errors for missing or damaged files, by the tile that needs them. The key `None` stands for all tiles.
    pub(super) lacks: BTreeMap<Option<u32>, DeferredError>,
}

impl Tileset {
    /// Makes a tile of each image of `atlas` that is named by a number, and adds the atlas to `atlases`.
    pub(super) fn use_atlas(&mut self, atlas: MapAtlas, atlases: &mut Vec<MapAtlas>) {
        let look = |image: crate::ImageInfo<'_>| {
            let size = image.size.map(|side| side as f32).into();
            Some(TileImage { id: image.name.parse().ok()?, size, image: Zeroable::zeroed(), flipbook: None })
        };
        self.looks = atlas.images.atlas.images().map_while(look).collect();
        self.longest_side = self.looks.iter().fold(0.0, |side, look| look.size.max_element().max(side));
        self.source = Some(atlases.len());
        atlases.push(atlas);
    }

    #[inline]
    fn index(&self, id: u32) -> Option<usize> {
        let dense = self.looks.get(id as usize).is_some_and(|look| look.id == id);
        if dense { Some(id as usize) } else { self.looks.binary_search_by_key(&id, |look| look.id).ok() }
    }

    #[inline]
    pub(super) fn look(&self, id: u32) -> Option<&TileImage> {
        self.index(id).map(|index| &self.looks[index])
    }

    /// Looks up the handles of the tiles' images once the atlas is in a scene, and adds their flipbooks.
    pub(super) fn bind_to(&mut self, scene: &mut Scene, atlas: AtlasId) -> Result<()> {
        self.atlas = Some(atlas);
        for (look, &image) in self.looks.iter_mut().zip(scene.images(atlas)?) {
            look.image = image;
        }
        for name in Vec::from_iter(scene.animations(atlas)?.iter().map(|one| one.name.clone())) {
            let flipbook = scene.flipbook(atlas, &name)?;
            if let Some(index) = name.parse().ok().and_then(|id| self.index(id)) {
                self.looks[index].flipbook = Some(flipbook);
            }
        }
        Ok(())
    }

    /// The sprite that shows a tile in a box with this top left and size.
    #[inline]
    pub(super) fn sprite(&self, tile: Tile, look: &TileImage, corner: Vec2, size: Vec2, hexagonal: bool) -> Sprite {
        let scale = size / look.size;
        let scale = if self.keeps_aspect { Vec2::splat(scale.min_element()) } else { scale };
        let sprite = Sprite::new(look.image).at(corner + size / 2.0 + self.offset * scale).scale_xy(scale);
        let flipped = sprite.flip_x(tile.flip_x).flip_y(tile.flip_y);
        match (hexagonal, tile.diagonal) {
            (true, _) => {
                flipped.rotation(f32::from(u8::from(tile.diagonal) + 2 * u8::from(tile.third_turn)) * FRAC_PI_3)
            }
            (false, false) => flipped,
            // A turned tile that is not square keeps its bottom left corner.
            (false, true) => {
                let position = sprite.position + (size.y - size.x) / 2.0;
                sprite.at(position).rotation(FRAC_PI_2).flip_x(tile.flip_y).flip_y(!tile.flip_x)
            }
        }
    }
}

impl TileImage {
    /// Takes a sprite that shows this image about its middle, and gives it the pivot that lies `offset` from its position.
    pub fn pivot_at(&self, sprite: Sprite, offset: Vec2) -> Sprite {
        let mirror = Vec2::select([sprite.flip_x, sprite.flip_y].into(), -Vec2::ONE, Vec2::ONE);
        sprite.pivot(0.5 + Vec2::from_angle(-sprite.rotation).rotate(offset) / (sprite.scale * mirror * self.size))
    }
}

/// A tile's image, and the tileset that has it.
#[derive(Clone, Copy)]
pub struct TileSource<'a> {
    pub tileset: &'a Tileset,
    pub look: &'a TileImage,
}

/// Finds a tile's tileset and image.
#[inline]
pub fn find(tilesets: &[Tileset], tile: Tile) -> Result<TileSource<'_>> {
    let found = tilesets
        .get(usize::from(tile.tileset))
        .and_then(|tileset| Some(TileSource { tileset, look: tileset.look(tile.id)? }));
    found.ok_or_else(|| Error::OutOfBounds(format!("the map has no tile {} in a tileset {}", tile.id, tile.tileset)))
}

/// Plays a tile's animation, if it has one, as if since the clock was at zero, so that all tiles keep time together.
pub fn animate(
    scene: &mut Scene,
    look: &TileImage,
    edit: impl FnOnce(&mut Scene) -> Result<crate::SpriteMut<'_>>,
) -> Result<()> {
    let Some(flipbook) = look.flipbook else { return Ok(()) };
    let now = std::mem::take(&mut scene.clock);
    let played = edit(scene).and_then(|mut sprite| sprite.play(flipbook).map(drop));
    scene.clock = now;
    played
}

impl std::fmt::Debug for Tileset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tileset").field("name", &self.name).field("atlas", &self.atlas).finish_non_exhaustive()
    }
}
