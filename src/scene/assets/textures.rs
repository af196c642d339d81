//! The scene's textures by descriptor index, and what the device lacks of them.

use crate::atlas::page::Page;
use crate::{Patch, Result};
use etagere::{AllocId, AtlasAllocator, size2};
use image::RgbaImage;
use std::sync::Arc;

/// The side of a page that loose images share: 4 MB, which is little for the first of them to pay.
const SHARED_SIDE: u32 = 1024;
/// Past this many changed rectangles, their textures are sent whole.
const MANY_PATCHES: usize = 4096;

/// A changed rectangle of one mip level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stale {
    pub texture: usize,
    pub level: u32,
    pub rect: [u32; 4],
}

/// An image's room in a shared page.
#[derive(Clone, Copy)]
pub struct Lease {
    pub texture: usize,
    pub corner: [u32; 2],
    id: AllocId,
}

#[derive(Default)]
pub struct Textures {
    pub pages: Vec<Option<Arc<Page>>>,
    /// By descriptor index: whether the device stores the page as half floats.
    pub fine: Vec<bool>,
    free: Vec<usize>,
    /// Those that have come or gone since the last frame.
    pub replaced: Vec<usize>,
    pub stale: Vec<Stale>,
    shared: Vec<(usize, AtlasAllocator)>,
}

impl Textures {
    pub fn len(&self) -> usize {
        self.pages.len() - self.free.len()
    }

    pub fn get(&self, index: usize) -> Option<&Page> {
        self.pages.get(index)?.as_deref()
    }

    pub fn add(&mut self, page: Arc<Page>, fine: bool) -> usize {
        let index = self.free.pop().unwrap_or_else(|| {
            self.pages.push(None);
            self.fine.push(false);
            self.pages.len() - 1
        });
        self.fine[index] = fine;
        self.set(index, Some(page));
        index
    }

    pub fn remove(&mut self, index: usize) -> Option<Arc<Page>> {
        self.free.push(index);
        self.set(index, None)
    }

    pub fn set(&mut self, index: usize, page: Option<Arc<Page>>) -> Option<Arc<Page>> {
        self.replaced.push(index);
        self.shorten();
        std::mem::replace(&mut self.pages[index], page)
    }

    /// Keeps the lists short for a scene that is edited and never drawn.
    fn shorten(&mut self) {
        if self.stale.len() > MANY_PATCHES {
            self.replaced.extend(self.stale.drain(..).map(|stale| stale.texture));
        }
        if self.replaced.len() > 2 * self.pages.len() {
            self.replaced.sort_unstable();
            self.replaced.dedup();
        }
    }

    /// Writes into the image at `area` of a texture, and returns the rectangle of the patch's level that changed.
    pub fn write(&mut self, texture: usize, area: [u32; 4], patch: Patch<'_>) -> Result<[u32; 4]> {
        let page = self.pages[texture].as_mut().ok_or(crate::Error::Stale("atlas"))?;
        let rect = patch.place(page, area)?;
        patch.write(Arc::make_mut(page), area, rect, |level, rect| self.stale.push(Stale { texture, level, rect }));
        self.shorten();
        Ok(rect)
    }

    /// Copies a plain page into a shared one that is stored in the same way, unless it would take too much of that.
    pub fn lease(&mut self, page: &Page, fine: bool) -> Option<Lease> {
        let picture = &page.levels[0];
        let (width, height) = picture.dimensions();
        if width.max(height) > SHARED_SIDE / 2 {
            return None;
        }
        let take = |(texture, space): &mut (usize, AtlasAllocator)| {
            let room = space.allocate(size2(width as i32, height as i32))?;
            let corner = room.rectangle.min.to_array().map(|value| value as u32);
            Some(Lease { texture: *texture, corner, id: room.id })
        };
        let is_alike = |texture: usize| {
            let shared = self.pages[texture].as_ref();
            self.fine[texture] == fine && shared.is_some_and(|shared| shared.premultiplied == page.premultiplied)
        };
        let lease =
            self.shared.iter_mut().rev().filter(|(texture, _)| is_alike(*texture)).find_map(take).or_else(|| {
                let blank = Page::new(RgbaImage::new(SHARED_SIDE, SHARED_SIDE), page.premultiplied);
                let texture = self.add(Arc::new(blank), fine);
                self.shared.push((texture, AtlasAllocator::new(size2(SHARED_SIDE as i32, SHARED_SIDE as i32))));
                self.shared.last_mut().and_then(take)
            })?;
        let (page, [x, y]) = (Arc::make_mut(self.pages[lease.texture].as_mut()?), lease.corner);
        image::imageops::replace(&mut page.levels[0], picture, x.into(), y.into());
        self.stale.push(Stale { texture: lease.texture, level: 0, rect: [x, y, width, height] });
        self.shorten();
        Some(lease)
    }

    /// Gives the room back, and drops a page that is left empty.
    pub fn release(&mut self, lease: Lease) {
        let Some(index) = self.shared.iter().position(|(texture, _)| *texture == lease.texture) else { return };
        self.shared[index].1.deallocate(lease.id);
        if self.shared[index].1.is_empty() {
            self.shared.remove(index);
            self.remove(lease.texture);
        }
    }

    /// Declares that the device has none of them.
    pub fn unsync(&mut self) {
        self.stale.clear();
        self.replaced.clear();
        self.replaced.extend(0..self.pages.len());
    }
}
