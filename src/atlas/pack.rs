//! Packs loose pictures into pages. They need no gutters, because sampling is clamped to each image.

use etagere::{AtlasAllocator, size2};

/// The side of the largest texture that every device allows.
pub const PAGE: u32 = 4096;

/// Where one rectangle was put.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// The index of its page.
    pub page: usize,
    /// Its left and top in that page.
    pub corner: [u32; 2],
}

/// The result of [`pack`].
pub struct Packing {
    /// The size of each page, cut down to what the page holds.
    pub page_sizes: Vec<[u32; 2]>,
    /// The placement of each rectangle, in the order in which they were given.
    pub placements: Vec<Placement>,
}

/// A page that rectangles are still being added to.
struct OpenPage {
    index: usize,
    allocator: AtlasAllocator,
}

impl OpenPage {
    fn allocate(&mut self, width: u32, height: u32) -> Option<Placement> {
        let corner = self.allocator.allocate(size2(width as i32, height as i32))?.rectangle.min;
        Some(Placement { page: self.index, corner: [corner.x as u32, corner.y as u32] })
    }
}

/// Packs rectangles of these sizes into pages of at most `side` by `side`. A larger rectangle gets a page of
/// its own.
pub fn pack(sizes: &[[u32; 2]], side: u32) -> Packing {
    let mut tallest_first: Vec<_> = sizes.iter().enumerate().collect();
    tallest_first.sort_by_key(|(_, size)| std::cmp::Reverse(size[1]));

    let mut placements = vec![Placement::default(); sizes.len()];
    let mut page_sizes = Vec::new();
    let mut open: Option<OpenPage> = None;
    for (index, &[width, height]) in tallest_first {
        let placement = open.as_mut().and_then(|page| page.allocate(width, height)).unwrap_or_else(|| {
            let allocator = AtlasAllocator::new(size2(side as i32, side as i32));
            let mut fresh = OpenPage { index: page_sizes.len(), allocator };
            page_sizes.push([0, 0]);
            let Some(placement) = fresh.allocate(width, height) else {
                // The rectangle is too large to share a page, so the earlier page stays open.
                return Placement { page: fresh.index, corner: [0, 0] };
            };
            open = Some(fresh);
            placement
        });
        let [x, y] = placement.corner;
        let [page_width, page_height] = page_sizes[placement.page];
        page_sizes[placement.page] = [page_width.max(x + width), page_height.max(y + height)];
        placements[index] = placement;
    }
    Packing { page_sizes, placements }
}
