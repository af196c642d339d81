//! Opacity fields, which tell the occlusion stage where an image is wholly opaque and where it is wholly clear.

use crate::abi::{FIELD_FAR, FIELD_SIDE, FIELD_STEPS};
use image::RgbaImage;

/// A row of blocks fits the bits of a word.
const SIDE: usize = FIELD_SIDE as usize;
const _: () = assert!(FIELD_SIDE == u32::BITS);

/// How far outside its own square a texel still colours a linear sample: half a texel, and a little for the
/// sampler's fixed-point arithmetic.
const TEXEL_REACH: f32 = 0.5 + 1.0 / 16.0;

/// For each block of an image's texels, a radius around the block's centre in which every sample is opaque
/// (positive) or clear (negative), in `FIELD_STEPS` to the longer side of a block.
#[derive(Clone, Default)]
pub struct OpacityField {
    /// A block's width and height in texels.
    pub block: [u32; 2],
    /// Row by row, padded to whole words.
    pub radii: Vec<i8>,
    /// Whether the image's outermost texels are all clear.
    pub clear_border: bool,
}

/// What the renderer needs to know of an image's texels.
#[derive(Clone)]
pub struct Survey {
    pub field: OpacityField,
    pub faintness: super::faint::Faintness,
}

/// Whether an image with these `TEXTURE_` flags is as opaque as its texels. Discs, lines and distance fields are cut
/// out by the shader.
pub fn follows_texels(flags: u32) -> bool {
    flags & (crate::abi::TEXTURE_DISC | crate::abi::TEXTURE_LINE | crate::abi::TEXTURE_DISTANCES) == 0
}

impl OpacityField {
    /// The field of the image that is stored at `rect`, with the clear margins `trim`. Without texels it claims nothing, and takes the same room.
    pub fn new(page: Option<&RgbaImage>, [left, top, width, height]: [u32; 4], trim: [u16; 4]) -> Self {
        let [before, above, after, below] = trim.map(u32::from);
        let size = [before + width + after, above + height + below];
        let block = size.map(|side| side.div_ceil(FIELD_SIDE));
        let (across, down) = (size[0].div_ceil(block[0]) as usize, size[1].div_ceil(block[1]) as usize);

        let Some(page) = page else {
            return Self { block, radii: vec![0; (across * down).next_multiple_of(4)], clear_border: false };
        };

        // For each row of blocks, a bit for each one that is not wholly opaque, and for each that is not wholly clear.
        let (mut see_through, mut showing) = ([u32::MAX; SIDE], [0; SIDE]);
        // The bits that all texels of a column have, and those that any has: added light needs no alpha.
        let (mut all, mut any) = (vec![0; size[0] as usize], vec![0; size[0] as usize]);
        let (texels, stored) = (page.as_chunks::<4>().0, before as usize..(before + width) as usize);
        for row in above / block[1]..(above + height).div_ceil(block[1]) {
            all[stored.clone()].fill(u32::MAX);
            any[stored.clone()].fill(0);
            for y in (row * block[1]).max(above)..((row + 1) * block[1]).min(above + height) {
                let line = &texels[(top + y - above) as usize * page.width() as usize + left as usize..];
                for ((all, any), texel) in all[stored.clone()].iter_mut().zip(&mut any[stored.clone()]).zip(line) {
                    (*all, *any) = (*all & u32::from_le_bytes(*texel), *any | u32::from_le_bytes(*texel));
                }
            }
            // A block that is partly in a margin above or below has some of the clear line beside it.
            see_through[row as usize] = blocks_with(&all, block[0], |bits| bits >> 24 != 255);
            showing[row as usize] = blocks_with(&any, block[0], |bits| bits != 0);
        }

        let mut radii = vec![0; (across * down).next_multiple_of(4)];
        for (spoiled, sign) in [(see_through, 1), (showing, -1)] {
            add_radii(&mut radii, &spoiled[..down], across, block, sign);
        }
        let sides = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
        let mut border = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]).chain(sides);
        Self { block, radii, clear_border: border.all(|(x, y)| page[(left + x, top + y)].0 == [0; 4]) }
    }
}

/// A bit for each run of `side` columns in which one passes the test.
fn blocks_with(columns: &[u32], side: u32, test: impl Fn(u32) -> bool) -> u32 {
    let (mut bits, mut bit, mut left) = (0, 1_u32, side);
    for &column in columns {
        bits |= if test(column) { bit } else { 0 };
        (bit, left) = if left == 1 { (bit << 1, side) } else { (bit, left - 1) };
    }
    bits
}

/// The places of a word's set bits.
fn ones(bits: u32) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
        .take_while(|&bits| bits != 0)
        .map(|bits| bits.trailing_zeros() as usize)
}

/// Adds the distance from each block's centre to the reach of the nearest spoiled block, in field steps.
fn add_radii(radii: &mut [i8], spoiled: &[u32], across: usize, block: [u32; 2], sign: i8) {
    let gap_squared = |blocks: usize, side: u32| ((blocks as f32 - 0.5) * side as f32 - TEXEL_REACH).max(0.0).powi(2);
    let [mut horizontals, verticals] =
        block.map(|side| std::array::from_fn::<_, { SIDE + 1 }, _>(|n| gap_squared(n, side)));
    horizontals[SIDE] = f32::INFINITY;
    let used = u32::MAX >> (SIDE - across);

    let mut in_row = [[0.0; SIDE]; SIDE];
    for (row, &spoiled) in in_row.iter_mut().zip(spoiled) {
        let spoiled = spoiled & used;
        for x in ones(!spoiled & used) {
            row[x] = horizontals[(spoiled >> x).trailing_zeros().min((spoiled << (31 - x)).leading_zeros()) as usize];
        }
    }

    let (per_texel, far) = (FIELD_STEPS / block[0].max(block[1]) as f32, FIELD_FAR as f32);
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
            let steps = if squared[x].is_finite() { (squared[x].sqrt() * per_texel).min(far - 1.0) } else { far };
            radii[x] += steps as i8 * sign;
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
