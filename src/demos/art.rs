//! The pictures of the built-in scenes, painted from distance functions.

use crate::{Color, RgbaImage, Vec2, Vec3, Vec4};
use std::f32::consts::{PI, TAU};

/// One pixel of a picture that is being painted, back to front.
pub struct Brush {
    /// The pixel's centre.
    pub at: Vec2,
    /// The premultiplied colour so far.
    color: Vec4,
}

impl Brush {
    /// Paints where `distance`, in pixels, is negative.
    pub fn fill(&mut self, distance: f32, color: Vec3) {
        self.blend((0.5 - distance).clamp(0.0, 1.0), color);
    }

    /// Paints over the pixel with this opacity.
    pub fn blend(&mut self, alpha: f32, color: Vec3) {
        self.color = self.color.lerp(color.extend(1.0), alpha);
    }

    /// Multiplies the colours that have been painted so far.
    pub fn darken(&mut self, factor: f32) {
        self.color *= Vec3::splat(factor).extend(1.0);
    }

    /// The pixel's signed distance from an ellipse, approximately.
    pub fn ellipse(&self, center: [f32; 2], radii: [f32; 2]) -> f32 {
        (((self.at - Vec2::from(center)) / Vec2::from(radii)).length() - 1.0) * Vec2::from(radii).min_element()
    }

    /// The pixel's signed distance from a rectangle, which reaches `half` each way from its centre.
    pub fn rectangle(&self, center: [f32; 2], half: [f32; 2]) -> f32 {
        ((self.at - Vec2::from(center)).abs() - Vec2::from(half)).max_element()
    }
}

/// Makes a picture by running `strokes` for each pixel.
pub fn paint([width, height]: [u32; 2], strokes: impl Fn(&mut Brush)) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let mut brush = Brush { at: Vec2::new(x as f32, y as f32) + 0.5, color: Vec4::ZERO };
        strokes(&mut brush);
        let straight = (brush.color.truncate() / brush.color.w.max(1e-6)).extend(brush.color.w);
        straight.to_array().map(|channel| (channel * 255.0 + 0.5) as u8).into()
    })
}

/// A colour written as `0xrrggbb`, with channels from 0 to 1.
pub fn rgb(hex: u32) -> Vec3 {
    Vec3::from([hex >> 16, hex >> 8 & 255, hex & 255].map(|byte| byte as f32)) / 255.0
}

/// Rounds channels from 0 to 1 to an opaque colour.
pub fn tint(color: Vec3) -> Color {
    let [r, g, b] = color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
    Color::rgb(r, g, b)
}

/// A bright colour, from red at 0 round to red at 1.
pub fn hue(turns: f32) -> Vec3 {
    Vec3::from([0.0, 1.0, 2.0].map(|third| 0.62 + 0.38 * ((turns - third / 3.0) * TAU).cos()))
}

/// The greys of a gem's facets, from dark to light.
pub const FACETS: [u8; 4] = [120, 165, 210, 255];

/// One of 256 cut stones. `kind` chooses its number of sides, the size of its flat top, and how star-like it is.
pub fn gem(kind: u32) -> RgbaImage {
    let sides = (3 + kind % 8) as f32;
    let flat_top = 0.3 + (kind / 8 % 8) as f32 * 0.05;
    let star = (kind / 64) as f32 * 0.13;
    paint([48, 48], |brush| {
        let offset = brush.at - 24.0;
        let facet = (offset.to_angle() / TAU * sides).round();
        let aside = offset.to_angle() - facet * TAU / sides;
        let reach = offset.length() * (aside.cos() - star * (aside.sin().abs() - (PI / sides).sin()) * 2.0);
        let rim = 22.5 * (PI / sides).cos();
        let light = ((facet * TAU / sides + 2.2).cos() * 1.4 + 1.5) as usize;
        brush.fill(reach - rim, Vec3::splat(f32::from(FACETS[light]) / 255.0));
        brush.fill(reach - rim * flat_top, Vec3::ONE);
    })
}

/// The normal map of a ball.
pub fn dome() -> RgbaImage {
    paint([48, 48], |brush| {
        let tilt = ((brush.at - 24.0) / Vec2::new(24.0, -24.0)).clamp_length_max(0.95);
        brush.blend(1.0, tilt.extend((1.0 - tilt.length_squared()).sqrt()) * 0.5 + 0.5);
    })
}

/// A tree that stands on the bottom middle of its picture. Kind 0 is a fir, and 1 and 2 have round crowns.
pub fn tree(kind: u32) -> RgbaImage {
    paint([64, 96], |brush| {
        brush.fill(brush.rectangle([32.0, 80.0], [3.5, 14.0]), rgb(0x5d4030));
        if kind == 0 {
            for (top, base, slope) in [(34.0, 82.0, 0.58), (18.0, 60.0, 0.55), (3.0, 38.0, 0.48)] {
                let aside = (brush.at.x - 32.0).abs() - (brush.at.y - top) * slope;
                let color =
                    rgb(if brush.at.x < 32.0 { 0x3f8f5c } else { 0x2a6b4b }) * (1.25 - (brush.at.y - top) / 110.0);
                brush.fill((aside * 0.87).max(brush.at.y - base), color);
            }
            return;
        }
        let leaves = rgb(if kind == 1 { 0x6fb04a } else { 0xe0953a });
        for (x, y, radius, light) in
            [(44.0, 54.0, 17.0, 0.72), (20.0, 54.0, 17.0, 0.84), (34.0, 36.0, 23.0, 0.94), (26.0, 28.0, 12.0, 1.1)]
        {
            brush.fill(brush.ellipse([x, y], [radius; 2]), leaves * light);
        }
    })
}

/// A small pale creature, to be tinted.
pub fn creature() -> RgbaImage {
    paint([48, 48], |brush| {
        for x in [16.0, 32.0] {
            brush.fill(brush.ellipse([x, 13.0], [5.0, 11.0]), Vec3::splat(0.8));
        }
        brush.fill(brush.ellipse([24.0, 31.0], [19.0, 15.5]), Vec3::splat(0.35));
        brush.fill(brush.ellipse([24.0, 30.5], [17.0, 13.5]), Vec3::splat(1.0 - (brush.at.y - 24.0).max(0.0) / 90.0));
        for x in [17.0, 31.0] {
            brush.fill(brush.ellipse([x, 29.0], [2.6, 3.6]), Vec3::splat(0.1));
        }
    })
}

/// A light that fades from its middle.
pub fn glow() -> RgbaImage {
    paint([32, 32], |brush| {
        brush.blend((1.0 - brush.at.distance(Vec2::splat(16.0)) / 16.0).max(0.0).powi(2), Vec3::ONE)
    })
}

/// A white cloud with a shaded base.
pub fn cloud() -> RgbaImage {
    paint([256, 128], |brush| {
        for (x, y, radius) in
            [(190.0, 82.0, 36.0), (66.0, 80.0, 40.0), (152.0, 58.0, 42.0), (108.0, 56.0, 48.0), (130.0, 88.0, 34.0)]
        {
            let depth = -brush.ellipse([x, y], [radius * 1.3, radius]) / 9.0;
            brush.blend(depth.clamp(0.0, 1.0), Vec3::ONE.lerp(rgb(0xc9d8ee), (brush.at.y / 128.0).powi(2)));
        }
    })
}
