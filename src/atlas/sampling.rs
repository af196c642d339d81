//! How an image is sampled.

use crate::abi;

/// How texels are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    /// Blend the four nearest texels.
    #[default]
    Linear,
    /// Take the nearest texel, for pixel art.
    Nearest,
}

/// How an axis of an image goes on past its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    /// Its outermost texels go on.
    #[default]
    Clamp,
    /// It starts again.
    Repeat,
    /// It turns back.
    Mirror,
}

impl Wrap {
    pub(crate) fn to_bits(axes: [Self; 2]) -> u32 {
        let [x, y] = axes.map(|wrap| [0, abi::WRAP_REPEAT, abi::WRAP_MIRROR][wrap as usize]);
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
