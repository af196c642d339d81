//! Opacity fields, which tell the occlusion stage where an image is wholly opaque and where it is wholly clear.

use crate::abi::{FIELD_FAR, FIELD_SIDE, FIELD_STEPS};
use image::RgbaImage;

/// The greatest number of blocks along each side of a field. A row of blocks then fits the bits of one word.
const SIDE: usize = FIELD_SIDE as usize;
const _: () = assert!(FIELD_SIDE == u32::BITS);

/// How far outside its own square a texel still colours a linear sample: half a texel, and a little for the
/// sampler's fixed-point arithmetic.
const TEXEL_REACH: f32 = 0.5 + 1.0 / 16.0;

/// For each block of an image's texels, a radius around the block's centre within which every sample is opaque (a
/// positive radius) or clear (a negative one). The longer side of a block is `FIELD_STEPS` units of radius.
#[derive(Clone, Default)]
pub struct OpacityField {
    /// A block's width and height in texels.
    pub block: [u32; 2],
    /// The radius of each block, row by row, padded to whole words.
    pub radii: Vec<i8>,
    /// Whether the image's outermost texels are all clear.
    pub clear_border: bool,
}

/// Whether an image with these `TEXTURE_` flags is as opaque as its texels. Discs, lines and distance fields are cut
/// out by the shader.
pub fn follows_texels(flags: u32) -> bool {
    flags & (crate::abi::TEXTURE_DISC | crate::abi::TEXTURE_LINE | crate::abi::TEXTURE_DISTANCES) == 0
}

impl OpacityField {
    /// The field of the image that is stored at the given left, top, width and height of a page, with the clear margins
    /// `trim`. Without a page, the field claims nothing but takes the same room.
    pub fn new(page: Option<&RgbaImage>, [left, top, width, height]: [u32; 4], trim: [u16; 4]) -> Self {
        let [before, above, after, below] = trim.map(u32::from);
        let size = [before + width + after, above + height + below];
        let block = size.map(|side| side.div_ceil(FIELD_SIDE));
        let across = size[0].div_ceil(block[0]) as usize;
        let down = size[1].div_ceil(block[1]) as usize;

        let Some(page) = page else {
            return Self { block, radii: vec![0; (across * down).next_multiple_of(4)], clear_border: false };
        };

        // For each row of blocks, these have a bit for each block that is not wholly opaque, and not wholly clear.
        let mut see_through = [u32::MAX; SIDE];
        let mut showing = [0; SIDE];
        // For each column of a row of blocks, these are the bits that all its texels have, and that any has. Colour
        // bits count too, because a texel that adds light shows without any alpha.
        let mut all = vec![0; size[0] as usize];
        let mut any = vec![0; size[0] as usize];
        let texels = page.as_chunks::<4>().0;
        let stored = before as usize..(before + width) as usize;
        for row in above / block[1]..(above + height).div_ceil(block[1]) {
            all[stored.clone()].fill(u32::MAX);
            any[stored.clone()].fill(0);
            for y in (row * block[1]).max(above)..((row + 1) * block[1]).min(above + height) {
                let line = &texels[(top + y - above) as usize * page.width() as usize + left as usize..];
                for ((all, any), texel) in all[stored.clone()].iter_mut().zip(&mut any[stored.clone()]).zip(line) {
                    let bits = u32::from_le_bytes(*texel);
                    *all &= bits;
                    *any |= bits;
                }
            }
            // A block that reaches into the top or bottom margin includes the stored clear line, so it is never opaque.
            see_through[row as usize] = blocks_with(&all, block[0], |bits| bits >> 24 != 255);
            showing[row as usize] = blocks_with(&any, block[0], |bits| bits != 0);
        }

        let mut radii = vec![0; (across * down).next_multiple_of(4)];
        add_radii(&mut radii, &see_through[..down], across, block, 1);
        add_radii(&mut radii, &showing[..down], across, block, -1);
        Self { block, radii, clear_border: has_clear_border(page, [left, top, width, height]) }
    }
}

/// Whether the outermost texels of a rectangle of the page are all clear.
pub fn has_clear_border(page: &RgbaImage, [left, top, width, height]: [u32; 4]) -> bool {
    let sides = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
    let mut border = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]).chain(sides);
    border.all(|(x, y)| page[(left + x, top + y)].0 == [0; 4])
}

/// One bit for each block of `side` columns, set if any of the block's columns passes the test.
fn blocks_with(columns: &[u32], side: u32, test: impl Fn(u32) -> bool) -> u32 {
    let mut bits = 0;
    let mut block_bit = 1_u32;
    let mut columns_left = side;
    for &column in columns {
        bits |= if test(column) { block_bit } else { 0 };
        (block_bit, columns_left) =
            if columns_left == 1 { (block_bit << 1, side) } else { (block_bit, columns_left - 1) };
    }
    bits
}

/// The positions of a word's set bits, lowest first.
fn ones(bits: u32) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
        .take_while(|&bits| bits != 0)
        .map(|bits| bits.trailing_zeros() as usize)
}

/// Adds to each block's radius, times `sign`, the distance from the block's centre to the nearest sample that a spoiled
/// block can colour. `spoiled` has a word for each row of blocks, with a bit for each block that breaks the claim.
fn add_radii(radii: &mut [i8], spoiled: &[u32], across: usize, block: [u32; 2], sign: i8) {
    let gap_squared = |blocks: usize, side: u32| ((blocks as f32 - 0.5) * side as f32 - TEXEL_REACH).max(0.0).powi(2);
    let [mut horizontals, verticals] =
        block.map(|side| std::array::from_fn::<_, { SIDE + 1 }, _>(|n| gap_squared(n, side)));
    horizontals[SIDE] = f32::INFINITY;
    let used = u32::MAX >> (SIDE - across);

    // The first pass finds the squared distance to the nearest spoiled block of the same row.
    let mut in_row = [[0.0; SIDE]; SIDE];
    for (row, &spoiled) in in_row.iter_mut().zip(spoiled) {
        let spoiled = spoiled & used;
        for x in ones(!spoiled & used) {
            row[x] = horizontals[(spoiled >> x).trailing_zeros().min((spoiled << (31 - x)).leading_zeros()) as usize];
        }
    }

    // The second pass looks through ever farther rows, until none of them can be nearer.
    let per_texel = FIELD_STEPS / block[0].max(block[1]) as f32;
    let far = FIELD_FAR as f32;
    for (y, radii) in radii.chunks_mut(across).enumerate().take(spoiled.len()) {
        let mut squared = in_row[y];
        for (rows, &vertical) in verticals.iter().enumerate().take(spoiled.len()).skip(1) {
            if !squared.iter().fold(false, |further, &best| further | (best > vertical)) {
                break;
            }
            for other in [y.wrapping_sub(rows), y + rows].into_iter().filter(|&other| other < spoiled.len()) {
                for (best, horizontal) in squared.iter_mut().zip(in_row[other]) {
                    // Unlike `min`, this need not mind NaN, and so is one instruction.
                    *best = if horizontal + vertical < *best { horizontal + vertical } else { *best };
                }
            }
        }
        for x in ones(!spoiled[y] & used) {
            let radius = if squared[x].is_finite() { (squared[x].sqrt() * per_texel).min(far - 1.0) } else { far };
            radii[x] += radius as i8 * sign;
        }
    }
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
            let field = OpacityField::new(Some(&page), [3, 2, width, height], [0; 4]);
            let block = vec2(field.block[0] as f32, field.block[1] as f32);
            let across = width.div_ceil(field.block[0]);
            for index in 0..across * height.div_ceil(field.block[1]) {
                let center = (vec2((index % across) as f32, (index / across) as f32) + 0.5) * block;
                let stored = field.radii[index as usize];
                for (side, wanted) in [(1, 255), (-1, 0)] {
                    let others = (0..width * height)
                        .map(|i| (i % width, i / width))
                        .filter(|&(x, y)| alpha(x + 3, y + 2) != wanted);
                    let reach =
                        |(x, y)| ((center - vec2(x as f32, y as f32) - 0.5).abs() - 1.0).max(Vec2::ZERO).length();
                    let truth = others.map(reach).fold(f32::INFINITY, f32::min);
                    let radius = f32::from((stored * side).max(0)) * block.max_element() / FIELD_STEPS;
                    assert_eq!(stored * side == FIELD_FAR as i8, truth.is_infinite());
                    assert!(radius <= truth, "{width}x{height} block {index}: {radius} > {truth}");
                    assert!(stored * side >= 126 || radius > truth - 2.0 * block.length());
                }
            }
        }
    }
}
