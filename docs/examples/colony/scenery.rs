//! The pictures of what stands on the island. Each is three cells wide, and has its foot in the middle one.

use crate::art::{INK, hash};
use throng::{Color, RgbaImage, Vec2};

/// Colours from dark to light.
type Shades = [[u8; 3]; 5];

const OAK: Shades = [[22, 48, 48], [32, 76, 54], [50, 108, 58], [84, 142, 62], [134, 176, 78]];
const MAPLE: Shades = [[66, 36, 44], [124, 56, 44], [172, 88, 44], [204, 130, 52], [222, 176, 80]];
const PINE: Shades = [[16, 36, 46], [22, 58, 60], [32, 84, 72], [52, 114, 84], [92, 148, 100]];
const BARK: Shades = [[40, 28, 34], [60, 40, 38], [84, 56, 44], [110, 76, 52], [136, 100, 66]];
const STONE: Shades = [[44, 46, 66], [72, 76, 98], [104, 110, 128], [140, 144, 154], [178, 180, 180]];
const PLASTER: Shades = [[92, 78, 80], [136, 116, 102], [170, 150, 122], [194, 176, 142], [210, 196, 162]];
const ROOF: Shades = [[62, 32, 44], [104, 46, 48], [142, 64, 52], [174, 90, 60], [200, 126, 78]];
const CRYSTAL: Shades = [[40, 110, 200], [50, 170, 240], [90, 220, 255], [170, 245, 255], [240, 255, 255]];
const LAMP: Color = Color::rgb(255, 206, 110);

/// How many variants there are of each tree.
pub const VARIANTS: u32 = 6;
// The indices in `pictures` of each kind's first.
pub const OAKS: u32 = 0;
pub const MAPLES: u32 = VARIANTS;
pub const PINES: u32 = 2 * VARIANTS;
pub const COTTAGE: u32 = 3 * VARIANTS;
pub const TOWER: u32 = COTTAGE + 1;

pub fn pictures() -> Vec<RgbaImage> {
    let seeds = || 0..VARIANTS as i32;
    let oaks = seeds().map(|seed| picture(seed, |point| broadleaf(point, &OAK, seed)));
    let maples = seeds().map(|seed| picture(seed, |point| broadleaf(point, &MAPLE, seed + 9)));
    let pines = seeds().map(|seed| picture(seed, |point| pine(point, seed)));
    oaks.chain(maples).chain(pines).chain([picture(0, cottage), picture(0, tower)]).collect()
}

/// Outlines a thing and gives it a shadow. `color` takes points from its foot, with y up. Variants stand a little off
/// their cell's middle, so that woods show no grid.
fn picture(variant: i32, color: impl Fn(Vec2) -> Option<Color>) -> RgbaImage {
    let foot = Vec2::new(24.0 + [0.0, -3.0, 3.0][variant as usize % 3], 84.0 - (variant * 5 % 6) as f32);
    let point = |x: u32, y: u32| Vec2::new(x as f32 + 0.5 - foot.x, foot.y - y as f32 - 0.5);
    let plain = RgbaImage::from_fn(48, 88, |x, y| color(point(x, y)).unwrap_or(Color::TRANSPARENT).into());
    let is_solid = |x: u32, y: u32| plain.get_pixel_checked(x, y).is_some_and(|pixel| pixel[3] > 0);
    RgbaImage::from_fn(48, 88, |x, y| {
        if is_solid(x, y) {
            return plain[(x, y)];
        }
        let is_outline = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let is_outline = is_outline.into_iter().any(|(x, y)| is_solid(x, y));
        let is_shadow = ((point(x, y) - Vec2::new(4.0, 2.0)) / Vec2::new(17.0, 6.0)).length() < 1.0;
        INK.with_alpha(if is_outline { 190 } else { 75 * u8::from(is_shadow) }).into()
    })
}

/// The shade for an amount of light from 0 to 1.
fn shade(shades: &Shades, light: f32) -> Color {
    let [red, green, blue] = shades[((light * 5.0) as usize).min(4)];
    Color::rgb(red, green, blue)
}

/// From -0.5 to 0.5, and the same within each block of this size.
fn grain(point: Vec2, block: [f32; 2], seed: i32) -> f32 {
    let row = (point.y / block[1]).floor();
    hash((point.x / block[0] + row * 0.5).floor() as i32, row as i32, seed) - 0.5
}

fn trunk(point: Vec2) -> Option<Color> {
    let is_inside = (0.0..18.0).contains(&point.y) && point.x.abs() < 2.0 + (3.0 - point.y).max(0.0) * 0.6;
    is_inside.then(|| shade(&BARK, 0.7 - point.x * 0.14 - point.y * 0.04))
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

fn cottage(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    let is_in = |left: f32, right: f32, low: f32, high: f32| (left..right).contains(&x) && (low..high).contains(&y);
    Some(if is_in(6.0, 11.0, 25.0, 35.0) {
        shade(&STONE, 1.6 - x * 0.12 + grain(point, [3.0, 2.0], 5) * 0.3)
    } else if (13.0..31.0).contains(&y) && x.abs() < 22.0 - y * 0.25 {
        shade(&ROOF, 0.1 + y * 0.018 - x * 0.006 + y % 3.0 * 0.08 + grain(point, [4.0, 3.0], 6) * 0.25)
    } else if is_in(-3.0, 3.0, 0.0, 9.0) {
        shade(&BARK, 0.3 + x.rem_euclid(2.0) * 0.15)
    } else if is_in(-11.0, -7.0, 4.0, 9.0) || is_in(7.0, 11.0, 4.0, 9.0) {
        LAMP
    } else if is_in(-15.0, 15.0, 0.0, 13.0) {
        shade(if x.abs() > 13.0 || y < 2.0 { &BARK } else { &PLASTER }, if y > 10.0 { 0.1 } else { 0.6 - x * 0.01 })
    } else {
        return None;
    })
}

/// A round tower under a floating crystal.
fn tower(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    let radius = if (6.0..=36.0).contains(&y) { 11.0 } else { 14.0 };
    // Level lines bend down towards the viewer.
    let up = y + (1.0 - (x / 14.0).powi(2)).max(0.0).sqrt() * 4.0 - 4.0;
    let top = if (x + 14.0) % 6.0 < 4.0 { 47.0 } else { 44.0 };
    Some(if x.abs() / 7.0 + (y - 65.0).abs() / 13.0 < 1.0 {
        shade(&CRYSTAL, 0.5 - (x / 3.0).round() * 0.18 + (y - 65.0).signum() * 0.2)
    } else if x.abs() < 4.0 && up > 0.0 && up < 12.0 - x * x * 0.25 {
        shade(&BARK, 0.2 + x.rem_euclid(2.0) * 0.15)
    } else if x.abs() < 2.0 && (22.0..29.0).contains(&up) {
        LAMP
    } else if x.abs() < radius && (0.0..top).contains(&up) {
        let is_dark = (32.0..36.0).contains(&up) || up % 4.0 < 1.0;
        shade(
            &STONE,
            0.62 - x / radius * 0.36 + grain(point.with_y(up), [5.0, 4.0], 7) * 0.25 - f32::from(is_dark) * 0.2,
        )
    } else if (Vec2::new(x / 14.0, (y - 47.0) / 5.0)).length() < 1.0 {
        shade(&STONE, 0.3)
    } else {
        return None;
    })
}
