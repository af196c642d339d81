//! Textures with named images, on the CPU.

pub(crate) mod field;
mod pack;
pub(crate) mod picture;

use crate::{Error, Result, limits};
use glam::Vec2;
use image::RgbaImage;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// How texels are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    /// Blend the four nearest texels.
    #[default]
    Linear,
    /// Take the nearest texel, for pixel art.
    Nearest,
}

/// Equal cells that tile a texture, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    /// A cell's width and height.
    pub cell: [u32; 2],
    /// The space left of and above the first cell.
    pub margin: u32,
    /// The space between cells.
    pub spacing: u32,
}

impl Grid {
    /// Cells of this size with nothing around them.
    pub fn new(cell: [u32; 2]) -> Self {
        Self { cell, ..Self::default() }
    }
}

/// Where an image lies.
#[derive(Clone)]
pub(crate) struct Region {
    pub name: String,
    pub page: usize,
    /// Left, top, width and height.
    pub rect: [u32; 4],
    pub pivot: Vec2,
}

/// One or more textures with named images in them. Until it is given regions, it is one image that fills it.
///
/// ```
/// # use throng::{Atlas, Filter, Grid};
/// let atlas = Atlas::from_rgba([32, 16], vec![255; 32 * 16 * 4])?
///     .filter(Filter::Nearest)
///     .grid("walk_", Grid::new([16, 16]))?
///     .region("head", [4, 0, 8, 8])?;
/// assert!(atlas.names().eq(["walk_0", "walk_1", "head"]));
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone)]
pub struct Atlas {
    /// Premultiplied.
    pub(crate) pages: Vec<Arc<RgbaImage>>,
    /// Never empty.
    pub(crate) regions: Vec<Region>,
    pub(crate) filter: Filter,
    /// Empty while the atlas is a lone image.
    names: HashMap<String, usize>,
}

impl Atlas {
    /// Reads a PNG file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_picture(picture::load(path.as_ref())?)
    }

    /// Takes rows of straight-alpha sRGB pixels, top first, four bytes each.
    pub fn from_rgba([width, height]: [u32; 2], bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let bytes = bytes.into();
        let (got, wanted) = (bytes.len(), u128::from(width) * u128::from(height) * 4);
        let picture = RgbaImage::from_raw(width, height, bytes).filter(|_| got as u128 == wanted);
        let mismatch = || Error::Invalid(format!("a {width}x{height} RGBA image takes {wanted} bytes, not {got}"));
        Self::from_picture(picture.ok_or_else(mismatch)?)
    }

    /// Takes a straight-alpha picture.
    pub fn from_picture(picture: RgbaImage) -> Result<Self> {
        picture::check_size(picture.dimensions().into())?;
        let rect = [0, 0, picture.width(), picture.height()];
        let mut atlas = Self::of_pages(vec![picture]);
        atlas.regions.push(Region { name: String::new(), page: 0, rect, pivot: Vec2::splat(0.5) });
        Ok(atlas)
    }

    /// Packs named straight-alpha pictures into as few textures as will hold them.
    pub fn pack(pictures: impl IntoIterator<Item = (String, RgbaImage)>) -> Result<Self> {
        let (names, pictures): (Vec<_>, Vec<_>) = pictures.into_iter().unzip();
        if pictures.is_empty() {
            return Err(Error::Invalid("an atlas needs at least one image".into()));
        }
        pictures.iter().try_for_each(|picture| picture::check_size(picture.dimensions().into()))?;
        let (pages, places) = pack::pack(&pictures);
        let mut atlas = Self::of_pages(pages);
        names.into_iter().zip(places).try_for_each(|(name, (page, rect))| atlas.add_region(name, page, rect))?;
        Ok(atlas)
    }

    fn of_pages(pages: Vec<RgbaImage>) -> Self {
        let pages = pages.into_iter().map(|page| Arc::new(picture::premultiplied(page))).collect();
        Self { pages, regions: Vec::new(), filter: Filter::default(), names: HashMap::new() }
    }

    /// Sets the filter of all its images.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Names a rectangle of the first texture: left, top, width and height in pixels.
    pub fn region(mut self, name: impl Into<String>, rect: [u32; 4]) -> Result<Self> {
        self.add_region(name.into(), 0, rect)?;
        Ok(self)
    }

    /// Names each whole cell of a grid over the first texture, row by row: `prefix` and a number from 0.
    pub fn grid(mut self, prefix: &str, grid: Grid) -> Result<Self> {
        let Grid { cell: [width, height], margin, spacing } = grid;
        let size = self.pages[0].dimensions();
        let starts = |side: u32, cell: u32| {
            let last = side.checked_sub(cell).filter(|&last| cell > 0 && last >= margin)?;
            Some((margin..=last).step_by(cell.saturating_add(spacing) as usize))
        };
        let (Some(columns), Some(rows)) = (starts(size.0, width), starts(size.1, height)) else {
            let cells = format!("{width}x{height} cell with a margin of {margin}");
            return Err(Error::Invalid(format!("no {cells} fits a {}x{} image", size.0, size.1)));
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

    /// The names of its images, in the order in which they were defined. A lone image's name is empty.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.regions.iter().map(|region| region.name.as_str())
    }

    /// Whether any image is less than its whole texture.
    pub(crate) fn has_parts(&self) -> bool {
        self.regions.iter().any(|region| (region.rect[2], region.rect[3]) != self.pages[region.page].dimensions())
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        let lone = (self.names.is_empty() && name.is_empty()).then_some(0);
        lone.or_else(|| self.names.get(name).copied()).ok_or_else(|| {
            let some: Vec<_> = self.names().take(6).collect();
            Error::UnknownImage(match self.regions.len() - some.len() {
                _ if self.names.is_empty() => format!("{name:?}: the atlas is a lone image, with no regions"),
                0 => format!("{name:?}: the atlas has {some:?}"),
                more => format!("{name:?}: the atlas has {some:?} and {more} more"),
            })
        })
    }

    fn add_region(&mut self, name: String, page: usize, rect @ [x, y, width, height]: [u32; 4]) -> Result<()> {
        let (page_width, page_height) = self.pages[page].dimensions();
        if width.min(height) == 0 || x.saturating_add(width) > page_width || y.saturating_add(height) > page_height {
            let region = format!("region {name:?} ({width}x{height} at {x}, {y})");
            return Err(Error::Invalid(format!("{region} is empty or leaves its {page_width}x{page_height} image")));
        }
        if self.names.is_empty() {
            self.regions.clear();
        }
        Error::check_limit("images", self.regions.len() + 1, limits::IMAGES)?;
        if self.names.insert(name.clone(), self.regions.len()).is_some() {
            return Err(Error::Invalid(format!("the atlas has two images named {name:?}")));
        }
        self.regions.push(Region { name, page, rect, pivot: Vec2::splat(0.5) });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blank(width: u32, height: u32) -> Atlas {
        Atlas::from_picture(RgbaImage::new(width, height)).unwrap()
    }

    fn refusal(result: Result<Atlas>) -> String {
        result.err().unwrap().to_string()
    }

    #[test]
    fn a_grid_names_whole_cells_row_by_row() {
        let atlas = blank(23, 14).grid("t", Grid { cell: [8, 4], margin: 1, spacing: 2 }).unwrap();
        let rects: Vec<_> = atlas.regions.iter().map(|region| region.rect).collect();
        assert_eq!(rects, [[1, 1, 8, 4], [11, 1, 8, 4], [1, 7, 8, 4], [11, 7, 8, 4]]);
        assert_eq!(atlas.index_of("t3").unwrap(), 3);
    }

    #[test]
    fn impossible_sizes_and_names_are_refused_with_the_cause() {
        assert!(refusal(Atlas::from_rgba([2, 2], vec![0; 17])).contains("takes 16 bytes, not 17"));
        assert!(refusal(Atlas::from_rgba([0, 2], vec![])).contains("0x2"));
        assert!(refusal(Atlas::from_rgba([u32::MAX; 2], vec![])).contains("not 0"));
        assert!(refusal(blank(4, 4).region("a", [2, 0, u32::MAX, 1])).contains("leaves its 4x4 image"));
        assert!(refusal(blank(4, 4).grid("", Grid::new([0, 1]))).contains("no 0x1 cell"));
        assert!(refusal(blank(4, 4).grid("", Grid::new([5, 1]))).contains("no 5x1 cell"));
        assert!(refusal(blank(1001, 1000).grid("", Grid::new([1, 1]))).contains("too many images"));
        assert!(
            refusal(blank(4, 4).region("a", [0, 0, 1, 1]).unwrap().region("a", [0, 0, 1, 1])).contains("two images")
        );
        assert!(refusal(blank(4, 4).pivot("a", [0.0, 0.0])).contains("unknown image: \"a\""));
    }

    #[test]
    fn packing_keeps_every_picture_whole() {
        let sizes = (1..200).map(|i| (i * 37 % 601 + 1, i * 91 % 701 + 1)).chain([(5000, 3)]);
        let picture = |(i, (w, h))| RgbaImage::from_fn(w, h, |x, y| [i as u8, x as u8, y as u8, 255].into());
        let pictures: Vec<_> = sizes.enumerate().map(picture).collect();
        let atlas =
            Atlas::pack(pictures.iter().enumerate().map(|(i, picture)| (i.to_string(), picture.clone()))).unwrap();
        assert!((2..6).contains(&atlas.pages.len()), "{} pages", atlas.pages.len());
        for (region, picture) in atlas.regions.iter().zip(&pictures) {
            let [x, y, width, height] = region.rect;
            assert!(image::imageops::crop_imm(&*atlas.pages[region.page], x, y, width, height).to_image() == *picture);
        }
    }
}
