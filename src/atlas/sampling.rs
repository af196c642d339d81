//! How an image is sampled.

use crate::abi;

/// How an image is sampled between the centres of its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    /// Blends the four nearest texels.
    #[default]
    Linear,
    /// Takes the nearest texel, for pixel art.
    Nearest,
}

/// How an image continues past its edges, along one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    /// The outermost texels are extended.
    #[default]
    Clamp,
    /// The image repeats.
    Repeat,
    /// The image repeats, and every second copy is mirrored.
    Mirror,
}

impl Wrap {
    /// Packs the wraps of x and y as shaders read them.
    pub(crate) fn to_bits(axes: [Self; 2]) -> u32 {
        let [x, y] = axes.map(|wrap| match wrap {
            Self::Clamp => 0,
            Self::Repeat => abi::WRAP_REPEAT,
            Self::Mirror => abi::WRAP_MIRROR,
        });
        x | y << 2
    }

    pub(crate) fn from_bits(bits: u32) -> [Self; 2] {
        [bits & 3, bits >> 2].map(|bits| match bits {
            abi::WRAP_REPEAT => Self::Repeat,
            abi::WRAP_MIRROR => Self::Mirror,
            _ => Self::Clamp,
        })
    }
}
