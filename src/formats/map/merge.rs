//! Merging a layer into a group of the caller's, so that its tiles sort among that group's sprites.

use super::cells::CellStyle;
use super::host::Host;
use super::layer::Layer;
use super::tile_map::TileMap;
use super::tileset::Tileset;
use crate::{Error, GroupId, Handle, Result, Scene, SpriteId};

impl TileMap {
    /// Moves the tiles and tile objects of all layers with this name into a group, to sort among its sprites. The name
    /// of a Tiled group layer means the layers in it.
    ///
    /// Tiles whose pictures join, as those of a tree do, sort as one by their foot, which is their lowest pixel.
    /// They stay where they are in the world, keep their layer's tint and material, and follow the group from then on.
    /// [`Self::set_tile`] goes on working.
    ///
    /// ```no_run
    /// # use throng::{Group, Order, Scene};
    /// # let mut scene = Scene::new();
    /// let mut map = scene.load_map("town.tmx")?;
    /// let actors = scene.add_group(Group::new().order(Order::Y));
    /// map.merge(&mut scene, "Trees", actors)?;
    /// # Ok::<(), throng::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no layer has the name, or one is merged already, or is an image layer; or if the group is mirrored, sheared
    /// or scaled unevenly. Nothing has moved then.
    pub fn merge(&mut self, scene: &mut Scene, name: &str, group: GroupId) -> Result<()> {
        self.find(name)?;
        let mut moves = Vec::new();
        for (index, layer) in self.layers.iter().enumerate().filter(|&(index, _)| self.is_named(index, name)) {
            if layer.merged_into.is_some() {
                return Err(Error::Unchangeable(format!("the layer {:?} is merged already", layer.name)));
            }
            if layer.cells.is_some() || !layer.objects.is_empty() {
                moves.push((index, Host::new(scene, layer.group, group)?));
            } else if layer.name == name && scene.sprites(layer.group)?.next().is_some() {
                return Err(Error::WrongKind(format!("the layer {name:?} has no tiles or objects to merge")));
            }
        }
        moves.into_iter().try_for_each(|(index, host)| self.layers[index].merge(scene, &self.tilesets, host))
    }
}

impl Layer {
    fn merge(&mut self, scene: &mut Scene, tilesets: &[Tileset], host: Host) -> Result<()> {
        if let Some(cells) = &mut self.cells {
            cells.merge(scene, CellStyle { tilesets, group: host.group, blend: self.blend }, host)?;
        }
        self.merged_into = Some(host.group);
        for object in &self.objects {
            // The caller may have removed an object's sprite.
            let Some((id, sprite)) = sprite_of(object.handle).and_then(|id| Some((id, scene.get(id).ok()?))) else {
                continue;
            };
            scene.regroup(id, host.group)?;
            scene.edit(id)?.set(host.adopt(sprite, object.size.y * (1.0 - object.pivot.y)))?;
        }
        Ok(())
    }

    /// Removes the layer's group, and the sprites that it has in another.
    pub(super) fn remove(&mut self, scene: &mut Scene) {
        if self.merged_into.is_some() {
            if let Some(cells) = &mut self.cells {
                cells.remove(scene);
            }
            for id in self.objects.iter().filter_map(|object| sprite_of(object.handle)) {
                _ = scene.remove(id);
            }
        }
        _ = scene.remove_group(self.group);
    }
}

fn sprite_of(handle: Option<Handle>) -> Option<SpriteId> {
    if let Handle::Sprite(id) = handle? { Some(id) } else { None }
}
