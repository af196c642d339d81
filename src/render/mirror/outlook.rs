//! Works out from a scene, without uploading it, what its passes draw now and may soon come to draw.

use super::summaries::{Demand, GroupTable};
use super::textures::DeviceTextures;
use super::{SceneLink, pass_features};
use crate::gpu::Gpu;
use crate::render::plan::PassPlan;
use crate::render::work::PassContent;
use crate::scene::sync::SceneSync;
use crate::{Effect, Result, Shader, StepShader};

/// What a scene's pipelines depend on.
pub struct Outlook {
    /// One for each plan.
    pub passes: Vec<PassOutlook>,
    /// The distinct shaders of its materials, sorted.
    pub materials: Vec<Shader>,
    /// The distinct shaders of its compute steps.
    pub steps: Vec<StepShader>,
    /// Whether any group is masked, even a hidden or empty one.
    pub has_masks: bool,
}

/// What one pass may draw. Each content is filled in only as far as programs depend on it.
pub struct PassOutlook {
    pub now: PassContent,
    /// The pass once its hidden and empty groups have sprites to draw: each group alone, and all together.
    pub with_more_groups: Vec<PassContent>,
    /// Its effects, neutral ones included.
    pub effects: Vec<Effect>,
}

impl Outlook {
    /// The outlook of a scene whose passes have these plans.
    pub fn of(gpu: &Gpu, SceneLink(scene): &mut SceneLink<'_>, plans: &[PassPlan]) -> Result<Self> {
        let mut steps = Vec::new();
        for index in 0..scene.compute_count() {
            let shader = scene.compute(index)?.shader;
            if !steps.contains(shader) {
                steps.push(shader.clone());
            }
        }
        let (facts, textures) = (scene.facts(), DeviceTextures::foresee_features(gpu, scene.pages()));
        let mut groups = GroupTable::of(scene);
        let has_masks = groups.summaries.iter().any(|summary| summary.layer.is_masked());
        let of_pass = |plan| pass_outlook(scene, &mut groups, plan, pass_features(plan, &facts) | textures);
        let passes = plans.iter().map(of_pass).collect();
        Ok(Self { passes, materials: scene.material_shaders().to_vec(), steps, has_masks })
    }
}

/// The outlook of a plan's pass, which needs `features` whichever groups it draws.
fn pass_outlook(scene: &SceneSync<'_>, groups: &mut GroupTable, plan: &PassPlan, features: u32) -> PassOutlook {
    let mut selected = Vec::new();
    groups.select(&scene.passes()[plan.pass].groups, &mut selected);
    let summary = |index: u32| groups.summaries[index as usize];
    let mut now = Demand { features, sprites: 0 };
    let mut idle = Vec::new();
    for group in selected.into_iter().map(summary).filter(|group| group.is_taken_by(plan.part.helper())) {
        let group = plan.part.helper().map_or(group, |helper| group.for_helper(helper));
        // A mask is drawn only while all the groups that lead to it are.
        let mut chain = std::iter::successors(Some(group), |group| group.layer.mask_index().map(summary)).peekable();
        while let Some(shown) = chain.next_if(|group| group.is_shown) {
            now = now.and(shown.demand);
        }
        idle.extend(chain.map(|group| group.demand).reduce(Demand::and).filter(|rest| !idle.contains(rest)));
    }
    let content = |Demand { features, sprites }| PassContent { features, sprites, ..Default::default() };
    let all = idle.iter().copied().reduce(Demand::and);
    let with_more_groups = idle.into_iter().chain(all).map(|more| content(now.and(more))).collect();
    let effects = if plan.part.helper().is_none() { scene.effects(plan.pass).to_vec() } else { Vec::new() };
    PassOutlook { now: content(now), with_more_groups, effects }
}
