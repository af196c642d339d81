//! How an image covers a sprite.

use crate::{Wrap, abi};
use glam::Vec2;

/// How a sprite's image covers the sprite. Sizes are in texels, before the sprite's scale, and the sprite's pivot is a
/// fraction of the size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fill {
    /// The sprite is as large as its image.
    #[default]
    Image,
    /// The borders that [`Atlas::slices`](crate::Atlas::slices) gave the image keep their size, and the rest is
    /// stretched to this size. Borders that do not fit shrink.
    NineSlice(Vec2),
    /// The image is repeated.
    Tiled(Tiling),
}

/// How an image is repeated over a sprite, starting at the sprite's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tiling {
    /// The width and height that are covered.
    pub size: Vec2,
    /// Shifts the tiles right and down.
    #[serde(default)]
    pub offset: Vec2,
    /// Scrolls the tiles, in texels for each second of the scene's clock. An axis that is clamped does not scroll.
    #[serde(default)]
    pub velocity: Vec2,
    /// How the image continues past its edges, along x and along y.
    #[serde(default = "Tiling::repeat")]
    pub wrap: [Wrap; 2],
}

impl From<[f32; 2]> for Tiling {
    fn from(size: [f32; 2]) -> Self {
        Self::new(size)
    }
}

impl Tiling {
    /// Repeats the image over this size, with no offset and no scrolling.
    pub fn new(size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), offset: Vec2::ZERO, velocity: Vec2::ZERO, wrap: Self::repeat() }
    }

    fn repeat() -> [Wrap; 2] {
        [Wrap::Repeat; 2]
    }

    builders! {
        /// Sets how far the tiles are shifted right and down, in texels.
        offset(offset: impl Into<Vec2>) => offset = offset.into();
        /// Sets how fast the tiles scroll, in texels a second.
        velocity(velocity: impl Into<Vec2>) => velocity = velocity.into();
        /// Sets how the image continues past its edges, along x and along y.
        wrap(wrap: [Wrap; 2]) => wrap = wrap;
    }
}

impl Fill {
    /// The state bits that stand for this fill.
    #[inline]
    pub(in crate::scene) fn bits(&self) -> u32 {
        match self {
            Self::Image => 0,
            Self::NineSlice(_) => abi::STATE_SLICED,
            Self::Tiled(_) => abi::STATE_TILED,
        }
    }

    /// The fill's record in the extent stream. [`Fill::Image`] needs none.
    #[inline]
    pub(in crate::scene) fn extent(&self) -> Option<abi::Extent> {
        let Tiling { size, offset, velocity, wrap } = match *self {
            Self::Image => return None,
            Self::NineSlice(size) => Tiling::new(size).wrap([Wrap::Clamp; 2]),
            Self::Tiled(tiling) => tiling,
        };
        let [size, offset, velocity] = [size, offset, velocity].map(Into::into);
        Some(abi::Extent { size, offset, velocity, wrap: Wrap::to_bits(wrap), pad: 0 })
    }

    /// Rebuilds a fill from a slot's state bits and extent.
    #[inline]
    pub(in crate::scene) fn from_state(state: u32, extent: abi::Extent) -> Self {
        let [size, offset, velocity] = [extent.size, extent.offset, extent.velocity].map(Vec2::from);
        match state & (abi::STATE_SLICED | abi::STATE_TILED) {
            abi::STATE_SLICED => Self::NineSlice(size),
            abi::STATE_TILED => Self::Tiled(Tiling { size, offset, velocity, wrap: Wrap::from_bits(extent.wrap) }),
            _ => Self::Image,
        }
    }
}
