//! The indirect commands, and the one draw call that consumes them.

use super::Frame;
use super::kernels::{Kernel, Size, spirv};
use super::output::Attachment;
use super::plan::Plan;
use super::scratch::{List, Pass, Work, counts_of};
use super::textures::Textures;
use crate::gpu::{Access, Buffer, Gpu, Location, Output, Pipeline, Spirv, VertexInput};
use crate::{Error, Result, Shader, abi, glsl};
use ash::vk;

pub const SHADERS: [Spirv<'static>; 5] = [
    spirv!("draw_plain.vert"),
    spirv!("draw_plain.frag"),
    spirv!("draw.vert"),
    spirv!("draw.frag"),
    spirv!("draw_dual.frag"),
];

/// The two triangles of a quad.
const CORNERS: [u16; 6] = [0, 1, 2, 2, 1, 3];
const INDEX_BYTES: usize = abi::COMMAND_QUADS as usize * size_of_val(&CORNERS);

pub fn write_commands(frame: &Frame<'_>, pass: &Pass<'_>) {
    let args = abi::CommandsArgs {
        pass: pass.address(),
        visible: pass.length(List::Visible),
        drawn: pass.length(if pass.occluded() { List::Drawn } else { List::Visible }),
        commands: pass.commands.at(0),
        capacity: pass.command_capacity(),
        pad: 0,
    };
    frame.launch(Kernel::Commands, &args, Size::Threads(args.capacity));
}

/// What a pass's draw reads from buffers. Leaving the fragment shader out lets later compute overlap with it.
pub fn reads(work: &Work) -> Access {
    let shading = work.features & (abi::FEATURE_CLIPS | abi::FEATURE_MATERIALS) != 0;
    if shading { Access::GEOMETRY | Access::SHADING } else { Access::GEOMETRY }
}

/// What a graphics pipeline is made for.
#[derive(Clone, Copy, PartialEq)]
struct Variant {
    output: Output,
    features: u32,
}

impl Variant {
    fn new(plan: &Plan, work: &Work) -> Self {
        let channels = vk::ColorComponentFlags::from_raw((0..4).map(|bit| u32::from(plan.channels[bit]) << bit).sum());
        let output = Output { format: plan.format, channels, dual_source: work.features & abi::FEATURE_MODULATES != 0 };
        Self { output, features: work.features & !abi::FEATURE_VIEWS }
    }
}

pub struct Draw {
    indices: Buffer,
    has_indices: bool,
    pipelines: Vec<(Variant, Pipeline)>,
    /// The materials' shaders, and the two fragment shaders with those in them.
    shaders: Vec<Shader>,
    linked: [Option<Vec<u8>>; 2],
}

impl Draw {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let indices = Buffer::new(gpu, "the quad indices", INDEX_BYTES as u64, Location::GpuOnly)?;
        Ok(Self { indices, has_indices: false, pipelines: Vec::new(), shaders: Vec::new(), linked: [None, None] })
    }

    pub fn bytes(&self) -> u64 {
        self.indices.size()
    }

    /// Stops trusting that the indices were uploaded.
    pub fn forget(&mut self) {
        self.has_indices = false;
    }

    /// Does all that can fail of drawing.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, plan: &Plan, work: &Work, shaders: &[Shader]) -> Result<()> {
        if !self.has_indices {
            let quads = (0..abi::COMMAND_QUADS as u16).map(|quad| CORNERS.map(|corner| quad * 4 + corner));
            let staged = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(&quads.collect::<Vec<_>>()))?;
            let region = vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size: INDEX_BYTES as u64 };
            frame.commands.copy(staged.buffer, &self.indices, &[region]);
            self.has_indices = true;
        }
        if self.shaders != shaders {
            (self.shaders, self.linked) = (shaders.to_vec(), [None, None]);
            let outdated = self.pipelines.extract_if(.., |(variant, _)| variant.features & abi::FEATURE_MATERIALS != 0);
            outdated.for_each(|(_, pipeline)| frame.retire(pipeline));
        }
        let variant @ Variant { output, features } = Variant::new(plan, work);
        if self.pipelines.iter().any(|(made, _)| *made == variant) {
            return Ok(());
        }
        let info = frame.commands.gpu().info();
        if output.dual_source && !info.dual_source_blending {
            return Err(Error::Unsupported(format!(
                "{} cannot multiply or screen: it lacks dual-source blending",
                info.name
            )));
        }
        let [plain_vertex, plain_fragment, vertex, fragment, dual] = SHADERS;
        let [vertex, mut fragment] = match features & abi::FEATURES_BLENDING_LATE {
            0 => [plain_vertex, plain_fragment],
            _ => [vertex, if output.dual_source { dual } else { fragment }],
        };
        if features & abi::FEATURE_MATERIALS != 0 {
            fragment.bytes = match &mut self.linked[usize::from(output.dual_source)] {
                Some(bytes) => bytes,
                none => none.insert(glsl::link(fragment.name, shaders)?),
            };
        }
        let input = VertexInput { topology: vk::PrimitiveTopology::TRIANGLE_LIST, bindings: &[], attributes: &[] };
        self.pipelines.push((variant, frame.kernels.layout.graphics([vertex, fragment], &[features], &input, output)?));
        Ok(())
    }

    pub fn draw(&self, frame: &Frame<'_>, plan: &Plan, pass: &Pass<'_>, textures: &Textures, attachment: Attachment) {
        let args = abi::DrawArgs {
            pass: pass.address(),
            quads: pass.quads.at(0),
            images: pass.record.images,
            list: pass.list.at(0),
            clip_scale: pass.record.size.map(|side| 2.0 / side),
            origin: [0, 1].map(|axis| attachment.viewport[axis] as f32),
            listed: pass.occluded().into(),
            pad: 0,
        };
        let count = (pass.control, counts_of(pass.index) + std::mem::offset_of!(abi::Counts, commands) as u64);
        let variant = Variant::new(plan, pass);
        for (_, pipeline) in self.pipelines.iter().filter(|(made, _)| *made == variant) {
            attachment.render(frame.commands, || {
                frame.commands.bind_graphics(&frame.kernels.layout, pipeline, textures.set(frame), &args);
                frame.commands.draw_indirect_count(&self.indices, pass.commands, pass.command_capacity(), count);
            });
        }
    }
}
