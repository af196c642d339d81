//! A sprite as plain data.

use crate::abi;
use crate::scene::{Color, Fill, ImageId, MaterialId, Tiling};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

/// How a sprite's colour meets what lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
    /// Darkens it by the sprite's colour, and keeps its alpha. A pass that has such a sprite blends far more slowly.
    Multiply,
    /// Lightens it, as multiplying the two negatives would. It costs what `Multiply` does.
    Screen,
}

impl Blend {
    #[inline]
    pub(in crate::scene) fn bits(self) -> u32 {
        match self {
            Self::Alpha => abi::BLEND_ALPHA,
            Self::Additive => abi::BLEND_ADDITIVE,
            Self::Opaque => abi::BLEND_OPAQUE,
            Self::Multiply => abi::BLEND_MULTIPLY,
            Self::Screen => abi::BLEND_SCREEN,
        }
    }

    #[inline]
    pub(in crate::scene) fn from_state(state: u32) -> Self {
        match state & abi::STATE_BLEND {
            abi::BLEND_ADDITIVE => Self::Additive,
            abi::BLEND_OPAQUE => Self::Opaque,
            abi::BLEND_MULTIPLY => Self::Multiply,
            abi::BLEND_SCREEN => Self::Screen,
            _ => Self::Alpha,
        }
    }
}

/// Which way a sprite faces. One that does not lie on the ground takes its group's scale, and not its rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Facing {
    /// `Camera` under an isometric or perspective camera, and otherwise `Ground`.
    #[default]
    Auto,
    /// It is square to the view, however the camera turns.
    Camera,
    /// It stands on the ground, and turns to the camera about the vertical only.
    Upright,
    /// It lies flat, at its height.
    Ground,
}

impl Facing {
    const BITS: [u32; 4] = [0, abi::FACING_CAMERA, abi::FACING_UPRIGHT, abi::FACING_GROUND];

    #[inline]
    pub(in crate::scene) fn bits(self) -> u32 {
        Self::BITS[self as usize]
    }

    #[inline]
    pub(in crate::scene) fn from_state(state: u32) -> Self {
        let found =
            [Self::Camera, Self::Upright, Self::Ground].into_iter().find(|one| one.bits() == state & abi::STATE_FACING);
        found.unwrap_or_default()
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
    /// Radians about the pivot, from x towards y: clockwise on screen, unless the camera has y up.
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
    /// Which way it faces.
    pub facing: Facing,
    /// How its image covers it.
    pub fill: Fill,
    /// Further tints for the image's top left, top right, bottom left and bottom right, blended across it.
    pub corners: Option<[Color; 4]>,
    /// What colours it, if not the image times the tint.
    pub material: Option<MaterialId>,
    /// Four numbers of its own for its material.
    pub data: Vec4,
    /// Materials see this, and [`Material::selection`](crate::Material::selection) outlines it.
    pub selected: bool,
    /// Anything of the caller's, such as an entity. Picks return it.
    pub user: u64,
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
            facing: Facing::Auto,
            fill: Fill::Image,
            corners: None,
            material: None,
            data: Vec4::ZERO,
            selected: false,
            user: 0,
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
        /// Sets which way it faces.
        facing(facing: Facing) => facing = facing;
        /// Stretches the middle of its image, so that it has this size.
        nine_slice(size: impl Into<Vec2>) => fill = Fill::NineSlice(size.into());
        /// Repeats its image, over a size or as a [`Tiling`] says.
        tiled(tiling: impl Into<Tiling>) => fill = Fill::Tiled(tiling.into());
        /// Tints its top left, top right, bottom left and bottom right.
        corners(tints: [Color; 4]) => corners = Some(tints);
        /// Gives it a material.
        material(material: MaterialId) => material = Some(material);
        /// Sets the data for its material.
        data(data: impl Into<Vec4>) => data = data.into();
        /// Selects it, or not.
        selected(selected: bool) => selected = selected;
        /// Sets the caller's own value.
        user(value: u64) => user = value;
    }

    #[inline]
    pub(in crate::scene) fn pose(&self) -> Pose {
        Pose { scale: self.scale, rotation: self.rotation, height: self.height }
    }

    #[inline]
    pub(in crate::scene) fn state(&self) -> u32 {
        abi::STATE_ALIVE
            | abi::when(self.hidden, abi::STATE_HIDDEN)
            | abi::when(self.flip_x, abi::STATE_FLIP_X)
            | abi::when(self.flip_y, abi::STATE_FLIP_Y)
            | abi::when(self.pivot.is_some(), abi::STATE_PIVOT)
            | abi::when(self.crop.is_some(), abi::STATE_CROP)
            | abi::when(self.corners.is_some(), abi::STATE_CORNERS)
            | abi::when(self.selected, abi::STATE_SELECTED)
            | self.blend.bits()
            | self.facing.bits()
            | self.fill.bits()
            | abi::when(self.material.is_some(), abi::STATE_MATERIAL)
    }
}
