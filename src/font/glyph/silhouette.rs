//! The white shapes from which a text's outline and shadow are drawn.

use super::GlyphPicture;
use crate::Filter;
use glam::Vec2;
use image::{GrayImage, RgbaImage};

/// A silhouette's lengths are whole numbers of this part of an em, so that they can be a key.
const STEPS_PER_EM: f32 = 4096.0;

/// How a glyph's shape is grown and softened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Silhouette {
    spread: u32,
    blur: u32,
}

impl Silhouette {
    /// The shape grown by `spread` ems, with an edge that fades over `blur` ems on each side.
    pub fn new(spread: f32, blur: f32) -> Self {
        let [spread, blur] = [spread, blur].map(|ems| (ems * STEPS_PER_EM).round() as u32);
        Self { spread, blur }
    }

    pub fn is_blurred(self) -> bool {
        self.blur > 0
    }

    /// How far the shape grows, at `em` texels to the em.
    pub fn spread(self, em: f32) -> f32 {
        self.spread as f32 * em / STEPS_PER_EM
    }

    /// How far the shape grows and fades in all, at `em` texels to the em.
    pub fn reach(self, em: f32) -> f32 {
        (self.spread + self.blur) as f32 * em / STEPS_PER_EM
    }

    /// The silhouette of a picture. With `Nearest` it grows by whole texels and has square corners, as pixel art does.
    pub fn of_picture(self, picture: &GlyphPicture, em: f32, filter: Filter) -> GlyphPicture {
        let spread = self.spread(em);
        let reach = if filter == Filter::Nearest && spread > 0.0 { spread.round().max(1.0) } else { spread.ceil() };
        let source = padded_alpha(picture, reach as u32 + 1);
        let side = 2 * reach as u32 + 1;
        let weight = |offset: Vec2| match filter {
            Filter::Nearest => 1.0,
            Filter::Linear => (spread + 1.0 - offset.length()).clamp(0.0, 1.0),
        };
        let offsets = (0..side * side).map(|index| Vec2::new((index % side) as f32, (index / side) as f32) - reach);
        let brush = Vec::from_iter(offsets.map(weight));
        let mut grown = source.clone();
        for (x, y, &image::Luma([alpha])) in source.enumerate_pixels().filter(|(.., texel)| texel[0] > 0) {
            // Whatever a texel on the inside would reach, one that is nearer the edge reaches too.
            if [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().all(|&at| source[at][0] >= alpha) {
                continue;
            }
            for (row, weights) in (y - side / 2..).zip(brush.chunks(side as usize)) {
                let texels = &mut grown.as_mut()[(row * source.width() + x - side / 2) as usize..];
                for (texel, weight) in texels.iter_mut().zip(weights) {
                    *texel = (*texel).max((f32::from(alpha) * weight + 0.5) as u8);
                }
            }
        }
        self.soften(white(&grown, picture.corner - (reach + 1.0)), em)
    }

    /// Blurs a white picture that has been grown already.
    pub fn soften(self, picture: GlyphPicture, em: f32) -> GlyphPicture {
        // As in CSS, the standard deviation is half of the blur.
        let deviation = self.blur as f32 * em / STEPS_PER_EM / 2.0;
        if deviation < 0.1 {
            return picture;
        }
        let reach = (3.0 * deviation).ceil();
        white(&image::imageops::blur(&padded_alpha(&picture, reach as u32), deviation), picture.corner - reach)
    }
}

/// A picture's alpha, with this many clear texels on each side.
fn padded_alpha(picture: &GlyphPicture, padding: u32) -> GrayImage {
    let mut alpha = GrayImage::new(picture.texels.width() + 2 * padding, picture.texels.height() + 2 * padding);
    for (x, y, texel) in picture.texels.enumerate_pixels() {
        alpha[(x + padding, y + padding)].0 = [texel[3]];
    }
    alpha
}

fn white(alpha: &GrayImage, corner: Vec2) -> GlyphPicture {
    let texels = RgbaImage::from_fn(alpha.width(), alpha.height(), |x, y| [255, 255, 255, alpha[(x, y)][0]].into());
    GlyphPicture { texels, corner }
}
