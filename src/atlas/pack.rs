//! Packs loose pictures into pages. They need no gutters, because sampling is clamped to each image.

use etagere::{AtlasAllocator, size2};
use image::RgbaImage;

/// The largest texture that every device allows.
const PAGE: u32 = 4096;

/// A page's index, and the left, top, width and height in it.
type Place = (usize, [u32; 4]);

/// The pages, each cut to what it holds, and the place of each picture.
pub fn pack(pictures: &[RgbaImage]) -> (Vec<RgbaImage>, Vec<Place>) {
    let mut tallest_first: Vec<_> = pictures.iter().enumerate().collect();
    tallest_first.sort_by_key(|(_, picture)| std::cmp::Reverse(picture.height()));

    let mut places = vec![(0, [0; 4]); pictures.len()];
    let mut extents = Vec::new();
    let mut open: Option<(usize, AtlasAllocator)> = None;
    for (index, picture) in tallest_first {
        let (width, height) = picture.dimensions();
        let take = |(page, space): &mut (usize, AtlasAllocator)| {
            let corner = space.allocate(size2(width as i32, height as i32))?.rectangle.min;
            Some((*page, corner.x as u32, corner.y as u32))
        };
        let (page, x, y) = open.as_mut().and_then(take).unwrap_or_else(|| {
            let mut fresh = (extents.len(), AtlasAllocator::new(size2(PAGE as i32, PAGE as i32)));
            extents.push((0, 0));
            // A picture too large for a page gets one of its own.
            let place = take(&mut fresh);
            let alone = (fresh.0, 0, 0);
            open = place.map(|_| fresh).or(open.take());
            place.unwrap_or(alone)
        });
        extents[page] = (extents[page].0.max(x + width), extents[page].1.max(y + height));
        places[index] = (page, [x, y, width, height]);
    }

    let mut pages: Vec<_> = extents.into_iter().map(|(width, height)| RgbaImage::new(width, height)).collect();
    for (picture, &(page, [x, y, ..])) in pictures.iter().zip(&places) {
        image::imageops::replace(&mut pages[page], picture, x.into(), y.into());
    }
    (pages, places)
}
