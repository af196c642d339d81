//! A group's settings.

use super::Color;
use glam::{Affine2, DVec2, Vec2};

/// How a group orders its sprites. The greater key is in front, and of equal keys the later sprite. Positions are
/// the sprites' own, before the group's transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// The order of adding. It needs no sort.
    #[default]
    Creation,
    /// By `depth`.
    Depth,
    /// By `position.y + depth`.
    Y,
    /// By `position.x + position.y + depth`.
    Iso,
}

/// An ordered layer of sprites. It may mix any atlases and blends at no cost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// How it orders its sprites.
    pub order: Order,
    /// Groups with a greater layer are in front, and of equal layers the later group.
    pub layer: i32,
    /// From its sprites' space to world units around `origin`.
    pub transform: Affine2,
    /// Where it lies in the world. Sprites within 65,536 units of it draw as they would at zero.
    pub origin: DVec2,
    /// How much of the camera's distance from `origin` moves it: 1 is the world, and 0 pins `origin` to the middle
    /// of the view.
    pub parallax: Vec2,
    /// Multiplies each sprite's tint.
    pub tint: Color,
    /// Whether it is drawn. The GPU does no work for a group that is not.
    pub visible: bool,
}

impl Group {
    /// A visible group in creation order, with no transform.
    pub const fn new() -> Self {
        Self {
            order: Order::Creation,
            layer: 0,
            transform: Affine2::IDENTITY,
            origin: DVec2::ZERO,
            parallax: Vec2::ONE,
            tint: Color::WHITE,
            visible: true,
        }
    }

    builders! {
        /// Sets the order of its sprites.
        order(order: Order) => order = order;
        /// Sets the layer.
        layer(layer: i32) => layer = layer;
        /// Sets the transform.
        transform(transform: Affine2) => transform = transform;
        /// Sets the origin.
        origin(origin: impl Into<DVec2>) => origin = origin.into();
        /// Sets the parallax of each axis.
        parallax(parallax: impl Into<Vec2>) => parallax = parallax.into();
        /// Sets the tint.
        tint(tint: Color) => tint = tint;
        /// Shows or hides it.
        visible(visible: bool) => visible = visible;
    }
}

impl Default for Group {
    fn default() -> Self {
        Self::new()
    }
}
