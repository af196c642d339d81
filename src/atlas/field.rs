//! Opacity fields, which tell the occlusion stage where an image is wholly opaque and where it is wholly clear.

use crate::abi::{FIELD_FAR, FIELD_SIDE, FIELD_STEPS};
use image::RgbaImage;

/// How far outside its own square a texel still colours a linear sample: half a texel, and a little for the
/// sampler's fixed-point arithmetic.
const TEXEL_REACH: f32 = 0.5 + 1.0 / 16.0;

/// For each block of an image's texels, a radius around the block's centre in which every sample is opaque
/// (positive) or clear (negative), in `FIELD_STEPS` to the longer side of a block.
#[derive(Clone, Default)]
pub struct Field {
    /// A block's width and height in texels.
    pub block: [u32; 2],
    /// Row by row, padded to whole words.
    pub radii: Vec<i8>,
    /// Whether the image's outermost texels are all clear.
    pub clear_border: bool,
}

impl Field {
    /// The field of the image that is stored at `rect`, with the clear margins `trim`. Without texels it claims nothing, and takes the same room.
    pub fn new(page: Option<&RgbaImage>, [left, top, width, height]: [u32; 4], trim: [u16; 4]) -> Self {
        let [before, above, after, below] = trim.map(u32::from);
        let size = [before + width + after, above + height + below];
        let block = size.map(|side| side.div_ceil(FIELD_SIDE));
        let (across, down) = (size[0].div_ceil(block[0]) as usize, size[1].div_ceil(block[1]) as usize);

        let Some(page) = page else {
            return Self { block, radii: vec![0; (across * down).next_multiple_of(4)], clear_border: false };
        };

        // The bits that all of a block's alphas have, and those that any channel has: added light needs no alpha.
        let mut alphas = vec![(u32::MAX, 0_u32); across * down];
        let texels = page.as_chunks::<4>().0;
        for y in 0..height {
            let mut row = &texels[(top + y) as usize * page.width() as usize + left as usize..][..width as usize];
            let blocks = &mut alphas[((above + y) / block[1]) as usize * across..][..across];
            let mut room = block[0] - before % block[0];
            for bits in &mut blocks[(before / block[0]) as usize..] {
                let (part, rest) = row.split_at(row.len().min(room as usize));
                let words = part.iter().map(|&texel| u32::from_le_bytes(texel));
                *bits = words.fold(*bits, |(all, any), texel| (all & texel, any | texel));
                (row, room) = (rest, block[0]);
            }
        }

        // A block that is partly in a margin has some of the clear line beside it, and one wholly in it has no bits.
        let opaque = radii(alphas.iter().map(|&(all, any)| (all & any) >> 24 != 255), across, block);
        let clear = radii(alphas.iter().map(|&(_, any)| any != 0), across, block);
        let mut radii: Vec<_> = opaque.into_iter().zip(clear).map(|(opaque, clear)| opaque - clear).collect();
        radii.resize(radii.len().next_multiple_of(4), 0);
        let sides = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
        let mut border = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]).chain(sides);
        Self { block, radii, clear_border: border.all(|(x, y)| page[(left + x, top + y)].0 == [0; 4]) }
    }
}

/// The distance from each block's centre to the reach of the nearest spoiled block, in field steps.
fn radii(spoiled: impl Iterator<Item = bool>, across: usize, block: [u32; 2]) -> Vec<i8> {
    let gap_squared = |blocks: usize, side: u32| ((blocks as f32 - 0.5) * side as f32 - TEXEL_REACH).max(0.0).powi(2);
    let spoiled: Vec<_> = spoiled.collect();

    let mut in_row = vec![f32::INFINITY; spoiled.len()];
    for (spoiled, row) in spoiled.chunks(across).zip(in_row.chunks_mut(across)) {
        let (mut from_left, mut from_right) = (None, None);
        for (x, mirrored) in (0..across).zip((0..across).rev()) {
            for (x, nearest) in [(x, &mut from_left), (mirrored, &mut from_right)] {
                *nearest = if spoiled[x] { Some(x) } else { *nearest };
                row[x] = nearest.map_or(row[x], |nearest| row[x].min(gap_squared(nearest.abs_diff(x), block[0])));
            }
        }
    }

    let mut squared = vec![f32::INFINITY; spoiled.len()];
    let verticals: Vec<_> = (0..spoiled.len() / across).map(|rows| gap_squared(rows, block[1])).collect();
    for (other_y, other) in in_row.chunks(across).enumerate().filter(|(_, other)| other[0].is_finite()) {
        for (y, row) in squared.chunks_mut(across).enumerate() {
            let vertical = verticals[y.abs_diff(other_y)];
            for (best, horizontal) in row.iter_mut().zip(other) {
                // Unlike `min`, this need not mind NaN, and so is one instruction.
                *best = if horizontal + vertical < *best { horizontal + vertical } else { *best };
            }
        }
    }

    let (per_texel, far) = (FIELD_STEPS / block[0].max(block[1]) as f32, FIELD_FAR as f32);
    let steps = |squared: f32| if squared.is_finite() { (squared.sqrt() * per_texel).min(far - 1.0) } else { far };
    squared.into_iter().map(|squared| steps(squared) as i8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Vec2, vec2};

    #[test]
    fn no_texel_within_a_radius_contradicts_it_and_radii_are_not_timid() {
        for (width, height) in [(32, 32), (7, 90), (100, 45), (1, 1)] {
            let alpha = |x: u32, y: u32| ((20.0 - vec2(x as f32, y as f32).distance(vec2(12.0, 22.0))) * 200.0) as u8;
            let page = RgbaImage::from_fn(width + 3, height + 2, |x, y| [0, 0, 0, alpha(x, y)].into());
            let field = Field::new(Some(&page), [3, 2, width, height], [0; 4]);
            let block = vec2(field.block[0] as f32, field.block[1] as f32);
            let across = width.div_ceil(field.block[0]);
            for index in 0..across * height.div_ceil(field.block[1]) {
                let center = (vec2((index % across) as f32, (index / across) as f32) + 0.5) * block;
                let steps = field.radii[index as usize];
                for (side, wanted) in [(1, 255), (-1, 0)] {
                    let others = (0..width * height)
                        .map(|i| (i % width, i / width))
                        .filter(|&(x, y)| alpha(x + 3, y + 2) != wanted);
                    let reach =
                        |(x, y)| ((center - vec2(x as f32, y as f32) - 0.5).abs() - 1.0).max(Vec2::ZERO).length();
                    let truth = others.map(reach).fold(f32::INFINITY, f32::min);
                    let radius = f32::from((steps * side).max(0)) * block.max_element() / FIELD_STEPS;
                    assert_eq!(steps * side == FIELD_FAR as i8, truth.is_infinite());
                    assert!(radius <= truth, "{width}x{height} block {index}: {radius} > {truth}");
                    assert!(steps * side >= 126 || radius > truth - 2.0 * block.length());
                }
            }
        }
    }
}
