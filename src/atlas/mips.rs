//! Generates mip levels in which no image bleeds into its neighbours.

use super::pack::{self, Packing, Placement};
use super::page::{Content, Page};
use super::{Region, picture};
use image::RgbaImage;
use rayon::prelude::*;
use std::sync::Arc;

/// The coarsest level that the image table can name.
pub const TOP_LEVEL: u32 = 15;

/// The size of a mip level, for a picture whose finest level has this size.
pub fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
}

/// The level at which a picture is down to one texel, or the coarsest that can be named.
pub fn last_level(size: [u32; 2]) -> u32 {
    size[0].max(size[1]).ilog2().min(TOP_LEVEL)
}

/// Generates the levels of a plain page, up to `top`. `padded` says that its images were moved apart for this.
pub fn generate(page: &mut Page, top: u32, padded: bool) {
    let sizes = (1..=top).map(|level| level_size(page.size, level));
    page.levels.extend(sizes.map(|[width, height]| RgbaImage::new(width, height)));
    page.content = Content::GeneratedMips { padded };
    refresh(page, page.rect(0), |_, _| {});
}

/// Regenerates all that depends on a rectangle of the finest level, and tells `changed` each level and its rectangle.
pub fn refresh(page: &mut Page, mut rect: [u32; 4], mut changed: impl FnMut(u32, [u32; 4])) {
    for level in 1..page.levels.len() {
        let (finer, coarser) = page.levels.split_at_mut(level);
        rect = shrink(&finer[level - 1], &mut coarser[0], rect, page.premultiplied);
        changed(level as u32, rect);
    }
}

/// The finer texels that one coarser texel covers along one axis, each with its weight. The axis has `from` texels in
/// the finer level and `to` in the coarser, and the weights add up to `from`.
fn covered_texels(index: u32, from: u32, to: u32) -> impl Iterator<Item = (usize, u64)> + Clone {
    let [index, from, to] = [index, from, to].map(u64::from);
    let start = index * from;
    let end = start + from;
    (start / to..end.div_ceil(to)).map(move |texel| (texel as usize, end.min((texel + 1) * to) - start.max(texel * to)))
}

/// The weighted mean of texels whose shares add up to `whole`. Straight colours are also weighted by their alpha.
fn mean(shares: impl Iterator<Item = ([u8; 4], u64)>, whole: u64, premultiplied: bool) -> [u8; 4] {
    let mut color = [0; 3];
    let mut alpha = 0;
    for (texel, share) in shares {
        let weight = if premultiplied { share } else { share * u64::from(texel[3]) };
        for (sum, channel) in color.iter_mut().zip(texel) {
            *sum += u64::from(channel) * weight;
        }
        alpha += u64::from(texel[3]) * share;
    }
    let rounded = |sum: u64, divisor: u64| ((sum + divisor / 2) / divisor) as u8;
    if !premultiplied && rounded(alpha, whole) == 0 {
        return [0; 4];
    }
    let [red, green, blue] = color.map(|sum| rounded(sum, if premultiplied { whole } else { alpha }));
    [red, green, blue, rounded(alpha, whole)]
}

/// Box-filters the part of the coarser level `to` that depends on `rect` of the finer level `from`, and returns that
/// part.
fn shrink(from: &RgbaImage, to: &mut RgbaImage, rect: [u32; 4], premultiplied: bool) -> [u32; 4] {
    let touched = |start: u32, len: u32, from: u32, to: u32| {
        let [start, len, from, to] = [start, len, from, to].map(u64::from);
        (start * to / from) as u32..((start + len) * to).div_ceil(from) as u32
    };
    let (width, height) = to.dimensions();
    let columns = touched(rect[0], rect[2], from.width(), width);
    let rows = touched(rect[1], rect[3], from.height(), height);
    let texels = from.as_chunks::<4>().0;
    let area = u64::from(from.width()) * u64::from(from.height());
    let halves = from.dimensions() == (width * 2, height * 2);

    let all_rows = to.as_chunks_mut::<4>().0.par_chunks_mut(width as usize);
    all_rows.enumerate().take(rows.end as usize).skip(rows.start as usize).with_min_len(64).for_each(|(y, row)| {
        let row_of = |y: usize| &texels[y * from.width() as usize..][..from.width() as usize];
        for x in columns.clone() {
            row[x as usize] = if halves {
                let four = [0, 1, 2, 3].map(|i| row_of(y * 2 + i / 2)[x as usize * 2 + i % 2]);
                if premultiplied || four.iter().all(|texel| texel[3] == four[0][3]) {
                    std::array::from_fn(|c| ((four.iter().map(|texel| u16::from(texel[c])).sum::<u16>() + 2) / 4) as u8)
                } else {
                    mean(four.into_iter().map(|texel| (texel, 1)), 4, premultiplied)
                }
            } else {
                let across = covered_texels(x, from.width(), width);
                let shares = covered_texels(y as u32, from.height(), height)
                    .flat_map(|(y, down)| across.clone().map(move |(x, share)| (row_of(y)[x], share * down)));
                mean(shares, area, premultiplied)
            };
        }
    });
    [columns.start, rows.start, columns.len() as u32, rows.len() as u32]
}

/// The coarsest level that an image gets if it shares a page: the one at which its shorter side is 4 to 7 texels, or a
/// coarser one if both sides halve evenly that far. Padding then adds under a quarter to each side.
fn padded_level([width, height]: [u32; 2]) -> u32 {
    width.min(height).ilog2().saturating_sub(2).max((width | height).trailing_zeros()).min(10)
}

/// Repeats an image's last column and row until its sides are whole texels of `level`, and returns its rectangle with
/// that padding.
pub fn pad(page: &mut RgbaImage, [left, top, width, height]: [u32; 4], level: u32) -> [u32; 4] {
    let [across, down] = [width, height].map(|side| side.next_multiple_of(1 << level));
    for y in 0..down {
        for x in if y < height { width..across } else { 0..across } {
            page[(left + x, top + y)] = page[(left + x.min(width - 1), top + y.min(height - 1))];
        }
    }
    [left, top, across, down]
}

/// Moves images to new pages, and generates the levels of those. Images with the same coarsest level share pages, in
/// which they are aligned to the texels of that level.
pub fn repack(old: &[Arc<Page>], regions: &mut [Region]) -> Vec<Page> {
    let mut pages = Vec::new();
    for level in 0..=TOP_LEVEL {
        let mut members: Vec<_> = regions.iter_mut().filter(|region| padded_level(region.size()) == level).collect();
        // Packing is done in texels of the coarsest level.
        let sizes: Vec<_> = members.iter().map(|region| region.size().map(|side| side.div_ceil(1 << level))).collect();
        let Packing { page_sizes, placements } = pack::pack(&sizes, (pack::PAGE >> level).max(1));
        let first = pages.len();
        for [width, height] in page_sizes {
            pages.push(Page::new(RgbaImage::new(width << level, height << level), old[0].premultiplied));
        }
        for (region, Placement { page, corner }) in members.iter_mut().zip(placements) {
            let picture = &mut pages[first + page].levels[0];
            let [x, y] = corner.map(|at| at << level);
            let [width, height] = region.size();
            // Coarser levels would blur into trimmed margins, so the margins are stored again.
            let [left, top, ..] = std::mem::take(&mut region.trim).map(u32::from);
            picture::copy(&old[region.page].levels[0], region.rect, picture, [x + left, y + top]);
            region.page = first + page;
            region.rect = [x, y, width, height];
            pad(picture, region.rect, level);
        }
        for page in &mut pages[first..] {
            generate(page, level, true);
        }
    }
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_keep_the_mean_and_a_refresh_equals_making_them_anew() {
        for (width, height) in [(64, 32), (37, 21), (1, 9), (100, 3)] {
            let picture = RgbaImage::from_fn(width, height, |x, y| [(x * 7) as u8, (y * 11) as u8, 90, 255].into());
            let made = |picture: &RgbaImage| {
                let mut page = Page::straight(picture.clone());
                generate(&mut page, last_level([width, height]), false);
                page
            };
            let mut page = made(&picture);
            let mean = picture.pixels().map(|texel| u32::from(texel[0])).sum::<u32>() / (width * height);
            let last = page.levels.last().unwrap();
            assert!(last.dimensions() == (1, 1) && u32::from(last[(0, 0)][0]).abs_diff(mean) <= 2);
            assert!(page.levels.iter().flat_map(|level| level.pixels()).all(|texel| texel.0[2..] == [90, 255]));

            page.levels[0][(width / 2, 2)] = [255; 4].into();
            refresh(&mut page, [width / 2, 2, 1, 1], |_, rect| assert!(rect[2].max(rect[3]) <= 2));
            assert!(page.levels == made(&page.levels[0]).levels);
        }
    }
}
