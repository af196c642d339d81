//! The indirect commands, and the one draw call that consumes them.

use super::kernels::{Kernel, Size, spirv};
use super::scratch::{COUNTS, List, Pass};
use super::spans::Spans;
use super::textures::Textures;
use super::{Frame, Target};
use crate::gpu::{Buffer, Gpu, Location, Pipeline, Spirv, VertexInput};
use crate::{Color, Result, Scene, abi};
use ash::vk;

pub const SHADERS: [Spirv; 2] = [spirv!("draw.vert"), spirv!("draw.frag")];

/// The two triangles of a quad.
const CORNERS: [u16; 6] = [0, 1, 2, 2, 1, 3];
const INDEX_BYTES: usize = abi::COMMAND_QUADS as usize * size_of_val(&CORNERS);

pub fn write_commands(frame: &Frame<'_>, pass: &Pass<'_>) {
    let args = abi::CommandsArgs {
        pass: pass.address(),
        visible: pass.length(List::Visible),
        drawn: pass.length(if pass.occluded { List::Drawn } else { List::Visible }),
        commands: pass.commands.at(0),
        capacity: pass.command_capacity(),
        pad: 0,
    };
    frame.launch(Kernel::Commands, &args, Size::Threads(args.capacity));
}

/// What a graphics pipeline is made for.
#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    format: vk::Format,
    /// The specialisation constants of `surface.glsl`.
    switches: [bool; 4],
}

impl Variant {
    /// The leanest one that draws this pass.
    pub fn new(format: vk::Format, scene: &Scene, spans: &Spans, pass: &Pass<'_>) -> Self {
        let images = &scene.images;
        let trimmable = pass.record.flags & abi::PASS_TRIM != 0;
        Self {
            format,
            switches: [
                images.textures.len() > 1,
                images.with_parts > 0 || spans.cropped,
                images.with_nearest > 0,
                trimmable,
            ],
        }
    }
}

pub struct Draw {
    indices: Buffer,
    has_indices: bool,
    pipelines: Vec<(Variant, Pipeline)>,
    current: usize,
}

impl Draw {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let indices = Buffer::new(gpu, "the quad indices", INDEX_BYTES as u64, Location::GpuOnly)?;
        Ok(Self { indices, has_indices: false, pipelines: Vec::new(), current: 0 })
    }

    pub fn bytes(&self) -> u64 {
        self.indices.size()
    }

    /// Stops trusting that the indices were uploaded.
    pub fn forget(&mut self) {
        self.has_indices = false;
    }

    /// Does all that can fail of drawing.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, variant: Variant) -> Result<()> {
        if !self.has_indices {
            let quads = (0..abi::COMMAND_QUADS as u16).map(|quad| CORNERS.map(|corner| quad * 4 + corner));
            let staged = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(&quads.collect::<Vec<_>>()))?;
            let region = vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size: INDEX_BYTES as u64 };
            frame.commands.copy(staged.buffer, &self.indices, &[region]);
            self.has_indices = true;
        }
        self.current = self.pipelines.iter().position(|(made, _)| *made == variant).unwrap_or(self.pipelines.len());
        if self.current == self.pipelines.len() {
            let input = VertexInput { topology: vk::PrimitiveTopology::TRIANGLE_LIST, bindings: &[], attributes: &[] };
            let pipeline =
                frame.kernels.layout.graphics(SHADERS, &variant.switches.map(u32::from), &input, variant.format)?;
            self.pipelines.push((variant, pipeline));
        }
        Ok(())
    }

    pub fn draw(&self, frame: &Frame<'_>, pass: &Pass<'_>, textures: &Textures, target: Target, background: Color) {
        let args = abi::DrawArgs {
            quads: pass.quads.at(0),
            list: pass.list.at(0),
            images: pass.record.images,
            groups: pass.record.groups,
            clip_scale: pass.record.size.map(|side| 2.0 / side),
            listed: pass.occluded.into(),
            pad: 0,
        };
        let count = (pass.control, COUNTS + std::mem::offset_of!(abi::Counts, commands) as u64);
        frame.commands.render(target.view, target.size, background.premultiplied(), || {
            frame.commands.bind_graphics(
                &frame.kernels.layout,
                &self.pipelines[self.current].1,
                textures.set(frame),
                &args,
            );
            frame.commands.draw_indirect_count(&self.indices, pass.commands, pass.command_capacity(), count);
        });
    }
}
