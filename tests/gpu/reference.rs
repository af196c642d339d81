//! A rasteriser in 64-bit floats that shares no code with the renderer: each pixel asks each sprite what it shows.

use crate::model::{Art, Model};
use crate::random;
use crate::rig::{Rig, bytes, cases};
use proptest::prelude::*;
use std::cell::{Cell, RefCell};
use throng::glam::{DAffine2, DVec2, DVec4, UVec2};
use throng::{Blend, Camera, Color, Filter, Group, Sprite};

/// Nearer than this to an edge, in pixels, either side is right.
const DOUBT: f64 = 0.05;

fn unit(channels: [u8; 4]) -> DVec4 {
    DVec4::from(channels.map(f64::from)) / 255.0
}

fn premultiply(color: DVec4) -> DVec4 {
    (color.truncate() * color.w).extend(color.w)
}

fn to_8_bits(color: DVec4) -> DVec4 {
    (color.clamp(DVec4::ZERO, DVec4::ONE) * 255.0).round() / 255.0
}

struct Placed<'a> {
    art: &'a Art,
    /// The texels shown: first corner and size.
    low: DVec2,
    size: DVec2,
    /// To texels after `low`.
    from_pixels: DAffine2,
    tint: DVec4,
    blend: Blend,
}

fn place<'a>(model: &'a Model, camera: &Camera, group: &Group, sprite: &Sprite) -> Placed<'a> {
    let art = &model.art[model.index_of(sprite.image)].1;
    let whole = UVec2::from(art.picture.dimensions()).as_dvec2();
    let [left, top, right, bottom] = sprite.crop.unwrap_or([0.0, 0.0, 1.0, 1.0]).map(f64::from);
    let [low, high] =
        [DVec2::new(left, top), DVec2::new(right, bottom)].map(|edge| (edge * whole * 256.0).round() / 256.0);
    let flip = DVec2::from([sprite.flip_x, sprite.flip_y].map(|flip| if flip { -1.0 } else { 1.0 }));
    let zoom = f64::from(camera.zoom);
    let middle = UVec2::from(camera.size).as_dvec2() / 2.0 - DVec2::Y * f64::from(sprite.height) * zoom;
    let to_pixels = DAffine2::from_scale_angle_translation(DVec2::splat(zoom), (-camera.rotation).into(), middle)
        * DAffine2::from_translation((group.origin - camera.center) * group.parallax.as_dvec2())
        * group.transform.as_daffine2()
        * DAffine2::from_scale_angle_translation(
            sprite.scale.as_dvec2() * flip,
            sprite.rotation.into(),
            sprite.position.as_dvec2(),
        )
        * DAffine2::from_translation(-sprite.pivot.map_or(DVec2::splat(0.5), |pivot| pivot.as_dvec2()) * (high - low));
    let tint = premultiply(to_8_bits(unit(bytes(sprite.tint)) * unit(bytes(group.tint))));
    Placed { art, low, size: high - low, from_pixels: to_pixels.inverse(), tint, blend: sprite.blend }
}

impl Placed<'_> {
    fn texel(&self, at: DVec2) -> DVec4 {
        let at = at.clamp(self.low.floor(), (self.low + self.size).ceil() - 1.0);
        to_8_bits(premultiply(unit(self.art.picture[(at.x as u32, at.y as u32)].0)))
    }

    /// The premultiplied colour at a point, if the sprite is there.
    fn color(&self, pixel: DVec2) -> Option<DVec4> {
        let inside = self.from_pixels.transform_point2(pixel);
        if inside.min_element() < 0.0 || inside.cmpge(self.size).any() {
            return None;
        }
        let at = self.low + inside;
        let texel = if self.art.filter == Filter::Nearest {
            self.texel(at.floor())
        } else {
            let (first, weight) = ((at - 0.5).floor(), (at - 0.5).fract_gl());
            let row = |first: DVec2| self.texel(first).lerp(self.texel(first + DVec2::X), weight.x);
            row(first).lerp(row(first + DVec2::Y), weight.y)
        };
        Some(texel * self.tint)
    }
}

/// A pixel's colour over black. `None` at an edge of a sprite or of its colours, and where more than two roundings to
/// eight bits pile up: each blend is one, and so is each linear filtering, which devices do in fixed point.
fn pixel(sprites: &[Placed<'_>], center: DVec2) -> Option<[u8; 4]> {
    let (mut behind, mut depth) = (unit(bytes(Color::BLACK)), 0);
    for sprite in sprites {
        let (here, linear) = (sprite.color(center), u8::from(sprite.art.filter == Filter::Linear));
        let steady = |step: DVec2| match (here, sprite.color(center + step * DOUBT)) {
            (Some(here), Some(near)) => here.abs_diff_eq(near, f64::from(linear) * 2.0 / 255.0),
            (here, near) => here.is_none() && near.is_none(),
        };
        [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].into_iter().all(steady).then_some(())?;
        let Some(color) = here.filter(|&color| color != DVec4::ZERO || sprite.blend == Blend::Opaque) else { continue };
        let cover = match sprite.blend {
            Blend::Additive => 0.0,
            Blend::Opaque => 1.0,
            _ => color.w,
        };
        depth = 1 + linear + if cover == 1.0 { 0 } else { depth };
        behind = to_8_bits(color.truncate().extend(cover) + behind * (1.0 - cover));
    }
    (depth <= 2).then(|| (behind * 255.0).round().to_array().map(|channel| channel as u8))
}

/// Checks a picture against the model within one level. Returns how many pixels showed a sprite and were checked.
#[track_caller]
pub fn assert_matches(got: &throng::RgbaImage, model: &Model, camera: &Camera) -> usize {
    let placed: Vec<_> =
        model.painters_order().iter().map(|(group, sprite)| place(model, camera, group, sprite)).collect();
    let mut checked = 0;
    for (x, y, got) in got.enumerate_pixels() {
        let Some(wanted) = pixel(&placed, DVec2::new(x.into(), y.into()) + 0.5) else { continue };
        assert!(
            got.0.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1),
            "({x}, {y}) is {:?}, not {wanted:?}",
            got.0
        );
        checked += usize::from(wanted != bytes(Color::BLACK));
    }
    checked
}

#[test]
fn random_scenes_match_the_reference_within_one_level() {
    let (rig, checked) = (RefCell::new(Rig::new([71, 53])), Cell::new(0));
    proptest!(cases(60), |(seed: u64)| {
        let (rng, rig) = (&mut fastrand::Rng::with_seed(seed), &mut rig.borrow_mut());
        let (model, camera) = (random::model(rng, rig.size(), 14, &[6.0, 20.0, 40.0]), random::camera(rng, rig.size()));
        checked.set(checked.get() + assert_matches(&rig.picture_from(&mut model.build(), &camera), &model, &camera));
    });
    assert!(checked.get() > 40_000, "only {} pixels were checked", checked.get());
}
