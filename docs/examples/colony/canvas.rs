//! What the pictures of trees and buildings are drawn with. Each is a function from a point to a colour.

use crate::art::{INK, hash};
use throng::{Color, RgbaImage, Vec2};

/// Colours from dark to light.
pub type Shades = [[u8; 3]; 5];

pub const WOOD: Shades = [[48, 32, 38], [76, 50, 42], [108, 72, 50], [142, 100, 62], [176, 134, 84]];
pub const STONE: Shades = [[54, 54, 74], [86, 88, 108], [122, 124, 138], [158, 158, 162], [194, 192, 186]];

/// Draws a thing. `color` takes points from its `foot`, with y up.
pub fn picture(
    [width, height]: [u32; 2],
    foot: Vec2,
    outlined: bool,
    color: impl Fn(Vec2) -> Option<Color>,
) -> RgbaImage {
    let point = |x: u32, y: u32| Vec2::new(x as f32 + 0.5 - foot.x, foot.y - y as f32 - 0.5);
    let plain = RgbaImage::from_fn(width, height, |x, y| color(point(x, y)).unwrap_or(Color::TRANSPARENT).into());
    let is_solid = |(x, y)| plain.get_pixel_checked(x, y).is_some_and(|pixel| pixel[3] > 0);
    RgbaImage::from_fn(width, height, |x, y| {
        let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let is_outline = outlined && !is_solid((x, y)) && neighbours.into_iter().any(is_solid);
        if is_outline { INK.with_alpha(150).into() } else { plain[(x, y)] }
    })
}

/// The shade for an amount of light from 0 to 1.
pub fn shade(shades: &Shades, light: f32) -> Color {
    let [red, green, blue] = shades[((light * 5.0) as usize).min(4)];
    Color::rgb(red, green, blue)
}

/// From -0.5 to 0.5, and the same within each block of this size. The blocks lie as bricks do.
pub fn grain(point: Vec2, block: [f32; 2], seed: i32) -> f32 {
    let row = (point.y / block[1]).floor();
    hash((point.x / block[0] + row * 0.5).floor() as i32, row as i32, seed) - 0.5
}
