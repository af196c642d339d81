//! What makes a sprite a light.

use crate::abi;
use crate::scene::{ImageId, Sprite};

/// Where a light shines within its radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum LightShape {
    /// It shines all around, and fades to nothing at its radius.
    #[default]
    Point,
    /// It shines as a point does, but only in a cone along the sprite's x axis.
    Spot {
        /// The angle from one edge of the cone to the other, in radians.
        angle: f32,
        /// The share of the way from each edge to the axis over which the light fades in, from 0 to 1.
        softness: f32,
    },
    /// It shines with the colours and the alpha of the sprite's image. The light is at the pivot, and the image is sized so
    /// that its edge which is farthest from there lies at the radius.
    Image,
}

/// The settings of a sprite that is a light. The sprite's position, rotation and tint are the light's, and its scale
/// multiplies all lengths here. It shines while the scene has [lighting](crate::Scene::lighting), and is never drawn.
///
/// ```
/// # use throng::{Color, LightSource, Sprite};
/// let torch = Sprite::light(120.0).at([40.0, 160.0]).tint(Color::rgb(255, 208, 160));
/// let headlamp = Sprite::light(LightSource::spot(300.0, 0.8).strength(2.0)).rotation(1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightSource {
    /// Where it shines.
    pub shape: LightShape,
    /// How far it reaches along the ground.
    pub radius: f32,
    /// Multiplies the tint. It is 1 at first, and may be greater.
    pub strength: f32,
    /// How far it is above the sprite's own height, which only normal maps show. It is a quarter of the radius at first.
    pub height: f32,
    /// The radius of what shines. A larger light casts softer shadows. It is a fortieth of the radius at first.
    pub size: f32,
    /// Whether it casts shadows.
    pub shadows: bool,
}

impl LightSource {
    /// A light that shines all around.
    pub const fn point(radius: f32) -> Self {
        Self {
            shape: LightShape::Point,
            radius,
            strength: 1.0,
            height: radius / 4.0,
            size: radius / 40.0,
            shadows: false,
        }
    }

    /// A light that shines in a cone of this whole angle, in radians. The outer half of each side is soft.
    pub const fn spot(radius: f32, angle: f32) -> Self {
        Self { shape: LightShape::Spot { angle, softness: 0.5 }, ..Self::point(radius) }
    }

    /// A light in the shape of its sprite's image. See [`Sprite::shining`].
    pub const fn image(radius: f32) -> Self {
        Self { shape: LightShape::Image, ..Self::point(radius) }
    }

    builders! {
        /// Sets where it shines within its radius.
        shape(shape: LightShape) => shape = shape;
        /// Sets the factor of the tint.
        strength(strength: f32) => strength = strength;
        /// Sets how far it is above the sprite's own height.
        height(height: f32) => height = height;
        /// Sets the radius of what shines, which softens its shadows.
        size(size: f32) => size = size;
        /// Sets whether it casts shadows.
        shadows(shadows: bool) => shadows = shadows;
    }

    /// The `STATE_` bits of a sprite with this light.
    #[inline]
    pub(in crate::scene) fn bits(self) -> u32 {
        let shape = match self.shape {
            LightShape::Point => 0,
            LightShape::Spot { .. } => abi::STATE_LIGHT_SPOT,
            LightShape::Image => abi::STATE_LIGHT_IMAGE,
        };
        abi::STATE_LIGHT | shape | abi::when(self.shadows, abi::STATE_LIGHT_SHADOWS)
    }

    #[inline]
    pub(in crate::scene) fn record(self) -> abi::LightRecord {
        let Self { radius, strength, height, size, .. } = self;
        let round = abi::LightRecord { radius, strength, height, size, angle: 0.0, softness: 0.0 };
        match self.shape {
            LightShape::Spot { angle, softness } => abi::LightRecord { angle, softness, ..round },
            LightShape::Point | LightShape::Image => round,
        }
    }

    /// The light of a slot that has `STATE_LIGHT`.
    pub(in crate::scene) fn from_state(state: u32, record: abi::LightRecord) -> Self {
        let abi::LightRecord { radius, strength, height, size, angle, softness } = record;
        let shape = match state & (abi::STATE_LIGHT_SPOT | abi::STATE_LIGHT_IMAGE) {
            abi::STATE_LIGHT_SPOT => LightShape::Spot { angle, softness },
            abi::STATE_LIGHT_IMAGE => LightShape::Image,
            _ => LightShape::Point,
        };
        Self { shape, radius, strength, height, size, shadows: state & abi::STATE_LIGHT_SHADOWS != 0 }
    }
}

impl From<f32> for LightSource {
    /// A [point](Self::point) of this radius.
    fn from(radius: f32) -> Self {
        Self::point(radius)
    }
}

impl ImageId {
    /// What a light has in place of an image. No scene has an image with this id.
    const NONE: Self = Self(u32::MAX);
}

impl Sprite {
    /// A white point or spot light at the origin, from a radius or a [`LightSource`]. It has no image.
    #[inline]
    pub fn light(source: impl Into<LightSource>) -> Self {
        Self::new(ImageId::NONE).shining(source)
    }

    /// Whether it is a light that has no image and needs none.
    pub(in crate::scene) fn is_bare_light(&self) -> bool {
        self.image == ImageId::NONE && self.light.is_some_and(|light| light.shape != LightShape::Image)
    }
}

/// How many of a group's sprites are lights.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LightCounts {
    pub all: u32,
    pub with_shadows: u32,
    pub with_images: u32,
}

impl LightCounts {
    pub fn and(self, other: Self) -> Self {
        Self {
            all: self.all + other.all,
            with_shadows: self.with_shadows + other.with_shadows,
            with_images: self.with_images + other.with_images,
        }
    }
}
