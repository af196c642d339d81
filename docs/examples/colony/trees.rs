//! The pictures of the trees. Each is three cells wide, and has its foot in the middle one.

use crate::art::hash;
use crate::canvas::{STONE, Shades, WOOD, grain, picture, shade};
use throng::{Color, RgbaImage, Vec2};

const OAK: Shades = [[26, 58, 58], [38, 90, 62], [62, 124, 64], [102, 160, 70], [156, 194, 88]];
const MAPLE: Shades = [[84, 40, 52], [142, 60, 48], [188, 94, 46], [212, 138, 54], [222, 184, 84]];
const PINE: Shades = [[20, 44, 56], [26, 70, 70], [38, 100, 82], [62, 132, 92], [108, 166, 108]];

/// How many variants there are of each kind.
pub const VARIANTS: u32 = 6;
// The indices in `pictures` of each kind's first.
pub const OAKS: u32 = 0;
pub const MAPLES: u32 = VARIANTS;
pub const PINES: u32 = 2 * VARIANTS;
pub const SHRUBS: u32 = 3 * VARIANTS;

pub fn pictures() -> impl Iterator<Item = RgbaImage> {
    (0..SHRUBS + VARIANTS).map(|index| {
        // Variants stand a little off their cell's middle, so that woods show no grid.
        let seed = index as i32;
        let foot = Vec2::new(24.0 + [0.0, -3.0, 3.0][index as usize % 3], 60.0 - (index * 5 % 6) as f32);
        picture([48, 64], foot, true, |point| match index {
            ..MAPLES => broadleaf(point, &OAK, seed),
            MAPLES..PINES => broadleaf(point, &MAPLE, seed),
            PINES..SHRUBS => pine(point, seed),
            _ => mound(point, if index % 3 == 0 { &STONE } else { &OAK }, seed),
        })
    })
}

/// A bush or a boulder.
fn mound(point: Vec2, shades: &Shades, seed: i32) -> Option<Color> {
    let (within, rough) = ((point - Vec2::Y * 2.0) / (4.5 + 3.0 * hash(seed, 0, 4)), grain(point, [2.0, 2.0], seed));
    let light = 0.5 + within.y * 0.35 - within.x * 0.2 + rough * 0.25;
    (point.y > 0.0 && within.length() < 1.0 + rough * 0.3).then(|| shade(shades, light))
}

fn trunk(point: Vec2) -> Option<Color> {
    let is_inside = (0.0..18.0).contains(&point.y) && point.x.abs() < 2.0 + (3.0 - point.y).max(0.0) * 0.6;
    is_inside.then(|| shade(&WOOD, 0.7 - point.x * 0.14 - point.y * 0.04))
}

/// A crown of balls of leaves, which are lit from the top left.
fn broadleaf(point: Vec2, shades: &Shades, seed: i32) -> Option<Color> {
    let middle = Vec2::new(0.0, 24.0 + 4.0 * hash(seed, 0, 1));
    let sun = Vec2::new(-0.55, 0.8);
    let ball = |index: i32| {
        let center = Vec2::from_angle(index as f32 * 2.4 + seed as f32) * (index as f32).sqrt() * 3.3;
        let within = (point - middle - center) / (6.0 + 2.0 * hash(seed, index, 2));
        let leaf = grain(point, [2.0, 2.0], seed);
        let light = 0.5 + within.dot(sun) * 0.3 + (point - middle).dot(sun) * 0.017 + leaf * 0.2;
        (within.length() < 1.0 + leaf * 0.25).then(|| shade(shades, light))
    };
    (0..13).find_map(ball).or(trunk(point))
}

/// Four cones, of which each shades the one below.
fn pine(point: Vec2, seed: i32) -> Option<Color> {
    let step = 7.5 + 2.0 * hash(seed, 0, 3);
    let cone = |tier: i32| {
        let (radius, hem) = (14.0 - tier as f32 * 2.7, 6.0 + tier as f32 * step);
        let up = (point.y - hem - point.x.powi(2) * 0.018 + grain(point, [2.0, 99.0], seed + tier) * 3.0) / 17.0;
        let light = 0.72 - point.x / radius * 0.4 - up * 0.7 + tier as f32 * 0.06 + grain(point, [1.0, 2.0], 4) * 0.2;
        (up >= 0.0 && point.x.abs() < radius * (1.0 - up)).then(|| shade(&PINE, light))
    };
    (0..4).rev().find_map(cone).or(trunk(point))
}
