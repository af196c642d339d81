//! A sprite as plain data.

use crate::scene::{Color, Fill, ImageId, LightSource, MaterialId, MeshId, Tiling};
use crate::{abi, limits};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

/// How a sprite's colour is combined with what lies behind the sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Blend {
    /// Covers what lies behind, as far as the sprite is opaque.
    #[default]
    Alpha,
    /// Adds the sprite's light to what lies behind.
    Additive,
    /// Replaces what lies behind, over the sprite's whole rectangle, with the sprite drawn on black.
    Opaque,
    /// Darkens what lies behind by the sprite's colour, and keeps the alpha that was there. A pass that has such a
    /// sprite blends far more slowly.
    Multiply,
    /// Lightens what lies behind, as multiplying the two negatives would. It is as slow as `Multiply`.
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

/// Which way a sprite faces. A sprite that does not lie on the ground takes its group's scale, but not its group's
/// rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Facing {
    /// Acts as `Camera` under an isometric or perspective camera, and otherwise as `Ground`.
    #[default]
    Auto,
    /// The sprite is a billboard that is square to the view, however the camera turns.
    Camera,
    /// The sprite stands on the ground, and turns to the camera about the vertical only.
    Upright,
    /// The sprite lies flat, at its height.
    Ground,
}

impl Facing {
    #[inline]
    pub(in crate::scene) fn bits(self) -> u32 {
        match self {
            Self::Auto => 0,
            Self::Camera => abi::FACING_CAMERA,
            Self::Upright => abi::FACING_UPRIGHT,
            Self::Ground => abi::FACING_GROUND,
        }
    }

    #[inline]
    pub(in crate::scene) fn from_state(state: u32) -> Self {
        match state & abi::STATE_FACING {
            abi::FACING_CAMERA => Self::Camera,
            abi::FACING_UPRIGHT => Self::Upright,
            abi::FACING_GROUND => Self::Ground,
            _ => Self::Auto,
        }
    }
}

/// A sprite's scale, rotation and height, as a batch stores them. See [`Sprite`] for their meaning.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Pose {
    /// Multiplies the image's size.
    pub scale: Vec2,
    /// The rotation about the pivot, in radians, clockwise.
    pub rotation: f32,
    /// The height above the ground, in world units.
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
    /// The image that the sprite shows.
    pub image: ImageId,
    /// Where the sprite's pivot lies, in its group's space: x right, y down.
    pub position: Vec2,
    /// The height above the ground, in world units. It lifts the sprite up the screen and leaves its order alone.
    pub height: f32,
    /// Multiplies the image's size. A negative component mirrors that axis.
    pub scale: Vec2,
    /// The rotation about the pivot, in radians from x towards y: clockwise on screen, unless the camera has y up.
    pub rotation: f32,
    /// The point about which the sprite is placed, turned and flipped, as a fraction of the shown image's size from its
    /// top left. `None` takes the image's own pivot.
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
    /// How the sprite is combined with what lies behind it.
    pub blend: Blend,
    /// The sort key in a group ordered by depth, and an offset to the key in one ordered by position.
    pub depth: f32,
    /// A hidden sprite is not drawn, but keeps its place in the order.
    pub hidden: bool,
    /// Whether the scene's lighting applies to the sprite, if it does to its group. An unlit sprite is as bright at
    /// night as by day.
    pub lit: bool,
    /// Which way the sprite faces.
    pub facing: Facing,
    /// Whether the sprite's size is in pixels, as a label's is. It then keeps its place in the world and faces the
    /// camera, and neither zoom, distance nor its group's scale changes its size.
    pub in_pixels: bool,
    /// Whether the sprite blocks lights, if [its group does](field@crate::Group::blocks_light). Turn it off for one that
    /// carries a light.
    pub blocks_light: bool,
    /// Whether the sprite casts a sun shadow, if [its group's sprites do](field@crate::Group::sun_shadows). One that
    /// does not, such as a rug or a tuft of grass, counts as ground, and others' shadows fall on it.
    pub sun_shadow: bool,
    /// How the image covers the sprite.
    pub fill: Fill,
    /// Further tints for the image's top left, top right, bottom left and bottom right, blended across it.
    pub corners: Option<[Color; 4]>,
    /// The triangles that show the image, in place of a rectangle. They are scaled, turned and flipped about the
    /// sprite's position, and its pivot does not apply.
    pub mesh: Option<MeshId>,
    /// Makes the sprite a light, which is not drawn. Only its position, height, scale, rotation, flips and tint then count,
    /// and for a light in the shape of its image, its image, pivot and crop.
    pub light: Option<LightSource>,
    /// The material that colours the sprite. Without one, the colour is the image times the tint.
    pub material: Option<MaterialId>,
    /// Four numbers that the sprite passes to its material.
    pub data: Vec4,
    /// The same for places 1 to 3 of a [stack](crate::Material::stack), whose place 0 reads `data`. If any of the four
    /// numbers for such a place is not finite, its material reads zeros.
    pub stacked_data: [Vec4; 3],
    /// A flag that materials can read. [`Material::selection`](crate::Material::selection) outlines the sprites that
    /// have it.
    pub selected: bool,
    /// Any value of the caller's, such as an entity id. Picks return it.
    pub user: u64,
}

impl Sprite {
    /// A sprite that shows the image unchanged, with its pivot at the origin.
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
            lit: true,
            facing: Facing::Auto,
            in_pixels: false,
            blocks_light: true,
            sun_shadow: true,
            fill: Fill::Image,
            corners: None,
            mesh: None,
            light: None,
            material: None,
            data: Vec4::ZERO,
            stacked_data: [Vec4::ZERO; _],
            selected: false,
            user: 0,
        }
    }

    builders! {
        /// Sets the position.
        at(position: impl Into<Vec2>) => position = position.into();
        /// Sets the height above the ground, in world units.
        height(height: f32) => height = height;
        /// Sets the same scale for both axes.
        scale(scale: f32) => scale = Vec2::splat(scale);
        /// Sets the scale of each axis.
        scale_xy(scale: impl Into<Vec2>) => scale = scale.into();
        /// Sets the rotation about the pivot, in radians.
        rotation(radians: f32) => rotation = radians;
        /// Overrides the image's pivot.
        pivot(pivot: impl Into<Vec2>) => pivot = Some(pivot.into());
        /// Shows only part of the image: left, top, right and bottom, from 0 to 1.
        crop(edges: [f32; 4]) => crop = Some(edges);
        /// Sets whether the sprite is mirrored left to right.
        flip_x(flip: bool) => flip_x = flip;
        /// Sets whether the sprite is mirrored top to bottom.
        flip_y(flip: bool) => flip_y = flip;
        /// Sets the colour that multiplies the image's colours.
        tint(tint: Color) => tint = tint;
        /// Sets how the sprite is blended with what lies behind it.
        blend(blend: Blend) => blend = blend;
        /// Sets the sort key, or the offset to it in a group that is ordered by position.
        depth(depth: f32) => depth = depth;
        /// Hides or shows the sprite.
        hidden(hidden: bool) => hidden = hidden;
        /// Sets whether the sprite is [lit](field@Self::lit).
        lit(lit: bool) => lit = lit;
        /// Sets which way the sprite faces.
        facing(facing: Facing) => facing = facing;
        /// Sets whether the sprite's size is [in pixels](field@Self::in_pixels).
        in_pixels(in_pixels: bool) => in_pixels = in_pixels;
        /// Sets whether the sprite may [block lights](field@Self::blocks_light).
        blocks_light(blocks: bool) => blocks_light = blocks;
        /// Sets whether the sprite may cast a [sun shadow](field@Self::sun_shadow).
        sun_shadow(casts: bool) => sun_shadow = casts;
        /// Gives the sprite this size by stretching the middle of its image. See [`Fill::NineSlice`].
        nine_slice(size: impl Into<Vec2>) => fill = Fill::NineSlice(size.into());
        /// Repeats the image, over a size or as a [`Tiling`] says.
        tiled(tiling: impl Into<Tiling>) => fill = Fill::Tiled(tiling.into());
        /// Tints the top left, top right, bottom left and bottom right corners.
        corners(tints: [Color; 4]) => corners = Some(tints);
        /// Shows the image on a mesh.
        mesh(mesh: MeshId) => mesh = Some(mesh);
        /// Makes the sprite a light. With [`LightSource::image`], the light has the shape of the sprite's image.
        shining(source: impl Into<LightSource>) => light = Some(source.into());
        /// Sets the material that colours the sprite.
        material(material: MaterialId) => material = Some(material);
        /// Sets the four numbers that the sprite passes to its material.
        data(data: impl Into<Vec4>) => data = data.into();
        /// Sets whether the sprite is selected, which materials can read.
        selected(selected: bool) => selected = selected;
        /// Sets the caller's own value, which picks return.
        user(value: u64) => user = value;
    }

    /// Sets the data for the first places of a [stack](crate::Material::stack), from place 0 on.
    #[inline]
    #[must_use]
    pub fn stack_data<const N: usize>(mut self, data: [impl Into<Vec4>; N]) -> Self {
        const { assert!(N <= limits::STACK, "a stack has no more than four places") };
        for (own, given) in std::iter::once(&mut self.data).chain(&mut self.stacked_data).zip(data) {
            *own = given.into();
        }
        self
    }

    #[inline]
    pub(in crate::scene) fn pose(&self) -> Pose {
        Pose { scale: self.scale, rotation: self.rotation, height: self.height }
    }

    /// The `STATE_` bits of a slot that holds this sprite.
    #[inline]
    pub(in crate::scene) fn state(&self) -> u32 {
        abi::STATE_ALIVE
            | abi::when(self.hidden, abi::STATE_HIDDEN)
            | abi::when(!self.lit, abi::STATE_UNLIT)
            | abi::when(self.flip_x, abi::STATE_FLIP_X)
            | abi::when(self.flip_y, abi::STATE_FLIP_Y)
            | abi::when(self.pivot.is_some(), abi::STATE_PIVOT)
            | abi::when(self.crop.is_some(), abi::STATE_CROP)
            | abi::when(self.corners.is_some(), abi::STATE_CORNERS)
            | abi::when(self.selected, abi::STATE_SELECTED)
            | abi::when(self.in_pixels, abi::STATE_IN_PIXELS)
            | abi::when(!self.blocks_light, abi::STATE_PASSES_LIGHT)
            | abi::when(!self.sun_shadow, abi::STATE_NO_SUN_SHADOW)
            | self.blend.bits()
            | self.facing.bits()
            | self.fill.bits()
            | abi::when(self.material.is_some(), abi::STATE_MATERIAL)
            | abi::when(self.mesh.is_some(), abi::STATE_MESH)
            | self.light.map_or(0, LightSource::bits)
    }
}
