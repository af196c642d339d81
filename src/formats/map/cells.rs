//! The tiles of one layer: a batch for those of the file, and a sprite for each that is put in an empty cell. A merged
//! layer pushes those to its batch instead, so that they keep the layer's place among its host's sprites.

use super::feet::Feet;
use super::host::Host;
use super::lattice::Lattice;
use super::ties::{TiedTile, Ties};
use super::tile::Tile;
use super::tileset::{self, TileSource, Tileset};
use crate::{BatchId, Blend, Color, GroupId, Order, Result, Scene, Sprite, SpriteId, SpriteMut};
use glam::Vec2;
use rayon::prelude::*;
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub struct Placed {
    pub cell: [i32; 2],
    /// The tile, or `None` once its cell has been cleared.
    pub tile: Option<Tile>,
}

/// What a layer needs if its tiles are not drawn in the order of their cells, as in LDtk.
struct FreeOrder {
    /// Each tile's offset and alpha.
    nudges: Vec<Nudge>,
    /// The indices of the tiles, sorted by cell for binary search.
    by_cell: Vec<u32>,
}

/// How one tile differs from a plain one in its cell.
#[derive(Clone, Copy)]
pub struct Nudge {
    pub offset: Vec2,
    pub alpha: u8,
}

impl Nudge {
    const NONE: Self = Self { offset: Vec2::ZERO, alpha: 255 };
}

/// What a layer needs once its tiles sort among the sprites of another group.
struct Merged {
    host: Host,
    feet: Feet,
    /// The index in `placed` of each tile that was pushed since the merge. Those come last, and are not sorted.
    pushed: HashMap<[i32; 2], usize>,
    /// `None` if no tile can overlap another.
    ties: Option<Ties>,
}

/// The tiles of one layer.
pub struct Cells {
    pub lattice: Lattice,
    /// The tiles of the batch. Those of the file are in order from back to front.
    placed: Vec<Placed>,
    free: Option<FreeOrder>,
    /// The tiles that were put in cells which the file left empty, unless the layer is merged.
    added: HashMap<[i32; 2], (SpriteId, Tile)>,
    batch: Option<BatchId>,
    merged: Option<Merged>,
}

/// What a layer's sprites are made with.
#[derive(Clone, Copy)]
pub struct CellStyle<'a> {
    pub tilesets: &'a [Tileset],
    pub group: GroupId,
    pub blend: Blend,
}

fn in_batch(scene: &mut Scene, batch: Option<BatchId>, index: usize) -> Result<SpriteMut<'_>> {
    scene.edit_in_batch(batch.ok_or(crate::Error::Stale("batch"))?, index)
}

impl Cells {
    /// Tiles that are drawn in the order of their cells.
    pub fn ordered(lattice: Lattice, mut placed: Vec<Placed>) -> Self {
        placed.par_sort_unstable_by_key(|placed| lattice.rank(placed.cell));
        Self { lattice, placed, free: None, added: HashMap::new(), batch: None, merged: None }
    }

    /// Tiles that are drawn in this order, each with an offset and an alpha. Several may share a cell.
    pub fn free(lattice: Lattice, placed: Vec<Placed>, nudges: Vec<Nudge>) -> Self {
        let mut by_cell = Vec::from_iter(0..placed.len() as u32);
        by_cell.sort_by_key(|&index| lattice.rank(placed[index as usize].cell));
        Self {
            lattice,
            placed,
            free: Some(FreeOrder { nudges, by_cell }),
            added: HashMap::new(),
            batch: None,
            merged: None,
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = [i32; 2]> {
        self.placed.iter().map(|placed| placed.cell)
    }

    /// The indices in `placed` of a cell's tiles, back to front.
    fn stack(&self, cell: [i32; 2]) -> Vec<usize> {
        let pushed = self.merged.as_ref().map(|merged| &merged.pushed);
        if let Some(&index) = pushed.and_then(|pushed| pushed.get(&cell)) {
            return vec![index];
        }
        let sorted = &self.placed[..self.placed.len() - pushed.map_or(0, HashMap::len)];
        let before = |placed: &Placed| self.lattice.rank(placed.cell) < self.lattice.rank(cell);
        let here = |&index: &usize| self.placed[index].cell == cell;
        match &self.free {
            None => (sorted.partition_point(before)..sorted.len()).take_while(here).collect(),
            Some(FreeOrder { by_cell, .. }) => {
                let first = by_cell.partition_point(|&index| before(&self.placed[index as usize]));
                by_cell[first..].iter().map(|&index| index as usize).take_while(here).collect()
            }
        }
    }

    pub fn get(&self, cell: [i32; 2]) -> Option<Tile> {
        self.added.get(&cell).map(|&(_, tile)| tile).or_else(|| self.placed[*self.stack(cell).last()?].tile)
    }

    /// A tile's sprite in the layer's own group.
    #[inline(always)]
    fn unmerged_sprite(
        &self,
        style: CellStyle<'_>,
        cell: [i32; 2],
        tile: Tile,
        TileSource { tileset, look }: TileSource<'_>,
        nudge: Nudge,
    ) -> Sprite {
        let size = if tileset.fills_cell { self.lattice.cell } else { look.size.as_dvec2() };
        let corner = self.lattice.tile_corner(cell, size);
        let sprite = tileset.sprite(tile, look, corner.as_vec2(), size.as_vec2(), self.lattice.is_hexagonal());
        sprite.at(sprite.position + nudge.offset).tint(Color::WHITE.with_alpha(nudge.alpha)).blend(style.blend)
    }

    /// A tile's sprite in the group that the layer's tiles are in now.
    fn sprite(&self, style: CellStyle<'_>, cell: [i32; 2], tile: Tile, source: TileSource<'_>, nudge: Nudge) -> Sprite {
        let (look, sprite) = (source.look, self.unmerged_sprite(style, cell, tile, source, nudge));
        let Some(Merged { host, feet, .. }) = &self.merged else { return sprite };
        let sprite = sprite.hidden(host.was_clipped(sprite.position));
        // All tiles of a tree have its foot as their position, so every order and camera treats them as one sprite.
        let foot = feet.of(cell);
        host.adopt(look.pivot_at(sprite, foot - sprite.position).at(foot), 0.0)
    }

    #[inline]
    fn nudge(&self, index: usize) -> Nudge {
        self.free.as_ref().and_then(|free| free.nudges.get(index)).copied().unwrap_or(Nudge::NONE)
    }

    /// Adds the file's tiles, all of which the tilesets have.
    pub fn add_to(&mut self, scene: &mut Scene, style: CellStyle<'_>) -> Result<()> {
        self.add_sprites(scene, style, Self::unmerged_sprite)
    }

    /// Adds a batch with a sprite from `make` for each tile. That is a parameter, so that the loop which loads a large map
    /// holds no code for merging, and keeps its sprites in registers.
    fn add_sprites(
        &mut self,
        scene: &mut Scene,
        style: CellStyle<'_>,
        make: impl Fn(&Self, CellStyle<'_>, [i32; 2], Tile, TileSource<'_>, Nudge) -> Sprite,
    ) -> Result<()> {
        let mut animated = Vec::new();
        let sprite = |(index, &Placed { cell, tile }): (usize, &Placed)| {
            let tile = tile.unwrap_or_default();
            let Ok(found) = tileset::find(style.tilesets, tile) else {
                return Sprite::new(bytemuck::Zeroable::zeroed());
            };
            animated.extend(found.look.flipbook.map(|_| (index as u32, tile)));
            make(self, style, cell, tile, found, self.nudge(index))
        };
        let batch = Some(scene.add_batch(style.group, self.placed.iter().enumerate().map(sprite))?);
        self.batch = batch;
        animated.into_iter().try_for_each(|(index, tile)| {
            tileset::animate(scene, tileset::find(style.tilesets, tile)?.look, |scene| {
                in_batch(scene, batch, index as usize)
            })
        })
    }

    /// Removes the tiles' sprites, as far as the scene still has them.
    pub fn remove(&mut self, scene: &mut Scene) {
        _ = self.batch.take().map(|batch| scene.remove_batch(batch));
        for (_, (id, _)) in self.added.drain() {
            _ = scene.remove(id);
        }
    }

    /// The cells as a file would hold them, with all edits so far. They have no sprites yet.
    fn as_edited(&self) -> Self {
        let kept = (0..self.placed.len()).filter(|&index| self.placed[index].tile.is_some());
        let mut added = Vec::from_iter(self.added.iter().map(|(&cell, &(_, tile))| Placed { cell, tile: Some(tile) }));
        added.sort_unstable_by_key(|placed| self.lattice.rank(placed.cell));
        let placed = Vec::from_iter(kept.clone().map(|index| self.placed[index]).chain(added));
        if self.free.is_none() {
            return Self::ordered(self.lattice, placed);
        }
        let mut nudges = Vec::from_iter(kept.map(|index| self.nudge(index)));
        nudges.resize(placed.len(), Nudge::NONE);
        Self::free(self.lattice, placed, nudges)
    }

    /// Replaces the tiles' sprites with ones in the host, which is also the group of `style`.
    pub fn merge(&mut self, scene: &mut Scene, style: CellStyle<'_>, host: Host) -> Result<()> {
        let mut cells = self.as_edited();
        let tiles = cells.placed.iter().filter_map(|placed| Some((placed.cell, placed.tile?)));
        let feet = Feet::new(scene, style.tilesets, self.lattice, tiles)?;
        let standing = cells.cells().enumerate().map(|(index, cell)| (cells.tied_tile(index), feet.of(cell).y));
        let ties = cells.can_overlap(style).then(|| Ties::new(standing));
        cells.merged = Some(Merged { host, feet, pushed: HashMap::new(), ties });
        cells.add_sprites(scene, style, Self::sprite)?;
        std::mem::replace(self, cells).remove(scene);
        Ok(())
    }

    /// Makes the batch's sprite for the tile at `index` show that tile, or hides it if its cell is empty.
    fn show(&self, scene: &mut Scene, style: CellStyle<'_>, index: usize) -> Result<()> {
        let ties = self.merged.as_ref().and_then(|merged| merged.ties.as_ref());
        let place = ties.map_or(index, |ties| ties.place_of(index));
        let mut edit = in_batch(scene, self.batch, place)?;
        edit.stop().hidden(true);
        let Placed { cell, tile: Some(tile) } = self.placed[index] else { return Ok(()) };
        let found = tileset::find(style.tilesets, tile)?;
        let sprite = self.sprite(style, cell, tile, found, self.nudge(index));
        edit.set(if self.merged.is_some() { sprite } else { sprite.depth(edit.get().depth) })?;
        tileset::animate(scene, found.look, |scene| in_batch(scene, self.batch, place))
    }

    fn tied_tile(&self, index: usize) -> TiedTile {
        TiedTile { rank: self.lattice.rank(self.placed[index].cell), index }
    }

    /// Tells the feet of a merged layer what a cell now holds, and returns the indices of that cell's tiles and of
    /// those that have another foot or place in the batch now.
    fn update_feet(&mut self, scene: &Scene, style: CellStyle<'_>, cell: [i32; 2]) -> Result<Vec<usize>> {
        let tile = self.get(cell);
        let Some(merged) = &mut self.merged else { return Ok(Vec::new()) };
        let cells = merged.feet.set(scene, style.tilesets, cell, tile)?.into_iter().chain([cell]);
        let tiles = Vec::from_iter(cells.flat_map(|cell| self.stack(cell)).map(|index| self.tied_tile(index)));
        let mut changed = Vec::from_iter(tiles.iter().map(|tile| tile.index));
        if let Some(Merged { feet, ties: Some(ties), .. }) = &mut self.merged {
            tiles.into_iter().for_each(|tile| ties.put(tile, feet.of(self.placed[tile.index].cell).y));
            changed.extend(ties.reorder());
        }
        Ok(changed)
    }

    /// A depth that sorts cells in drawing order, for those within 16,384 cells of the origin.
    fn depth(&self, cell: [i32; 2]) -> f32 {
        let [line, along] = self.lattice.rank(cell);
        let rank = (line.clamp(-32_000, 32_000) + 32_256) << 15 | (along.clamp(-16_384, 16_383) + 16_384);
        f32::from_bits(rank as u32)
    }

    /// Whether the order of the cells decides the picture, because a tile can reach into another cell.
    fn can_overlap(&self, style: CellStyle<'_>) -> bool {
        // A turned tile must fit too.
        let room = self.lattice.cell.as_vec2().min_element();
        let fits = |tileset: &Tileset| tileset.offset == Vec2::ZERO && tileset.longest_side <= room;
        self.free.is_none() && !(self.lattice.orientation == Lattice::PLAIN && style.tilesets.iter().all(fits))
    }

    /// Has the group sorted by depth, unless no tile can overlap another. Returns whether a new tile needs a depth.
    fn sort_if_needed(&self, scene: &mut Scene, style: CellStyle<'_>) -> Result<bool> {
        if !self.can_overlap(style) {
            return Ok(false);
        }
        if let (Order::Creation, Some(batch)) = (scene.group(style.group)?.order, self.batch) {
            scene.edit_group(style.group)?.order = Order::Depth;
            for (depth, cell) in scene.edit_batch(batch)?.depths().iter_mut().zip(self.cells()) {
                *depth = self.depth(cell);
            }
        }
        Ok(scene.group(style.group)?.order == Order::Depth)
    }

    pub fn set(&mut self, scene: &mut Scene, style: CellStyle<'_>, cell: [i32; 2], tile: Option<Tile>) -> Result<()> {
        let found = tile.map(|tile| tileset::find(style.tilesets, tile).map(|found| (tile, found))).transpose()?;
        let sprite = found.map(|(tile, found)| self.sprite(style, cell, tile, found, Nudge::NONE));
        let mut stack = self.stack(cell);
        if let (Some(merged), Some(sprite), Some(batch), []) = (&mut self.merged, sprite, self.batch, &stack[..]) {
            let index = scene.push(batch, sprite)?;
            merged.pushed.insert(cell, index);
            self.placed.push(Placed { cell, tile });
            stack.push(index);
        }
        if let Some(&top) = stack.last() {
            // The scene may have lost the batch, and the cell must then stay as it is.
            in_batch(scene, self.batch, top)?;
            stack.iter().for_each(|&index| self.placed[index].tile = None);
            self.placed[top].tile = tile;
            if let Some(nudge) = self.free.as_mut().and_then(|free| free.nudges.get_mut(top)) {
                *nudge = Nudge::NONE;
            }
            let changed = if self.merged.is_some() { self.update_feet(scene, style, cell)? } else { stack };
            return changed.into_iter().try_for_each(|index| self.show(scene, style, index));
        }
        self.added.remove(&cell).map_or(Ok(()), |(id, _)| scene.remove(id))?;
        let Some(((tile, found), sprite)) = found.zip(sprite) else { return Ok(()) };
        let depth = if self.sort_if_needed(scene, style)? { self.depth(cell) } else { 0.0 };
        let id = scene.add(style.group, sprite.depth(depth))?;
        self.added.insert(cell, (id, tile));
        tileset::animate(scene, found.look, |scene| scene.edit(id))
    }
}
