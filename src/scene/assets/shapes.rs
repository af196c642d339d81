//! The built-in shapes, which need no image file.

use crate::scene::{Facing, ImageId, Scene, Sprite, Tiling};
use crate::{Atlas, Result, Wrap};
use glam::Vec2;

/// The built-in images for rectangles, discs, rings, frames and lines, from [`Scene::shapes`]. Each is white, and one
/// unit wide and high, so a shape's scale is its size: to double a shape, set or tween its scale to twice what it is.
/// A ring's or frame's width is kept in its [`Sprite::fill`], and grows with it.
///
/// ```
/// # use throng::{Color, Group, Scene};
/// # let mut scene = Scene::new();
/// # let group = scene.add_group(Group::new());
/// let shapes = scene.shapes()?;
/// scene.add(group, shapes.rect([40.0, 6.0]).at([20.0, 3.0]).tint(Color::rgb(200, 0, 0)))?;
/// scene.add(group, shapes.line([0.0, 0.0], [90.0, 30.0], 1.5))?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shapes {
    /// A square with hard edges, so that it meets others exactly.
    pub solid: ImageId,
    /// A disc with a smooth edge at any size.
    pub disc: ImageId,
    /// A square with smooth edges.
    pub line: ImageId,
}

impl Shapes {
    /// A solid rectangle around the origin.
    pub fn rect(&self, size: impl Into<Vec2>) -> Sprite {
        Sprite::new(self.solid).scale_xy(size)
    }

    /// A disc around the origin.
    pub fn disc(&self, radius: f32) -> Sprite {
        Sprite::new(self.disc).scale(radius * 2.0)
    }

    /// A ring around the origin, whose `width` is measured inwards from `radius`.
    pub fn ring(&self, radius: f32, width: f32) -> Sprite {
        hollow(self.disc(radius), width)
    }

    /// The outline of a rectangle around the origin, whose `width` is measured inwards from `size`. Its edges are smooth.
    pub fn frame(&self, size: impl Into<Vec2>, width: f32) -> Sprite {
        hollow(Sprite::new(self.line).scale_xy(size), width)
    }

    /// A line with square ends, which lies on the ground under any camera.
    pub fn line(&self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32) -> Sprite {
        let from = from.into();
        let to = to.into();
        let sprite = Sprite::new(self.line).at(from.midpoint(to)).scale_xy([from.distance(to), width]);
        sprite.rotation((to - from).to_angle()).facing(Facing::Ground)
    }
}

/// Leaves only a border of a smooth shape. The border's share of each side travels as the offset of a clamped tiling,
/// which has no other effect on an image of one texel, so that sprites need no further stream. `border_of` in
/// `coverage.glsl` reads it.
fn hollow(shape: Sprite, width: f32) -> Sprite {
    let sides = shape.scale.abs().max(Vec2::splat(f32::MIN_POSITIVE));
    // A border of zero would mean that the shape is filled.
    let border = (width / sides).to_array().map(|share| share.clamp(1e-12, 0.5));
    shape.tiled(Tiling::new([1.0; 2]).wrap([Wrap::Clamp; 2]).offset(border))
}

impl Scene {
    /// The built-in shapes, whose atlas the first call adds.
    pub fn shapes(&mut self) -> Result<Shapes> {
        if let Some(shapes) = self.shapes.filter(|shapes| self.images.record(shapes.solid).is_ok()) {
            return Ok(shapes);
        }
        let atlas = self.add_atlas(Atlas::shapes())?;
        let image = |name| self.image(atlas, name);
        let shapes = Shapes { solid: image("solid")?, disc: image("disc")?, line: image("line")? };
        Ok(*self.shapes.insert(shapes))
    }
}
