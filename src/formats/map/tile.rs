//! A reference to a tile of a tileset.

/// A tile as a cell or an object holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The index of its tileset in the map.
    pub tileset: u16,
    /// The tile's number in its tileset.
    pub id: u32,
    /// Mirrors it left to right.
    pub flip_x: bool,
    /// Mirrors it top to bottom.
    pub flip_y: bool,
    /// Swaps its x and y before it is mirrored. On a hexagonal map it turns it by 60 degrees instead.
    pub diagonal: bool,
    /// On a hexagonal map, turns it by 120 degrees.
    pub third_turn: bool,
}

impl Tile {
    /// A tile that is not mirrored or turned.
    pub fn new(tileset: u16, id: u32) -> Self {
        Self { tileset, id, ..Self::default() }
    }
}
