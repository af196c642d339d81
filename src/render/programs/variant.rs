//! What a program is made for, and which programs can take the place of others.

use crate::abi;
use crate::gpu::{Blending, Gpu, Output};

/// The features that only add code. A program that has one draws a pass that does not use it alike, up to rounding.
/// Every other feature changes what a program does, so it must match. Picks see no others.
const OPTIONAL_FEATURES: u32 = abi::FEATURES_DETAILED
    | abi::FEATURE_STACKS
    | abi::FEATURE_MESHES
    | abi::FEATURE_MANY_TEXTURES
    | abi::FEATURE_PARTS
    | abi::FEATURE_NEAREST
    | abi::FEATURE_MODULATES
    | abi::FEATURE_ADDS_LIGHT
    | abi::FEATURE_PACKED
    | abi::FEATURE_DISTANCES
    | abi::FEATURE_IMAGE_MAPS
    | abi::FEATURE_MIXED_TINTS;

/// The features that change no byte of a pass that does not use them. Mixing multiplies such a pass's tints by exactly
/// one. Contract 3 already rests on that, since a group keeps this feature after its last fade has gone.
const NEUTRAL_FEATURES: u32 = abi::FEATURE_MIXED_TINTS;

/// A fragment shader of `shaders/effects`.
#[derive(Clone, Copy, PartialEq)]
pub enum EffectShader {
    Bright,
    Shrink,
    Enlarge,
    Gather,
    Gauss,
    Glow,
    Grade,
    Material,
    Trail,
    Settle,
    /// It is `shadows/view.frag`.
    LightView,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ProgramKind {
    Draw(Output),
    Resolve(Output),
    Effect(EffectShader, Output),
    /// It draws the tiles of a composited run of layers.
    Run(Output),
    Composite,
    Pick,
    /// It samples a pass's masks for a pick.
    PickMasks,
    /// It sums a light map. Its features are the `SUM_` bits, and those of images.
    SumLights,
    /// It draws blockers into a level of their mask.
    Blockers(Output),
    /// It walks lights' rays through that mask.
    CastRays,
}

impl ProgramKind {
    /// What it draws into, or `None` for a compute program.
    pub fn output(self) -> Option<Output> {
        match self {
            Self::Draw(output) | Self::Resolve(output) | Self::Effect(_, output) | Self::Run(output) => Some(output),
            Self::Blockers(output) => Some(output),
            Self::Composite | Self::Pick | Self::PickMasks | Self::SumLights | Self::CastRays => None,
        }
    }
}

/// What a program is made for, apart from the code of the scene's materials.
#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    pub purpose: ProgramKind,
    pub features: u32,
}

impl Variant {
    /// The program that finds the sprite at a pixel, in a pass with these features. It runs only for the sprites
    /// near that pixel, so speed does not matter, and all passes share two programs: with materials and without.
    pub fn pixel_pick(features: u32) -> Self {
        Self { purpose: ProgramKind::Pick, features: OPTIONAL_FEATURES & (features | !abi::FEATURE_MATERIALS) }
    }

    /// The program that samples the masks of a pass with these features, for a pick of either kind.
    pub fn mask_pick(features: u32) -> Self {
        Self { purpose: ProgramKind::PickMasks, ..Self::pixel_pick(features) }
    }

    pub fn has_materials(self) -> bool {
        self.features & abi::FEATURE_MATERIALS != 0
    }

    /// The variant that is made when this one is asked for. Programs with materials are slow to compile, so they are
    /// not told apart by features that cost them next to nothing. Those without are not told apart by stacks.
    pub(super) fn merged(self) -> Self {
        let cheap = abi::FEATURE_MIXED_TINTS | abi::FEATURE_ADDS_LIGHT;
        let features = if self.has_materials() { self.features | cheap } else { self.features & !abi::FEATURE_STACKS };
        Self { features, ..self }
    }

    /// The variant with every optional feature, which can stand in for any other of the same pass and output.
    pub fn general(self, gpu: &Gpu) -> Self {
        let features = self.features | OPTIONAL_FEATURES;
        match self.purpose {
            ProgramKind::Resolve(_) | ProgramKind::Effect(..) | ProgramKind::Run(_) | ProgramKind::SumLights => self,
            ProgramKind::CastRays => self,
            ProgramKind::Blockers(_) => Self { features, ..self },
            ProgramKind::Draw(output) if gpu.info().dual_source_blending && output.blending != Blending::Max => {
                Self { purpose: ProgramKind::Draw(Output { blending: Blending::DualSource, ..output }), features }
            }
            ProgramKind::Draw(_) => Self { features: features & !abi::FEATURE_MODULATES, ..self },
            ProgramKind::Composite | ProgramKind::Pick | ProgramKind::PickMasks => Self { features, ..self },
        }
    }

    pub fn is_supported_by(self, gpu: &Gpu) -> bool {
        let is_dual = self.purpose.output().is_some_and(|output| output.blending == Blending::DualSource);
        !is_dual || gpu.info().dual_source_blending
    }

    /// Whether it gives exactly the results of `wanted`, so that any renderer may use it instead.
    pub(super) fn replaces(self, wanted: Self) -> bool {
        let is_pick = matches!(wanted.purpose, ProgramKind::Pick | ProgramKind::PickMasks);
        let spare = if is_pick { OPTIONAL_FEATURES } else { NEUTRAL_FEATURES };
        self.purpose == wanted.purpose && self.exceeds_only_by(wanted, spare)
    }

    /// Whether it draws the picture of `wanted` up to rounding, so that a window may use it while `wanted` compiles.
    pub(super) fn stands_in_for(self, wanted: Self) -> bool {
        let serves = match (self.purpose, wanted.purpose) {
            // The blending follows from `FEATURE_MODULATES`, which is compared with the other features.
            (ProgramKind::Draw(own), ProgramKind::Draw(other)) => own == Output { blending: own.blending, ..other },
            (ProgramKind::SumLights, _) => false,
            (own, other) => own == other,
        };
        serves && self.exceeds_only_by(wanted, OPTIONAL_FEATURES)
    }

    /// Whether it has all the features of `wanted`, and no others but those in `spare`.
    fn exceeds_only_by(self, wanted: Self, spare: u32) -> bool {
        self.features & (wanted.features | !spare) == wanted.features
    }
}
