//! New texels for part of a page.

use super::page::{Content, Page};
use super::{mips, picture};
use crate::{Error, Result};
use image::RgbaImage;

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

impl<'a> From<&'a RgbaImage> for Patch<'a> {
    fn from(picture: &'a RgbaImage) -> Self {
        Self::new(picture.dimensions().into(), picture)
    }
}

impl<'a> Patch<'a> {
    /// Tightly packed rows for the top left corner of the finest level.
    pub fn new(size: [u32; 2], bytes: &'a [u8]) -> Self {
        Self { bytes, size, corner: [0, 0], level: 0, pitch: size[0] as usize * 4 }
    }

    /// Puts its top left corner here, in texels of its level.
    #[must_use]
    pub fn at(self, corner: [u32; 2]) -> Self {
        Self { corner, ..self }
    }

    /// Writes this mip level. From then on the texture's levels are the caller's to keep, and none is generated.
    #[must_use]
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// Sets the bytes from the start of one row to the start of the next.
    #[must_use]
    pub fn pitch(self, pitch: usize) -> Self {
        Self { pitch, ..self }
    }

    /// The rectangle of its level that it covers, if it is written into the image at `area`.
    pub(crate) fn place(&self, page: &Page, area: [u32; 4]) -> Result<[u32; 4]> {
        let (Self { size: [width, height], corner: [x, y], level, pitch, bytes }, top) = (*self, page.top_level(area));
        let room = match area == page.rect(0) {
            true => page.rect(level),
            false => area.map(|value| value.div_ceil(1 << level.min(top))),
        };
        let (row, needed) = (width as usize * 4, pitch.saturating_mul(height.saturating_sub(1) as usize));
        let needed = needed.saturating_add(row);
        Err(Error::OutOfBounds(match page.content {
            Content::Compressed { .. } => "a compressed texture cannot be updated in part: replace its atlas".into(),
            Content::Target { .. } => "a target cannot be updated from the CPU: draw into it".into(),
            _ if level > top => format!("the image has no mip level {level}: its coarsest is {top}"),
            _ if width.min(height) == 0 || x.saturating_add(width) > room[2] || y.saturating_add(height) > room[3] => {
                format!("a {width}x{height} patch at {x}, {y} is empty or leaves its {}x{} image", room[2], room[3])
            }
            _ if pitch < row => format!("a pitch of {pitch} bytes is less than a row of {width} pixels"),
            _ if bytes.len() < needed => format!("a {width}x{height} patch takes {needed} bytes, not {}", bytes.len()),
            _ => return Ok([room[0] + x, room[1] + y, width, height]),
        }))
    }

    /// The part of the finest level within `margin` texels of it, if it is written into the image at `area`.
    pub(crate) fn surroundings(&self, area: [u32; 4], margin: u32) -> [u32; 4] {
        let [left, top] = [0, 1].map(|axis| area[axis].saturating_add(self.corner[axis]).saturating_sub(margin));
        let side = |start: u32, len: u32| len.saturating_add(2 * margin).min(u32::MAX - start);
        [left, top, side(left, self.size[0]), side(top, self.size[1])]
    }

    /// Writes it where [`Self::place`] said, and tells each level and rectangle that changes.
    pub(crate) fn write(
        &self,
        page: &mut Page,
        area: [u32; 4],
        mut rect: [u32; 4],
        mut changed: impl FnMut(u32, [u32; 4]),
    ) {
        let (top, level) = (page.level_count() - 1, &mut page.levels[self.level as usize]);
        let (stride, row) = (level.width() as usize * 4, rect[2] as usize * 4);
        for (y, from) in (rect[1]..rect[1] + rect[3]).zip(self.bytes.chunks(self.pitch)) {
            let to = &mut level.as_mut()[y as usize * stride + rect[0] as usize * 4..][..row];
            to.copy_from_slice(&from[..row]);
            if page.premultiplied { picture::premultiply(to) } else { picture::zero_clear_texels(to) }
        }
        if self.level > 0 {
            page.content = Content::SuppliedMips { padded: page.is_padded() };
        } else if page.is_padded() {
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
