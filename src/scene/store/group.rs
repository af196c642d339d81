//! A group's settings.

use crate::scene::Color;
use glam::{Affine2, DVec2, Vec2};

/// How a group orders its sprites. The greater key is in front, and of equal keys the later sprite. Positions are
/// the sprites' own, before the group's transform. Under a camera with y up, y counts as its negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
    /// By how near it stands along the ground, whichever way the camera is turned, plus `depth`: for things that
    /// stand. The group's transform counts.
    View,
    /// By how near it is to the camera, with its height, plus `depth`: for things that float.
    Distance,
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
    /// Puts it on the screen, for a HUD: its units are pixels with y down, whatever the camera does, and `origin`
    /// counts from this fraction of the viewport. Parallax does not apply.
    pub screen: Option<Vec2>,
    /// Nothing is drawn outside this left, top, right and bottom. It lies on the ground or screen around `origin`, and
    /// does not move with the transform, which therefore scrolls the sprites inside it.
    pub clip: Option<[f32; 4]>,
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
            screen: None,
            clip: None,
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
        /// Puts it on the screen, from this fraction of the viewport: `[0, 0]` is the top left, `[1, 1]` the bottom right.
        screen(anchor: impl Into<Vec2>) => screen = Some(anchor.into());
        /// Sets the clip: left, top, right and bottom.
        clip(edges: [f32; 4]) => clip = Some(edges);
    }
}

impl Default for Group {
    fn default() -> Self {
        Self::new()
    }
}
