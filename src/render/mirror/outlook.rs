//! Works out from a scene, without uploading it, what its passes draw now and may soon come to draw.

use super::textures::DeviceTextures;
use super::{SceneLink, pass_features};
use crate::gpu::Gpu;
use crate::render::plan::{FEW_SPRITES, PassPlan};
use crate::render::work::{PassContent, Sorting};
use crate::scene::sync::SceneSync;
use crate::{Effect, Order, Result, Selection, Shader, StepShader, abi};
use std::collections::{HashMap, HashSet};

/// What a scene's pipelines depend on.
pub struct Outlook {
    /// One for each plan.
    pub passes: Vec<PassOutlook>,
    /// The distinct shaders of its materials, sorted.
    pub materials: Vec<Shader>,
    /// The distinct shaders of its compute steps.
    pub steps: Vec<StepShader>,
    /// Whether any group is faded or masked, even a hidden or empty one.
    pub has_layers: bool,
    /// Whether any such group is masked.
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

/// What one group, or several together, ask of a pass's programs.
#[derive(Clone, Copy, Default, PartialEq)]
struct Demand {
    features: u32,
    sorted: bool,
    /// Counted no further than one past [`FEW_SPRITES`].
    sprites: u32,
}

impl Demand {
    fn and(self, other: Self) -> Self {
        Self {
            features: self.features | other.features,
            sorted: self.sorted | other.sorted,
            sprites: (self.sprites + other.sprites).min(FEW_SPRITES + 1),
        }
    }

    fn content(self) -> PassContent {
        let sorting = Sorting { groups: self.sorted.into(), ..Default::default() };
        PassContent { features: self.features, sprites: self.sprites, sorting, ..Default::default() }
    }
}

/// What one group asks of a pass that draws it.
#[derive(Clone, Copy)]
struct GroupDemand {
    demand: Demand,
    /// Whether it is visible and has sprites.
    is_shown: bool,
    /// The index of its mask.
    mask: Option<u32>,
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
        let (mut has_layers, mut has_masks) = (false, false);
        scene.each_group(|_, group| {
            has_layers |= group.is_layer();
            has_masks |= group.settings().mask.is_some();
        });
        let passes = plans.iter().map(|plan| pass_outlook(scene, plan.pass, pass_features(plan, &facts) | textures));
        Ok(Self {
            passes: passes.collect(),
            materials: scene.material_shaders().to_vec(),
            steps,
            has_layers,
            has_masks,
        })
    }
}

/// The outlook of the pass at this index, which needs `features` whichever groups it draws.
fn pass_outlook(scene: &mut SceneSync<'_>, pass: usize, features: u32) -> PassOutlook {
    let selection = scene.passes()[pass].groups.clone();
    let listed = HashSet::<_>::from_iter(selection.listed().iter().copied());
    let (mut groups, mut selected) = (HashMap::new(), Vec::new());
    scene.each_group(|id, group| {
        let demand = Demand {
            // Only kernels depend on this feature.
            features: group.features() & !abi::FEATURE_VIEWS,
            sorted: group.settings().order != Order::Creation,
            sprites: group.sprites().min(FEW_SPRITES as usize + 1) as u32,
        };
        let is_shown = group.settings().visible && demand.sprites > 0;
        let own = GroupDemand { demand, is_shown, mask: group.mask() };
        groups.insert(id.index(), own);
        if listed.contains(&id) == matches!(selection, Selection::Only(_)) && !group.is_mask() {
            selected.push(own);
        }
    });
    let mut now = Demand { features, ..Default::default() };
    let mut idle = Vec::new();
    for group in selected {
        // A mask is drawn only while all the groups that lead to it are.
        let mut chain = std::iter::successors(Some(group), |group| groups.get(&group.mask?).copied()).peekable();
        while let Some(shown) = chain.next_if(|group| group.is_shown) {
            now = now.and(shown.demand);
        }
        idle.extend(chain.map(|group| group.demand).reduce(Demand::and).filter(|rest| !idle.contains(rest)));
    }
    let all = idle.iter().copied().reduce(Demand::and);
    let with_more_groups = idle.into_iter().chain(all).map(|more| now.and(more).content()).collect();
    PassOutlook { now: now.content(), with_more_groups, effects: scene.effects(pass).to_vec() }
}
