//! Aseprite's blend modes, on straight-alpha bytes and with its rounding. Most are those of the W3C's compositing
//! specification.

use glam::DVec3;

type Pixel = [u8; 4];

// The blend modes, by their numbers in the file.
const NORMAL: u16 = 0;
const MULTIPLY: u16 = 1;
const SCREEN: u16 = 2;
const OVERLAY: u16 = 3;
const DARKEN: u16 = 4;
const LIGHTEN: u16 = 5;
const COLOR_DODGE: u16 = 6;
const COLOR_BURN: u16 = 7;
const HARD_LIGHT: u16 = 8;
const SOFT_LIGHT: u16 = 9;
const DIFFERENCE: u16 = 10;
const EXCLUSION: u16 = 11;
const HUE: u16 = 12;
const SATURATION: u16 = 13;
const COLOR: u16 = 14;
const LUMINOSITY: u16 = 15;
const ADDITION: u16 = 16;
const SUBTRACT: u16 = 17;
const DIVIDE: u16 = 18;
pub const LAST_MODE: u16 = DIVIDE;

/// Multiplies a value by `share / 255`, and rounds.
pub fn scaled(value: i32, share: u8) -> i32 {
    let product = value * i32::from(share) + 128;
    (product + (product >> 8)) >> 8
}

/// Composites one pixel over another in the normal mode.
fn over(below: Pixel, above: Pixel, opacity: u8) -> Pixel {
    let covered = scaled(above[3].into(), opacity);
    let under = i32::from(below[3]);
    let alpha = covered + under - scaled(under, covered as u8);
    let channel = |c: usize| i32::from(below[c]) + (i32::from(above[c]) - i32::from(below[c])) * covered / alpha.max(1);
    [channel(0), channel(1), channel(2), alpha].map(|value| value as u8)
}

/// Blends one channel, in a mode that treats each channel alone.
fn separable(mode: u16, below: u8, above: u8) -> i32 {
    let b = i32::from(below);
    let s = i32::from(above);
    let screen = |a: i32, b: u8| a + i32::from(b) - scaled(a, b);
    let hard_light = |b: u8, s: i32| if s < 128 { scaled(2 * s, b) } else { screen(2 * s - 255, b) };
    let ratio = |a: i32, b: i32| if a == 0 { 0 } else { ((a * 255 + b / 2) / b.max(1)).min(255) };
    match mode {
        MULTIPLY => scaled(b, above),
        SCREEN => screen(b, above),
        OVERLAY => hard_light(above, b),
        DARKEN => b.min(s),
        LIGHTEN => b.max(s),
        COLOR_DODGE => ratio(b, 255 - s),
        COLOR_BURN => 255 - ratio(255 - b, s),
        HARD_LIGHT => hard_light(below, s),
        SOFT_LIGHT => {
            let [b, s] = [b, s].map(|value| f64::from(value) / 255.0);
            let lightest = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
            let room = if s <= 0.5 { b * (1.0 - b) } else { lightest - b };
            ((b + (2.0 * s - 1.0) * room) * 255.0).round() as i32
        }
        DIFFERENCE => (b - s).abs(),
        EXCLUSION => b + s - 2 * scaled(b, above),
        ADDITION => (b + s).min(255),
        SUBTRACT => (b - s).max(0),
        _ => ratio(b, s),
    }
}

/// Blends in the hue, saturation, colour or luminosity mode, which mix the channels.
fn non_separable(mode: u16, below: Pixel, above: Pixel) -> [u8; 3] {
    let [below, above] = [below, above].map(|[r, g, b, _]| DVec3::from([r, g, b].map(f64::from)) / 255.0);
    let light = |color: DVec3| color.dot([0.3, 0.59, 0.11].into());
    let range = |color: DVec3| color.max_element() - color.min_element();
    let saturated = |color: DVec3, like: DVec3| {
        // Until its versions of August 2025, Aseprite leaves alone the first of two neighbouring channels that are the least.
        let tied = [color.x == color.y && color.y <= color.z, color.y == color.z && color.z < color.x, false];
        let spread = (color - color.min_element()) * range(like) / range(color);
        let most = DVec3::splat(if range(color) > 0.0 { range(like) } else { 0.0 });
        DVec3::select(tied.into(), color, DVec3::select(color.cmpeq(DVec3::splat(color.max_element())), most, spread))
    };
    let (color, lit_as) = match mode {
        HUE => (saturated(above, below), below),
        SATURATION => (saturated(below, above), below),
        COLOR => (above, below),
        _ => (below, above),
    };
    let color = color + (light(lit_as) - light(color));
    let grey = light(color);
    // What would leave the gamut moves towards its grey.
    let color = match (color.min_element(), color.max_element()) {
        (least, _) if least < 0.0 => (color - grey) * grey / (grey - least) + grey,
        (_, most) if most > 1.0 => (color - grey) * (1.0 - grey) / (most - grey) + grey,
        _ => color,
    };
    color.to_array().map(|channel| (channel * 255.0) as u8)
}

pub fn blend(below: Pixel, above: Pixel, mode: u16, opacity: u8) -> Pixel {
    let plain = over(below, above, opacity);
    let [r, g, b] = match mode {
        _ if below[3] == 0 => return plain,
        NORMAL => return plain,
        HUE..=LUMINOSITY => non_separable(mode, below, above),
        _ => [0, 1, 2].map(|c| separable(mode, below[c], above[c]) as u8),
    };
    // The mode counts as far as what is below is opaque, and again as far as both are.
    let mixed = over(below, [r, g, b, above[3]], opacity);
    let both = scaled(below[3].into(), scaled(above[3].into(), opacity) as u8);
    let toward = |from: Pixel, share: u8| {
        std::array::from_fn(|c| (i32::from(from[c]) + scaled(i32::from(mixed[c]) - i32::from(from[c]), share)) as u8)
    };
    toward(toward(plain, below[3]), both as u8)
}
