//! Masters: the form in which the shaders draw a glyph at any size but its picture's own. All pictures of a glyph share
//! one. `shaders/common/shading/master.glsl` reads them, and tells how their words are laid out.

use super::GlyphPicture;
use super::curve::Curve;
use super::path::Path;
use crate::abi::{MASTER_CELL, MASTER_LEVELS, MASTER_STEPS};
use crate::atlas::picture::premultiplied;
use glam::{UVec2, Vec2};
use image::RgbaImage;
use std::collections::BTreeMap;

/// Texels to the em in an outline's table of sums. That serves text of up to half as many pixels, and curves the rest.
const SUMS_EM: f32 = 48.0;
/// A larger outline gets fewer texels to the em, so that its sums and its curves' points fit 16 bits.
const MOST_TEXELS: f32 = 4096.0;
const MOST_SIDE: f32 = 120.0;
/// A picture with a longer side gets no master.
const MOST_PICTURE_SIDE: u32 = 2048;

/// A glyph that can be drawn at any size.
pub struct Master {
    pub words: Vec<u32>,
    pub frame: MasterFrame,
}

/// Where a master's texels lie around the pen.
#[derive(Clone, Copy)]
pub struct MasterFrame {
    /// Texels to the em.
    pub em: f32,
    /// The offset of the top left from the pen, in texels.
    pub corner: Vec2,
}

/// `full` is what a covered texel adds to the sums, or zero for a picture.
fn header(size: UVec2, full: u32) -> u32 {
    size.x | size.y << 12 | full << 24
}

/// A summed-area table, in which each word holds one sum and the next to its right.
fn sums(coverage: &[u8], width: usize, full: u32) -> Vec<u32> {
    let mut words = vec![0; width];
    for row in coverage.chunks(width) {
        let mut in_row = 0;
        for &texel in row {
            let before = in_row;
            in_row += (u32::from(texel) * full + 127) / 255;
            words.push(words[words.len() - width] + (before | in_row << 16));
        }
    }
    words
}

/// What decides the coverage of a pixel whose centre is in one cell.
struct Cell {
    curves: Vec<Curve>,
    /// The winding that all other curves add.
    backdrop: i32,
}

impl Cell {
    /// The cell with this top left. Its pixels reach up to a texel beyond it.
    fn new(corner: Vec2, curves: &[Curve]) -> Self {
        let (low, high) = (corner - 1.0, corner + MASTER_CELL + 1.0);
        let mut cell = Self { curves: Vec::new(), backdrop: 0 };
        // A curve on the left counts only by the heights of its ends, and those cancel where two such curves meet.
        let mut ends = BTreeMap::<u32, i32>::new();
        for &curve in curves {
            if curve.from.y.max(curve.to.y) <= low.y || curve.from.y.min(curve.to.y) >= high.y {
                continue;
            }
            let [top_x, bottom_x] = [low.y, high.y].map(|y| curve.x_at(y));
            if top_x.max(bottom_x) <= low.x {
                *ends.entry(curve.from.y.to_bits()).or_default() -= 1;
                *ends.entry(curve.to.y.to_bits()).or_default() += 1;
            } else if top_x.min(bottom_x) < high.x {
                cell.curves.push(curve);
            }
        }
        for (y, count) in ends.into_iter().map(|(y, count)| (f32::from_bits(y), count)).filter(|&(y, _)| y > low.y) {
            cell.backdrop += count;
            if y < high.y {
                let [end, bottom] = [y, high.y].map(|y| Vec2::new(0.0, y));
                let step = if count > 0 { Curve::line(bottom, end) } else { Curve::line(end, bottom) };
                cell.curves.extend(std::iter::repeat_n(step, count.unsigned_abs() as usize));
            }
        }
        cell
    }
}

/// A word for each cell, and then the cells' curves. Only a damaged glyph has too many for that.
fn cells(size: UVec2, curves: &[Curve]) -> Option<Vec<u32>> {
    let grid = (size.as_vec2() / MASTER_CELL).ceil().as_uvec2();
    let mut words = Vec::new();
    let mut points = Vec::new();
    for index in 0..grid.element_product() {
        let cell = Cell::new(UVec2::new(index % grid.x, index / grid.x).as_vec2() * MASTER_CELL, curves);
        let first = u16::try_from(points.len() / 3).ok()?;
        let count = u8::try_from(cell.curves.len()).ok()?;
        let backdrop = i8::try_from(cell.backdrop).ok()?;
        words.push(u32::from(first) | u32::from(count) << 16 | (i32::from(backdrop) << 24).cast_unsigned());
        let steps = cell.curves.iter().flat_map(|curve| [curve.from, curve.control, curve.to]);
        points.extend(steps.map(|point| (point * MASTER_STEPS).round().as_uvec2()).map(|at| at.x | at.y << 16));
    }
    words.append(&mut points);
    Some(words)
}

/// Averages each 2x2 texels of a premultiplied picture. Beyond an odd side it is clear.
fn halved(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width().div_ceil(2), picture.height().div_ceil(2), |x, y| {
        let texels = [0, 1, 2, 3].map(|index| picture.get_pixel_checked(2 * x + index % 2, 2 * y + index / 2));
        let sum = |channel: usize| texels.iter().flatten().map(|texel| u32::from(texel[channel])).sum::<u32>();
        std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8).into()
    })
}

impl Master {
    /// The master of a path that has `path_em` units to the em.
    pub fn of_path(path: &Path, path_em: f32) -> Option<Self> {
        let ems = path.area().map(|area| Vec2::new(area.width() as f32, area.height() as f32) / path_em)?;
        let em = SUMS_EM.min((MOST_TEXELS / ems.element_product()).sqrt()).min(MOST_SIDE / ems.max_element());
        let path = path.scaled(em / path_em);
        let area = path.area()?.make_outset(1, 1)?;
        let size = UVec2::new(area.width(), area.height());
        let corner = Vec2::new(area.left() as f32, area.top() as f32);

        let coverage = path.coverage(area);
        let inked = coverage.iter().filter(|&&texel| texel > 0).count() as u32;
        let full = (u32::from(u16::MAX) / inked.max(1)).min(255);

        let on_grid = |point: Vec2| ((point * Vec2::new(1.0, -1.0) - corner) * MASTER_STEPS).round() / MASTER_STEPS;
        let parts = path.contours(2.0 / MASTER_STEPS).into_iter().flatten().flat_map(Curve::monotonic_parts);
        // Rounding must not carry a control point past an end, where the curve would turn back.
        let kept_monotonic =
            |Curve { from, control, to }| Curve { from, control: control.clamp(from.min(to), from.max(to)), to };
        let curves = parts.map(|curve| kept_monotonic(curve.map(on_grid))).filter(|curve| curve.from.y != curve.to.y);
        let cells = cells(size, &Vec::from_iter(curves))?;
        let words = [vec![header(size, full)], sums(&coverage, size.x as usize, full), cells].concat();
        Some(Self { words, frame: MasterFrame { em, corner } })
    }

    /// The master of a picture that has `em` texels to the em.
    pub fn of_picture(GlyphPicture { texels, corner }: GlyphPicture, em: f32) -> Option<Self> {
        let size = Some(UVec2::from(texels.dimensions())).filter(|size| size.max_element() <= MOST_PICTURE_SIDE)?;
        let mut words = vec![0; 1 + MASTER_LEVELS as usize];
        words[0] = header(size, 0);
        let levels = std::iter::successors(Some(premultiplied(texels)), |level| Some(halved(level)));
        for (index, level) in (1..=MASTER_LEVELS as usize).zip(levels) {
            words[index] = words.len() as u32;
            words.extend(level.pixels().map(|texel| u32::from_le_bytes(texel.0)));
        }
        Some(Self { words, frame: MasterFrame { em, corner } })
    }
}
