//! The pipelines that shade, each made when a pass first needs its mix of features.

use super::context::FrameContext;
use super::kernels::spirv;
use crate::gpu::{Blending, Output, Pipeline, Spirv, VertexInput};
use crate::named::named_set;
use crate::{Error, Result, Shader, abi, glsl};
use ash::vk;
use std::collections::HashMap;

named_set! {
    /// A value for each shader that reads textures, or goes with one that does.
    pub struct ProgramShaders { plain_vertex, plain_fragment, vertex, fragment, dual_fragment, resolve_vertex, resolve_fragment, composite, pick, }
}

pub const SHADERS: ProgramShaders<Spirv<'static>> = ProgramShaders {
    plain_vertex: spirv!("draw/plain.vert"),
    plain_fragment: spirv!("draw/plain.frag"),
    vertex: spirv!("draw/full.vert"),
    fragment: spirv!("draw/full.frag"),
    dual_fragment: spirv!("draw/dual.frag"),
    resolve_vertex: spirv!("resolve/resolve.vert"),
    resolve_fragment: spirv!("resolve/resolve.frag"),
    composite: spirv!("tiles/composite.comp"),
    pick: spirv!("pick/pick.comp"),
};

#[derive(Clone, Copy, PartialEq)]
pub enum ProgramKind {
    Draw(Output),
    Resolve(Output),
    Composite,
    Pick,
}

/// What a pipeline is made for.
#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    pub purpose: ProgramKind,
    pub features: u32,
}

#[derive(Default)]
pub struct Programs {
    pipelines: Vec<(Variant, Pipeline)>,
    /// The shaders of the scene's materials.
    materials: Vec<Shader>,
    /// The SPIR-V of each file of `shaders/` that has been compiled with users' materials in it.
    linked: HashMap<&'static str, Vec<u8>>,
}

impl Programs {
    /// Takes note of the scene's material shaders. If they have changed, the pipelines that hold materials are retired.
    pub fn follow(&mut self, frame: &mut FrameContext<'_>, materials: &[Shader]) {
        if self.materials != materials {
            self.materials = materials.to_vec();
            self.linked.clear();
            let outdated = self.pipelines.extract_if(.., |(variant, _)| variant.features & abi::FEATURE_MATERIALS != 0);
            outdated.for_each(|(_, pipeline)| frame.retire(pipeline));
        }
    }

    /// Makes a pipeline if it is new, and returns its index, which holds until the next [`Self::follow`].
    pub fn prepare(
        &mut self,
        frame: &FrameContext<'_>,
        variant @ Variant { purpose, features }: Variant,
    ) -> Result<usize> {
        if let Some(index) = self.pipelines.iter().position(|(made, _)| *made == variant) {
            return Ok(index);
        }
        let (vertex, built) = match purpose {
            ProgramKind::Resolve(_) => (SHADERS.resolve_vertex, SHADERS.resolve_fragment),
            ProgramKind::Composite => (SHADERS.vertex, SHADERS.composite),
            ProgramKind::Pick => (SHADERS.vertex, SHADERS.pick),
            ProgramKind::Draw(Output { blending: Blending::DualSource, .. })
                if !frame.commands.gpu().info().dual_source_blending =>
            {
                let name = &frame.commands.gpu().info().name;
                let cause = "it lacks dual-source blending, which the tiled rasteriser does not need";
                return Err(Error::Unsupported(format!("{name} cannot multiply or screen: {cause}")));
            }
            ProgramKind::Draw(Output { blending: Blending::DualSource, .. }) => (SHADERS.vertex, SHADERS.dual_fragment),
            ProgramKind::Draw(_) if features & abi::FEATURES_BLENDING_LATE != 0 => (SHADERS.vertex, SHADERS.fragment),
            ProgramKind::Draw(_) => (SHADERS.plain_vertex, SHADERS.plain_fragment),
        };
        let (name, mut shading) = (built.name, built);
        let materials = if features & abi::FEATURE_MATERIALS != 0 { &self.materials[..] } else { &[] };
        let constants = [features, glsl::built_in_mask(materials)];
        if materials.iter().any(Shader::is_users) {
            if !self.linked.contains_key(name) {
                self.linked.insert(name, glsl::link_materials(name, materials)?);
            }
            shading = Spirv { name, bytes: &self.linked[name] };
        }
        let input = VertexInput { topology: vk::PrimitiveTopology::TRIANGLE_LIST, bindings: &[], attributes: &[] };
        let pipeline = match purpose {
            ProgramKind::Draw(output) | ProgramKind::Resolve(output) => {
                frame.kernels.layout.graphics([vertex, shading], &constants, &input, output)
            }
            _ => frame.kernels.layout.compute(shading, &constants),
        };
        self.pipelines.push((variant, pipeline?));
        Ok(self.pipelines.len() - 1)
    }

    /// A pipeline that has been prepared.
    pub fn find(&self, variant: Variant) -> Option<&Pipeline> {
        self.pipelines.iter().find(|(made, _)| *made == variant).map(|(_, pipeline)| pipeline)
    }

    pub fn get(&self, index: usize) -> &Pipeline {
        &self.pipelines[index].1
    }
}
