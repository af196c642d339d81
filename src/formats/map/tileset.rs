//! A map's tiles, and the sprites that show them.

use super::object::{Object, Properties};
use super::tile::Tile;
use crate::formats::causes::DeferredError;
use crate::{Atlas, AtlasId, Error, FlipbookId, ImageId, Result, Scene, Sprite};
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
    /// Its own. From LDtk, `data` is its custom data, and `tags` lists its enum tags.
    pub properties: Properties,
    /// Its collision shapes in Tiled.
    pub objects: Vec<Object>,
}

#[derive(Clone, Copy)]
pub struct Look {
    id: u32,
    pub size: Vec2,
    pub image: ImageId,
    pub flipbook: Option<FlipbookId>,
}

/// A set of tiles.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Tileset {
    /// Its name.
    pub name: String,
    /// Its own.
    pub properties: Properties,
    /// Those of its tiles that have any data, by number.
    pub tiles: BTreeMap<u32, TileData>,
    /// Has its images and animations, named by their tiles' numbers. An LDtk tileset that nothing uses has none.
    pub atlas: Option<AtlasId>,
    /// Its index among the file's atlases.
    pub(super) source: Option<usize>,
    /// In order of number, which is that of the atlas's first images.
    pub(super) looks: Vec<Look>,
    pub(super) offset: Vec2,
    /// In a cell, a tile takes the cell's size.
    pub(super) fills_cell: bool,
    pub(super) keeps_aspect: bool,
    /// The pivot of its objects.
    pub(super) alignment: Option<Vec2>,
    /// Why a tile cannot be drawn, or for `None`, why none can.
    pub(super) lacks: BTreeMap<Option<u32>, DeferredError>,
}

impl Tileset {
    /// Takes its tiles from the images of an atlas that numbers name, and adds that to the file's.
    pub(super) fn use_atlas(&mut self, atlas: Atlas, atlases: &mut Vec<Atlas>) {
        let look = |image: crate::ImageInfo<'_>| {
            let size = image.size.map(|side| side as f32).into();
            Some(Look { id: image.name.parse().ok()?, size, image: Zeroable::zeroed(), flipbook: None })
        };
        self.looks = atlas.images().map_while(look).collect();
        self.source = Some(atlases.len());
        atlases.push(atlas);
    }

    #[inline]
    fn index(&self, id: u32) -> Option<usize> {
        let dense = self.looks.get(id as usize).is_some_and(|look| look.id == id);
        if dense { Some(id as usize) } else { self.looks.binary_search_by_key(&id, |look| look.id).ok() }
    }

    #[inline]
    pub(super) fn look(&self, id: u32) -> Option<&Look> {
        self.index(id).map(|index| &self.looks[index])
    }

    /// Takes the handles of its images and animations.
    pub(super) fn join(&mut self, scene: &mut Scene, atlas: AtlasId) -> Result<()> {
        self.atlas = Some(atlas);
        self.looks.iter_mut().zip(scene.images(atlas)?).for_each(|(look, &image)| look.image = image);
        for name in Vec::from_iter(scene.animations(atlas)?.iter().map(|one| one.name.clone())) {
            let flipbook = scene.add_flipbook(scene.animation(atlas, &name)?)?;
            if let Some(index) = name.parse().ok().and_then(|id| self.index(id)) {
                self.looks[index].flipbook = Some(flipbook);
            }
        }
        Ok(())
    }

    /// The sprite that shows a tile in a box with this top left and size.
    #[inline]
    pub(super) fn sprite(&self, tile: Tile, look: &Look, [corner, size]: [Vec2; 2], hexagonal: bool) -> Sprite {
        let scale = size / look.size;
        let scale = if self.keeps_aspect { Vec2::splat(scale.min_element()) } else { scale };
        let sprite = Sprite::new(look.image).at(corner + size / 2.0 + self.offset * scale).scale_xy(scale);
        let flipped = sprite.flip_x(tile.flip_x).flip_y(tile.flip_y);
        match (hexagonal, tile.diagonal) {
            (true, _) => {
                flipped.rotation(f32::from(u8::from(tile.diagonal) + 2 * u8::from(tile.third_turn)) * FRAC_PI_3)
            }
            (false, false) => flipped,
            // Turned, it keeps its bottom left.
            (false, true) => {
                let position = sprite.position + (size.y - size.x) / 2.0;
                sprite.at(position).rotation(FRAC_PI_2).flip_x(tile.flip_y).flip_y(!tile.flip_x)
            }
        }
    }
}

/// A tile's tileset and look.
#[inline]
pub fn find(tilesets: &[Tileset], tile: Tile) -> Result<(&Tileset, &Look)> {
    let found = tilesets.get(usize::from(tile.tileset)).and_then(|tileset| Some((tileset, tileset.look(tile.id)?)));
    found.ok_or_else(|| Error::OutOfBounds(format!("the map has no tile {} in a tileset {}", tile.id, tile.tileset)))
}

/// Plays a tile's animation, if it has one, in step with all others: as if since the clock was at zero.
pub fn animate(
    scene: &mut Scene,
    look: &Look,
    edit: impl FnOnce(&mut Scene) -> Result<crate::SpriteMut<'_>>,
) -> Result<()> {
    let Some(flipbook) = look.flipbook else { return Ok(()) };
    let now = std::mem::take(&mut scene.clock);
    let played = edit(scene).and_then(|mut sprite| sprite.play(flipbook).map(drop));
    scene.clock = now;
    played
}
