//! Naming an atlas's images, and finding them by name.

use super::page::{Content, Page};
use super::region::Region;
use super::{Atlas, ImageInfo};
use crate::{Error, Result, limits};
use glam::Vec2;

/// A grid of equal cells over a texture, for [`Atlas::grid`]. All its measures are in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    /// A cell's width and height.
    pub cell: [u32; 2],
    /// The space left of and above the first cell.
    pub margin: u32,
    /// The space between cells.
    pub spacing: u32,
}

impl Grid {
    /// A grid of cells of this size, with no margin or spacing.
    pub fn new(cell: [u32; 2]) -> Self {
        Self { cell, ..Self::default() }
    }
}

impl Atlas {
    /// Adds a named image from a rectangle of the first texture: left, top, width and height in pixels.
    pub fn region(mut self, name: impl Into<String>, rect: [u32; 4]) -> Result<Self> {
        self.add_region(name.into(), 0, rect)?;
        Ok(self)
    }

    /// Adds an image for each whole cell of a grid over the first texture, row by row. Each name is `prefix` followed
    /// by a number, counted from 0.
    pub fn grid(mut self, prefix: &str, grid: Grid) -> Result<Self> {
        let Grid { cell: [width, height], margin, spacing } = grid;
        let [page_width, page_height] = self.pages[0].size;
        let starts = |side: u32, cell: u32| {
            let last = side.checked_sub(cell).filter(|&last| cell > 0 && last >= margin)?;
            Some((margin..=last).step_by(cell.saturating_add(spacing) as usize))
        };
        let (Some(columns), Some(rows)) = (starts(page_width, width), starts(page_height, height)) else {
            let cells = format!("{width}x{height} cell with a margin of {margin}");
            return Err(Error::Size(format!("no {cells} fits a {page_width}x{page_height} image")));
        };
        Error::check_limit("images", columns.clone().count() * rows.clone().count(), limits::IMAGES)?;
        for (index, (x, y)) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))).enumerate() {
            self.add_region(format!("{prefix}{index}"), 0, [x, y, width, height])?;
        }
        Ok(self)
    }

    /// Sets the point about which an image is placed, turned and flipped, as a fraction of its size.
    pub fn pivot(mut self, name: &str, pivot: impl Into<Vec2>) -> Result<Self> {
        let index = self.index_of(name)?;
        self.regions[index].pivot = pivot.into();
        Ok(self)
    }

    /// Sets the pivot of all images, and of those that are added later. `[0.5, 1.0]` stands a sheet of units on their feet.
    #[must_use]
    pub fn pivots(mut self, pivot: impl Into<Vec2>) -> Self {
        self.new_pivot = pivot.into();
        for region in &mut self.regions {
            region.pivot = self.new_pivot;
        }
        self
    }

    /// Sets the borders that keep their size when an image is nine-sliced: left, top, right and bottom, in pixels.
    pub fn slices(mut self, name: &str, borders @ [left, top, right, bottom]: [u16; 4]) -> Result<Self> {
        let index = self.index_of(name)?;
        let [width, height] = self.regions[index].size();
        if u32::from(left) + u32::from(right) >= width || u32::from(top) + u32::from(bottom) >= height {
            return Err(Error::OutOfBounds(format!(
                "the borders {borders:?} leave no middle in a {width}x{height} image"
            )));
        }
        self.regions[index].slices = borders;
        Ok(self)
    }

    /// The names of the atlas's images, in the order in which they were defined. A lone image's name is empty.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.regions.iter().map(|region| region.name.as_str())
    }

    /// The name, size, pivot and borders of each image, in the order of [`Self::names`].
    pub fn images(&self) -> impl ExactSizeIterator<Item = ImageInfo<'_>> {
        self.regions.iter().map(Region::info)
    }

    /// The index of the image that has this name.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        if self.names.is_empty() { name.is_empty().then_some(0) } else { self.find_named(name) }
    }

    fn find_named(&self, name: &str) -> Option<usize> {
        let found = self.names.get(name);
        // Images are named after files, whose accents a Mac may have stored apart from their letters.
        #[cfg(feature = "formats")]
        let found = found.or_else(|| {
            use unicode_normalization::UnicodeNormalization;
            self.names.get(&String::from_iter(name.nfc())).or_else(|| self.names.get(&String::from_iter(name.nfd())))
        });
        found.copied()
    }

    /// As [`Self::find`], with an error that lists some of the names that the atlas has.
    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            if self.names.is_empty() {
                return Error::UnknownImage(format!("{name:?}: the atlas is a lone image, with no regions"));
            }
            let some: Vec<_> = self.names().take(6).collect();
            Error::UnknownImage(match self.regions.len() - some.len() {
                0 => format!("{name:?}: the atlas has {some:?}"),
                more => format!("{name:?}: the atlas has {some:?} and {more} more"),
            })
        })
    }

    /// Adds a named image. The first one replaces a lone image.
    pub(super) fn add_region(
        &mut self,
        name: String,
        page: usize,
        rect @ [x, y, width, height]: [u32; 4],
    ) -> Result<()> {
        let Page { size: [page_width, page_height], ref content, .. } = *self.pages[page];
        if self.moved || self.pages[page].is_padded() || matches!(content, Content::Target { follows: true, .. }) {
            let kinds = "a screen target, or an atlas that was repacked";
            return Err(Error::Unchangeable(format!("region {name:?} cannot be added to {kinds}")));
        }
        if width.min(height) == 0 || x.saturating_add(width) > page_width || y.saturating_add(height) > page_height {
            let region = format!("region {name:?} ({width}x{height} at {x}, {y})");
            return Err(Error::OutOfBounds(format!(
                "{region} is empty or leaves its {page_width}x{page_height} image"
            )));
        }
        if self.names.is_empty() {
            self.regions.clear();
            self.analyses.clear();
        }
        Error::check_limit("images", self.regions.len() + 1, limits::IMAGES)?;
        if self.names.insert(name.clone(), self.regions.len()).is_some() {
            return Err(Error::DuplicateName(name));
        }
        self.regions.push(Region { pivot: self.new_pivot, ..Region::new(name, page, rect) });
        Ok(())
    }
}
