//! Sun shadows: a helper plan draws its pass's casters, laid on the ground, into a mask that the pass's lit sprites read.
//!
//! The shadows are joined by maximum, so the plan needs no sort, and the indirect draw serves both rasterisers.

use super::effects::images::{EffectImages, ImageKey};
use crate::render::plan::{Helper, PassPlan};
use crate::render::work::PassWork;
use glam::UVec2;

/// Tells the records of the passes with sun shadows where their masks are.
pub fn link_masks(plans: &[PassPlan], work: &mut [PassWork], images: &EffectImages) {
    for (plan, work) in plans.iter().zip(work) {
        if let Some(of_sun) = plan.sun_plan {
            let mask = images.get(ImageKey::Mask { helper: Helper::Sun, format: plans[of_sun].format });
            work.record.sun.mask = mask.texture;
            work.record.sun.mask_texel = UVec2::from(mask.image.size()).as_vec2().recip().into();
        }
    }
}
