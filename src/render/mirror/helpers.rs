//! Gives each lit pass the helper plans that the scene's state needs.

use super::plans::FrameRequest;
use crate::abi;
use crate::render::blocker_grid::BlockerGrid;
use crate::render::plan::{Helper, PassPlan};
use crate::render::settings::LightView;
use crate::scene::sync::{PassLights, SceneSync};
use ash::vk;

/// Appends the helper plans of the passes whose own plans these are.
pub fn add(plans: &mut Vec<PassPlan>, scene: &SceneSync<'_>, request: &FrameRequest<'_>) {
    for index in 0..plans.len() {
        if !plans[index].part.begins_pass() || plans[index].lighting.is_none() || plans[index].is_empty() {
            continue;
        }
        let lights = scene.lights(plans[index].pass, request.foresees);
        let own = PassPlan { lights: lights.counts, ..plans[index].clone() };
        let first = plans.len();
        push_helpers(plans, &own, lights, request);
        for part in [Some(index), own.part.other(index)].into_iter().flatten() {
            plans[part].lights = lights.counts;
            plans[part].helpers = first..plans.len();
        }
    }
}

/// Appends the helper plans of one pass: none, or that of its lights and then any that draw.
fn push_helpers(plans: &mut Vec<PassPlan>, own: &PassPlan, lights: PassLights, request: &FrameRequest<'_>) {
    let needs_mask = lights.has_blockers && (lights.counts.with_shadows > 0 || own.light_view == LightView::Blockers);
    let needs_map = lights.counts.all > 0 || needs_mask || request.foresees;
    if !needs_map {
        return;
    }
    let [width, height] = own.extent;
    let map_extent = [width, (height + apron(own, lights)).min(request.gpu.info().max_image)];
    let of_lights = own.for_helper(Helper::Lights, map_extent, vk::Format::UNDEFINED);
    plans.push(PassPlan { lighting: own.lighting, tiled: false, is_auto: false, ..of_lights });
    if needs_mask {
        let grid = BlockerGrid::of(&own.matrices, map_extent, request.gpu.info().max_image);
        let of_blockers = own.for_helper(Helper::Blockers, grid.extent(), vk::Format::R8_UNORM);
        plans.push(PassPlan { grid: Some(grid), tiled: false, is_auto: false, ..of_blockers });
    }
}

/// The rows by which a light map goes on below the view, because a sprite takes its light from the ground under it.
fn apron(own: &PassPlan, lights: PassLights) -> u32 {
    let [_, height] = own.extent;
    let any_stands = lights.has_standing || own.matrices.facing() != abi::FACING_GROUND;
    // A whole view serves every standing sprite that fits the view. Flat ones can only be raised, and seldom far.
    if any_stands { height } else { height / 4 }
}
