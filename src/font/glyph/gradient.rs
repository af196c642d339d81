//! The colour that a COLR brush has at each point.
//!
//! tiny-skia's shaders have neither sweeps nor a radial gradient's inner radius, so all brushes are evaluated here.

use glam::{Vec2, Vec4};
use skrifa::color::{Brush, Color, Extend};

/// How a point finds its offset along the stops.
enum Geometry {
    Solid,
    Linear {
        start: Vec2,
        end: Vec2,
    },
    Radial {
        start: Vec2,
        start_radius: f32,
        end: Vec2,
        end_radius: f32,
    },
    /// The angles are clockwise, in degrees.
    Sweep {
        center: Vec2,
        start_angle: f32,
        end_angle: f32,
    },
}

struct Stop {
    offset: f32,
    /// The colour, with premultiplied alpha.
    color: Vec4,
}

/// A brush with its colours looked up. A solid colour is a gradient of one stop.
pub struct Gradient {
    geometry: Geometry,
    /// The stops in the order of their offsets, which run from 0 to 1.
    stops: Vec<Stop>,
    extend: Extend,
}

impl Gradient {
    pub fn new(brush: &Brush<'_>, palette: &[Color]) -> Self {
        // The index past every palette stands for the text's own colour, which is white until it is tinted.
        let stop = |offset: f32, index: u16, alpha: f32| {
            let entry = palette.get(usize::from(index));
            let bytes = entry.map_or([255; 4], |color| [color.red, color.green, color.blue, color.alpha]);
            let straight = Vec4::from(bytes.map(f32::from)) / 255.0;
            Stop { offset, color: straight.with_w(1.0) * straight.w * alpha.clamp(0.0, 1.0) }
        };
        let vector = |point: skrifa::raw::types::Point<f32>| Vec2::new(point.x, point.y);
        let (geometry, stops, extend) = match *brush {
            Brush::Solid { palette_index, alpha } => {
                return Self {
                    geometry: Geometry::Solid,
                    stops: vec![stop(0.0, palette_index, alpha)],
                    extend: Extend::Pad,
                };
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                (Geometry::Linear { start: vector(p0), end: vector(p1) }, color_stops, extend)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let geometry =
                    Geometry::Radial { start: vector(c0), start_radius: r0, end: vector(c1), end_radius: r1 };
                (geometry, color_stops, extend)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                (Geometry::Sweep { center: vector(c0), start_angle, end_angle }, color_stops, extend)
            }
        };
        let stops = stops.iter().map(|each| stop(each.offset, each.palette_index, each.alpha)).collect();
        Self { geometry, stops, extend }
    }

    /// The premultiplied colour at a point in the brush's own space.
    pub fn color_at(&self, point: Vec2) -> Vec4 {
        let Some(offset) = self.geometry.offset_at(point) else { return Vec4::ZERO };
        let offset = match self.extend {
            Extend::Repeat => offset.rem_euclid(1.0),
            Extend::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
            _ => offset,
        };
        let (before, after) = self.stops.split_at(self.stops.partition_point(|stop| stop.offset <= offset));
        match (before.last(), after.first()) {
            (Some(from), Some(to)) => from.color.lerp(to.color, (offset - from.offset) / (to.offset - from.offset)),
            (from, to) => from.or(to).map_or(Vec4::ZERO, |stop| stop.color),
        }
    }
}

impl Geometry {
    /// A point's offset along the stops. A point outside a radial gradient's cone has none, and is not painted.
    fn offset_at(&self, point: Vec2) -> Option<f32> {
        let offset = match *self {
            Self::Solid => 0.0,
            Self::Linear { start, end } => (point - start).dot(end - start) / (end - start).length_squared(),
            Self::Sweep { center, start_angle, end_angle } => {
                let clockwise = 360.0 - (point - center).to_angle().to_degrees().rem_euclid(360.0);
                (clockwise - start_angle) / (end_angle - start_angle)
            }
            Self::Radial { start, start_radius, end, end_radius } => {
                // The circle at offset t passes through the point where a t² - 2 b t + c is zero.
                let (travel, growth, from_start) = (end - start, end_radius - start_radius, point - start);
                let a = travel.length_squared() - growth * growth;
                let b = from_start.dot(travel) + start_radius * growth;
                let c = from_start.length_squared() - start_radius * start_radius;
                // This form of the roots keeps its precision as `a` nears zero.
                let q = b + (b * b - a * c).sqrt().copysign(b);
                let is_circle = |t: &f32| t.is_finite() && start_radius + t * growth >= 0.0;
                [q / a, c / q].into_iter().filter(is_circle).reduce(f32::max)?
            }
        };
        Some(offset).filter(|offset| !offset.is_nan())
    }
}
