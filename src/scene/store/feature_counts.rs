//! Counts the users of each shader feature, so that what a pass needs follows from the scene as it is, and not from
//! what it once held.

use super::light_source::LightCounts;
use super::live_mask::set_bits;
use crate::abi;

// A group counts these kinds of sprites under the bits of features that no sprite needs.
const LIGHTS: u32 = abi::FEATURE_RUN;
const SHADOW_LIGHTS: u32 = abi::FEATURE_OVERDRAW;
const IMAGE_LIGHTS: u32 = abi::FEATURE_HIGHLIGHT;
/// The sprites that are told to face the camera or to stand upright.
const STANDING: u32 = abi::FEATURE_SETTLES;

/// How many sprites or atlases use each shader feature.
#[derive(Default)]
pub struct FeatureCounts {
    /// The count for each `FEATURE_` bit, indexed by the bit's position.
    users: [u32; u32::BITS as usize],
    features: u32,
}

impl FeatureCounts {
    /// The `FEATURE_` bits that have a user.
    pub fn features(&self) -> u32 {
        self.features & !(LIGHTS | SHADOW_LIGHTS | IMAGE_LIGHTS | STANDING)
    }

    /// Whether nothing is counted.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.features == 0
    }

    pub fn lights(&self) -> LightCounts {
        let users = |bit: u32| self.users[bit.ilog2() as usize];
        LightCounts { all: users(LIGHTS), with_shadows: users(SHADOW_LIGHTS), with_images: users(IMAGE_LIGHTS) }
    }

    /// Whether any sprite stands, whatever the camera.
    pub fn has_standing(&self) -> bool {
        self.features & STANDING != 0
    }

    /// Counts one more user of each of these features.
    pub fn join(&mut self, features: u32) {
        self.features |= features;
        for bit in set_bits(features.into()) {
            self.users[bit] += 1;
        }
    }

    /// Counts one user fewer of each of these features.
    pub fn leave(&mut self, features: u32) {
        for bit in set_bits(features.into()) {
            self.users[bit] -= 1;
            self.features &= !(u32::from(self.users[bit] == 0) << bit);
        }
    }
}

/// The features that a sprite with these state bits needs.
#[inline]
pub fn needs(state: u32) -> u32 {
    use abi::*;
    let any = |bits: u32, feature: u32| when(state & bits != 0, feature);
    if state & STATE_LIGHT != 0 {
        return LIGHTS
            | any(STATE_LIGHT_SHADOWS, SHADOW_LIGHTS)
            | any(STATE_LIGHT_IMAGE, IMAGE_LIGHTS)
            | any(STATE_MESH, FEATURE_MESHES);
    }
    when(state & STATE_BLEND >= BLEND_MULTIPLY, FEATURE_MODULATES)
        | when(matches!(state & STATE_FACING, FACING_CAMERA | FACING_UPRIGHT), STANDING)
        | when(state & STATE_BLEND == BLEND_ADDITIVE, FEATURE_ADDS_LIGHT)
        | any(STATE_CROP, FEATURE_PARTS)
        | any(STATE_FACING, FEATURE_VIEWS)
        | any(STATE_IN_PIXELS, FEATURE_VIEWS | FEATURE_IN_PIXELS)
        | any(STATE_INK, FEATURE_VIEWS | FEATURE_MIXED_TINTS)
        | any(STATE_SLICED | STATE_TILED, FEATURE_FILLS)
        | any(STATE_CORNERS, FEATURE_CORNERS)
        | any(STATE_MATERIAL, FEATURE_MATERIALS)
        | any(STATE_MESH, FEATURE_MESHES)
}

/// The state bits that can make a sprite need a feature. A sprite with none of them is not counted.
pub const STATES_WITH_FEATURES: u32 = !(abi::STATE_ALIVE
    | abi::STATE_HIDDEN
    | abi::STATE_FLIP_X
    | abi::STATE_FLIP_Y
    | abi::STATE_NO_SUN_SHADOW
    | abi::STATE_PASSES_LIGHT
    | abi::STATE_PIVOT
    | abi::STATE_SELECTED
    | abi::STATE_UNLIT
    | abi::STATE_ONCE);
