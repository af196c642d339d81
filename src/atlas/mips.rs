//! Mip levels that keep each image to itself.

use super::page::{Content, Page};
use super::{Region, pack, picture};
use image::RgbaImage;
use rayon::prelude::*;

/// The coarsest level that the image table can name.
pub const TOP_LEVEL: u32 = 15;

pub fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
}

/// The level at which a picture is down to one texel, or the coarsest that can be named.
pub fn last_level(size: [u32; 2]) -> u32 {
    size[0].max(size[1]).ilog2().min(TOP_LEVEL)
}

/// Gives a plain page levels up to `top`.
pub fn generate(page: &mut Page, top: u32, padded: bool) {
    let sizes = (1..=top).map(|level| level_size(page.size, level));
    page.levels.extend(sizes.map(|[width, height]| RgbaImage::new(width, height)));
    page.content = Content::GeneratedMips { padded };
    refresh(page, page.rect(0), |_, _| {});
}

/// Averages anew what depends on a rectangle of the first level, and tells each level's rectangle.
pub fn refresh(page: &mut Page, mut rect: [u32; 4], mut changed: impl FnMut(u32, [u32; 4])) {
    for level in 1..page.levels.len() {
        let (finer, coarser) = page.levels.split_at_mut(level);
        rect = shrink(&finer[level - 1], &mut coarser[0], rect, page.premultiplied);
        changed(level as u32, rect);
    }
}

/// The texels of a side of `from` under texel `index` of a side of `to`, each with its share, out of `from`.
fn under(index: u32, from: u32, to: u32) -> impl Iterator<Item = (usize, u64)> + Clone {
    let [index, from, to] = [index, from, to].map(u64::from);
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to)).map(move |texel| (texel as usize, end.min((texel + 1) * to) - start.max(texel * to)))
}

/// The mean of texels whose shares add up to `whole`. Straight colours count by their alpha too.
fn mean(shares: impl Iterator<Item = ([u8; 4], u64)>, whole: u64, premultiplied: bool) -> [u8; 4] {
    let (mut color, mut alpha) = ([0; 3], 0);
    for (texel, share) in shares {
        let weight = if premultiplied { share } else { share * u64::from(texel[3]) };
        (0..3).for_each(|channel| color[channel] += u64::from(texel[channel]) * weight);
        alpha += u64::from(texel[3]) * share;
    }
    let rounded = |sum: u64, divisor: u64| ((sum + divisor / 2) / divisor) as u8;
    if !premultiplied && rounded(alpha, whole) == 0 {
        return [0; 4];
    }
    let [red, green, blue] = color.map(|sum| rounded(sum, if premultiplied { whole } else { alpha }));
    [red, green, blue, rounded(alpha, whole)]
}

/// Averages by area the part of `to` that `rect` of `from` touches, and returns that part.
fn shrink(from: &RgbaImage, to: &mut RgbaImage, rect: [u32; 4], premultiplied: bool) -> [u32; 4] {
    let touched = |start: u32, len: u32, from: u32, to: u32| {
        let [start, len, from, to] = [start, len, from, to].map(u64::from);
        (start * to / from) as u32..((start + len) * to).div_ceil(from) as u32
    };
    let (width, height) = to.dimensions();
    let (columns, rows) =
        (touched(rect[0], rect[2], from.width(), width), touched(rect[1], rect[3], from.height(), height));
    let (texels, area) = (from.as_chunks::<4>().0, u64::from(from.width()) * u64::from(from.height()));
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
                let across = under(x, from.width(), width);
                let shares = under(y as u32, from.height(), height)
                    .flat_map(|(y, down)| across.clone().map(move |(x, share)| (row_of(y)[x], share * down)));
                mean(shares, area, premultiplied)
            };
        }
    });
    [columns.start, rows.start, columns.len() as u32, rows.len() as u32]
}

/// The top level of an image that shares a page: where its shorter side is 4 to 7 texels, or as far as both sides
/// halve evenly. Padding then adds under a quarter to each side.
fn padded_level([width, height]: [u32; 2]) -> u32 {
    width.min(height).ilog2().saturating_sub(2).max((width | height).trailing_zeros()).min(10)
}

/// Repeats an image's last column and row up to the alignment of `top`, and returns the rectangle with that padding.
pub fn pad(page: &mut RgbaImage, [left, top, width, height]: [u32; 4], level: u32) -> [u32; 4] {
    let [across, down] = [width, height].map(|side| side.next_multiple_of(1 << level));
    for y in 0..down {
        for x in if y < height { width..across } else { 0..across } {
            page[(left + x, top + y)] = page[(left + x.min(width - 1), top + y.min(height - 1))];
        }
    }
    [left, top, across, down]
}

/// Moves images to new pages, one set for each top level, where they lie on multiples of its texel size.
pub fn repack(old: &[std::sync::Arc<Page>], regions: &mut [Region]) -> Vec<Page> {
    let mut pages = Vec::new();
    for level in 0..=TOP_LEVEL {
        let mut class: Vec<_> = regions.iter_mut().filter(|region| padded_level(region.size()) == level).collect();
        let cells = |region: &&mut Region| region.size().map(|side| side.div_ceil(1 << level));
        let (extents, places) =
            pack::arrange(&class.iter().map(cells).collect::<Vec<_>>(), (pack::PAGE >> level).max(1));
        let first = pages.len();
        pages.extend(
            extents.into_iter().map(|[width, height]| {
                Page::new(RgbaImage::new(width << level, height << level), old[0].premultiplied)
            }),
        );
        for (region, (page, [x, y])) in class.iter_mut().zip(places) {
            let (picture, [width, height]) = (&mut pages[first + page].levels[0], region.size());
            // Coarser levels would blur into trimmed margins, so those come back.
            let [left, top, ..] = std::mem::take(&mut region.trim).map(u32::from);
            picture::copy(&old[region.page].levels[0], region.rect, picture, [(x << level) + left, (y << level) + top]);
            (region.page, region.rect) = (first + page, [x << level, y << level, width, height]);
            pad(picture, region.rect, level);
        }
        pages[first..].iter_mut().for_each(|page| generate(page, level, true));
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
