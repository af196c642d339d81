//! Checks a frame's passes, and works out where each draws. It touches no device.

use super::{SceneLink, helpers, sun_plans};
use crate::gpu::{Gpu, PixelRect};
use crate::render::formats::{check_format, vulkan_format};
use crate::render::plan::{PassPart, PassPlan, Screen};
use crate::render::settings::{LightView, Settings};
use crate::scene::sync::{SceneSync, WorldEnd};
use crate::{Camera, Clear, Color, Effect, Error, Lighting, Raster, Result, abi, limits};

/// What a frame is asked to draw with, besides its scene.
pub struct FrameRequest<'a> {
    pub gpu: &'a Gpu,
    pub camera: &'a Camera,
    /// The camera that culls in place of `camera`, while culling is frozen.
    pub frozen: Option<Camera>,
    pub screen: Screen,
    pub settings: &'a Settings,
    /// The rasteriser that [`Raster::Auto`] stands for in this frame.
    pub chosen: Raster,
    /// Whether the plans only serve to foresee pipelines. A pass then has the helper plans that it may come to need.
    pub foresees: bool,
}

/// Fills `plans` with those that draw each pass, then with their helpers, and then with those of each pass whose
/// culling is frozen. `effects` gets the effects that the plans apply.
pub fn make(
    plans: &mut Vec<PassPlan>,
    effects: &mut Vec<Effect>,
    SceneLink(scene): &mut SceneLink<'_>,
    request: &FrameRequest<'_>,
) -> Result<()> {
    let count = scene.passes().len();
    Error::check_limit("passes", count, limits::PASSES)?;
    plans.clear();
    effects.clear();
    let lists_passes = scene.lists_passes();
    let in_pass =
        |index| move |error: Error| if lists_passes { Error::Pass { index, source: error.into() } } else { error };
    for index in 0..count {
        let mut whole = plan(scene, index, request.camera, request).map_err(in_pass(index))?;
        let clears_it = |earlier: &PassPlan| {
            earlier.texture == whole.texture
                && earlier.clear.is_some()
                && earlier.area.intersection(whole.area) == whole.area
        };
        whole.builds_on_history = whole.builds_on_history && !plans.iter().any(clears_it);
        push_with_effects(plans, effects, scene, whole).map_err(in_pass(index))?;
    }
    let own_count = plans.len();
    helpers::add(plans, scene, request);
    sun_plans::add(plans, scene, request);
    for index in 0..own_count {
        let PassPlan { pass, part, .. } = plans[index];
        if let Some(frozen) = request.frozen.filter(|_| scene.passes()[pass].camera.is_none()) {
            plans[index].frozen = Some(plans.len());
            plans.push(PassPlan {
                part,
                is_drawn: false,
                ..plan(scene, pass, &frozen, request).map_err(in_pass(pass))?
            });
        }
    }
    Ok(())
}

/// Adds a pass's plan with the pass's effects, and after it a plan for the HUD if one is drawn over those.
fn push_with_effects(
    plans: &mut Vec<PassPlan>,
    effects: &mut Vec<Effect>,
    scene: &SceneSync<'_>,
    whole: PassPlan,
) -> Result<()> {
    let first = effects.len();
    // A heat map of overdraw is no picture of the world, and nor is a view of the light.
    if whole.features & abi::FEATURE_OVERDRAW == 0 && whole.light_view == LightView::Off {
        effects.extend(scene.effects(whole.pass).iter().filter(|effect| !effect.is_neutral()).cloned());
    }
    if effects.len() == first {
        plans.push(whole);
        return Ok(());
    }
    if whole.clear.is_none() && !whole.copyable {
        let message = "this window or image cannot be copied from, which effects need in a pass that does not clear it";
        return Err(Error::Unsupported(message.into()));
    }
    let WorldEnd { last_group, has_hud } = scene.world_end(whole.pass);
    let part = if has_hud { PassPart::World(last_group) } else { PassPart::Whole };
    plans.push(PassPlan { part, effects: first..effects.len(), ..whole.clone() });
    plans.extend(has_hud.then_some(PassPlan { part: PassPart::Hud(last_group), clear: None, trail: None, ..whole }));
    Ok(())
}

fn plan(scene: &mut SceneSync<'_>, index: usize, camera: &Camera, request: &FrameRequest<'_>) -> Result<PassPlan> {
    let FrameRequest { gpu, screen, settings, .. } = *request;
    let target = scene.check_pass(index)?;
    let pass = &scene.passes()[index];
    let texture = target.map(|target| target.texture);
    let whole = target.map_or(PixelRect::whole(screen.size), |target| target.area.into());
    let format = target.map_or(screen.format, |target| vulkan_format(target.format));

    let [viewport, scissor] = [pass.viewport, pass.scissor].map(|area| {
        let within = PixelRect::from(area.pixels(whole.size()));
        PixelRect { left: whole.left.saturating_add(within.left), top: whole.top.saturating_add(within.top), ..within }
    });
    let (camera, _) = pass.view(&Camera { size: whole.size(), ..*camera });
    let area = viewport.intersection(scissor).intersection(whole);
    // An empty viewport has no matrices, and needs none.
    let camera = Camera { size: camera.size.map(|side| side.max(1)), ..camera };
    camera.check()?;
    let camera = target.map_or(camera, |target| camera.for_scaled_target(target.scale));
    check_format(gpu, format)?;
    gpu.info().check_size("a viewport", camera.size)?;
    camera.resolution.map_or(Ok(()), |resolution| gpu.info().check_size("a camera's resolution", resolution))?;
    let overdraw = settings.overdraw && texture.is_none();
    let copyable = screen.copyable || texture.is_some();
    let raster = if overdraw { Raster::Indirect } else { pass.raster.unwrap_or(settings.raster) };
    let is_auto = raster == Raster::Auto && copyable;
    let tiled = Raster::Tiled == if is_auto { request.chosen } else { raster };
    if (tiled || camera.resolution.is_some()) && !copyable {
        return Err(Error::Unsupported(
            "this window or image cannot be copied to and from, which tiled rasterising and a resolution need".into(),
        ));
    }
    let clear = match pass.clear {
        Clear::Background | Clear::Color(_) if overdraw => Some(Color::BLACK),
        Clear::Background if screen.keeps_contents && texture.is_none() => None,
        Clear::Background => Some(scene.facts().background),
        Clear::Color(color) => Some(color),
        Clear::Keep => None,
    };
    let matrices = camera.matrices();
    let lighting = scene.lighting(index).filter(|_| !overdraw && !settings.unlit);
    Ok(PassPlan {
        pass: index,
        part: PassPart::Whole,
        is_drawn: true,
        effects: 0..0,
        trail: pass.trail,
        builds_on_history: pass.trail.is_none()
            && clear.is_none()
            && target.is_some_and(|it| !it.format.holds_floats()),
        settles: false,
        frozen: None,
        lighting: lighting.map(Lighting::record),
        lights: Default::default(),
        helpers: 0..0,
        grid: None,
        light_view: if lighting.is_some() && texture.is_none() { settings.light_view } else { LightView::Off },
        sun_plan: None,
        sun: Default::default(),
        sun_rays: None,
        features: abi::when(overdraw, abi::FEATURE_OVERDRAW) | abi::when(settings.highlight, abi::FEATURE_HIGHLIGHT),
        has_srgb_textures: scene.facts().has_srgb_textures,
        camera,
        extent: matrices.canvas.size,
        matrices,
        texture,
        format,
        corner: whole.corner(),
        viewport,
        area,
        clear,
        channels: pass.channels,
        tiled,
        is_auto,
        copyable,
        working: None,
    })
}
