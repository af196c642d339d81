//! Makes an atlas from the output of a texture packer, whose images may be trimmed, turned, packed as polygons, and
//! spread over pages.

use super::pack::{self, Packing, Placement};
use super::page::Page;
use super::polygon::{self, Polygon};
use super::region::Region;
use super::sheet::{Parts, Sheet};
use super::{Atlas, picture};
use crate::{Error, Result, limits};
use glam::{DVec2, I64Vec2, UVec2, Vec2};
use image::RgbaImage;
use rayon::prelude::*;
use std::collections::HashMap;

/// A file with more pages than this is taken to have one for each frame. It is repacked, so that it does not use up the
/// textures.
const FEW_PAGES: usize = 64;

/// Where the texels of an image are stored in a page.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stored {
    pub page: usize,
    /// The top left of the rectangle that the texels take in the page.
    pub corner: UVec2,
    /// The size of that rectangle once it is turned upright.
    pub size: UVec2,
    /// The number of clockwise quarter turns with which the texels were stored.
    pub turns: u8,
}

impl Stored {
    /// Texels that are stored unturned, at this left, top, width and height.
    pub fn upright(page: usize, [x, y, width, height]: [u32; 4]) -> Self {
        Self { page, corner: [x, y].into(), size: [width, height].into(), turns: 0 }
    }

    /// The size of the rectangle as it lies in the page.
    pub fn room(&self) -> UVec2 {
        if self.turns % 2 == 1 { [self.size.y, self.size.x].into() } else { self.size }
    }

    /// Where a texel of the upright image lies in the page.
    fn page_texel(&self, UVec2 { x, y }: UVec2) -> UVec2 {
        let from_right = self.size.x - 1 - x;
        let from_bottom = self.size.y - 1 - y;
        let turned = match self.turns % 4 {
            0 => UVec2::new(x, y),
            1 => UVec2::new(from_bottom, x),
            2 => UVec2::new(from_right, from_bottom),
            _ => UVec2::new(y, from_right),
        };
        self.corner + turned
    }

    /// Where a point of the upright image lies in the page. It need not be within the image.
    pub fn page_point(&self, point: DVec2) -> DVec2 {
        let turn = |offset: DVec2, _| offset.perp();
        let from_centre = (0..self.turns).fold(point - self.size.as_dvec2() / 2.0, turn);
        self.corner.as_dvec2() + self.room().as_dvec2() / 2.0 + from_centre
    }

    /// Copies the texels upright into another picture, with their top left at `corner`.
    fn copy(&self, from: &RgbaImage, to: &mut RgbaImage, corner: UVec2) {
        if self.turns == 0 {
            return picture::copy(from, [self.corner.x, self.corner.y, self.size.x, self.size.y], to, corner.into());
        }
        for y in 0..self.size.y {
            for x in 0..self.size.x {
                to[(corner.x + x, corner.y + y)] = from[self.page_texel([x, y].into()).into()];
            }
        }
    }

    /// Clears the texels that lie outside a polygon, in a copy that has its top left at `corner`.
    fn clear_outside(&self, polygon: &Polygon, copy: &mut RgbaImage, corner: UVec2) {
        let is_covered = polygon.covers(self.corner, self.room());
        for y in 0..self.size.y {
            for x in 0..self.size.x {
                let within = self.page_texel([x, y].into()) - self.corner;
                if !is_covered[within.y as usize * self.room().x as usize + within.x as usize] {
                    copy[(corner.x + x, corner.y + y)].0 = [0; 4];
                }
            }
        }
    }
}

/// An image as an atlas file describes it: a stored rectangle, and that rectangle's place in the whole, untrimmed
/// image.
#[derive(Clone)]
pub struct Cut {
    pub name: String,
    pub stored: Stored,
    /// If it was packed as a polygon, only the stored texels within that are its own.
    pub polygon: Option<Polygon>,
    /// Where the stored part lies in the whole image.
    pub offset: I64Vec2,
    /// The whole image's size.
    pub size: UVec2,
    /// The pivot, as a fraction of the whole image's size.
    pub pivot: Option<Vec2>,
    /// The nine-slice borders: left, top, right and bottom.
    pub slices: [u32; 4],
    /// How many texels make a world unit.
    pub scale: f32,
}

impl Cut {
    /// An image that was not trimmed.
    pub fn new(name: impl Into<String>, stored: Stored) -> Self {
        Self {
            name: name.into(),
            stored,
            polygon: None,
            offset: I64Vec2::ZERO,
            size: stored.size,
            pivot: None,
            slices: [0; 4],
            scale: 1.0,
        }
    }

    /// Makes an image of its own from a rectangle of the whole image. The rectangle may reach past the image's edges.
    pub fn part(&self, name: String, corner: I64Vec2, size: UVec2) -> Self {
        let polygon = self.polygon.clone();
        Self { offset: self.offset - corner, size, scale: self.scale, polygon, ..Self::new(name, self.stored) }
            .clipped()
    }

    /// Drops the stored texels that lie outside the whole image.
    pub fn clipped(self) -> Self {
        let within = |at: I64Vec2| at.clamp(I64Vec2::ZERO, self.stored.size.as_i64vec2()).as_uvec2();
        let start = within(-self.offset);
        let end = within(self.size.as_i64vec2() - self.offset);
        if start.cmpge(end).any() {
            return Self { stored: Stored { size: UVec2::ZERO, ..self.stored }, offset: I64Vec2::ZERO, ..self };
        }
        let corner = self.stored.page_texel(start).min(self.stored.page_texel(end - 1));
        let stored = Stored { corner, size: end - start, ..self.stored };
        Self { stored, offset: self.offset + start.as_i64vec2(), ..self }
    }

    /// Fails unless the cut fits a page of this size, and its size, scale and borders are valid.
    pub fn check(&self, page: [u32; 2]) -> Result<()> {
        picture::check_size(self.size.into())?;
        let refuse = |message: String| Err(Error::OutOfBounds(message));
        let UVec2 { x, y } = self.stored.corner;
        let room = self.stored.room();
        if self.stored.corner.saturating_add(room).cmpgt(page.into()).any() {
            return refuse(format!("{}x{} at {x}, {y} leaves its {}x{} page", room.x, room.y, page[0], page[1]));
        }
        if self.size.max_element() > u16::MAX.into() {
            return refuse("it is over 65,535 pixels a side".into());
        }
        if !(self.scale.is_normal() && self.scale > 0.0) {
            return refuse(format!("its scale is {}", self.scale));
        }
        let [left, top, right, bottom] = self.slices.map(u64::from);
        if left + right > self.size.x.into() || top + bottom > self.size.y.into() {
            return refuse(format!("the borders {:?} overlap in a {}x{} image", self.slices, self.size.x, self.size.y));
        }
        Ok(())
    }

    /// The margins that were trimmed off: left, top, right and bottom.
    fn margins(&self) -> [u32; 4] {
        let before = self.offset.as_uvec2();
        let after = self.size - self.stored.size - before;
        [before.x, before.y, after.x, after.y]
    }
}

/// Stored texels, with the clear lines that repacking adds around them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bordered<'a> {
    stored: Stored,
    polygon: Option<&'a Polygon>,
    /// The width of the line at the left, top, right and bottom: 1 on a trimmed side, and otherwise 0.
    lines: [u32; 4],
}

impl Bordered<'_> {
    fn size(&self) -> [u32; 2] {
        let [left, top, right, bottom] = self.lines;
        [left + self.stored.size.x + right, top + self.stored.size.y + bottom]
    }
}

/// Moves all images to new pages, upright, and with a clear line along each trimmed side. What lies outside an
/// image's polygon is left clear.
fn repack<'a>(old: &[Page], cuts: &'a [Cut], regions: &mut [Region]) -> Result<Vec<Page>> {
    // Packers store equal images once, and so does this.
    let mut index_of = HashMap::new();
    let mut unique = Vec::new();
    let mut intern = |cut: &'a Cut| {
        let lines = cut.margins().map(|margin| margin.min(1));
        let bordered = Bordered { stored: cut.stored, polygon: cut.polygon.as_ref(), lines };
        *index_of.entry(bordered).or_insert_with(|| {
            unique.push(bordered);
            unique.len() - 1
        })
    };
    let indices: Vec<_> = cuts.iter().map(&mut intern).collect();
    let sizes: Vec<_> = unique.iter().map(Bordered::size).collect();
    let bytes = sizes.iter().map(|&[width, height]| width as usize * height as usize * 4).sum();
    Error::check_limit("decoded bytes", bytes, limits::DECODED_BYTES)?;
    let rows = unique.iter().filter_map(|image| Some(image.polygon?.rows(image.stored.room().y))).sum();
    Error::check_limit("rows of texels in the triangles of its polygons", rows, polygon::MAX_ROWS)?;

    let Packing { page_sizes, placements } = pack::pack(&sizes, pack::PAGE);
    for (region, index) in regions.iter_mut().zip(indices) {
        let Placement { page, corner: [x, y] } = placements[index];
        let [width, height] = sizes[index];
        region.page = page;
        region.rect = [x, y, width, height];
    }
    let fill = |(page, [width, height]): (usize, [u32; 2])| {
        let mut picture = RgbaImage::new(width, height);
        for (bordered, placement) in unique.iter().zip(&placements).filter(|(_, placement)| placement.page == page) {
            let Bordered { stored, polygon, lines: [left, top, ..] } = *bordered;
            let corner = UVec2::from(placement.corner) + UVec2::new(left, top);
            stored.copy(&old[stored.page].levels[0], &mut picture, corner);
            if let Some(polygon) = polygon {
                stored.clear_outside(polygon, &mut picture, corner);
            }
        }
        Page::new(picture, old[0].premultiplied)
    };
    Ok(page_sizes.into_par_iter().enumerate().map(fill).collect())
}

impl Atlas {
    /// Makes an atlas of cuts that were checked and clipped, and whose names differ. The pages stay as they are, unless
    /// an image is trimmed, turned or a polygon, or there are very many pages.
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
        let must_move = |cut: &Cut| cut.stored.turns != 0 || cut.stored.size != cut.size || cut.polygon.is_some();
        let moved = cuts.iter().any(must_move) || pages.len() > FEW_PAGES;
        let first_sheet = moved.then(|| Sheet::new(pages.iter().map(|page| page.size), Parts::Cuts(cuts.to_vec())));
        if moved {
            pages = repack(&pages, cuts, &mut regions)?;
        }
        let names = cuts.iter().map(|cut| cut.name.clone()).zip(0..).collect();
        Ok(Self { regions, names, moved, first_sheet, ..Self::of_pages(pages) })
    }

    /// Lets the empty name, which a lone image has, find the first image.
    pub(crate) fn also_lone(mut self) -> Self {
        self.names.entry(String::new()).or_insert(0);
        self
    }
}
