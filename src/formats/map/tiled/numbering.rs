//! The global tile numbers (GIDs) by which a map or template refers to the tiles of all its tilesets.

use crate::Result;
use crate::formats::causes::DeferredError;
use crate::formats::map::tile::Tile;
use crate::formats::map::tileset::Tileset;
use crate::formats::tree::Node;

/// The bits of a GID that are its number. The others tell how the tile is flipped.
pub const NUMBER_BITS: u32 = 0x0fff_ffff;

/// Where the GIDs of one tileset start.
pub struct GidRange {
    pub first: u32,
    pub tileset: u16,
}

/// The GIDs of one file's tilesets, in rising order.
#[derive(Default)]
pub struct Numbering(Vec<GidRange>);

impl Numbering {
    pub fn new(mut ranges: Vec<GidRange>) -> Self {
        ranges.sort_by_key(|range| range.first);
        Self(ranges)
    }

    /// The tile that a GID stands for, whether or not its tileset has it.
    #[inline]
    fn decode(&self, gid: u32) -> Option<Tile> {
        let number = gid & NUMBER_BITS;
        let GidRange { first, tileset } =
            self.0[self.0.partition_point(|range| range.first <= number).checked_sub(1)?];
        let flag = |bit: u32| gid >> bit & 1 != 0;
        let id = number - first;
        Some(Tile { tileset, id, flip_x: flag(31), flip_y: flag(30), diagonal: flag(29), third_turn: flag(28) })
    }

    /// The error for a missing or damaged file that a GID's tile needs.
    pub fn lack<'a>(&self, gid: u32, tilesets: &'a [Tileset]) -> Option<&'a DeferredError> {
        let tile = self.decode(gid)?;
        let lacks = &tilesets[usize::from(tile.tileset)].lacks;
        lacks.get(&None).or(lacks.get(&Some(tile.id)))
    }

    /// The tile that a GID stands for, if its tileset has it.
    #[inline]
    pub fn tile(&self, gid: u32, tilesets: &[Tileset]) -> Option<Tile> {
        self.decode(gid).filter(|tile| tilesets[usize::from(tile.tileset)].look(tile.id).is_some())
    }
}

pub fn gid(node: &Node<'_>) -> Result<Option<u32>> {
    node.value("gid", "a tile's number", |text| text.parse().ok())
}
