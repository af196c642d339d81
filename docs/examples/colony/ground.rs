//! The colours of the ground. Each function takes a pixel within a pattern of 32x32 that repeats.

use crate::art::hash;
use crate::canvas::{Shades, grain, shade};
use throng::{Color, RgbaImage, Vec2};

pub const SEA: Color = Color::rgb(30, 74, 122);
/// The colour of the ground up to each height. Land starts at 1.
const BANDS: [(f32, Color); 13] = [
    (-6.5, SEA),
    (-4.0, Color::rgb(34, 96, 146)),
    (-1.8, Color::rgb(44, 126, 164)),
    (0.2, Color::rgb(76, 164, 178)),
    (0.55, Color::rgb(196, 220, 218)),
    (0.9, Color::rgb(164, 146, 112)),
    (2.3, Color::rgb(208, 188, 138)),
    (2.6, Color::rgb(78, 116, 66)),
    (4.6, Color::rgb(134, 166, 84)),
    (5.8, Color::rgb(116, 156, 80)),
    (7.0, Color::rgb(98, 142, 76)),
    (8.5, Color::rgb(80, 126, 74)),
    (f32::MAX, Color::rgb(62, 106, 70)),
];
const COBBLES: Shades = [[108, 100, 98], [136, 128, 120], [148, 140, 130], [160, 152, 138], [174, 164, 148]];

pub fn land(height: f32, [x, y]: [i32; 2]) -> Color {
    let dither = if height > 3.4 { hash(x, y / 2, 1) - 0.5 } else { 0.0 };
    let color = BANDS.iter().find(|band| height + dither * 0.8 < band.0).map_or(SEA, |band| band.1);
    let speck = if height < 0.3 { hash(x / 4, y, 2) } else { hash(x, y / 2, 3) };
    match speck {
        ..0.03 => color.lerp(Color::rgb(210, 230, 190), 0.2),
        0.95.. => color.lerp(Color::rgb(16, 40, 50), 0.14),
        _ => color,
    }
}

/// Dirt where there is a little road, and cobbles where there is much.
pub fn paving(amount: f32, [x, y]: [i32; 2]) -> Color {
    let stone = grain(Vec2::new(x as f32, y as f32), [4.0, 4.0], 5);
    if amount + stone * 2.0 > 9.0 {
        let is_joint = y % 4 == 3 || (x + y / 4 * 2) % 4 == 3;
        return shade(&COBBLES, if is_joint { 0.2 + stone * 0.3 } else { 0.7 + stone * 0.6 });
    }
    let color = match amount + hash(x, y, 4) - 0.5 {
        ..3.6 => return Color::TRANSPARENT,
        ..4.3 => Color::rgb(138, 132, 80),
        _ => Color::rgb(174, 146, 104),
    };
    color.lerp(Color::rgb(116, 92, 72), (hash(x / 2, y, 6) - 0.85).max(0.0) * 3.0)
}

/// A tile with a few flowers, or with tufts of grass.
pub fn flowers(variant: i32) -> RgbaImage {
    let petals = [[220, 216, 200], [220, 192, 80], [214, 124, 156], [156, 186, 96]][(variant as usize / 2).min(3)];
    let mut picture = RgbaImage::new(16, 16);
    for index in 0..4 {
        let [x, y] = [0, 1].map(|axis| (hash(variant, index, axis) * 13.0) as u32);
        for (x, y) in [(x, y), (x + 2, y), (x + 1, y + 1)] {
            picture[(x, y)] = Color::rgb(petals[0], petals[1], petals[2]).into();
            picture[(x, y + 1)] = Color::rgb(70, 116, 66).into();
        }
    }
    picture
}
