//! Compute and graphics pipelines over one layout: the texture table and push constants.

use super::texture_layout::TextureLayout;
use super::{Gpu, Owned};
use crate::mutex::lock;
use crate::{Error, Result, profile};
use ash::vk;
use std::sync::{Arc, Mutex};

/// A pipeline of either kind. Clones share it.
#[derive(Clone)]
pub struct Pipeline {
    handle: Arc<Owned<vk::Pipeline>>,
    /// The name of its compute or fragment shader.
    pub name: &'static str,
}

impl Pipeline {
    pub fn raw(&self) -> vk::Pipeline {
        self.handle.raw()
    }
}

/// A compiled shader.
#[derive(Clone, Copy)]
pub struct Spirv<'a> {
    pub name: &'static str,
    pub bytes: &'a [u8],
}

/// What a graphics pipeline writes to, and how.
#[derive(Clone, Copy, PartialEq)]
pub struct Output {
    pub format: vk::Format,
    pub channels: vk::ColorComponentFlags,
    pub blending: Blending,
}

/// How a fragment's premultiplied colour meets what its attachment holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Blending {
    /// `source + destination * (1 - source alpha)`.
    Over,
    /// `source + destination * second source`, where the shader puts out both sources.
    DualSource,
    /// `source`, whatever the attachment holds.
    Replace,
    /// The greater of `source` and `destination`.
    Max,
}

/// Vertex buffers and how their vertices make triangles.
pub struct VertexInput<'a> {
    pub topology: vk::PrimitiveTopology,
    pub bindings: &'a [vk::VertexInputBindingDescription],
    pub attributes: &'a [vk::VertexInputAttributeDescription],
}

/// What tells apart the pipelines of shaders that never change.
#[derive(Clone, Copy, PartialEq)]
pub struct PipelineKey {
    /// The name of its compute or fragment shader.
    pub shader: &'static str,
    pub constants: [u32; 2],
    /// `None` for a compute pipeline.
    pub output: Option<Output>,
}

/// The layout that all of a device's pipelines have, and the pipelines that its renderers share.
pub struct PipelineLayout {
    shared: Mutex<Vec<(PipelineKey, Pipeline)>>,
    handle: Owned<vk::PipelineLayout>,
    pub(super) textures: TextureLayout,
}

impl PipelineLayout {
    /// The bytes of push constants that every device has.
    pub const PUSH_BYTES: usize = 128;
    pub const PUSH_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
        vk::ShaderStageFlags::COMPUTE.as_raw()
            | vk::ShaderStageFlags::VERTEX.as_raw()
            | vk::ShaderStageFlags::FRAGMENT.as_raw(),
    );

    /// The device's layout. It lasts as long as anything holds it.
    pub fn of(gpu: &Gpu) -> Result<Arc<Self>> {
        let mut known = gpu.pipeline_layout();
        let layout = known.upgrade().map_or_else(|| Self::new(gpu).map(Arc::new), Ok)?;
        *known = Arc::downgrade(&layout);
        Ok(layout)
    }

    fn new(gpu: &Gpu) -> Result<Self> {
        let textures = TextureLayout::new(gpu)?;
        let sets = [textures.raw()];
        let ranges =
            [vk::PushConstantRange { stage_flags: Self::PUSH_STAGES, offset: 0, size: Self::PUSH_BYTES as u32 }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        // SAFETY: the set layout is live, and the range is within the guaranteed limit.
        let handle =
            Owned::new(gpu, unsafe { gpu.raw().create_pipeline_layout(&info, None) }, "create a pipeline layout")?;
        Ok(Self { shared: Mutex::default(), handle, textures })
    }

    /// The pipeline with this key, which is made unless a renderer of this device has made it before.
    pub fn shared(&self, key: PipelineKey, make: impl FnOnce() -> Result<Pipeline>) -> Result<Pipeline> {
        if let Some((_, pipeline)) = lock(&self.shared).iter().find(|(other, _)| *other == key) {
            return Ok(pipeline.clone());
        }
        // The lock is free meanwhile, so that other threads can make other pipelines.
        make().inspect(|pipeline| lock(&self.shared).push((key, pipeline.clone())))
    }

    pub fn raw(&self) -> vk::PipelineLayout {
        self.handle.raw()
    }

    pub fn gpu(&self) -> &Gpu {
        self.handle.gpu()
    }

    fn module(&self, shader: Spirv<'_>) -> Result<Owned<vk::ShaderModule>> {
        profile::message(format_args!("compiling shader {}", shader.name));
        let words =
            ash::util::read_spv(&mut std::io::Cursor::new(shader.bytes)).map_err(|e| Error::file(shader.name, e))?;
        let gpu = self.handle.gpu();
        // SAFETY: the words are shaderc's output.
        let module =
            unsafe { gpu.raw().create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) };
        Owned::new(gpu, module, "load a shader")
    }

    fn own(
        &self,
        name: &'static str,
        created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<Pipeline> {
        let created = created.map(|pipelines| pipelines[0]).map_err(|(_, code)| code);
        Ok(Pipeline { handle: Owned::new(self.handle.gpu(), created, "create a pipeline")?.into(), name })
    }

    /// The size of the texture table, and then a pipeline's own specialisation constants.
    fn all_constants(&self, own: &[u32]) -> Vec<u32> {
        [&[self.textures.entries()], own].concat()
    }

    /// A compute pipeline. `constants` are the shader's specialisation constants, from id 0.
    pub fn compute(&self, shader: Spirv<'_>, constants: &[u32]) -> Result<Pipeline> {
        let _zone = profile::zone("create pipeline");
        let module = self.module(shader)?;
        let constants = self.all_constants(constants);
        let constants = specialisation(&constants);
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage(&module, vk::ShaderStageFlags::COMPUTE).specialization_info(&constants))
            .layout(self.raw());
        // SAFETY: the module is a compute shader that uses only this layout's push constants.
        self.own(shader.name, unsafe {
            self.handle.gpu().raw().create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        })
    }

    /// A pipeline that blends premultiplied colours into one attachment, with both faces drawn. `constants` are the
    /// shaders' specialisation constants, from id 0.
    pub fn graphics(
        &self,
        [vertex, fragment]: [Spirv<'_>; 2],
        constants: &[u32],
        input: &VertexInput<'_>,
        output: Output,
    ) -> Result<Pipeline> {
        let _zone = profile::zone("create pipeline");
        let constants = self.all_constants(constants);
        let constants = specialisation(&constants);
        let name = fragment.name;
        let (vertex, fragment) = (self.module(vertex)?, self.module(fragment)?);
        let stages = [stage(&vertex, vk::ShaderStageFlags::VERTEX), stage(&fragment, vk::ShaderStageFlags::FRAGMENT)]
            .map(|stage| stage.specialization_info(&constants));

        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(input.bindings)
            .vertex_attribute_descriptions(input.attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(input.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let [keep_color, keep_alpha] = match output.blending {
            Blending::DualSource => [vk::BlendFactor::SRC1_COLOR, vk::BlendFactor::SRC1_ALPHA],
            Blending::Over | Blending::Replace | Blending::Max => [vk::BlendFactor::ONE_MINUS_SRC_ALPHA; 2],
        };
        let operation = if output.blending == Blending::Max { vk::BlendOp::MAX } else { vk::BlendOp::ADD };
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(output.blending != Blending::Replace)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(keep_color)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(keep_alpha)
            .color_blend_op(operation)
            .alpha_blend_op(operation)
            .color_write_mask(output.channels)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let formats = [output.format];
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.raw())
            .push_next(&mut rendering);
        // SAFETY: the modules use only this layout, and `info` borrows only live locals.
        self.own(name, unsafe {
            self.handle.gpu().raw().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        })
    }
}

/// Gives ids to the values from [`PipelineLayout::all_constants`].
fn specialisation(constants: &[u32]) -> vk::SpecializationInfo<'_> {
    static ENTRIES: [vk::SpecializationMapEntry; 3] = [
        vk::SpecializationMapEntry { constant_id: 2, offset: 0, size: 4 },
        vk::SpecializationMapEntry { constant_id: 0, offset: 4, size: 4 },
        vk::SpecializationMapEntry { constant_id: 1, offset: 8, size: 4 },
    ];
    vk::SpecializationInfo::default().map_entries(&ENTRIES[..constants.len()]).data(bytemuck::cast_slice(constants))
}

fn stage<'a>(module: &Owned<vk::ShaderModule>, kind: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'a> {
    vk::PipelineShaderStageCreateInfo::default().stage(kind).module(module.raw()).name(c"main")
}
