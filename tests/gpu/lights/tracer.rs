//! A short ray tracer that shadows are held to. A light is a disc, and a blocker a box or a disc with an opacity.

use super::model::shine;
use throng::{Color, Facing, RgbaImage, Shapes, Sprite, Vec2};

/// The rays that each point sends across a light.
const RAYS: u32 = 48;

#[derive(Clone, Copy)]
pub struct Blocker {
    center: Vec2,
    /// Half its size. A disc has its radius in both.
    half: Vec2,
    rotation: f32,
    is_disc: bool,
    opacity: f32,
}

impl Blocker {
    pub fn wall(center: [f32; 2], size: [f32; 2], rotation: f32) -> Self {
        Self { center: center.into(), half: Vec2::from(size) / 2.0, rotation, is_disc: false, opacity: 1.0 }
    }

    pub fn disc(center: [f32; 2], radius: f32) -> Self {
        Self { is_disc: true, ..Self::wall(center, [2.0 * radius; 2], 0.0) }
    }

    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// A white sprite of its shape, which lies on the ground.
    pub fn sprite(self, shapes: Shapes) -> Sprite {
        let shape = if self.is_disc { shapes.disc(self.half.x) } else { shapes.rect(self.half * 2.0) };
        let tint = Color::WHITE.with_alpha((self.opacity * 255.0).round() as u8);
        shape.at(self.center).rotation(self.rotation).tint(tint).facing(Facing::Ground)
    }

    /// Whether the way between two points meets it, once it has grown by `margin`.
    fn meets(self, from: Vec2, to: Vec2, margin: f32) -> bool {
        let [from, to] = [from, to].map(|point| Vec2::from_angle(-self.rotation).rotate(point - self.center));
        let (way, half) = (to - from + 1e-6, self.half + margin);
        if self.is_disc {
            return (from + way * (-from.dot(way) / way.length_squared()).clamp(0.0, 1.0)).length() < half.x;
        }
        let [one, other] = [-half, half].map(|side| (side - from) / way);
        half.min_element() > 0.0 && one.min(other).max_element().max(0.0) < one.max(other).min_element().min(1.0)
    }
}

/// The share of a light that a point sees, past blockers that have grown by `margin`.
pub fn seen(light: &Sprite, blockers: &[Blocker], ground: Vec2, margin: f32) -> f32 {
    let across = (ground - light.position).normalize_or_zero().perp() * light.light.unwrap().size * light.scale.x;
    let (mut sum, mut weights) = (0.0, 0.0);
    for offset in (0..RAYS).map(|ray| (2 * ray + 1) as f32 / RAYS as f32 - 1.0) {
        let (from, weight) = (light.position + across * offset, (1.0 - offset * offset).sqrt());
        let met = blockers.iter().filter(|blocker| blocker.meets(from, ground, margin));
        sum += weight * met.map(|blocker| 1.0 - blocker.opacity).product::<f32>();
        weights += weight;
    }
    sum / weights
}

/// Checks a white floor without ambient light, where `ground` gives each pixel's point. The mask may thicken a blocker by
/// a `texel`, and blurs an edge over one, so a pixel must lie between the traces with and without that, give or take a tenth of its light.
#[track_caller]
pub fn assert_traced(
    picture: &RgbaImage,
    lights: &[Sprite],
    blockers: &[Blocker],
    texel: f32,
    ground: impl Fn(u32, u32) -> Vec2,
) {
    let (mut shaded, mut lit) = (0, 0);
    for (x, y, pixel) in picture.enumerate_pixels() {
        let point = ground(x, y);
        if blockers.iter().any(|blocker| blocker.meets(point, point, 1.5 * texel)) {
            continue;
        }
        let full: f32 = lights.iter().map(|light| shine(light, point).x).sum();
        let traced = |margin: f32, aside: f32| {
            let blurred = |light: &Sprite| point + (point - light.position).normalize_or_zero().perp() * aside * texel;
            lights.iter().map(|it| shine(it, point).x * seen(it, blockers, blurred(it), margin)).sum::<f32>()
        };
        let least = traced(1.5 * texel, -0.5).min(traced(1.5 * texel, 0.5));
        let most = traced(-0.25 * texel, -0.5).max(traced(-0.25 * texel, 0.5));
        let (got, slack) = (f32::from(pixel[0]), 1.0 + 0.1 * full);
        let is_near = got >= least.min(255.0) - slack && got <= most + slack;
        assert!(is_near, "pixel ({x}, {y}) is {got}, not from {least} to {most}, of {full}");
        shaded += u32::from(most + 2.0 * slack < full);
        lit += u32::from(least > 2.0 * slack);
    }
    assert!(shaded > 20 && lit > 20, "{shaded} shaded and {lit} lit pixels tell too little");
}
