//! A map that has been read, and how it is added to a scene.

use super::cells::CellStyle;
use super::layer::{ImageIndex, LayerPiece, Piece};
use super::map_atlas::{MapAtlas, Sampling};
use super::tile_map::TileMap;
use super::tileset;
use crate::{Filter, Font, Group, Handle, Result, Scene, Sprite, profile};
use glam::DVec2;

/// A map that has been read and decoded, and is in no scene yet.
pub struct MapFile {
    /// The map's data, whose handles are filled in by [`Self::add_to`].
    map: TileMap,
    /// The atlases that tilesets and pieces refer to by index.
    atlases: Vec<MapAtlas>,
    sampling: Sampling,
    parallax: bool,
    position: DVec2,
    layer: i32,
}

impl MapFile {
    pub(super) fn new(map: TileMap, atlases: Vec<MapAtlas>) -> Self {
        let sampling = Sampling { filter: Filter::Nearest, mipmaps: false };
        Self { map, atlases, sampling, parallax: true, position: DVec2::ZERO, layer: 0 }
    }

    /// Sets the filter of its images. It is `Nearest` at first, as in the editors.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { sampling: Sampling { filter, ..self.sampling }, ..self }
    }

    /// Generates mip levels for its images, so that it does not shimmer when drawn small. No tile bleeds into another.
    #[must_use]
    pub fn mipmaps(self) -> Self {
        Self { sampling: Sampling { mipmaps: true, ..self.sampling }, ..self }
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

    /// Adds a group for each of its layers, in front of the scene's others. On failure, it adds nothing that draws.
    pub fn add_to(mut self, scene: &mut Scene) -> Result<TileMap> {
        let _zone = profile::zone("add map");
        match self.fill(scene) {
            Ok(()) => Ok(self.map),
            Err(error) => {
                self.map.remove(scene);
                Err(error)
            }
        }
    }

    fn fill(&mut self, scene: &mut Scene) -> Result<()> {
        let TileMap { levels, layers, tilesets, atlases, fonts, .. } = &mut self.map;
        for level in levels {
            level.corner += self.position;
        }
        for atlas in self.atlases.drain(..) {
            atlases.push(atlas.acquire(scene, self.sampling)?);
        }
        for tileset in tilesets.iter_mut() {
            if let Some(source) = tileset.source {
                tileset.bind_to(scene, atlases[source])?;
            }
        }
        for layer in layers {
            let settings = if self.parallax { layer.settings.with_parallax } else { layer.settings.still };
            let group =
                scene.add_group(Group { origin: settings.origin + self.position, layer: self.layer, ..settings });
            layer.group = scene.group(group).map(|_| group)?;
            let blend = layer.blend;
            if let Some(cells) = &mut layer.cells {
                cells.add_to(scene, CellStyle { tilesets, group, blend })?;
            }
            for LayerPiece { object, piece } in std::mem::take(&mut layer.pieces) {
                let handle: Handle = match piece {
                    Piece::Images(images) => {
                        let shown = |(ImageIndex { atlas, image }, sprite)| {
                            Ok(Sprite { image: scene.images(atlases[atlas])?[image], blend, ..sprite })
                        };
                        match images.into_iter().map(shown).collect::<Result<Vec<_>>>()? {
                            sprites if sprites.len() == 1 => scene.add(group, sprites[0])?.into(),
                            sprites => scene.add_batch(group, sprites)?.into(),
                        }
                    }
                    Piece::Tile(tile, sprite) => {
                        let look = tileset::find(tilesets, tile)?.look;
                        let id = scene.add(group, Sprite { image: look.image, blend, ..sprite })?;
                        tileset::animate(scene, look, |scene| scene.edit(id)).map(|()| id)?.into()
                    }
                    Piece::Text(style, text) => {
                        let font = fonts
                            .get(&style)
                            .map_or_else(|| scene.add_font(Font::sans(style.bold, style.italic)), |&font| Ok(font))?;
                        fonts.insert(style, font);
                        scene.add_text(group, &text.font(font).look(|look| look.blend(blend)))?.into()
                    }
                };
                if let Some(index) = object {
                    layer.objects[index].handle = Some(handle);
                }
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for MapFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MapFile").field("map", &self.map).finish_non_exhaustive()
    }
}
