//! Packs loose pictures into pages. They need no gutters, because sampling is clamped to each image.

use etagere::{AtlasAllocator, size2};

/// The largest texture that every device allows.
pub const PAGE: u32 = 4096;

/// A page's index, and the left and top in it.
type Place = (usize, [u32; 2]);

/// The sizes of square pages of this `side`, each cut to what it holds, and the place of each rectangle.
pub fn arrange(sizes: &[[u32; 2]], side: u32) -> (Vec<[u32; 2]>, Vec<Place>) {
    let mut tallest_first: Vec<_> = sizes.iter().enumerate().collect();
    tallest_first.sort_by_key(|(_, size)| std::cmp::Reverse(size[1]));

    let mut places = vec![(0, [0; 2]); sizes.len()];
    let mut extents = Vec::new();
    let mut open: Option<(usize, AtlasAllocator)> = None;
    for (index, &[width, height]) in tallest_first {
        let take = |(page, space): &mut (usize, AtlasAllocator)| {
            let corner = space.allocate(size2(width as i32, height as i32))?.rectangle.min;
            Some((*page, corner.x as u32, corner.y as u32))
        };
        let (page, x, y) = open.as_mut().and_then(take).unwrap_or_else(|| {
            let mut fresh = (extents.len(), AtlasAllocator::new(size2(side as i32, side as i32)));
            extents.push([0, 0]);
            // A picture too large for a page gets one of its own.
            let place = take(&mut fresh);
            let alone = (fresh.0, 0, 0);
            open = place.map(|_| fresh).or(open.take());
            place.unwrap_or(alone)
        });
        extents[page] = [extents[page][0].max(x + width), extents[page][1].max(y + height)];
        places[index] = (page, [x, y]);
    }
    (extents, places)
}
