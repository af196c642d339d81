//! The component that stands in for Bevy's `Sprite`.

use super::place::Drawn;
use bevy_asset::{AsAssetId, AssetId, Handle};
use bevy_camera::visibility::{NoCpuCulling, Visibility};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_ecs::template::FromTemplate;
use bevy_image::{Image, TextureAtlas};
use bevy_math::{Rect, Vec2};
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_sprite::{Anchor, SpriteImageMode};
use bevy_transform::components::Transform;

/// A sprite that throng draws. It has the fields and constructors of Bevy's `Sprite`, and follows its entity's
/// `Transform`, `Visibility`, `Anchor` and `RenderLayers` as that does.
///
/// throng culls on the GPU, so the entity has no bounds and no twin in the render world. A [pick](crate::Pick) finds
/// the entity's bits in [`Hit::user`](crate::Hit::user).
#[derive(Component, Clone, Debug, Default, Reflect, FromTemplate)]
#[require(Transform, Visibility, Anchor, NoCpuCulling, Drawn)]
#[reflect(Component, Clone, Debug, Default)]
pub struct ThrongSprite {
    /// The image that the sprite shows. The sprite appears once that has loaded.
    pub image: Handle<Image>,
    /// The layout that cuts the image into frames, and which of those the sprite shows.
    #[template(built_in)]
    pub texture_atlas: Option<TextureAtlas>,
    /// Multiplies the image's colours, in linear light.
    pub color: Color,
    /// Mirrors the image left to right, within the sprite's rectangle.
    pub flip_x: bool,
    /// Mirrors the image top to bottom, within the sprite's rectangle.
    pub flip_y: bool,
    /// The sprite's size, in place of that of what it shows.
    pub custom_size: Option<Vec2>,
    /// Shows only these texels, which count from the top left of the image or of its frame.
    pub rect: Option<Rect>,
    /// How the image is fitted, sliced or tiled to cover `custom_size`.
    pub image_mode: SpriteImageMode,
}

impl ThrongSprite {
    /// A white rectangle of this size.
    pub fn sized(custom_size: Vec2) -> Self {
        Self::from_color(Color::WHITE, custom_size)
    }

    /// A sprite that shows a whole image.
    pub fn from_image(image: Handle<Image>) -> Self {
        Self { image, ..Self::default() }
    }

    /// A sprite that shows one frame of an image.
    pub fn from_atlas_image(image: Handle<Image>, atlas: TextureAtlas) -> Self {
        Self { texture_atlas: Some(atlas), ..Self::from_image(image) }
    }

    /// A rectangle of one colour.
    pub fn from_color(color: impl Into<Color>, size: Vec2) -> Self {
        Self { color: color.into(), custom_size: Some(size), ..Self::default() }
    }
}

impl From<Handle<Image>> for ThrongSprite {
    fn from(image: Handle<Image>) -> Self {
        Self::from_image(image)
    }
}

impl From<bevy_sprite::Sprite> for ThrongSprite {
    fn from(sprite: bevy_sprite::Sprite) -> Self {
        let bevy_sprite::Sprite { image, texture_atlas, color, flip_x, flip_y, custom_size, rect, image_mode } = sprite;
        Self { image, texture_atlas, color, flip_x, flip_y, custom_size, rect, image_mode }
    }
}

impl AsAssetId for ThrongSprite {
    type Asset = Image;

    fn as_asset_id(&self) -> AssetId<Image> {
        self.image.id()
    }
}
