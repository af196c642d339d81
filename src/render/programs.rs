//! The pipelines that shade, each made when a pass first needs its mix of features.

use super::Frame;
use super::kernels::spirv;
use crate::gpu::{Blending, Output, Pipeline, Spirv, VertexInput};
use crate::{Error, Result, Shader, abi, glsl};
use ash::vk;
use std::collections::HashMap;

pub const SHADERS: [Spirv<'static>; 9] = [
    spirv!("draw_plain.vert"),
    spirv!("draw_plain.frag"),
    spirv!("draw.vert"),
    spirv!("draw.frag"),
    spirv!("draw_dual.frag"),
    spirv!("composite.comp"),
    spirv!("pick.comp"),
    spirv!("resolve.vert"),
    spirv!("resolve.frag"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Draw(Output),
    Resolve(Output),
    Composite,
    Pick,
}

/// What a pipeline is made for.
#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    pub purpose: Purpose,
    pub features: u32,
}

#[derive(Default)]
pub struct Programs {
    pipelines: Vec<(Variant, Pipeline)>,
    /// The materials' shaders, and by name the files that have been compiled with those in them.
    materials: Vec<Shader>,
    linked: HashMap<&'static str, Vec<u8>>,
}

impl Programs {
    /// Drops what was made for other materials than these.
    pub fn follow(&mut self, frame: &mut Frame<'_>, materials: &[Shader]) {
        if self.materials != materials {
            self.materials = materials.to_vec();
            self.linked.clear();
            let outdated = self.pipelines.extract_if(.., |(variant, _)| variant.features & abi::FEATURE_MATERIALS != 0);
            outdated.for_each(|(_, pipeline)| frame.retire(pipeline));
        }
    }

    /// Makes a pipeline if it is new, and returns its index, which holds until the next [`Self::follow`].
    pub fn prepare(&mut self, frame: &Frame<'_>, variant @ Variant { purpose, features }: Variant) -> Result<usize> {
        if let Some(index) = self.pipelines.iter().position(|(made, _)| *made == variant) {
            return Ok(index);
        }
        let [plain_vertex, plain_fragment, vertex, fragment, dual, composite, pick, whole_viewport, resolve] = SHADERS;
        let (vertex, built) = match purpose {
            Purpose::Resolve(_) => (whole_viewport, resolve),
            Purpose::Composite => (vertex, composite),
            Purpose::Pick => (vertex, pick),
            Purpose::Draw(Output { blending: Blending::DualSource, .. })
                if !frame.commands.gpu().info().dual_source_blending =>
            {
                let name = &frame.commands.gpu().info().name;
                let cause = "it lacks dual-source blending, which the tiled rasteriser does not need";
                return Err(Error::Unsupported(format!("{name} cannot multiply or screen: {cause}")));
            }
            Purpose::Draw(Output { blending: Blending::DualSource, .. }) => (vertex, dual),
            Purpose::Draw(_) if features & abi::FEATURES_BLENDING_LATE != 0 => (vertex, fragment),
            Purpose::Draw(_) => (plain_vertex, plain_fragment),
        };
        let (name, mut shading) = (built.name, built);
        if features & abi::FEATURE_MATERIALS != 0 {
            if !self.linked.contains_key(name) {
                self.linked.insert(name, glsl::link(name, &self.materials)?);
            }
            shading = Spirv { name, bytes: &self.linked[name] };
        }
        let input = VertexInput { topology: vk::PrimitiveTopology::TRIANGLE_LIST, bindings: &[], attributes: &[] };
        let pipeline = match purpose {
            Purpose::Draw(output) | Purpose::Resolve(output) => {
                frame.kernels.layout.graphics([vertex, shading], &[features], &input, output)
            }
            _ => frame.kernels.layout.compute(shading, &[features]),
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
