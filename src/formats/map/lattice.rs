//! Where a map's cells lie, and in which order they are drawn.

use glam::{DMat2, DVec2, IVec2, Vec2};

#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    /// Orthogonal, or oblique with a `skew`: the x that each row adds, and the y that each column adds.
    Rows { skew: DVec2, reversed: [bool; 2] },
    /// `origin` is the x of the first cell's top corner. `drift` moves the tiles of even and odd rows, by about a
    /// pixel at most.
    Isometric { origin: f64, drift: [DVec2; 2] },
    /// Every second line along `axis` is shifted. Hexagons have a `side` along it, and diamonds none.
    Staggered { axis: usize, even: bool, side: Option<f64> },
}

#[derive(Clone, Copy)]
pub struct Lattice {
    pub orientation: Orientation,
    /// The box around one cell.
    pub cell: DVec2,
    /// The point of the cell's box, as a fraction, to which a tile of another size is aligned.
    pub anchor: DVec2,
}

/// Tiled draws a picture that starts half way between two pixels from the later one, and the fill rule from the earlier.
/// This moves such a position just far enough that they agree.
pub fn round_halves_up(position: DVec2) -> DVec2 {
    DVec2::select(position.fract_gl().cmpeq(DVec2::splat(0.5)), position + 1.0 / 32.0, position)
}

impl Lattice {
    pub const PLAIN: Orientation = Orientation::Rows { skew: DVec2::ZERO, reversed: [false; 2] };

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered { side: Some(_), .. })
    }

    pub fn is_orthogonal(&self) -> bool {
        matches!(self.orientation, Orientation::Rows { skew: DVec2::ZERO, .. })
    }

    /// Where a tile in a cell meets the ground: at the bottom of a rectangle, and in the middle of a diamond or hexagon.
    pub fn ground(&self, cell: [i32; 2]) -> Vec2 {
        let below_center = if let Orientation::Rows { .. } = self.orientation { self.cell.y / 2.0 } else { 0.0 };
        (self.center(cell) + DVec2::Y * below_center).as_vec2()
    }

    /// The matrix from positions in the file to drawn pixels, without the shift of an isometric map's origin.
    pub fn projection(&self) -> DMat2 {
        let DVec2 { x: width, y: height } = self.cell;
        match self.orientation {
            Orientation::Rows { skew, .. } => DMat2::from_cols_array(&[1.0, skew.y / width, skew.x / height, 1.0]),
            Orientation::Isometric { .. } => DMat2::from_cols_array(&[width / height, 1.0, -width / height, 1.0]) * 0.5,
            Orientation::Staggered { .. } => DMat2::IDENTITY,
        }
    }

    /// Where an object's position is drawn.
    pub fn project(&self, pixels: DVec2) -> DVec2 {
        let origin = if let Orientation::Isometric { origin, .. } = self.orientation { origin } else { 0.0 };
        self.projection() * pixels + DVec2::X * origin
    }

    /// The distance from one cell to the next in a staggered map, on each axis.
    fn pitch(&self, axis: usize, side: Option<f64>) -> DVec2 {
        let mut pitch = self.cell;
        pitch[axis] = (pitch[axis] + side.unwrap_or(0.0)) / 2.0;
        pitch
    }

    /// The top left of a cell's box.
    #[inline]
    pub fn corner(&self, cell: [i32; 2]) -> DVec2 {
        let at = IVec2::from(cell).as_dvec2();
        match self.orientation {
            Orientation::Rows { skew, .. } => at * self.cell + skew * DVec2::new(at.y + 1.0, at.x),
            Orientation::Isometric { origin, .. } => {
                DVec2::new(at.x - at.y - 1.0, at.x + at.y) * self.cell / 2.0 + DVec2::X * origin
            }
            Orientation::Staggered { axis, even, side } => {
                let mut corner = at * self.pitch(axis, side);
                corner[1 - axis] += f64::from(cell[axis] & 1 ^ i32::from(even)) * self.cell[1 - axis] / 2.0;
                corner
            }
        }
    }

    /// The top left of a tile of this size in a cell. Only diamonds of an odd size put it between pixels.
    #[inline]
    pub fn tile_corner(&self, cell: [i32; 2], size: DVec2) -> DVec2 {
        let corner = self.corner(cell) + (self.cell - size) * self.anchor;
        match self.orientation {
            Orientation::Isometric { drift, .. } => round_halves_up(corner + drift[((cell[0] ^ cell[1]) & 1) as usize]),
            _ => corner,
        }
    }

    pub fn center(&self, cell: [i32; 2]) -> DVec2 {
        match self.orientation {
            Orientation::Rows { .. } => self.project((IVec2::from(cell).as_dvec2() + 0.5) * self.cell),
            _ => self.corner(cell) + self.cell / 2.0,
        }
    }

    pub fn cell_at(&self, point: DVec2) -> [i32; 2] {
        let Orientation::Staggered { axis, side, .. } = self.orientation else {
            let unit = if let Orientation::Isometric { .. } = self.orientation {
                DVec2::splat(self.cell.y)
            } else {
                self.cell
            };
            return (self.projection().inverse() * (point - self.project(DVec2::ZERO)) / unit)
                .floor()
                .as_ivec2()
                .into();
        };
        // Of the four cells nearby, the point is in the one whose centre it is nearest to, relative to the cell's edge.
        let slant = 1.0 - side.unwrap_or(0.0) / self.cell[axis];
        let reach = |cell: &[i32; 2]| {
            let from_center = ((point - self.center(*cell)) / self.cell).abs();
            from_center[1 - axis].max(from_center[axis] + from_center[1 - axis] * slant)
        };
        let near = (point / self.pitch(axis, side)).floor().as_ivec2();
        let around = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|back| near.saturating_sub(back.into()).to_array());
        around.into_iter().min_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or_default()
    }

    /// The key that sorts cells in drawing order. A greater one is in front.
    #[inline]
    pub fn rank(&self, cell: [i32; 2]) -> [i64; 2] {
        let [x, y] = cell.map(i64::from);
        match self.orientation {
            Orientation::Rows { reversed, .. } => [if reversed[1] { -y } else { y }, if reversed[0] { -x } else { x }],
            Orientation::Isometric { .. } => [x + y, x],
            Orientation::Staggered { axis: 0, even, .. } => [2 * y + (x & 1 ^ i64::from(even)), x],
            Orientation::Staggered { .. } => [y, x],
        }
    }

    /// The least and greatest point of the cells from `first` to `last`.
    pub fn bounds(&self, first: IVec2, last: IVec2) -> [DVec2; 2] {
        let lines = |axis: usize| {
            [first[axis], first[axis] + 1, last[axis] - 1, last[axis]].map(|line| line.min(last[axis]).max(first[axis]))
        };
        let cells = lines(0).into_iter().flat_map(|x| lines(1).map(|y| [x, y]));
        let points = cells.flat_map(|cell| {
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| match self.orientation {
                Orientation::Rows { .. } => self.project((IVec2::from(cell).as_dvec2() + corner) * self.cell),
                _ => self.corner(cell) + corner * self.cell,
            })
        });
        let [low, high] = points.fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)]);
        match self.orientation {
            // Tiled cuts off the half pixels that diamonds of an odd size leave.
            Orientation::Isometric { .. } => [low.ceil(), low.ceil() + (high - low).floor()],
            _ => [low.floor(), high.ceil()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_near_a_cells_middle_is_in_that_cell() {
        let staggered = [(0, false, None), (1, true, None), (0, true, Some(14.0)), (1, false, Some(8.0))];
        let others = [
            Orientation::Rows { skew: DVec2::new(9.0, -3.0), reversed: [true; 2] },
            Orientation::Isometric { origin: 64.0, drift: [DVec2::ZERO; 2] },
        ];
        for orientation in
            staggered.map(|(axis, even, side)| Orientation::Staggered { axis, even, side }).into_iter().chain(others)
        {
            let lattice = Lattice { orientation, cell: DVec2::new(32.0, 20.0), anchor: DVec2::Y };
            for cell in (0..49).map(|i| [i % 7 - 3, i / 7 - 3]) {
                for offset in [[13.0, 0.0], [-13.0, 0.0], [0.0, 9.0], [0.0, -9.0], [7.0, 4.5], [-7.0, -4.5]] {
                    assert_eq!(lattice.cell_at(lattice.center(cell) + DVec2::from(offset)), cell);
                }
            }
        }
    }
}
