//! Atlases: textures with named images in them, as the CPU keeps them. A *page* is one texture of an atlas, and a
//! *region* is where one image lies in a page.

mod animation;
pub(crate) mod color_profile;
#[cfg(feature = "formats")]
pub(crate) mod cut;
pub(crate) mod faint;
pub(crate) mod field;
pub(crate) mod finish;
pub(crate) mod ktx;
mod load;
mod mips;
mod names;
pub(crate) mod pack;
pub(crate) mod page;
mod patch;
pub(crate) mod picture;
#[cfg(feature = "formats")]
pub(crate) mod polygon;
pub(crate) mod region;
mod sampling;
#[cfg(feature = "formats")]
pub(crate) mod shared;
mod sheet;

pub use animation::{Animation, Direction};
pub use names::Grid;
pub use page::Format;
pub use patch::Patch;
pub use region::ImageInfo;
pub use sampling::{Filter, Wrap};

use crate::{Error, Result, abi};
use finish::ImageAnalysis;
use glam::Vec2;
use image::RgbaImage;
use pack::{Packing, Placement};
use page::{Content, Page};
use region::Region;
use sheet::Sheet;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

/// One or more textures with named images in them. An atlas that has not been given regions is a *lone image*: one
/// image with an empty name, which fills the texture.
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
    pub(crate) pages: Vec<Arc<Page>>,
    /// Where each image lies. There is always at least one.
    pub(crate) regions: Vec<Region>,
    pub(crate) filter: Filter,
    /// Whether the texels may have been premultiplied by another program, and so may be brighter than their alpha.
    pub(crate) premultiplied_elsewhere: bool,
    /// Whether the atlas belongs to the glyph cache, so that its being in a scene says nothing of what that scene
    /// shows.
    pub(crate) is_cached: bool,
    /// Whether the images were repacked, and no longer lie where the atlas's file had them.
    pub(crate) moved: bool,
    /// Where the images lay before they were repacked, if they were.
    first_sheet: Option<Arc<Sheet>>,
    pub(crate) animations: Vec<Animation>,
    /// The analysis of each image, if that was done ahead of joining a scene.
    analyses: Vec<ImageAnalysis>,
    /// Whether mip levels are to be generated as the atlas joins a scene.
    wants_mips: bool,
    /// The pivot that images get as they are added.
    new_pivot: Vec2,
    /// The index in `regions` of each name. It is empty while the atlas is a lone image.
    names: HashMap<String, usize>,
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atlas")
            .field("page_sizes", &Vec::from_iter(self.pages.iter().map(|page| page.size)))
            .field("images", &self.regions.len())
            .field("animations", &self.animations.len())
            .field("filter", &self.filter)
            .finish_non_exhaustive()
    }
}

impl Atlas {
    /// Makes a lone image from rows of straight-alpha sRGB pixels, top row first, with four bytes for each pixel.
    pub fn from_rgba([width, height]: [u32; 2], bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let bytes = bytes.into();
        let got = bytes.len();
        let wanted = u128::from(width) * u128::from(height) * 4;
        let picture = RgbaImage::from_raw(width, height, bytes).filter(|_| got as u128 == wanted);
        let mismatch = || Error::Size(format!("a {width}x{height} RGBA image takes {wanted} bytes, not {got}"));
        Self::from_picture(picture.ok_or_else(mismatch)?)
    }

    /// Makes a lone image from a straight-alpha picture.
    pub fn from_picture(picture: RgbaImage) -> Result<Self> {
        picture::check_size(picture.dimensions().into())?;
        Ok(Self::lone(Page::straight(picture)))
    }

    /// Makes a lone image from straight-alpha mip levels, finest first. Each level must be half the size of the one
    /// before, rounded down.
    pub fn from_levels(levels: impl IntoIterator<Item = RgbaImage>) -> Result<Self> {
        let levels: Vec<_> = levels.into_iter().collect();
        Self::check_levels(&levels)?;
        Ok(Self::lone(Page::with_levels(levels, false)))
    }

    fn check_levels(levels: &[RgbaImage]) -> Result<()> {
        let size = levels.first().map_or([0, 0], |first| first.dimensions().into());
        picture::check_size(size)?;
        Error::check_limit("mip levels", levels.len(), mips::last_level(size) as usize + 1)?;
        for (level, picture) in (0..).zip(levels) {
            let [width, height] = mips::level_size(size, level);
            if picture.dimensions() != (width, height) {
                let got = format!("{}x{}", picture.width(), picture.height());
                return Err(Error::Size(format!("mip level {level} must be {width}x{height}, not {got}")));
            }
        }
        Ok(())
    }

    /// As [`Self::from_levels`], for an image that is [filtered and tinted in linear light](Page::is_srgb).
    #[cfg(feature = "bevy")]
    pub(crate) fn from_srgb_levels(levels: Vec<RgbaImage>) -> Result<Self> {
        Self::check_levels(&levels)?;
        // Calling the levels premultiplied at first leaves their clear texels alone.
        Ok(Self::lone(Page { premultiplied: false, is_srgb: true, ..Page::with_levels(levels, true) }))
    }

    /// A texture that a [`Pass`](crate::Pass) can draw into. It starts transparent, and keeps its picture from frame
    /// to frame. That picture is on the device alone, so it starts again whenever the whole scene is uploaded.
    pub fn target(size: [u32; 2], format: Format) -> Result<Self> {
        picture::check_size(size)?;
        Ok(Self::lone(Page::without_texels(size, Content::Target { format, follows: false })))
    }

    /// A [target](Self::target) for post effects. Its size follows whatever the scene is drawn to, or the resolution at
    /// which a pass shows it. Picks look through the sprites that show it.
    pub fn screen_target(format: Format) -> Self {
        Self::lone(Page::without_texels([1, 1], Content::Target { format, follows: true }))
    }

    /// A [screen target](Self::screen_target) with `scale` times as many pixels along each axis, from 1/64 to 4. Passes
    /// draw the same view into it as onto the screen, and a sprite that shows it has the screen's size.
    pub fn scaled_screen_target(scale: f32, format: Format) -> Result<Self> {
        if !(1.0 / 64.0..=4.0).contains(&scale) {
            return Err(Error::Value(format!("a target's scale must be from 1/64 to 4, not {scale}")));
        }
        let mut atlas = Self::screen_target(format);
        atlas.regions[0].unit = scale.recip();
        Ok(atlas)
    }

    /// The atlas of the built-in shapes: one white texel, as a solid, a disc and a line.
    pub(crate) fn shapes() -> Self {
        let mut atlas = Self::of_pages([Page::straight(RgbaImage::from_pixel(1, 1, [255; 4].into()))]);
        for (name, flags) in [("solid", 0), ("disc", abi::TEXTURE_DISC), ("line", abi::TEXTURE_LINE)] {
            let region = Region::new(name.into(), 0, [0, 0, 1, 1]);
            atlas.names.insert(name.into(), atlas.regions.len());
            atlas.regions.push(Region { flags: flags | abi::TEXTURE_SHAPE, ..region });
        }
        atlas
    }

    /// Packs named straight-alpha pictures into as few textures as will hold them.
    pub fn pack(pictures: impl IntoIterator<Item = (String, RgbaImage)>) -> Result<Self> {
        let (names, pictures): (Vec<_>, Vec<_>) = pictures.into_iter().unzip();
        if pictures.is_empty() {
            return Err(Error::Size("an atlas needs at least one image".into()));
        }
        pictures.iter().try_for_each(|picture| picture::check_size(picture.dimensions().into()))?;
        let sizes: Vec<[u32; 2]> = pictures.iter().map(|picture| picture.dimensions().into()).collect();
        let Packing { page_sizes, placements } = pack::pack(&sizes, pack::PAGE);
        let mut pages: Vec<_> = page_sizes.into_iter().map(|[width, height]| RgbaImage::new(width, height)).collect();
        for (picture, &Placement { page, corner }) in pictures.iter().zip(&placements) {
            picture::copy(picture, [0, 0, picture.width(), picture.height()], &mut pages[page], corner);
        }
        let mut atlas = Self::of_pages(pages.into_iter().map(Page::straight));
        for ((name, placement), [width, height]) in names.into_iter().zip(placements).zip(sizes) {
            let [x, y] = placement.corner;
            atlas.add_region(name, placement.page, [x, y, width, height])?;
        }
        Ok(atlas)
    }

    /// An atlas without any image, to which the caller must add at least one.
    fn of_pages(pages: impl IntoIterator<Item = Page>) -> Self {
        let pages = pages.into_iter().map(Arc::new).collect();
        Self {
            pages,
            regions: Vec::new(),
            filter: Filter::default(),
            premultiplied_elsewhere: false,
            is_cached: false,
            moved: false,
            first_sheet: None,
            animations: Vec::new(),
            analyses: Vec::new(),
            wants_mips: false,
            new_pivot: Vec2::splat(0.5),
            names: HashMap::new(),
        }
    }

    /// An atlas whose only image fills its page.
    fn lone(page: Page) -> Self {
        Self { regions: vec![Region::new(String::new(), 0, page.rect(0))], ..Self::of_pages([page]) }
    }

    /// Generates mip levels when the atlas is added to a scene, unless it has its own, so that its images do not
    /// shimmer when drawn small. Images that share a texture are then moved apart, so that none bleeds into another.
    #[must_use]
    pub fn mipmaps(self) -> Self {
        Self { wants_mips: true, ..self }
    }

    /// Marks the atlas as [cached](Self::is_cached).
    #[cfg(feature = "text")]
    pub(crate) fn cached(self) -> Self {
        Self { is_cached: true, ..self }
    }

    /// Sets the filter with which all the atlas's images are sampled.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The animations that the atlas's file defines.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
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
            assert!(
                image::imageops::crop_imm(&atlas.pages[region.page].levels[0], x, y, width, height).to_image()
                    == *picture
            );
        }
    }
}
