//! A sprite as plain data.

use super::{Color, ImageId};
use crate::abi;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// How a sprite's colour meets what lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Blend {
    /// Covers it as far as the sprite is opaque.
    #[default]
    Alpha,
    /// Adds light to it.
    Additive,
    /// Replaces it, over the sprite's whole rectangle, with the sprite drawn on black.
    Opaque,
}

impl Blend {
    #[inline]
    pub(super) fn bits(self) -> u32 {
        match self {
            Self::Alpha => abi::BLEND_ALPHA,
            Self::Additive => abi::BLEND_ADDITIVE,
            Self::Opaque => abi::BLEND_OPAQUE,
        }
    }

    #[inline]
    pub(super) fn from_state(state: u32) -> Self {
        match state & abi::STATE_BLEND {
            abi::BLEND_ADDITIVE => Self::Additive,
            abi::BLEND_OPAQUE => Self::Opaque,
            _ => Self::Alpha,
        }
    }
}

/// A sprite's scale, rotation and height, as a batch stores them. See [`Sprite`] for their meaning.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Pose {
    /// Multiplies the image's size.
    pub scale: Vec2,
    /// Radians, clockwise.
    pub rotation: f32,
    /// World units above the ground.
    pub height: f32,
}

/// One image placed in the world. A sprite with a non-finite value is skipped, and counted in
/// [`Counters::invalid`](crate::Counters::invalid).
///
/// ```
/// # use throng::{Atlas, Color, Scene, Sprite};
/// # let ship = Scene::new().add_image(Atlas::from_rgba([1, 1], [255; 4])?)?;
/// let sprite = Sprite::new(ship).at([40.0, 160.0]).scale(2.0).tint(Color::rgb(255, 128, 0));
/// assert_eq!(sprite.position.y, 160.0);
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// What it shows.
    pub image: ImageId,
    /// Where its pivot lies, in its group's space: x right, y down.
    pub position: Vec2,
    /// World units above the ground. It lifts the sprite up the screen and leaves its order alone.
    pub height: f32,
    /// Multiplies the image's size. A negative part mirrors.
    pub scale: Vec2,
    /// Radians about the pivot, clockwise on screen.
    pub rotation: f32,
    /// A fraction of the shown image's size, from its top left. `None` takes the image's own.
    pub pivot: Option<Vec2>,
    /// Shows only this part of the image, as if that were all of it: left, top, right and bottom, from 0 to 1.
    /// Edges beyond that are clamped, and edges that cross leave nothing.
    pub crop: Option<[f32; 4]>,
    /// Mirrors left to right about the pivot.
    pub flip_x: bool,
    /// Mirrors top to bottom about the pivot.
    pub flip_y: bool,
    /// Multiplies the image's colours.
    pub tint: Color,
    /// How it meets what lies behind it.
    pub blend: Blend,
    /// The sort key in a group ordered by depth, and an offset to the key in one ordered by position.
    pub depth: f32,
    /// Keeps its place in the order, and is not drawn.
    pub hidden: bool,
}

impl Sprite {
    /// The image as it is, with its pivot at the origin.
    #[inline]
    pub const fn new(image: ImageId) -> Self {
        Self {
            image,
            position: Vec2::ZERO,
            height: 0.0,
            scale: Vec2::ONE,
            rotation: 0.0,
            pivot: None,
            crop: None,
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
            blend: Blend::Alpha,
            depth: 0.0,
            hidden: false,
        }
    }

    builders! {
        /// Sets the position.
        at(position: impl Into<Vec2>) => position = position.into();
        /// Sets the height.
        height(height: f32) => height = height;
        /// Scales both axes alike.
        scale(scale: f32) => scale = Vec2::splat(scale);
        /// Scales each axis.
        scale_xy(scale: impl Into<Vec2>) => scale = scale.into();
        /// Sets the rotation.
        rotation(radians: f32) => rotation = radians;
        /// Overrides the image's pivot.
        pivot(pivot: impl Into<Vec2>) => pivot = Some(pivot.into());
        /// Shows only part of the image: left, top, right and bottom, from 0 to 1.
        crop(edges: [f32; 4]) => crop = Some(edges);
        /// Mirrors left to right, or not.
        flip_x(flip: bool) => flip_x = flip;
        /// Mirrors top to bottom, or not.
        flip_y(flip: bool) => flip_y = flip;
        /// Sets the tint.
        tint(tint: Color) => tint = tint;
        /// Sets the blend.
        blend(blend: Blend) => blend = blend;
        /// Sets the depth.
        depth(depth: f32) => depth = depth;
        /// Hides or shows it.
        hidden(hidden: bool) => hidden = hidden;
    }

    #[inline]
    pub(super) fn pose(&self) -> Pose {
        Pose { scale: self.scale, rotation: self.rotation, height: self.height }
    }

    #[inline]
    pub(super) fn state(&self) -> u32 {
        let bit = |set: bool, bit: u32| if set { bit } else { 0 };
        abi::STATE_ALIVE
            | bit(self.hidden, abi::STATE_HIDDEN)
            | bit(self.flip_x, abi::STATE_FLIP_X)
            | bit(self.flip_y, abi::STATE_FLIP_Y)
            | bit(self.pivot.is_some(), abi::STATE_PIVOT)
            | bit(self.crop.is_some(), abi::STATE_CROP)
            | self.blend.bits()
    }
}
