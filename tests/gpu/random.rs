//! Random art, sprites, groups and cameras.

use crate::model::{Art, Model};
use crate::rig::painted;
use fastrand::Rng;
use std::f32::consts::FRAC_PI_2;
use throng::{Affine2, Blend, Camera, Color, Filter, Group, Order, Sprite, Vec2};

pub const ORDERS: [Order; 4] = [Order::Creation, Order::Depth, Order::Y, Order::Iso];

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn point(rng: &mut Rng, low: f32, high: f32) -> Vec2 {
    Vec2::new(between(rng, low, high), between(rng, low, high))
}

pub fn color(rng: &mut Rng) -> Color {
    let alpha = rng.u8(..);
    Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), pick(rng, &[255, 255, 255, 255, 254, alpha]))
}

/// A blob with a hard or soft edge, which may fill its rectangle, may have a clear border, and may have holes.
pub fn art(rng: &mut Rng) -> Art {
    let (width, height) = (pick(rng, &[1, 3, 8, 16, 33, 70]), pick(rng, &[1, 5, 16, 32, 45]));
    let (radius, sharpness) = (pick(rng, &[0.35, 0.45, 0.6, 9.0]), pick(rng, &[8.0, 1000.0]));
    let holes: Vec<_> =
        (0..pick(rng, &[0, 0, 1, 4])).map(|_| (rng.u32(..width), rng.u32(..height), pick(rng, &[0, 254]))).collect();
    let picture = painted(width, height, |x, y| {
        let at = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32);
        let hole = holes.iter().find(|hole| (hole.0, hole.1) == (x, y));
        let alpha = hole.map_or(((radius - at.distance(Vec2::splat(0.5))) * sharpness * 255.0) as u8, |hole| hole.2);
        Color::rgba((at.x * 255.0) as u8, (at.y * 255.0) as u8, 220, alpha)
    });
    Art { picture, filter: pick(rng, &[Filter::Linear, Filter::Nearest]), framed: rng.bool() }
}

/// A sprite in or near a view of this size, and about `pixels` wide.
pub fn sprite(rng: &mut Rng, model: &Model, view: [u32; 2], pixels: f32) -> Sprite {
    let (image, art) = &model.art[rng.usize(..model.art.len())];
    let texels = Vec2::new(art.picture.width() as f32, art.picture.height() as f32);
    let (angle, size) = (between(rng, -7.0, 7.0), point(rng, 0.4, 1.6) * pixels);
    let mut sprite = Sprite::new(*image)
        .at(point(rng, -0.2, 1.2) * Vec2::from(view.map(|side| side as f32)))
        .scale_xy(size / texels * pick(rng, &[Vec2::ONE, Vec2::ONE, Vec2::new(-1.0, 1.0)]))
        .rotation(pick(rng, &[0.0, 0.0, FRAC_PI_2, angle, angle]))
        .flip_x(rng.bool())
        .flip_y(rng.bool())
        .tint(color(rng))
        .blend(pick(rng, &[Blend::Alpha, Blend::Alpha, Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::Opaque]))
        .hidden(rng.u8(..20) == 0);
    match rng.u8(..10) {
        0 => sprite.pivot = Some(point(rng, -0.5, 1.5)),
        1 => sprite.crop = Some([rng.f32() * 0.4, rng.f32() * 0.4, between(rng, 0.6, 1.0), between(rng, 0.6, 1.0)]),
        2 => sprite.height = between(rng, -10.0, 10.0),
        3 => sprite.depth = rng.i8(-2..3).into(),
        // Edges that pass through pixel centres.
        4 => (sprite.position, sprite.scale) = ((sprite.position * 2.0).round() / 2.0, size.ceil() / texels),
        _ => {}
    }
    sprite
}

pub fn group(rng: &mut Rng) -> Group {
    let group = Group::new().order(pick(rng, &ORDERS)).layer(rng.i32(-1..2));
    match rng.u8(..8) {
        0 => group.transform(Affine2::from_scale_angle_translation(
            point(rng, 0.7, 1.3),
            rng.f32() - 0.5,
            point(rng, -9.0, 9.0),
        )),
        1 => group.origin(point(rng, -20.0, 20.0).as_dvec2()).parallax(point(rng, 0.5, 1.2)),
        2 => group.tint(color(rng)),
        3 => group.visible(rng.bool()),
        _ => group,
    }
}

pub fn camera(rng: &mut Rng, size: [u32; 2]) -> Camera {
    let mut camera = Camera::new(size);
    if rng.bool() {
        camera = camera.zoom(between(rng, 0.6, 2.0)).rotation(pick(rng, &[0.0, 0.4, -2.0]));
        camera.pan(point(rng, -10.0, 10.0));
    }
    camera
}

/// Up to three groups that share `count` sprites of about these sizes.
pub fn model(rng: &mut Rng, view: [u32; 2], count: usize, sizes: &[f32]) -> Model {
    let (mut model, _) = Model::new((0..rng.usize(1..5)).map(|_| art(rng)));
    model.groups = (0..rng.usize(1..4)).map(|_| (group(rng), Vec::new())).collect();
    for _ in 0..count {
        let pixels = pick(rng, sizes);
        let (sprite, group) = (sprite(rng, &model, view, pixels), rng.usize(..model.groups.len()));
        model.groups[group].1.push(sprite);
    }
    model
}
