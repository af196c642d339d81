//! Where Tiled draws the tiles of an isometric map whose cells have an odd width or height.
//!
//! Every second row of such a map lies between pixels. Tiled paints rows from the top left of all that a layer may
//! cover, and steps from row to row by half a cell, rounded down. Which way the rows move thus depends on that corner.

use crate::formats::map::cells::Placed;
use crate::formats::map::lattice::{Lattice, Orientation};
use crate::formats::map::tileset::Tileset;
use glam::{DVec2, IVec2};
use std::collections::BTreeSet;

/// A layer's lattice, with the `drift` that it has in a picture that Tiled exports.
pub fn as_exported(lattice: Lattice, placed: &[Placed], tilesets: &[Tileset]) -> Lattice {
    let Orientation::Isometric { origin, .. } = lattice.orientation else { return lattice };
    if lattice.cell % 2.0 == DVec2::ZERO {
        return lattice;
    }
    let used = BTreeSet::from_iter(placed.iter().filter_map(|placed| Some(usize::from(placed.tile?.tileset))));
    let used = used.iter().map(|&index| &tilesets[index]);
    let longest_side = used.clone().fold(0.0, |side, tileset| tileset.longest_side.max(side));
    let overhang = used.fold(DVec2::ZERO, |overhang, tileset| overhang.max(tileset.offset.into()));
    // Tiled holds cells in chunks of 16x16. The first of them is topmost, and the first of their last row leftmost.
    let cells = placed.iter().map(|placed| IVec2::from(placed.cell));
    let first = cells.clone().reduce(IVec2::min).unwrap_or_default() & !15;
    let last_row = cells.map(|cell| cell.y | 15).max().unwrap_or_default();
    let top_left = DVec2::new(lattice.corner([first.x, last_row]).x, lattice.corner(first.into()).y);
    let painted_from = top_left - overhang - DVec2::X * (f64::from(longest_side) - lattice.cell.x);
    Lattice { orientation: Orientation::Isometric { origin, drift: drift(&lattice, painted_from) }, ..lattice }
}

/// How far even and odd rows are from their true places when painting starts at this point.
fn drift(lattice: &Lattice, painted_from: DVec2) -> [DVec2; 2] {
    let half = (lattice.cell / 2.0).floor();
    // The point is often on a cell's edge, where the rounding of `cell_at`'s inverse matrix would pick either side.
    let in_cells = (painted_from - lattice.project(DVec2::ZERO)) / lattice.cell;
    let mut cell = DVec2::new(in_cells.y + in_cells.x, in_cells.y - in_cells.x).floor().as_ivec2();
    let mut corner = lattice.corner(cell.into()) + DVec2::X * (lattice.cell.x / 2.0 - half.x);
    let is_in_upper_half = corner.y + lattice.cell.y - painted_from.y > half.y;
    let is_in_left_half = painted_from.x - corner.x < half.x;
    if is_in_upper_half {
        cell = cell.wrapping_sub(if is_in_left_half { IVec2::X } else { IVec2::Y });
        corner += DVec2::new(if is_in_left_half { -half.x } else { half.x }, -half.y);
    }
    let goes_left = is_in_upper_half != is_in_left_half;
    let next_cell = cell.wrapping_add(if goes_left { IVec2::Y } else { IVec2::X });
    let next_corner = corner + DVec2::new(if goes_left { -half.x } else { half.x }, lattice.cell.y / 2.0);

    let off_by = |cell: IVec2, corner: DVec2| corner.with_x(corner.x.trunc()) - lattice.corner(cell.into());
    let mut drift = [off_by(cell, corner), off_by(next_cell, next_corner)];
    drift.rotate_left(((cell.x ^ cell.y) & 1) as usize);
    drift
}
