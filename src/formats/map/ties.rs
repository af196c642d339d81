//! Keeps the tiles of a merged layer that have the same foot line in the order of their cells.
//!
//! Such tiles have equal keys, so their places in the batch decide which covers which. After an edit, the tiles of a
//! line therefore share out that line's places again, and no other tile moves.

use std::collections::{BTreeSet, HashMap};

/// A tile among those of its line, which sort in drawing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TiedTile {
    /// The rank of its cell in the lattice.
    pub rank: [i64; 2],
    /// Its index among the layer's tiles.
    pub index: usize,
}

#[derive(Default)]
pub struct Ties {
    /// The index in the batch of each tile whose own index is not that.
    places: HashMap<usize, usize>,
    /// The tiles of each line. A line is named by the bits of its y.
    lines: HashMap<u32, BTreeSet<TiedTile>>,
    line_of_tile: HashMap<usize, u32>,
    /// The lines that have gained a tile since they were last put in order.
    unordered: BTreeSet<u32>,
}

impl Ties {
    /// Starts from tiles that are in order, each with the y of its foot.
    pub fn new(tiles: impl Iterator<Item = (TiedTile, f32)>) -> Self {
        let mut ties = Self::default();
        tiles.for_each(|(tile, foot_y)| ties.put(tile, foot_y));
        Self { unordered: BTreeSet::new(), ..ties }
    }

    /// The index in the batch of the layer's tile at `index`.
    pub fn place_of(&self, index: usize) -> usize {
        self.places.get(&index).copied().unwrap_or(index)
    }

    /// Moves a tile to the line of its foot.
    pub fn put(&mut self, tile: TiedTile, foot_y: f32) {
        let line = foot_y.to_bits();
        let old_line = self.line_of_tile.insert(tile.index, line);
        if old_line != Some(line) {
            old_line.and_then(|old_line| self.lines.get_mut(&old_line)).map(|tiles| tiles.remove(&tile));
            self.lines.entry(line).or_default().insert(tile);
            self.unordered.insert(line);
        }
    }

    /// Puts the lines in order again, and returns the indices of the tiles that have another place now.
    pub fn reorder(&mut self) -> Vec<usize> {
        let mut moved = Vec::new();
        for line in std::mem::take(&mut self.unordered) {
            let tiles = &self.lines[&line];
            let mut places = Vec::from_iter(tiles.iter().map(|tile| self.place_of(tile.index)));
            places.sort_unstable();
            for (&TiedTile { index, .. }, place) in tiles.iter().zip(places) {
                if self.place_of(index) != place {
                    self.places.insert(index, place);
                    moved.push(index);
                }
            }
        }
        moved
    }
}
