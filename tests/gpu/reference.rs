//! A rasteriser in 64-bit floats that shares no code with the renderer: each pixel asks each sprite what it shows.

use super::Rig;
use crate::model::{Art, Model};
use crate::optics::Optics;
use crate::random;
use crate::rig::{bytes, cases};
use proptest::prelude::*;
use std::cell::{Cell, RefCell};
use throng::glam::{DMat2, DMat3, DVec2, DVec3, DVec4, UVec2};
use throng::{Blend, Camera, Color, Facing, Fill, Filter, Group, Sprite, Vertex, Wrap};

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

/// A sprite, or one triangle of its mesh.
#[derive(Clone)]
struct Placed<'a> {
    art: &'a Art,
    sprite: Sprite,
    triangle: Option<[Vertex; 3]>,
    /// The texels shown: first corner and size.
    low: DVec2,
    size: DVec2,
    /// The size that they cover.
    extent: DVec2,
    /// To points of that, over their distance.
    from_pixels: DMat3,
    near: f64,
    /// From pixels to the ground around the group's origin, and what is kept of that.
    clip: Option<(DMat3, [f32; 4])>,
    tint: DVec4,
}

fn place<'a>(model: &'a Model, camera: &Camera, group: &Group, sprite: &Sprite) -> Vec<Placed<'a>> {
    let art = &model.art[model.index_of(sprite.image)].1;
    let whole = UVec2::from(art.picture.dimensions()).as_dvec2();
    let [left, top, right, bottom] = sprite.crop.unwrap_or([0.0, 0.0, 1.0, 1.0]).map(f64::from);
    let [low, high] =
        [DVec2::new(left, top), DVec2::new(right, bottom)].map(|edge| (edge * whole * 256.0).round() / 256.0);
    let extent = match sprite.fill {
        Fill::Image => high - low,
        Fill::NineSlice(size) => size.as_dvec2(),
        Fill::Tiled(tiling) => tiling.size.as_dvec2(),
    };
    let optics = Optics::new(camera, group);
    // An image stays upright where y runs up, and a mesh follows the world's axes.
    let flip_y = sprite.flip_y != (optics.y_up && sprite.mesh.is_none());
    let flip = DVec2::from([sprite.flip_x, flip_y].map(|flip| if flip { -1.0 } else { 1.0 }));
    let (transform, pivot) =
        (group.transform.as_daffine2(), sprite.pivot.map_or(DVec2::splat(0.5), |pivot| pivot.as_dvec2()));
    let pivot = if sprite.mesh.is_some() { DVec2::ZERO } else { pivot };
    let pixel_of = |point: DVec2| {
        let offset =
            DMat2::from_angle(sprite.rotation.into()) * ((point - pivot * extent) * sprite.scale.as_dvec2() * flip);
        let at = |offset| transform.transform_point2(sprite.position.as_dvec2() + offset).extend(sprite.height.into());
        match optics.facing(sprite.facing) {
            Facing::Ground => optics.project(at(offset)),
            facing => optics.billboard(at(DVec2::ZERO), offset * transform.matrix2.determinant().abs().sqrt(), facing),
        }
    };
    let inverse = |map: &dyn Fn(DVec2) -> DVec3| {
        let origin = map(DVec2::ZERO);
        DMat3::from_cols(map(DVec2::X) - origin, map(DVec2::Y) - origin, origin).inverse()
    };
    let clip = group.clip.map(|edges| (inverse(&|point| optics.project(point.extend(0.0))), edges));
    let tint = premultiply(to_8_bits(unit(bytes(sprite.tint)) * unit(bytes(group.tint))));
    let whole = Placed {
        art,
        sprite: *sprite,
        triangle: None,
        low,
        size: high - low,
        extent,
        from_pixels: inverse(&pixel_of),
        near: optics.near,
        clip,
        tint,
    };
    let Some((_, mesh)) = model.mesh_index(sprite).map(|index| &model.meshes[index]) else { return vec![whole] };
    let mut vertices = mesh.vertices.clone();
    if optics.y_up && mesh.upright {
        vertices.iter_mut().for_each(|vertex| vertex.uv.y = 1.0 - vertex.uv.y);
    }
    let triangles = mesh.triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize]));
    triangles.map(|triangle| Placed { triangle: Some(triangle), ..whole.clone() }).collect()
}

impl Placed<'_> {
    fn texel(&self, at: DVec2) -> DVec4 {
        let wraps = if let Fill::Tiled(tiling) = self.sprite.fill { tiling.wrap } else { [Wrap::Clamp; 2] };
        let [x, y] = [0, 1].map(|axis| match (wraps[axis], at[axis], self.size[axis]) {
            (Wrap::Clamp, at, size) => at.clamp(self.low[axis].floor(), (self.low[axis] + size).ceil() - 1.0),
            (Wrap::Repeat, at, size) => at.rem_euclid(size),
            (Wrap::Mirror, at, size) => at.rem_euclid(2.0 * size).min((-1.0 - at).rem_euclid(2.0 * size)),
        });
        to_8_bits(premultiply(unit(self.art.picture[(x as u32, y as u32)].0)))
    }

    /// The texel position that one axis of a nine-sliced sprite shows: a line through four knots.
    fn sliced(&self, point: f64, axis: usize) -> f64 {
        let (image, extent) = (self.size[axis], self.extent[axis]);
        let half = if self.art.filter == Filter::Linear { 0.5 } else { 0.0 };
        let [before, after] = [axis, axis + 2]
            .map(|side| f64::from(self.art.slices()[side]))
            .map(|border| if border > 0.0 { border + half } else { 0.0 });
        let fit = (extent / (before + after)).min(1.0);
        let knots = [(0.0, 0.0), (before * fit, before), (extent - after * fit, image - after), (extent, image)];
        let (from, to) = knots.iter().zip(&knots[1..]).find(|(_, to)| point < to.0).unwrap();
        from.1 + (to.1 - from.1) * (point - from.0) / (to.0 - from.0)
    }

    /// The texel position and the corners' colour at a point of the sprite's rectangle, if that has the point.
    fn in_rectangle(&self, point: DVec2) -> Option<(DVec2, DVec4)> {
        (point.min_element() >= 0.0 && point.cmplt(self.extent).all()).then_some(())?;
        let at = match self.sprite.fill {
            Fill::Image => self.low + point,
            Fill::NineSlice(_) => DVec2::from([0, 1].map(|axis| self.sliced(point[axis], axis))),
            Fill::Tiled(tiling) => point - tiling.offset.as_dvec2(),
        };
        let [a, b, c, d] = self.sprite.corners.unwrap_or([Color::WHITE; 4]).map(|tint| premultiply(unit(bytes(tint))));
        let across = point / self.extent;
        Some((at, a.lerp(b, across.x).lerp(c.lerp(d, across.x), across.y)))
    }

    /// The same for a triangle.
    fn in_triangle(&self, vertices: [Vertex; 3], point: DVec2) -> Option<(DVec2, DVec4)> {
        let [a, b, c] = vertices.map(|vertex| vertex.position.as_dvec2().extend(1.0));
        let weights = DMat3::from_cols(a, b, c).inverse() * point.extend(1.0);
        (weights.min_element() >= 0.0).then_some(())?;
        let weighted = || vertices.into_iter().zip(weights.to_array());
        let texel = weighted().map(|(vertex, weight)| vertex.uv.as_dvec2() * weight).sum::<DVec2>() * self.size;
        let at = if let Fill::Tiled(tiling) = self.sprite.fill {
            texel - tiling.offset.as_dvec2()
        } else {
            self.low + texel
        };
        Some((at, weighted().map(|(vertex, weight)| premultiply(unit(bytes(vertex.color))) * weight).sum()))
    }

    /// The premultiplied colour at a point, if the sprite is there.
    fn color(&self, pixel: DVec2) -> Option<DVec4> {
        let hit = self.from_pixels * pixel.extend(1.0);
        let point = (1.0 / hit.z > self.near).then(|| hit.truncate() / hit.z)?;
        let (at, corners) = self.triangle.map_or_else(|| self.in_rectangle(point), |it| self.in_triangle(it, point))?;
        if let Some((from_pixels, edges)) = self.clip {
            let (hit, [left, top, right, bottom]) = (from_pixels * pixel.extend(1.0), edges.map(f64::from));
            (hit.z > 0.0 && (left..right).contains(&(hit.x / hit.z)) && (top..bottom).contains(&(hit.y / hit.z)))
                .then_some(())?;
        }
        let texel = if self.art.filter == Filter::Nearest {
            self.texel(at.floor())
        } else {
            let (first, weight) = ((at - 0.5).floor(), (at - 0.5).fract_gl());
            let row = |first: DVec2| self.texel(first).lerp(self.texel(first + DVec2::X), weight.x);
            row(first).lerp(row(first + DVec2::Y), weight.y)
        };
        Some(texel * self.tint * corners)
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
        let blend = sprite.sprite.blend;
        let Some(color) = here.filter(|&color| color != DVec4::ZERO || blend == Blend::Opaque) else { continue };
        let covers = blend == Blend::Opaque || blend == Blend::Alpha && color.w == 1.0;
        depth = 1 + linear + if covers { 0 } else { depth };
        behind = to_8_bits(match blend {
            Blend::Additive => behind + color.with_w(0.0),
            Blend::Opaque => color.with_w(1.0),
            Blend::Multiply => (behind * (color + 1.0 - color.w)).with_w(behind.w),
            Blend::Screen => 1.0 - (1.0 - behind) * (1.0 - color),
            _ => color + behind * (1.0 - color.w),
        });
    }
    (depth <= 2).then(|| (behind * 255.0).round().to_array().map(|channel| channel as u8))
}

/// Draws a model, and checks the picture against it within one level. Returns how many pixels showed a sprite
/// and were checked.
#[track_caller]
fn assert_matches(rig: &mut Rig, model: &Model, camera: &Camera) -> usize {
    let got = rig.picture_from(&mut model.build(), camera);
    let placed: Vec<_> = model
        .painters_order(camera.y_up)
        .iter()
        .flat_map(|(group, sprite)| place(model, camera, group, sprite))
        .collect();
    let mut checked = 0;
    for (x, y, got) in got.enumerate_pixels() {
        let Some(wanted) = pixel(&placed, DVec2::new(x.into(), y.into()) + 0.5) else { continue };
        assert!(
            got.0.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1),
            "({x}, {y}) is {:?}, not {wanted:?}, under {camera:?}, with {:?}",
            got.0,
            Vec::from_iter(
                placed
                    .iter()
                    .filter(|one| one.color(DVec2::new(x.into(), y.into()) + 0.5).is_some())
                    .map(|one| one.sprite)
            )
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
        checked.set(checked.get() + assert_matches(rig, &model, &camera));
    });
    assert!(checked.get() > 40_000, "only {} pixels were checked", checked.get());
}

#[test]
fn every_camera_facing_fill_blend_and_clip_matches_the_reference_within_one_level() {
    let (rig, checked) = (RefCell::new(Rig::new([71, 53])), Cell::new(0));
    proptest!(cases(80), |(seed: u64)| {
        let (rng, rig) = (&mut fastrand::Rng::with_seed(seed), &mut rig.borrow_mut());
        let (art, _) = Model::new((0..3).map(|i| Art { packed: i == 0, ..random::art(rng) }));
        let mut model = random::populated(Model { rich: true, ..art }, rng, rig.size(), 12, &[12.0, 25.0, 50.0]);
        random::use_every_feature(&mut model);
        let camera = random::rich_camera(rng, rig.size());
        checked.set(checked.get() + assert_matches(rig, &model, &camera));
    });
    assert!(checked.get() > 40_000, "only {} pixels were checked", checked.get());
}

#[test]
fn random_meshes_match_the_reference_within_one_level() {
    let (rig, checked) = (RefCell::new(Rig::new([71, 53])), Cell::new(0));
    proptest!(cases(50), |(seed: u64)| {
        let (rng, rig) = (&mut fastrand::Rng::with_seed(seed), &mut rig.borrow_mut());
        let (mut art, mut scene) = Model::new((0..3).map(|i| Art { packed: i == 0, ..random::art(rng) }));
        art.add_meshes(&mut scene, [(); 3].map(|()| random::mesh(rng)));
        let mut model = random::populated(Model { rich: true, ..art }, rng, rig.size(), 8, &[12.0, 25.0, 50.0]);
        random::use_every_feature(&mut model);
        let camera = random::rich_camera(rng, rig.size());
        checked.set(checked.get() + assert_matches(rig, &model, &camera));
    });
    assert!(checked.get() > 15_000, "only {} pixels were checked", checked.get());
}
