//! The scene's textures by descriptor index, and which parts of them have yet to be uploaded.

use super::targets::TargetWrite;
use crate::atlas::page::{Content, Page};
use crate::{Error, Patch, Result};
use etagere::{AllocId, AtlasAllocator, size2};
use image::RgbaImage;
use std::sync::Arc;

/// The side of a page that separate images share. It takes 4 MB, which is little for the first image to pay.
const SHARED_SIDE: u32 = 1024;
/// Past this many changed rectangles, their textures are sent whole.
const MANY_PATCHES: usize = 4096;

/// A rectangle of one mip level that has changed since it was uploaded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct StaleRect {
    pub texture: usize,
    pub level: u32,
    /// The left, top, width and height, in texels of that level.
    pub rect: [u32; 4],
}

/// The room that an image has been given in a shared page.
#[derive(Clone, Copy)]
pub struct SharedRoom {
    pub texture: usize,
    /// The left and top of the room, in texels.
    pub corner: [u32; 2],
    id: AllocId,
}

/// A page that separate images share.
struct SharedPage {
    texture: usize,
    allocator: AtlasAllocator,
}

impl SharedPage {
    fn allocate(&mut self, width: u32, height: u32) -> Option<SharedRoom> {
        let room = self.allocator.allocate(size2(width as i32, height as i32))?;
        let corner = room.rectangle.min.to_array().map(|value| value as u32);
        Some(SharedRoom { texture: self.texture, corner, id: room.id })
    }
}

/// The scene's texture table.
#[derive(Default)]
pub struct Textures {
    /// The page at each descriptor index, or `None` where the index is free.
    pub pages: Vec<Option<Arc<Page>>>,
    /// For each descriptor index, whether the device stores the page as half floats.
    pub fine: Vec<bool>,
    free: Vec<usize>,
    /// The indices of the textures that were added, replaced or removed since the last frame.
    pub replaced: Vec<usize>,
    pub stale: Vec<StaleRect>,
    /// What the next frame writes into targets, in order. They are kept until a frame has been recorded whole.
    pub target_writes: Vec<TargetWrite>,
    shared: Vec<SharedPage>,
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
        self.target_writes.retain(|write| write.texture != index);
        self.shorten();
        std::mem::replace(&mut self.pages[index], page)
    }

    /// Keeps the lists of changes short, for a scene that is edited and never drawn.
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
        let page = self.pages[texture].as_mut().ok_or(Error::Stale("atlas"))?;
        let rect = patch.destination(page, area)?;
        if let Content::Target { format, .. } = page.content {
            self.write_target(TargetWrite::of_patch(texture, rect, format, patch));
            return Ok(rect);
        }
        let mark_stale = |level, rect| self.stale.push(StaleRect { texture, level, rect });
        patch.write(Arc::make_mut(page), area, rect, mark_stale);
        self.shorten();
        Ok(rect)
    }

    /// Has the next frame make a write into a target.
    pub fn write_target(&mut self, write: TargetWrite) {
        // A target that is filled again and again before any frame keeps only the last write.
        while self.target_writes.pop_if(|earlier| write.covers(earlier)).is_some() {}
        self.target_writes.push(write);
    }

    /// Copies a plain page into a shared page that is stored in the same way. `None` if the page is too large to share.
    pub fn add_to_shared(&mut self, page: &Page, fine: bool) -> Option<SharedRoom> {
        let picture = &page.levels[0];
        let (width, height) = picture.dimensions();
        if width.max(height) > SHARED_SIDE / 2 {
            return None;
        }
        let is_alike = |shared: &&mut SharedPage| {
            let texels = self.pages[shared.texture].as_ref();
            self.fine[shared.texture] == fine && texels.is_some_and(|texels| texels.premultiplied == page.premultiplied)
        };
        let in_open_page =
            self.shared.iter_mut().rev().filter(is_alike).find_map(|shared| shared.allocate(width, height));
        let room = in_open_page.or_else(|| {
            let blank = Page::new(RgbaImage::new(SHARED_SIDE, SHARED_SIDE), page.premultiplied);
            let texture = self.add(Arc::new(blank), fine);
            let allocator = AtlasAllocator::new(size2(SHARED_SIDE as i32, SHARED_SIDE as i32));
            self.shared.push(SharedPage { texture, allocator });
            self.shared.last_mut()?.allocate(width, height)
        })?;
        let page = Arc::make_mut(self.pages[room.texture].as_mut()?);
        let [x, y] = room.corner;
        image::imageops::replace(&mut page.levels[0], picture, x.into(), y.into());
        self.stale.push(StaleRect { texture: room.texture, level: 0, rect: [x, y, width, height] });
        self.shorten();
        Some(room)
    }

    /// Frees an image's room in a shared page, and drops the page if it is left empty.
    pub fn release(&mut self, room: SharedRoom) {
        let Some(index) = self.shared.iter().position(|shared| shared.texture == room.texture) else { return };
        let allocator = &mut self.shared[index].allocator;
        allocator.deallocate(room.id);
        if allocator.is_empty() {
            self.shared.remove(index);
            self.remove(room.texture);
        }
    }

    /// Declares that the device has none of the textures, so that all are uploaded again.
    pub fn unsync(&mut self) {
        self.stale.clear();
        self.replaced.clear();
        self.replaced.extend(0..self.pages.len());
    }
}
