//! Packs a scene's images into the one texture that a yardstick has.

use throng::glam::UVec2;
use throng::{ImageId, Result, RgbaImage, Scene};

const WIDTH: u32 = 4096;

/// Premultiplied images, side by side.
pub struct Sheet {
    /// The mip levels, from the finest.
    pub levels: Vec<RgbaImage>,
    /// The left, top, width and height of each image.
    pub rects: Vec<[u32; 4]>,
}

/// The next mip level of a picture whose sides are even.
fn halved(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width() / 2, picture.height() / 2, |x, y| {
        let four = [0, 1, 2, 3].map(|index| picture[(2 * x + index % 2, 2 * y + index / 2)]);
        let mean = |channel: usize| (four.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() + 2) / 4;
        std::array::from_fn(|channel| mean(channel) as u8).into()
    })
}

impl Sheet {
    /// Each image's edge is repeated for one texel of the coarsest level, so that filtering stays inside the image.
    pub fn new(scene: &Scene, images: &[ImageId], levels: u32) -> Result<Self> {
        let border = 1 << (levels - 1);
        let room = |side: u32| side.next_multiple_of(border) + 2 * border;
        let pictures = images.iter().map(|&image| scene.image_texels(image)).collect::<Result<Vec<_>>>()?;
        let mut rects = Vec::new();
        let mut pen = UVec2::ZERO;
        let mut extent = UVec2::splat(border);
        for (width, height) in pictures.iter().map(RgbaImage::dimensions) {
            if pen.x + room(width) > WIDTH {
                pen = UVec2::new(0, extent.y);
            }
            rects.push([pen.x + border, pen.y + border, width, height]);
            pen.x += room(width);
            extent = extent.max(UVec2::new(pen.x, pen.y + room(height)));
        }
        let mut finest = RgbaImage::new(extent.x, extent.y);
        for (picture, &[left, top, width, height]) in pictures.iter().zip(&rects) {
            let inside = |at: u32, side: u32| at.saturating_sub(border).min(side - 1);
            for (x, y) in (0..room(height)).flat_map(|y| (0..room(width)).map(move |x| (x, y))) {
                finest[(left + x - border, top + y - border)] = picture[(inside(x, width), inside(y, height))];
            }
        }
        let mut all = vec![finest];
        (1..levels as usize).for_each(|level| all.push(halved(&all[level - 1])));
        Ok(Self { levels: all, rects })
    }

    pub fn size(&self) -> [u32; 2] {
        self.levels[0].dimensions().into()
    }
}
