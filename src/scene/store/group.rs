//! A group's settings.

use crate::abi;
use crate::scene::{Color, GroupId, MaterialId};
use glam::{Affine2, DVec2, Vec2, Vec4};

/// How a group orders its sprites. The sprite with the greater key is in front, and where keys are equal, the one that
/// was added later. Positions are the sprites' own, before the group's transform. Under a camera with y up, y is
/// negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// The order in which the sprites were added. It needs no sort.
    #[default]
    Creation,
    /// The key is the sprite's `depth`.
    Depth,
    /// The key is `position.y + depth`.
    Y,
    /// The key is `position.x + position.y + depth`.
    Iso,
    /// The key is how near the sprite is to the camera along the ground, whichever way the camera is turned, plus
    /// `depth`. The group's transform counts. Use it for things that stand on the ground.
    View,
    /// The key is how near the sprite is to the camera, counting its height, plus `depth`. Use it for things that
    /// float.
    Distance,
}

/// The settings of an ordered layer of sprites. A group may mix any atlases and blends at no cost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// How the group orders its sprites.
    pub order: Order,
    /// A group with a greater layer is in front, and where layers are equal, the group that was added later.
    pub layer: i32,
    /// Maps the sprites' positions to world units, relative to `origin`.
    pub transform: Affine2,
    /// Where the group lies in the world. Sprites within 65,536 units of this point draw as precisely as they would
    /// around zero.
    pub origin: DVec2,
    /// How much of the camera's distance from `origin` moves the group: at 1 it moves with the world, and 0 pins
    /// `origin` to the middle of the view.
    pub parallax: Vec2,
    /// Multiplies each sprite's tint.
    pub tint: Color,
    /// A material or [stack](crate::Material::stack) that colours each of the group's sprites, after the sprite's own.
    pub material: Option<MaterialId>,
    /// The data for each place of `material`; a lone material has place 0. With `None`, that place reads each sprite's
    /// [`data`](crate::Sprite::data).
    pub data: [Option<Vec4>; 4],
    /// Whether the group is drawn. The GPU does no work for an invisible group.
    pub visible: bool,
    /// Fixes the group to the screen, for a HUD. Its units are then pixels with y down, whatever the camera does, and
    /// `origin` counts from this fraction of the viewport. Parallax does not apply.
    pub screen: Option<Vec2>,
    /// The left, top, right and bottom of a rectangle outside which nothing is drawn. The rectangle lies on the ground
    /// or screen, relative to `origin`. It does not move with the transform, which therefore scrolls the sprites inside
    /// it.
    pub clip: Option<[f32; 4]>,
    /// Fades the group as one picture, from 1 down to 0, so that its sprites do not show through each other. Below 1,
    /// or with a mask, the sprites blend only with each other, and the result is laid over what is behind.
    pub opacity: f32,
    /// The group shows only as far as this other group is opaque, which is then not drawn itself. A mask that is
    /// invisible or has been removed counts as empty. If masks form a cycle, a frame fails with
    /// [`Error::MaskCycle`](crate::Error::MaskCycle).
    pub mask: Option<GroupId>,
    /// Whether the group shows only as far as its mask is clear instead.
    pub mask_inverted: bool,
    /// Whether the [lighting](crate::Scene::lighting) applies to the group. It never does to a HUD.
    pub lit: bool,
    /// Whether its sprites cast shadows, by their alpha, from the lights that [have any](crate::LightSource::shadows).
    /// A group on the screen casts none.
    pub blocks_light: bool,
    /// Whether its sprites cast the [shadows of a directional light](crate::DirectionalLight::shadows). With `None`,
    /// all do if it is ordered by position, and otherwise those whose [facing](crate::Facing) is `Camera` or `Upright`;
    /// but none do if it has a mask. A group on the screen never casts any.
    pub sun_shadows: Option<bool>,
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
            material: None,
            data: [None; _],
            visible: true,
            screen: None,
            clip: None,
            opacity: 1.0,
            mask: None,
            mask_inverted: false,
            lit: true,
            blocks_light: false,
            sun_shadows: None,
        }
    }

    builders! {
        /// Sets how the group orders its sprites.
        order(order: Order) => order = order;
        /// Sets the layer. Greater layers are in front.
        layer(layer: i32) => layer = layer;
        /// Sets the transform from the sprites' positions to world units.
        transform(transform: Affine2) => transform = transform;
        /// Sets where the group lies in the world.
        origin(origin: impl Into<DVec2>) => origin = origin.into();
        /// Sets the parallax of each axis.
        parallax(parallax: impl Into<Vec2>) => parallax = parallax.into();
        /// Sets the colour that multiplies each sprite's tint.
        tint(tint: Color) => tint = tint;
        /// Sets the material that colours each of the group's sprites, after the sprite's own.
        material(material: MaterialId) => material = Some(material);
        /// Sets the data that the group's material reads, at every place, instead of each sprite's.
        data(data: impl Into<Vec4>) => data = [Some(data.into()); _];
        /// Shows or hides the group.
        visible(visible: bool) => visible = visible;
        /// Fixes the group to the screen, at this fraction of the viewport: `[0, 0]` is the top left, and `[1, 1]` the
        /// bottom right.
        screen(anchor: impl Into<Vec2>) => screen = Some(anchor.into());
        /// Clips the group to a rectangle: left, top, right and bottom.
        clip(edges: [f32; 4]) => clip = Some(edges);
        /// Fades the group as one picture, from 1 down to 0.
        opacity(opacity: f32) => opacity = opacity;
        /// Shows the group only as far as another is opaque, which is then not drawn itself.
        mask(mask: GroupId) => mask = Some(mask);
        /// Sets whether the group shows only as far as its mask is clear instead.
        mask_inverted(inverted: bool) => mask_inverted = inverted;
        /// Sets whether the lighting applies to the group. An unlit one is as bright at night as by day.
        lit(lit: bool) => lit = lit;
        /// Sets whether its sprites cast shadows.
        blocks_light(blocks: bool) => blocks_light = blocks;
        /// Sets whether the group's sprites cast [sun shadows](field@Self::sun_shadows), whatever its order.
        sun_shadows(casts: bool) => sun_shadows = Some(casts);
    }

    /// The `GROUP_SUN_` flags, which tell which of its sprites cast sun shadows.
    pub(crate) fn sun_flags(&self) -> u32 {
        let by_position = !matches!(self.order, Order::Creation | Order::Depth);
        let flags = abi::GROUP_SUN_STANDING | abi::when(self.sun_shadows.unwrap_or(by_position), abi::GROUP_SUN_ALL);
        abi::when(self.screen.is_none() && self.sun_shadows.unwrap_or(self.mask.is_none()), flags)
    }

    /// Whether it blocks light, and lies in the world.
    pub(crate) fn casts_shadows(&self) -> bool {
        self.blocks_light && self.screen.is_none()
    }

    /// The opacity within 0 to 1. One that is not a number leaves nothing, as such a clip does.
    pub(crate) fn clamped_opacity(&self) -> f32 {
        if self.opacity > 0.0 { self.opacity.min(1.0) } else { 0.0 }
    }

    /// Each place for which the group passes data to a material, with that data.
    pub(crate) fn material_data(&self) -> impl Iterator<Item = (usize, Vec4)> {
        self.data.iter().enumerate().filter_map(|(place, data)| self.material.and(*data).map(|data| (place, data)))
    }

    /// The `material` field of the group's record.
    pub(crate) fn material_word(&self) -> u32 {
        let places = self.material_data().fold(0, |places, (place, _)| places | 1 << place);
        self.material.map_or(0, MaterialId::to_word) | places << abi::GROUP_DATA_SHIFT
    }
}

impl Default for Group {
    fn default() -> Self {
        Self::new()
    }
}
