//! Where a tile's pixels reach its edges, which tells whether its picture goes on in a neighbour.

use super::tile::Tile;
use crate::RgbaImage;

/// For each edge of a tile as it is drawn, a bit for each 32nd of that edge that is not clear.
#[derive(Clone, Copy, Default)]
pub struct Edges {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Edges {
    /// The edges of a picture that is turned and mirrored as `tile` says.
    pub fn of(picture: &RgbaImage, tile: Tile) -> Self {
        let (width, height) = picture.dimensions();
        let row = |y| mask(width, |x| picture[(x, y)][3] != 0);
        let column = |x| mask(height, |y| picture[(x, y)][3] != 0);
        let stored = Self { left: column(0), top: row(0), right: column(width - 1), bottom: row(height - 1) };
        let turned = if tile.diagonal { stored.transposed() } else { stored };
        let mirrored = if tile.flip_x { turned.mirrored() } else { turned };
        if tile.flip_y { mirrored.transposed().mirrored().transposed() } else { mirrored }
    }

    fn transposed(self) -> Self {
        Self { left: self.top, top: self.left, right: self.bottom, bottom: self.right }
    }

    /// The edges of the picture's mirror image, left to right.
    fn mirrored(self) -> Self {
        Self { left: self.right, top: self.top.reverse_bits(), right: self.left, bottom: self.bottom.reverse_bits() }
    }
}

/// Sets the bits that cover each texel that `shows`, of a line of `len`.
fn mask(len: u32, shows: impl Fn(u32) -> bool) -> u32 {
    let bits = |texel: u32| texel * u32::BITS / len..((texel + 1) * u32::BITS).div_ceil(len);
    (0..len).filter(|&texel| shows(texel)).flat_map(bits).fold(0, |mask, bit| mask | 1 << bit)
}

/// The fraction of a picture's height that is clear at its bottom, when it is turned and mirrored as `tile` says.
pub fn clear_bottom(picture: &RgbaImage, tile: Tile) -> f32 {
    let (width, height) = picture.dimensions();
    let (columns, rows) = if tile.diagonal { (height, width) } else { (width, height) };
    let is_clear = |&from_bottom: &u32| {
        let row = if tile.flip_y { from_bottom } else { rows - 1 - from_bottom };
        (0..columns).all(|column| picture[if tile.diagonal { (row, column) } else { (column, row) }][3] == 0)
    };
    (0..rows).take_while(is_clear).count() as f32 / rows as f32
}
