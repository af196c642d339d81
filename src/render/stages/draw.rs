//! The indirect commands, and the one draw call that consumes them.

use super::expand;
use super::output::Attachment;
use crate::gpu::{Access, Blending, Buffer, Gpu, InBuffer, Location, Pipeline};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::formats::holds_floats;
use crate::render::kernels::Kernel;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::PassPlan;
use crate::render::programs::{ProgramKind, Variant};
use crate::render::scratch::{DeviceList, PassContext, counts_of};
use crate::render::work::{PassWork, Stretch};
use crate::{Result, abi};
use ash::vk;

/// The two triangles of a quad.
const CORNERS: [u16; 6] = [0, 1, 2, 2, 1, 3];
/// The indices of a command's quads are followed by those of their first triangles alone.
const INDEX_BYTES: usize = abi::COMMAND_QUADS as usize * size_of_val(&CORNERS) * 3 / 2;

/// Writes the indirect commands that draw a pass's quads. The caller records the barrier that must follow.
pub fn write_commands(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let args = abi::CommandsArgs {
        pass: pass.address(),
        visible: pass.length(DeviceList::Visible),
        drawn: pass.length(if pass.occluded() { DeviceList::Drawn } else { DeviceList::Visible }),
        commands: pass.scratch.commands.at(0),
        capacity: pass.command_capacity(),
        pad: 0,
    };
    frame.dispatch(Kernel::Commands, &args, DispatchSize::Threads(args.capacity));
}

/// What a pass's draw reads from buffers. Leaving the fragment shader out lets later compute overlap with it.
pub fn reads(work: &PassWork) -> Access {
    let shading = work.features & abi::FEATURES_READING_BUFFERS != 0;
    if shading { Access::GEOMETRY | Access::SHADING } else { Access::GEOMETRY }
}

/// How a pass's sprites blend.
pub fn blending(work: &PassWork) -> Blending {
    if work.record.flags & abi::PASS_SUN != 0 {
        return Blending::Max;
    }
    if work.features & abi::FEATURE_MODULATES != 0 { Blending::DualSource } else { Blending::Over }
}

/// The program that draws a pass with the indirect rasteriser.
pub fn variant(plan: &PassPlan, work: &PassWork) -> Variant {
    // A sun plan finds its casters' feet with the code that placed them.
    let views = abi::when(plan.sun_rays.is_some(), abi::FEATURE_VIEWS);
    // Light may go past white only in a target that can hold that.
    let is_unbounded = work.features & abi::FEATURE_LIT != 0 && holds_floats(plan.format);
    Variant {
        purpose: ProgramKind::Draw(super::resolve::sprite_output(plan, blending(work))),
        features: work.features & !(abi::FEATURE_VIEWS | abi::FEATURE_ADDS_LIGHT | abi::FEATURE_LAYERS)
            | views
            | abi::when(is_unbounded, abi::FEATURE_HALF_TARGET),
    }
}

/// The indirect rasteriser, with the index buffer that all its commands share.
pub struct Draw {
    indices: Buffer,
    has_indices: bool,
}

impl Draw {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            indices: Buffer::new(gpu, "the quad indices", INDEX_BYTES as u64, Location::GpuOnly)?,
            has_indices: false,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.indices.size()
    }

    /// Stops trusting that the indices were uploaded.
    pub fn forget(&mut self) {
        self.has_indices = false;
    }

    /// Uploads the indices, once.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>) -> Result<()> {
        if !self.has_indices {
            let quads = (0..abi::COMMAND_QUADS as u16).map(|quad| CORNERS.map(|corner| quad * 4 + corner));
            let triangles = quads.clone().flat_map(|corners| corners.into_iter().take(3));
            let indices = Vec::from_iter(quads.flatten().chain(triangles));
            let staged = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(&indices))?;
            let region = vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size: INDEX_BYTES as u64 };
            frame.commands.copy(staged.buffer, &self.indices, &[region]);
            self.has_indices = true;
        }
        Ok(())
    }

    /// Draws a stretch of a pass. Without meshes, the pass's commands must be those of that stretch.
    pub fn draw(
        &self,
        frame: &FrameContext<'_>,
        pass: &PassContext<'_>,
        pipeline: &Pipeline,
        textures: &DeviceTextures,
        stretch: Stretch,
        mut attachment: Attachment,
    ) {
        let size = glam::Vec2::from(pass.record.size);
        let guarded = size + 2.0 * glam::UVec2::from(attachment.guard_band).as_vec2();
        let abi::PassRecord { lighting, view, .. } = &pass.record;
        let args = abi::DrawArgs {
            pass: pass.address(),
            quads: pass.scratch.quads.at(0),
            images: pass.record.images,
            list: pass.scratch.list.at(0),
            clip_scale: (2.0 / guarded).into(),
            clip_offset: (size / guarded).into(),
            origin: attachment.viewport.corner().map(|at| at as f32),
            listed: pass.occluded().into(),
            light_planes: lighting.map | lighting.directions << 16,
            ambient: lighting.ambient,
            distant_color: lighting.distant_color,
            distant_direction: lighting.distant_direction,
            light_map_size: lighting.map_size,
            rise: [view.to_x[2], view.to_y[2]],
        };
        let render = |attachment: Attachment, args: &abi::DrawArgs, commands, capacity, count| {
            attachment.render(frame.commands, || {
                frame.commands.bind_graphics(&frame.kernels.layout, pipeline, textures.set(frame), args);
                frame.commands.draw_indirect_count(&self.indices, commands, capacity, count);
            });
        };
        if !pass.has_meshes() {
            let offset = counts_of(pass.index) + std::mem::offset_of!(abi::Counts, draw_count) as u64;
            let count = InBuffer { buffer: pass.scratch.control, offset };
            return render(attachment, &args, pass.scratch.commands, pass.command_capacity(), count);
        }

        let buffers = pass.pieces();
        let args = abi::DrawArgs { list: buffers.list.at(0), listed: 1, ..args };
        for window in expand::windows(pass, stretch, 0) {
            expand::expand(frame, pass, window);
            expand::write_commands(frame, pass);
            if window.skip > 0 {
                frame.commands.transition(attachment.image, Access::TARGET, Access::TARGET);
                attachment.clear = None;
            }
            render(attachment, &args, buffers.commands, pass.window_commands(), expand::command_count(pass));
        }
    }
}
