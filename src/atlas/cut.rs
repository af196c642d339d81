//! Makes an atlas of what a packer left: images that are trimmed, turned, and spread over pages.

use super::page::Page;
use super::region::Region;
use super::{Atlas, pack, picture};
use crate::{Error, Result, limits};
use glam::{I64Vec2, UVec2, Vec2};
use image::RgbaImage;
use rayon::prelude::*;
use std::collections::HashMap;

/// More pages than this are frames of their own, which would use up the textures.
const FEW_PAGES: usize = 64;

/// The texels of an image in a page.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stored {
    pub page: usize,
    /// The top left of the room that it takes there.
    pub corner: UVec2,
    /// Its size when upright.
    pub size: UVec2,
    /// Quarter turns clockwise by which it was stored.
    pub turns: u8,
}

impl Stored {
    pub fn upright(page: usize, [x, y, width, height]: [u32; 4]) -> Self {
        Self { page, corner: [x, y].into(), size: [width, height].into(), turns: 0 }
    }

    /// The size of its room in the page.
    fn room(&self) -> UVec2 {
        if self.turns % 2 == 1 { [self.size.y, self.size.x].into() } else { self.size }
    }

    /// Where one of its upright texels lies in the page.
    fn place(&self, UVec2 { x, y }: UVec2) -> UVec2 {
        let [right, bottom] = [self.size.x - 1 - x, self.size.y - 1 - y];
        self.corner + UVec2::from([[x, y], [bottom, x], [right, bottom], [y, right]][usize::from(self.turns % 4)])
    }

    fn copy(&self, from: &RgbaImage, to: &mut RgbaImage, corner: UVec2) {
        if self.turns == 0 {
            return picture::copy(from, [self.corner.x, self.corner.y, self.size.x, self.size.y], to, corner.into());
        }
        for y in 0..self.size.y {
            for x in 0..self.size.x {
                to[(corner.x + x, corner.y + y)] = from[self.place([x, y].into()).into()];
            }
        }
    }
}

/// An image as a file describes it.
#[derive(Clone)]
pub struct Cut {
    pub name: String,
    pub stored: Stored,
    /// Where the stored part lies in the whole image.
    pub offset: I64Vec2,
    /// The whole image's size.
    pub size: UVec2,
    /// A fraction of that.
    pub pivot: Option<Vec2>,
    /// Left, top, right and bottom.
    pub slices: [u32; 4],
    /// Texels to a world unit.
    pub scale: f32,
}

impl Cut {
    /// An image that was not trimmed.
    pub fn new(name: impl Into<String>, stored: Stored) -> Self {
        let (offset, size) = (I64Vec2::ZERO, stored.size);
        Self { name: name.into(), stored, offset, size, pivot: None, slices: [0; 4], scale: 1.0 }
    }

    /// A rectangle of the whole image, as an image of its own. It may reach past it.
    pub fn part(&self, name: String, corner: I64Vec2, size: UVec2) -> Self {
        Self { offset: self.offset - corner, size, scale: self.scale, ..Self::new(name, self.stored) }.clipped()
    }

    /// Without the stored texels that lie outside the whole image.
    pub fn clipped(self) -> Self {
        let within = |at: I64Vec2| at.clamp(I64Vec2::ZERO, self.stored.size.as_i64vec2()).as_uvec2();
        let (start, end) = (within(-self.offset), within(self.size.as_i64vec2() - self.offset));
        if start.cmpge(end).any() {
            return Self { stored: Stored { size: UVec2::ZERO, ..self.stored }, offset: I64Vec2::ZERO, ..self };
        }
        let corner = self.stored.place(start).min(self.stored.place(end - 1));
        let stored = Stored { corner, size: end - start, ..self.stored };
        Self { stored, offset: self.offset + start.as_i64vec2(), ..self }
    }

    /// Fails unless it makes sense in a page of this size.
    pub fn check(&self, page: [u32; 2]) -> Result<()> {
        let (UVec2 { x, y }, room) = (self.stored.corner, self.stored.room());
        picture::check_size(self.size.into())?;
        Err(Error::OutOfBounds(match self.slices.map(u64::from) {
            _ if self.stored.corner.saturating_add(room).cmpgt(page.into()).any() => {
                format!("{}x{} at {x}, {y} leaves its {}x{} page", room.x, room.y, page[0], page[1])
            }
            _ if self.size.max_element() > u16::MAX.into() => "it is over 65,535 pixels a side".into(),
            _ if !(self.scale.is_normal() && self.scale > 0.0) => format!("its scale is {}", self.scale),
            [left, top, right, bottom] if left + right > self.size.x.into() || top + bottom > self.size.y.into() => {
                format!("the borders {:?} overlap in a {}x{} image", self.slices, self.size.x, self.size.y)
            }
            _ => return Ok(()),
        }))
    }

    /// Left, top, right and bottom.
    fn margins(&self) -> [u32; 4] {
        let (before, after) = (self.offset.as_uvec2(), self.size - self.stored.size - self.offset.as_uvec2());
        [before.x, before.y, after.x, after.y]
    }
}

/// Moves all images to new pages, upright, and with a clear line along each trimmed side.
fn repack(old: &[Page], cuts: &[Cut], regions: &mut [Region]) -> Result<Vec<Page>> {
    // Packers store equal images once.
    let (mut index_of, mut unique) = (HashMap::new(), Vec::new());
    let mut intern = |cut: &Cut| {
        let key = (cut.stored, cut.margins().map(|margin| margin.min(1)));
        *index_of.entry(key).or_insert_with(|| (unique.len(), unique.push(key)).0)
    };
    let indices: Vec<_> = cuts.iter().map(&mut intern).collect();
    let lined = |(stored, [left, top, right, bottom]): &(Stored, [u32; 4])| {
        [left + stored.size.x + right, top + stored.size.y + bottom]
    };
    let sizes: Vec<_> = unique.iter().map(lined).collect();
    let bytes = sizes.iter().map(|&[width, height]| width as usize * height as usize * 4).sum();
    Error::check_limit("decoded bytes", bytes, limits::DECODED_BYTES)?;

    let (extents, places) = pack::arrange(&sizes, pack::PAGE);
    for (region, index) in regions.iter_mut().zip(indices) {
        let ((page, [x, y]), [width, height]) = (places[index], sizes[index]);
        (region.page, region.rect) = (page, [x, y, width, height]);
    }
    let fill = |(page, [width, height]): (usize, [u32; 2])| {
        let mut picture = RgbaImage::new(width, height);
        for ((stored, [left, top, ..]), (_, [x, y])) in unique.iter().zip(&places).filter(|(_, at)| at.0 == page) {
            stored.copy(&old[stored.page].levels[0], &mut picture, [x + left, y + top].into());
        }
        Page::new(picture, old[0].premultiplied)
    };
    Ok(extents.into_par_iter().enumerate().map(fill).collect())
}

impl Atlas {
    /// Takes cuts that were checked and clipped, with names that differ. Its pages stay as they are, unless an image is
    /// trimmed or turned.
    pub(crate) fn from_cuts(mut pages: Vec<Page>, cuts: &[Cut]) -> Result<Self> {
        if cuts.is_empty() {
            return Err(Error::damaged("it defines no image"));
        }
        Error::check_limit("images", cuts.len(), limits::IMAGES)?;
        // Images may move from one page to another, so all pages must hold the same kind of alpha.
        if pages.iter().any(|page| page.premultiplied) {
            pages.iter_mut().for_each(Page::premultiply);
        }
        let region = |cut: &Cut| {
            let Stored { page, corner, size, .. } = cut.stored;
            Region {
                trim: cut.margins().map(|margin| margin.saturating_sub(1) as u16),
                unit: cut.scale.recip(),
                pivot: cut.pivot.unwrap_or(Vec2::splat(0.5)),
                slices: cut.slices.map(|border| border as u16),
                ..Region::new(cut.name.clone(), page, [corner.x, corner.y, size.x, size.y])
            }
        };
        let mut regions: Vec<_> = cuts.iter().map(region).collect();
        let moved =
            cuts.iter().any(|cut| cut.stored.turns != 0 || cut.stored.size != cut.size) || pages.len() > FEW_PAGES;
        if moved {
            pages = repack(&pages, cuts, &mut regions)?;
        }
        let names = cuts.iter().map(|cut| cut.name.clone()).zip(0..).collect();
        Ok(Self { regions, names, moved, ..Self::of_pages(pages) })
    }

    /// Lets its first image be named as a lone image is.
    pub(crate) fn also_lone(mut self) -> Self {
        self.names.entry(String::new()).or_insert(0);
        self
    }
}
