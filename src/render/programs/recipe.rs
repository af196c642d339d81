//! Makes one program, on any thread.

use super::{EffectShader, ProgramKind, Variant};
use crate::gpu::{Blending, Output, Pipeline, PipelineKey, PipelineLayout, Spirv, VertexInput};
use crate::mutex::lock;
use crate::named::named_set;
use crate::render::kernels::spirv;
use crate::{Error, Result, Shader, abi, glsl};
use ash::vk;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

named_set! {
    /// A value for each shader that reads textures, or goes with one that does.
    pub struct ProgramShaders {
        bright, shrink, enlarge, gather, gauss, glow, grade, material, trail, settle,
        plain_vertex, plain_fragment, vertex, fragment, dual_fragment, resolve_vertex, resolve_fragment, composite, pick,
        shuffled_composite, pick_masks, run_vertex, run_fragment, run_dual_fragment, sum_lights, tall_sum_lights,
        blocker_vertex, blocker_fragment, cast_rays, light_view,
    }
}

pub const SHADERS: ProgramShaders<Spirv<'static>> = ProgramShaders {
    bright: spirv!("effects/bright.frag"),
    shrink: spirv!("effects/shrink.frag"),
    enlarge: spirv!("effects/enlarge.frag"),
    gather: spirv!("effects/gather.frag"),
    gauss: spirv!("effects/gauss.frag"),
    glow: spirv!("effects/glow.frag"),
    grade: spirv!("effects/grade.frag"),
    material: spirv!("effects/material.frag"),
    trail: spirv!("effects/trail.frag"),
    settle: spirv!("effects/settle.frag"),
    plain_vertex: spirv!("draw/plain.vert"),
    plain_fragment: spirv!("draw/plain.frag"),
    vertex: spirv!("draw/full.vert"),
    fragment: spirv!("draw/full.frag"),
    dual_fragment: spirv!("draw/dual.frag"),
    resolve_vertex: spirv!("resolve/resolve.vert"),
    resolve_fragment: spirv!("resolve/resolve.frag"),
    composite: spirv!("tiles/composite.comp"),
    shuffled_composite: spirv!("tiles/composite_shuffled.comp"),
    pick: spirv!("pick/pick.comp"),
    pick_masks: spirv!("pick/masks.comp"),
    run_vertex: spirv!("layers/run.vert"),
    run_fragment: spirv!("layers/run.frag"),
    run_dual_fragment: spirv!("layers/dual.frag"),
    sum_lights: spirv!("lights/sum_square.comp"),
    tall_sum_lights: spirv!("lights/sum_tall.comp"),
    blocker_vertex: spirv!("shadows/blocker.vert"),
    blocker_fragment: spirv!("shadows/blocker.frag"),
    cast_rays: spirv!("shadows/cast.comp"),
    light_view: spirv!("shadows/view.frag"),
};

impl EffectShader {
    fn spirv(self) -> Spirv<'static> {
        match self {
            Self::Bright => SHADERS.bright,
            Self::Shrink => SHADERS.shrink,
            Self::Enlarge => SHADERS.enlarge,
            Self::Gather => SHADERS.gather,
            Self::Gauss => SHADERS.gauss,
            Self::Glow => SHADERS.glow,
            Self::Grade => SHADERS.grade,
            Self::Material => SHADERS.material,
            Self::Trail => SHADERS.trail,
            Self::Settle => SHADERS.settle,
            Self::LightView => SHADERS.light_view,
        }
    }
}

/// One shader's SPIR-V with users' materials in it, once it has been compiled. Threads that need it take turns.
type LinkedShader = Arc<Mutex<Option<Arc<[u8]>>>>;

/// The code of a scene's materials at one time. Clones are cheap.
#[derive(Clone, Default)]
pub struct MaterialCode {
    /// The distinct shaders, sorted.
    pub shaders: Arc<[Shader]>,
    /// By the name of a file of `shaders/`.
    linked: Arc<Mutex<HashMap<&'static str, LinkedShader>>>,
}

impl PartialEq for MaterialCode {
    fn eq(&self, other: &Self) -> bool {
        self.shaders == other.shaders
    }
}

impl MaterialCode {
    /// The code of these shaders. If they differ only in built-in ones, no GLSL has to be compiled again.
    pub fn changed_to(&self, shaders: &[Shader]) -> Self {
        let changed = Self { shaders: shaders.into(), linked: Arc::default() };
        if changed.users() == self.users() { Self { linked: self.linked.clone(), ..changed } } else { changed }
    }

    /// The shaders that users wrote, which sort first.
    pub fn users(&self) -> &[Shader] {
        &self.shaders[..self.shaders.partition_point(Shader::is_users)]
    }

    fn link(&self, file: &'static str) -> Result<Arc<[u8]>> {
        let shader = lock(&self.linked).entry(file).or_default().clone();
        let mut spirv = lock(&shader);
        match &*spirv {
            Some(spirv) => Ok(spirv.clone()),
            None => Ok(spirv.insert(glsl::link_materials(file, &self.shaders)?.into()).clone()),
        }
    }
}

/// All that a program is made from.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub variant: Variant,
    /// `None` if the variant has no materials.
    pub materials: Option<MaterialCode>,
}

impl Recipe {
    pub fn new(variant: Variant, materials: &MaterialCode) -> Self {
        Self { variant, materials: variant.has_materials().then(|| materials.clone()) }
    }

    pub fn make(&self, layout: &PipelineLayout) -> Result<Pipeline> {
        let Variant { purpose, features } = self.variant;
        if !self.variant.is_supported_by(layout.gpu()) {
            let name = &layout.gpu().info().name;
            let cause = "it lacks dual-source blending, which the tiled rasteriser does not need";
            return Err(Error::Unsupported(format!("{name} cannot multiply or screen: {cause}")));
        }
        let adapter = layout.gpu().adapter();
        let shuffles = adapter.runs_lanes_in_turn && adapter.info.subgroup_size == abi::PATCH_THREADS;
        let (vertex, built) = match purpose {
            ProgramKind::Resolve(_) => (SHADERS.resolve_vertex, SHADERS.resolve_fragment),
            ProgramKind::Effect(shader, _) => (SHADERS.resolve_vertex, shader.spirv()),
            ProgramKind::Composite if shuffles => (SHADERS.vertex, SHADERS.shuffled_composite),
            ProgramKind::Composite => (SHADERS.vertex, SHADERS.composite),
            ProgramKind::SumLights if adapter.runs_lanes_in_turn => (SHADERS.vertex, SHADERS.tall_sum_lights),
            ProgramKind::SumLights => (SHADERS.vertex, SHADERS.sum_lights),
            ProgramKind::Blockers(_) => (SHADERS.blocker_vertex, SHADERS.blocker_fragment),
            ProgramKind::CastRays => (SHADERS.vertex, SHADERS.cast_rays),
            ProgramKind::Pick => (SHADERS.vertex, SHADERS.pick),
            ProgramKind::PickMasks => (SHADERS.vertex, SHADERS.pick_masks),
            ProgramKind::Run(Output { blending: Blending::DualSource, .. }) => {
                (SHADERS.run_vertex, SHADERS.run_dual_fragment)
            }
            ProgramKind::Run(_) => (SHADERS.run_vertex, SHADERS.run_fragment),
            ProgramKind::Draw(Output { blending: Blending::DualSource, .. }) => (SHADERS.vertex, SHADERS.dual_fragment),
            ProgramKind::Draw(_) if features & abi::FEATURES_BLENDING_LATE != 0 => (SHADERS.vertex, SHADERS.fragment),
            ProgramKind::Draw(_) => (SHADERS.plain_vertex, SHADERS.plain_fragment),
        };
        let materials = self.materials.as_ref();
        let constants = [features, materials.map_or(0, |code| glsl::built_in_mask(&code.shaders))];
        let linked = materials.filter(|code| !code.users().is_empty()).map(|code| code.link(built.name)).transpose()?;
        let shading = Spirv { name: built.name, bytes: linked.as_deref().unwrap_or(built.bytes) };
        let input = VertexInput { topology: vk::PrimitiveTopology::TRIANGLE_LIST, bindings: &[], attributes: &[] };
        let output = purpose.output();
        let make = || match output {
            Some(output) => layout.graphics([vertex, shading], &constants, &input, output),
            None => layout.compute(shading, &constants),
        };
        // Users' code can change without end, so its pipelines go when their renderer is done with them.
        if linked.is_some() {
            make()
        } else {
            layout.shared(PipelineKey { shader: built.name, constants, output }, make)
        }
    }
}
