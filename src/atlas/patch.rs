//! New texels for part of a page.

use super::page::{Content, Page};
use super::{mips, picture};
use crate::{Error, Result};
use image::RgbaImage;
use std::fmt;

/// Rows of straight-alpha sRGB pixels, four bytes each, to write into an image or atlas.
///
/// ```
/// # use throng::{Atlas, Patch, Scene};
/// # let mut scene = Scene::new();
/// let canvas = scene.add_image(Atlas::from_rgba([64, 64], vec![0; 64 * 64 * 4])?)?;
/// let frame = vec![255; 8 * 256];
/// scene.update_image(canvas, Patch::new([8, 8], &frame).at([16, 4]).pitch(256))?;
/// assert_eq!(scene.image_texels(canvas)?[(16, 4)].0, [255; 4]);
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Patch<'a> {
    bytes: &'a [u8],
    size: [u32; 2],
    corner: [u32; 2],
    level: u32,
    pitch: usize,
}

impl fmt::Debug for Patch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Patch")
            .field("size", &self.size)
            .field("corner", &self.corner)
            .field("level", &self.level)
            .field("pitch", &self.pitch)
            .finish_non_exhaustive()
    }
}

impl<'a> From<&'a RgbaImage> for Patch<'a> {
    fn from(picture: &'a RgbaImage) -> Self {
        Self::new(picture.dimensions().into(), picture)
    }
}

impl<'a> Patch<'a> {
    /// A patch of tightly packed rows, which is written at the top left corner of the finest level.
    pub fn new(size: [u32; 2], bytes: &'a [u8]) -> Self {
        Self { bytes, size, corner: [0, 0], level: 0, pitch: size[0] as usize * 4 }
    }

    /// Sets where the patch's top left corner is written, in texels of its level.
    #[must_use]
    pub fn at(self, corner: [u32; 2]) -> Self {
        Self { corner, ..self }
    }

    /// Sets the mip level that is written. Once a coarser level has been written, none of the texture's levels is
    /// generated any more, and the caller must keep them up to date.
    #[must_use]
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// Sets the number of bytes from the start of one row to the start of the next.
    #[must_use]
    pub fn pitch(self, pitch: usize) -> Self {
        Self { pitch, ..self }
    }

    /// Checks the patch against the image at `area` of a page, and returns the rectangle of its level that it covers.
    pub(crate) fn destination(&self, page: &Page, area: [u32; 4]) -> Result<[u32; 4]> {
        let Self { size: [width, height], corner: [x, y], level, pitch, bytes } = *self;
        let refuse = |message: String| Err(Error::OutOfBounds(message));
        if matches!(page.content, Content::Compressed { .. }) {
            return refuse("a compressed texture cannot be updated in part: replace its atlas".into());
        }
        let top_level = page.top_level(area);
        if level > top_level {
            return refuse(format!("the image has no mip level {level}: its coarsest is {top_level}"));
        }
        let [left, top, image_width, image_height] =
            if area == page.rect(0) { page.rect(level) } else { area.map(|value| value.div_ceil(1 << level)) };
        if width.min(height) == 0 || x.saturating_add(width) > image_width || y.saturating_add(height) > image_height {
            let patch = format!("a {width}x{height} patch at {x}, {y}");
            return refuse(format!("{patch} is empty or leaves its {image_width}x{image_height} image"));
        }
        let row_bytes = width as usize * 4;
        if pitch < row_bytes {
            return refuse(format!("a pitch of {pitch} bytes is less than a row of {width} pixels"));
        }
        let needed = pitch.saturating_mul(height as usize - 1).saturating_add(row_bytes);
        if bytes.len() < needed {
            return refuse(format!("a {width}x{height} patch takes {needed} bytes, not {}", bytes.len()));
        }
        Ok([left + x, top + y, width, height])
    }

    /// The bytes of each row. The patch must have passed [`Self::destination`].
    pub(crate) fn rows(self) -> impl Iterator<Item = &'a [u8]> {
        self.bytes.chunks(self.pitch).take(self.size[1] as usize).map(move |row| &row[..self.size[0] as usize * 4])
    }

    /// The rectangle of the finest level that lies within `margin` texels of the patch, if that is written into the
    /// image at `area`.
    pub(crate) fn surroundings(&self, area: [u32; 4], margin: u32) -> [u32; 4] {
        let [left, top] = [0, 1].map(|axis| area[axis].saturating_add(self.corner[axis]).saturating_sub(margin));
        let side = |start: u32, len: u32| len.saturating_add(2 * margin).min(u32::MAX - start);
        [left, top, side(left, self.size[0]), side(top, self.size[1])]
    }

    /// Writes the patch to the `rect` that [`Self::destination`] gave, and tells `changed` each level and rectangle
    /// that changes.
    pub(crate) fn write(
        &self,
        page: &mut Page,
        area: [u32; 4],
        mut rect: [u32; 4],
        mut changed: impl FnMut(u32, [u32; 4]),
    ) {
        let top = page.level_count() - 1;
        let level = &mut page.levels[self.level as usize];
        let stride = level.width() as usize * 4;
        let row = rect[2] as usize * 4;
        for (y, from) in (rect[1]..rect[1] + rect[3]).zip(self.rows()) {
            let to = &mut level.as_mut()[y as usize * stride + rect[0] as usize * 4..][..row];
            to.copy_from_slice(from);
            if page.premultiplied { picture::premultiply(to) } else { picture::zero_clear_texels(to) }
        }
        if self.level > 0 {
            page.content = Content::SuppliedMips { padded: page.is_padded() };
        } else if page.is_padded() {
            // A patch that reaches the image's right or bottom edge changes the padding there too.
            let padded = mips::pad(&mut page.levels[0], area, top);
            for axis in (0..2).filter(|&axis| self.corner[axis] + self.size[axis] == area[axis + 2]) {
                rect[axis + 2] += padded[axis + 2] - area[axis + 2];
            }
        }
        changed(self.level, rect);
        if let Content::GeneratedMips { .. } = page.content {
            mips::refresh(page, rect, changed);
        }
    }
}
