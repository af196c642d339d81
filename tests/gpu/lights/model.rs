//! What lights give to the ground, worked out from the manual alone, and a floor to see that on.

use crate::rig::stage;
use throng::{Color, Facing, GroupId, ImageId, LightShape, Lighting, Scene, Sprite, Vec2, Vec3};

pub const SIZE: [u32; 2] = [96, 64];
pub const AMBIENT: Color = Color::rgb(20, 10, 30);

/// A lit scene with a white floor that fills any view near the origin, its group, and the white texel.
pub fn floor() -> (Scene, GroupId, ImageId) {
    let (mut scene, group, white) = stage();
    scene.lighting = Some(Lighting::new(AMBIENT));
    scene.add(group, Sprite::new(white).scale(2000.0).facing(Facing::Ground)).unwrap();
    (scene, group, white)
}

pub fn center(x: u32, y: u32) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

/// Red, green and blue times alpha, from 0 to 255.
pub fn levels(color: Color) -> Vec3 {
    Vec3::new(color.r.into(), color.g.into(), color.b.into()) * (f32::from(color.a) / 255.0)
}

/// Where a point on the ground lies in a light's own space, in which its radius is 1.
pub fn in_own_space(light: &Sprite, ground: Vec2) -> Vec2 {
    let flip = Vec2::from([light.flip_x, light.flip_y].map(|flipped| if flipped { -1.0 } else { 1.0 }));
    Vec2::from_angle(-light.rotation).rotate(ground - light.position)
        / (light.scale * flip * light.light.unwrap().radius)
}

/// The levels that a point or spot light adds at a point on the ground.
pub fn shine(light: &Sprite, ground: Vec2) -> Vec3 {
    let (source, own) = (light.light.unwrap(), in_own_space(light, ground));
    let mut share = (1.0 - own.length_squared()).max(0.0).powi(2);
    if let LightShape::Spot { angle, softness } = source.shape {
        let [outer, inner] = [1.0, 1.0 - softness].map(|part| (angle / 2.0 * part).cos());
        let inside = ((own.normalize_or_zero().x - outer) / (inner - outer)).clamp(0.0, 1.0);
        share *= inside * inside * (3.0 - 2.0 * inside);
    }
    levels(light.tint) * source.strength * share
}

/// The levels of the floor at a point.
pub fn lit_by(lights: &[Sprite], ground: Vec2) -> Vec3 {
    levels(AMBIENT) + lights.iter().map(|light| shine(light, ground)).sum::<Vec3>()
}
