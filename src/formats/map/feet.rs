//! Finds the *foot* of each tile of a merged layer: the point where the thing that it is part of meets the ground.
//!
//! Map files do not say which tiles make one tree, so that is told from their pictures. A tile's foot depends only on
//! its own row and the row below, so feet are found from the bottom up, and an edit spreads no further than it matters.

use super::edges::{self, Edges};
use super::lattice::Lattice;
use super::tile::Tile;
use super::tileset::{self, TileSource, Tileset};
use crate::{Result, Scene};
use glam::Vec2;
use std::collections::{BTreeSet, HashMap};

/// How many cells a crown may reach out from its trunk. A longer row of tiles is a wall or a hedge.
const OVERHANG_COLUMNS: i32 = 3;
/// How many cells a crown may hang above the ground. Higher up, it is more likely the far wall of a room.
const OVERHANG_ROWS: f32 = 4.0;
/// The custom property by which a tileset says how many cells below a tile its foot lies.
const FOOT_PROPERTY: &str = "foot";

/// What decides how a tile joins its neighbours, wherever it is put.
#[derive(Clone, Copy, Default)]
struct Outline {
    edges: Edges,
    /// How far below the bottom of its cell its lowest pixel ends. It is negative for a tile with a clear margin there.
    lowest_pixel: f32,
    /// The value of its [`FOOT_PROPERTY`].
    rows_above_foot: Option<f32>,
}

/// A tile without its flips.
#[derive(Clone, Copy, PartialEq)]
struct TileNumber {
    tileset: u16,
    id: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Foot {
    /// The point, in the layer's own space.
    point: Vec2,
    /// The tile that stands there.
    tile: TileNumber,
}

struct StandingTile {
    number: TileNumber,
    outline: Outline,
    foot: Foot,
}

/// Two tiles that touch side by side.
struct RowStep<'a> {
    from: &'a StandingTile,
    to: &'a StandingTile,
    /// The cell of `to`.
    cell: [i32; 2],
}

/// What is found by following touching tiles along a row.
#[derive(Clone, Copy, PartialEq)]
enum RowEnd {
    /// A tile that stands on the one below it, `steps` cells away. With `is_one_picture`, all tiles on the way are also
    /// neighbours in their tileset.
    Trunk { foot: Foot, steps: i32, is_one_picture: bool },
    /// The tiles end in the air.
    Free,
    /// They go on for further than a crown reaches.
    OutOfReach,
}

/// The feet of one layer's tiles.
pub struct Feet {
    lattice: Lattice,
    tiles: HashMap<[i32; 2], StandingTile>,
    outlines: HashMap<Tile, Outline>,
}

impl Feet {
    /// Finds the feet of these tiles. Of several in one cell, the last counts.
    pub fn new(
        scene: &Scene,
        tilesets: &[Tileset],
        lattice: Lattice,
        tiles: impl Iterator<Item = ([i32; 2], Tile)>,
    ) -> Result<Self> {
        let mut feet = Self { lattice, tiles: HashMap::new(), outlines: HashMap::new() };
        for (cell, tile) in tiles {
            feet.insert(scene, tilesets, cell, tile)?;
        }
        let mut cells = Vec::from_iter(feet.tiles.keys().copied());
        cells.sort_unstable_by_key(|&[_, row]| std::cmp::Reverse(row));
        for cell in cells {
            feet.refresh(cell);
        }
        Ok(feet)
    }

    /// The foot of the tile in a cell, in the layer's own space.
    pub fn of(&self, cell: [i32; 2]) -> Vec2 {
        self.tiles.get(&cell).map_or_else(|| self.lattice.ground(cell), |tile| tile.foot.point)
    }

    /// Fills or empties a cell, and returns the other cells whose feet have moved.
    pub fn set(
        &mut self,
        scene: &Scene,
        tilesets: &[Tileset],
        cell: [i32; 2],
        tile: Option<Tile>,
    ) -> Result<Vec<[i32; 2]>> {
        match tile {
            Some(tile) => self.insert(scene, tilesets, cell, tile)?,
            None => _ = self.tiles.remove(&cell),
        }
        let around = |column: i32| (-OVERHANG_COLUMNS..=OVERHANG_COLUMNS).map(move |step| column.wrapping_add(step));
        let mut moved = Vec::new();
        let mut row = cell[1];
        let mut columns = BTreeSet::from_iter(around(cell[0]));
        while !columns.is_empty() {
            columns.retain(|&column| self.refresh([column, row]) || [column, row] == cell);
            moved.extend(columns.iter().map(|&column| [column, row]).filter(|&other| other != cell));
            columns = columns.into_iter().flat_map(around).collect();
            row = row.wrapping_sub(1);
        }
        Ok(moved)
    }

    /// Puts a tile in a cell, where it stands by itself until it is refreshed.
    fn insert(&mut self, scene: &Scene, tilesets: &[Tileset], cell: [i32; 2], tile: Tile) -> Result<()> {
        let outline = match self.outlines.get(&tile) {
            Some(&outline) => outline,
            None => {
                let outline = self.outline(scene, tile, tileset::find(tilesets, tile)?)?;
                *self.outlines.entry(tile).or_insert(outline)
            }
        };
        let number = TileNumber { tileset: tile.tileset, id: tile.id };
        let foot = Foot { point: self.lattice.ground(cell), tile: number };
        self.tiles.insert(cell, StandingTile { number, outline, foot });
        Ok(())
    }

    fn outline(&self, scene: &Scene, tile: Tile, TileSource { tileset, look }: TileSource<'_>) -> Result<Outline> {
        let stated = tileset.tiles.get(&tile.id).and_then(|data| data.properties.get(FOOT_PROPERTY)?.as_f64());
        let rows_above_foot = stated.map(|rows| rows as f32);
        if !self.lattice.is_orthogonal() {
            return Ok(Outline { rows_above_foot, ..Outline::default() });
        }
        let picture = scene.image_texels(look.image)?;
        let cell = self.lattice.cell.as_vec2();
        let size = if tileset.fills_cell { cell } else { look.size };
        // A tile of another size shares no edge with its neighbours, and is a whole thing by itself.
        let edges = if size == cell { Edges::of(&picture, tile) } else { Edges::default() };
        let overlap = (size.y - cell.y) * (1.0 - self.lattice.anchor.y as f32) + tileset.offset.y;
        let height = if tile.diagonal { size.x } else { size.y };
        Ok(Outline { edges, lowest_pixel: overlap - edges::clear_bottom(&picture, tile) * height, rows_above_foot })
    }

    /// Finds a tile's foot from those of the row below. Returns whether it has changed.
    fn refresh(&mut self, cell: [i32; 2]) -> bool {
        let Some(tile) = self.tiles.get(&cell) else { return false };
        let own = |below: f32| Foot { point: self.lattice.ground(cell) + Vec2::Y * below, tile: tile.number };
        // The tiles along the bottom of a wide thing all take its lowest pixel, so that no unit comes between them.
        let lowest_pixel = || {
            let beside = [-1, 1].into_iter().flat_map(|direction| self.touching(cell, direction));
            beside.fold(tile.outline.lowest_pixel, |lowest, step| lowest.max(step.to.outline.lowest_pixel))
        };
        let foot = match tile.outline.rows_above_foot {
            Some(rows) => own(rows * self.lattice.cell.y as f32),
            None => self.foot_below(cell).or_else(|| self.foot_beside(cell)).unwrap_or_else(|| own(lowest_pixel())),
        };
        self.tiles.get_mut(&cell).is_some_and(|tile| std::mem::replace(&mut tile.foot, foot) != foot)
    }

    /// The foot of the tile below, if this one goes on into it.
    fn foot_below(&self, [column, row]: [i32; 2]) -> Option<Foot> {
        let upper = self.tiles.get(&[column, row])?;
        let lower = self.tiles.get(&[column, row.checked_add(1)?])?;
        let (bottom, top) = (upper.outline.edges.bottom, lower.outline.edges.top);
        let is_another_thing = if upper.number == lower.number {
            // A length of trunk or wall repeats without a seam, and a small tree that merely touches the next does not.
            bottom != top
        } else {
            // The tile at the foot comes again where one tree stands right behind another.
            upper.number == lower.foot.tile
        };
        (bottom & top != 0 && !is_another_thing).then_some(lower.foot)
    }

    /// The foot of the nearest trunk in its row, if the tile is part of that one's crown.
    fn foot_beside(&self, cell: [i32; 2]) -> Option<Foot> {
        let [left, right] = [-1, 1].map(|direction| self.follow_row(cell, direction));
        let lowest = self.lattice.ground(cell).y + OVERHANG_ROWS * self.lattice.cell.y as f32;
        let trunks = [(left, right), (right, left)].into_iter().filter_map(|(end, opposite)| {
            let RowEnd::Trunk { foot, steps, is_one_picture } = end else { return None };
            let is_crown = (is_one_picture || opposite == RowEnd::Free) && foot.point.y <= lowest;
            is_crown.then_some((steps, foot))
        });
        trunks.min_by_key(|&(steps, _)| steps).map(|(_, foot)| foot)
    }

    fn follow_row(&self, start: [i32; 2], direction: i32) -> RowEnd {
        let mut is_one_picture = true;
        let mut steps = 0;
        for RowStep { from, to, cell } in self.touching(start, direction) {
            steps += 1;
            is_one_picture &= from.number.tileset == to.number.tileset && from.number.id.abs_diff(to.number.id) == 1;
            if let Some(foot) = self.foot_below(cell) {
                return RowEnd::Trunk { foot, steps, is_one_picture };
            }
        }
        if steps < OVERHANG_COLUMNS { RowEnd::Free } else { RowEnd::OutOfReach }
    }

    /// Walks along a row for as long as each tile touches the next, and at most as far as a crown reaches.
    fn touching(&self, [column, row]: [i32; 2], direction: i32) -> impl Iterator<Item = RowStep<'_>> {
        (1..=OVERHANG_COLUMNS).map_while(move |steps| {
            let [before, cell] = [steps - 1, steps].map(|steps| [column.wrapping_add(steps * direction), row]);
            let (from, to) = (self.tiles.get(&before)?, self.tiles.get(&cell)?);
            let (left, right) = if direction > 0 { (from, to) } else { (to, from) };
            (left.outline.edges.right & right.outline.edges.left != 0).then_some(RowStep { from, to, cell })
        })
    }
}
