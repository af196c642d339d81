//! Readies pipelines ahead of the frames that need them.
//!
//! There are too many mixes of features to make a program for each, so this foresees those that a scene comes to in
//! play. The manual lists them, under "Hitches".

use super::kernels::KernelSet;
use super::mirror::outlook::{Outlook, PassOutlook};
use super::mirror::{SceneLink, plans};
use super::plan::{FEW_SPRITES, PassPlan, Screen};
use super::programs::{Variant, WhenMissing};
use super::stages::{effects, layers, lights, resolve, shadows};
use super::work::{PassContent, PassWork, RunPrograms};
use super::{Renderer, Settings, frame};
use crate::gpu::{Access, Commands, Gpu, Image, PipelineLayout};
use crate::{Camera, Raster, Result, abi, profile};
use ash::vk;

/// The features that come and go in play, with fades, flashes and sparks.
const PASSING_FEATURES: u32 = abi::FEATURE_FAINT | abi::FEATURE_ADDS_LIGHT | abi::FEATURE_MATERIALS;

impl Renderer {
    /// Makes, on all cores, the pipelines that a scene needs and those that it is foreseen to need.
    pub(super) fn make_ahead(&mut self, scene: &mut SceneLink<'_>, camera: &Camera, screen: Screen) -> Result<()> {
        let _zone = profile::zone("prepare");
        let Self { gpu, settings, kernels, resources: frame::Resources { mirror, programs, .. }, .. } = self;
        let mut plans = Vec::new();
        let request = plans::FrameRequest {
            gpu,
            camera,
            frozen: None,
            screen,
            settings,
            chosen: Raster::Indirect,
            foresees: true,
        };
        plans::make(&mut plans, &mut Vec::new(), scene, &request)?;
        let outlook = Outlook::of(gpu, scene, &plans)?;
        let variants = foresee(gpu, settings, &plans, &outlook, self.when_missing);

        let (has_meshes, is_lit) = (scene.facts().mesh_count > 0, plans.iter().any(PassPlan::culls_lights));
        let is_wanted = |set| match set {
            KernelSet::Meshes | KernelSet::Sockets => has_meshes,
            KernelSet::Lights => is_lit,
            KernelSet::Shadows => plans.iter().any(|plan| plan.grid.is_some()),
            _ => true,
        };

        let (layout, simulations) = (&*kernels.layout, &mut mirror.simulations);
        let (programs, (steps, kernels)) = rayon::join(
            || programs.make_ahead(layout, &outlook.materials, &variants),
            || rayon::join(|| simulations.make_ahead(layout, &outlook.steps), || kernels.make_ahead(is_wanted)),
        );
        programs.map(|()| mirror.remember_materials(scene)).and(steps).and(kernels)
    }

    /// Uses each pipeline once, on no work, for a driver that compiles on first use. `targets` gets the images that
    /// the draws need.
    ///
    /// # Safety
    /// The device is such a one. No frame is recorded, and `targets` is kept, until the commands have finished.
    pub unsafe fn rehearse(&self, commands: &Commands, targets: &mut Vec<Image>) -> Result<()> {
        let frame::Resources { mirror, programs, .. } = &self.resources;
        let (layout, textures) = (&*self.kernels.layout, mirror.textures.table().set(0));
        let args = [0u32; PipelineLayout::PUSH_BYTES / 4];
        let dispatch = |pipeline| {
            commands.bind_compute(layout, pipeline, &args);
            commands.dispatch([0, 0]);
        };
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, layout, textures);
        let steps = mirror.simulations.pipelines.iter().map(|step| &step.pipeline);
        self.kernels.pipelines().chain(steps).for_each(dispatch);
        for (purpose, pipeline) in programs.current() {
            let Some(output) = purpose.output() else {
                dispatch(pipeline);
                continue;
            };
            let target = targets.push_mut(Image::target(&self.gpu, [1, 1], output.format)?);
            let pixel = vk::Extent2D { width: 1, height: 1 }.into();
            commands.transition(target.raw(), Access::NEW_IMAGE, Access::TARGET);
            commands.render(target.view(), pixel, pixel, None, || {
                commands.bind_graphics(layout, pipeline, textures, &args);
                commands.draw_nothing();
            });
        }
        Ok(())
    }
}

/// The programs to make for a scene, some more than once.
fn foresee(
    gpu: &Gpu,
    settings: &Settings,
    plans: &[PassPlan],
    outlook: &Outlook,
    when_missing: WhenMissing,
) -> Vec<Variant> {
    // A window needs programs with materials even if the scene has none, to draw with while its first one compiles.
    let stands_in = when_missing == WhenMissing::StandIn;
    let materials = abi::when(stands_in || !outlook.materials.is_empty(), abi::FEATURE_MATERIALS);
    let mut variants = Vec::new();
    for (plan, pass) in plans.iter().zip(&outlook.passes) {
        if plan.culls_lights() {
            variants.extend(lights::foresee(plan, pass.now.features));
            continue;
        }
        if plan.grid.is_some() {
            let contents = [&pass.now].into_iter().chain(&pass.with_more_groups);
            variants.extend(contents.map(|content| shadows::variant(plan, content.features)));
            variants.push(shadows::CAST_VARIANT);
            continue;
        }
        let rasterisers = if plan.is_auto { &[false, true][..] } else { &[plan.tiled] };
        // A pass blends in one way while all its effects are neutral, and in another while any one is not.
        let chains = [Some(0..0), (!pass.effects.is_empty()).then_some(0..1)].into_iter().flatten();
        let ways = chains.flat_map(|effects| {
            rasterisers.iter().map(move |&tiled| PassPlan { tiled, effects: effects.clone(), ..plan.clone() })
        });
        for (mut plan, content) in ways.flat_map(|plan| contents(pass, materials).map(move |it| (plan.clone(), it))) {
            plan.restrict_auto(gpu, settings.precision, content.features);
            resolve::choose(&mut plan, gpu, settings.precision, content.features, content.sprites);
            let work = PassWork::new(plan.pass, &plan, content, settings.culling);
            variants.push(frame::variant(&plan, &work));
            variants.extend(layers::variants(&plan, &work).into_iter().flat_map(RunPrograms::values));
            variants.extend(resolve::resolve_variant(&plan));
            variants.extend(effects::foresee(&plan, &pass.effects));
        }
    }
    if outlook.materials.is_empty() {
        // Programs with both materials and layers are the slowest to compile, and a general one can stand in for them.
        variants.retain(|variant| !variant.has_materials() || variant.features & abi::FEATURE_LAYERS == 0);
    }
    // Where compiling happens on the queue, the exact program would stall frames even though a general one stood in.
    if stands_in && !gpu.adapter().compiles_on_first_use {
        variants.extend(Vec::from_iter(variants.iter().map(|variant| variant.general(gpu))));
    }
    // What the device cannot draw is an error only in a frame that draws it.
    variants.retain(|variant| variant.is_supported_by(gpu));
    variants.push(Variant::pixel_pick(materials));
    variants.extend(outlook.has_masks.then_some(Variant::mask_pick(materials)));
    variants
}

/// What a pass draws now, and what it draws once groups have appeared or faded, it has grown, and any of
/// [`PASSING_FEATURES`] has come or gone. `materials` is the feature of that name, or zero if it cannot come.
fn contents(pass: &PassOutlook, materials: u32) -> impl Iterator<Item = PassContent> {
    let shown = [pass.now].into_iter().chain(pass.with_more_groups.iter().copied());
    // Any group may fade out, and one that fades in ends up as no layer.
    let shown = shown
        .flat_map(|content| [content, PassContent { features: content.features ^ abi::FEATURE_LAYERS, ..content }]);
    let grown = shown.flat_map(|content| [content, PassContent { sprites: FEW_SPRITES + 1, ..content }]);
    let edited = grown.flat_map(move |content| {
        // A program with mixed tints also serves a pass that has none.
        let lasting = content.features & !PASSING_FEATURES | abi::FEATURE_MIXED_TINTS;
        // Each of these makes those before it irrelevant, so no mixes of them are needed.
        [0, abi::FEATURE_FAINT, abi::FEATURE_ADDS_LIGHT, materials]
            .map(|passing| PassContent { features: lasting | passing, ..content })
    });
    [pass.now].into_iter().chain(edited)
}
