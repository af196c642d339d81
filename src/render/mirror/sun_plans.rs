//! Gives each pass whose sun casts shadows the helper plan that draws them.

use super::plans::FrameRequest;
use super::records::draw_order_words;
use crate::render::plan::{Helper, PassPlan};
use crate::render::settings::LightView;
use crate::scene::SunRays;
use crate::scene::sync::SceneSync;
use crate::{Lighting, abi};
use ash::vk;

/// Only its alpha is read. Every device blends in it, and none has a faster format for the usual fragment shaders.
const MASK_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// Appends the sun plans of the passes whose own plans are among these.
pub fn add(plans: &mut Vec<PassPlan>, scene: &SceneSync<'_>, request: &FrameRequest<'_>) {
    for index in 0..plans.len() {
        let own = &plans[index];
        if !own.part.begins_pass() || own.lighting.is_none() || own.is_empty() {
            continue;
        }
        let Some(light) = scene.lighting(own.pass).and_then(Lighting::sun) else { continue };
        let last_casters = scene.last_sun_casters(own.pass).filter(|_| light.shines());
        let (rays, is_pixel_art) = (SunRays::of(light), own.camera.snap || own.camera.resolution.is_some());
        let sun = abi::SunRecord {
            last_casters: last_casters.map(draw_order_words).unwrap_or_default(),
            is_soft: (!is_pixel_art).into(),
            node_group: scene.facts().nodes.map_or(0, |nodes| nodes.index),
            ..rays.record(&own.matrices)
        };
        let extent = own.extent.map(|side| (side + 2 * abi::SUN_MASK_BORDER).min(request.gpu.info().max_image));
        let helper = PassPlan {
            sun,
            sun_rays: Some(rays),
            features: abi::FEATURE_VIEWS | abi::FEATURE_SUN,
            light_view: LightView::Off,
            tiled: false,
            is_auto: false,
            ..own.for_helper(Helper::Sun, extent, MASK_FORMAT)
        };
        let sun_plan = (last_casters.is_some() || request.foresees).then_some(plans.len());
        for part in [Some(index), own.part.other(index)].into_iter().flatten() {
            // The feature stays while there are no casters, so that the first one needs no other program.
            plans[part].features |= abi::FEATURE_SUN;
            plans[part].sun = sun;
            plans[part].sun_plan = sun_plan;
        }
        plans.extend(sun_plan.map(|_| helper));
    }
}
