//! Recording into a command buffer, with one short call for each command or barrier.

use super::handle::WHOLE_IMAGE;
use super::{Buffer, Gpu, Pipeline, PipelineLayout};
use ash::vk::{self, AccessFlags2 as A, ImageLayout as L, PipelineStageFlags2 as S};
use bytemuck::Pod;
use std::cell::Cell;
use std::ffi::CStr;

/// One side of a barrier: the stages, what they do with memory, and the layout that an image needs for it.
#[derive(Clone, Copy)]
pub struct Access {
    stages: S,
    memory: A,
    layout: L,
}

/// Joins stages and kinds of access, which come in pairs. The flags' own `|` cannot be used in a constant.
const fn access(stages: &[S], memory: &[A], layout: L) -> Access {
    let (mut all_stages, mut all_memory, mut i) = (0, 0, 0);
    while i < stages.len() {
        all_stages |= stages[i].as_raw();
        all_memory |= memory[i].as_raw();
        i += 1;
    }
    Access { stages: S::from_raw(all_stages), memory: A::from_raw(all_memory), layout }
}

impl Access {
    /// Copies, fills and updates.
    pub const TRANSFER: Self = access(&[S::ALL_TRANSFER; 2], &[A::TRANSFER_READ, A::TRANSFER_WRITE], L::UNDEFINED);
    /// Compute shaders, and the reading of their indirect arguments.
    pub const COMPUTE: Self = access(
        &[S::COMPUTE_SHADER, S::COMPUTE_SHADER, S::DRAW_INDIRECT],
        &[A::SHADER_STORAGE_READ, A::SHADER_STORAGE_WRITE, A::INDIRECT_COMMAND_READ],
        L::UNDEFINED,
    );
    /// What a draw reads from buffers.
    pub const GEOMETRY: Self = access(
        &[S::DRAW_INDIRECT, S::INDEX_INPUT, S::VERTEX_ATTRIBUTE_INPUT, S::VERTEX_SHADER],
        &[A::INDIRECT_COMMAND_READ, A::INDEX_READ, A::VERTEX_ATTRIBUTE_READ, A::SHADER_STORAGE_READ],
        L::UNDEFINED,
    );
    /// What a fragment shader reads from buffers.
    pub const SHADING: Self = access(&[S::FRAGMENT_SHADER], &[A::SHADER_STORAGE_READ], L::UNDEFINED);
    /// The CPU reading mapped memory.
    pub const HOST: Self = access(&[S::HOST], &[A::HOST_READ], L::UNDEFINED);
    /// An image that nothing has used.
    pub const NEW_IMAGE: Self = access(&[], &[], L::UNDEFINED);
    /// A target whose contents are discarded. It waits for earlier drawing and copying, and for a swapchain to hand the
    /// image over.
    pub const STALE_TARGET: Self =
        access(&[S::COLOR_ATTACHMENT_OUTPUT, S::ALL_TRANSFER], &[A::COLOR_ATTACHMENT_WRITE, A::NONE], L::UNDEFINED);
    /// An image as the destination of a copy or a clear.
    pub const COPY_TO_IMAGE: Self = access(&[S::ALL_TRANSFER], &[A::TRANSFER_WRITE], L::TRANSFER_DST_OPTIMAL);
    /// An image as the source of a copy.
    pub const COPY_FROM_IMAGE: Self = access(&[S::ALL_TRANSFER], &[A::TRANSFER_READ], L::TRANSFER_SRC_OPTIMAL);
    /// An image that shaders sample.
    pub const SAMPLE: Self =
        access(&[S::FRAGMENT_SHADER, S::COMPUTE_SHADER], &[A::SHADER_SAMPLED_READ; 2], L::SHADER_READ_ONLY_OPTIMAL);
    /// An image that is drawn into.
    pub const TARGET: Self = access(
        &[S::COLOR_ATTACHMENT_OUTPUT; 2],
        &[A::COLOR_ATTACHMENT_READ, A::COLOR_ATTACHMENT_WRITE],
        L::COLOR_ATTACHMENT_OPTIMAL,
    );
    /// A swapchain image that is about to be presented.
    #[cfg_attr(not(feature = "surface"), allow(dead_code))]
    pub const PRESENT: Self = access(&[S::COLOR_ATTACHMENT_OUTPUT], &[A::NONE], L::PRESENT_SRC_KHR);

    /// Any access at all, such as an engine's own commands may make, with images in this layout.
    pub const fn anything(layout: L) -> Self {
        access(&[S::ALL_COMMANDS; 2], &[A::MEMORY_READ, A::MEMORY_WRITE], layout)
    }
}

impl std::ops::BitOr for Access {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, memory: self.memory | other.memory, layout: self.layout }
    }
}

/// How many commands of each counted kind were recorded.
#[derive(Clone, Copy, Default)]
pub struct Recorded {
    pub draws: u64,
    pub dispatches: u64,
    pub pipeline_binds: u64,
    pub descriptor_binds: u64,
}

/// A position in a buffer.
#[derive(Clone, Copy)]
pub struct InBuffer<'a> {
    pub buffer: &'a Buffer,
    /// In bytes.
    pub offset: u64,
}

/// A command buffer that is being recorded.
pub struct Commands {
    gpu: Gpu,
    raw: vk::CommandBuffer,
    recorded: Cell<Recorded>,
}

/// Calls a `vkCmd` function.
macro_rules! record {
    ($commands:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the caller of `Commands::new` vouched for the command buffer, and for all that is recorded into it.
        unsafe { $commands.gpu().raw().$function($commands.raw() $(, $argument)*) }
    };
}
pub(super) use record;

impl Commands {
    /// # Safety
    /// `raw` is a primary command buffer of `gpu`, recording, outside a render pass, and used by nothing else
    /// meanwhile. The caller answers for what is recorded: handles and addresses stay valid until it has run, ranges
    /// lie inside their resources, and barriers order all accesses.
    pub unsafe fn new(gpu: &Gpu, raw: vk::CommandBuffer) -> Self {
        Self { gpu: gpu.clone(), raw, recorded: Cell::default() }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn raw(&self) -> vk::CommandBuffer {
        self.raw
    }

    pub fn recorded(&self) -> Recorded {
        self.recorded.get()
    }

    fn count(&self, counter: impl FnOnce(&mut Recorded) -> &mut u64) {
        let mut recorded = self.recorded.get();
        *counter(&mut recorded) += 1;
        self.recorded.set(recorded);
    }

    /// Puts all earlier accesses of one kind, to any buffer, before all later ones of another.
    pub fn barrier(&self, from: Access, to: Access) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(from.stages)
            .src_access_mask(from.memory)
            .dst_stage_mask(to.stages)
            .dst_access_mask(to.memory)];
        record!(self.cmd_pipeline_barrier2(&vk::DependencyInfo::default().memory_barriers(&barriers)));
    }

    /// A barrier that orders nothing. lavapipe finishes all that it has queued at any barrier.
    pub fn empty_barrier(&self) {
        record!(self.cmd_pipeline_barrier2(&vk::DependencyInfo::default()));
    }

    /// A barrier for one image, which changes its layout.
    pub fn transition(&self, image: vk::Image, from: Access, to: Access) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .image(image)
            .subresource_range(WHOLE_IMAGE)
            .src_stage_mask(from.stages)
            .src_access_mask(from.memory)
            .old_layout(from.layout)
            .dst_stage_mask(to.stages)
            .dst_access_mask(to.memory)
            .new_layout(to.layout)];
        record!(self.cmd_pipeline_barrier2(&vk::DependencyInfo::default().image_memory_barriers(&barriers)));
    }

    pub fn copy(&self, from: vk::Buffer, to: &Buffer, regions: &[vk::BufferCopy]) {
        if !regions.is_empty() {
            record!(self.cmd_copy_buffer(from, to.raw(), regions));
        }
    }

    pub fn zero(&self, buffer: &Buffer, offset: u64, size: u64) {
        record!(self.cmd_fill_buffer(buffer.raw(), offset, size, 0));
    }

    /// Writes a small value that travels in the command buffer.
    pub fn update<T: Pod>(&self, buffer: &Buffer, offset: u64, value: &T) {
        record!(self.cmd_update_buffer(buffer.raw(), offset, bytemuck::bytes_of(value)));
    }

    fn bind<T: Pod>(&self, point: vk::PipelineBindPoint, layout: &PipelineLayout, pipeline: &Pipeline, args: &T) {
        const { assert!(size_of::<T>() <= PipelineLayout::PUSH_BYTES) };
        self.count(|recorded| &mut recorded.pipeline_binds);
        record!(self.cmd_bind_pipeline(point, pipeline.raw()));
        record!(self.cmd_push_constants(layout.raw(), PipelineLayout::PUSH_STAGES, 0, bytemuck::bytes_of(args)));
    }

    pub fn bind_compute<T: Pod>(&self, layout: &PipelineLayout, pipeline: &Pipeline, args: &T) {
        self.bind(vk::PipelineBindPoint::COMPUTE, layout, pipeline, args);
    }

    pub fn dispatch(&self, [x, y]: [u32; 2]) {
        self.count(|recorded| &mut recorded.dispatches);
        record!(self.cmd_dispatch(x, y, 1));
    }

    pub fn dispatch_indirect(&self, InBuffer { buffer, offset }: InBuffer<'_>) {
        self.count(|recorded| &mut recorded.dispatches);
        record!(self.cmd_dispatch_indirect(buffer.raw(), offset));
    }

    /// Runs `draw` on an `area` of a target that is ready for [`Access::TARGET`], which is first cleared if a colour
    /// is given. The `viewport` may reach past the area and the target.
    pub fn render(
        &self,
        view: vk::ImageView,
        viewport: vk::Rect2D,
        area: vk::Rect2D,
        clear: Option<[f32; 4]>,
        draw: impl FnOnce(),
    ) {
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(L::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
            .store_op(vk::AttachmentStoreOp::STORE)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: clear.unwrap_or_default() } })];
        let info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&attachments);
        let viewport = vk::Viewport::default()
            .x(viewport.offset.x as f32)
            .y(viewport.offset.y as f32)
            .width(viewport.extent.width as f32)
            .height(viewport.extent.height as f32)
            .max_depth(1.0);
        record!(self.cmd_begin_rendering(&info));
        record!(self.cmd_set_viewport(0, &[viewport]));
        record!(self.cmd_set_scissor(0, &[area]));
        draw();
        record!(self.cmd_end_rendering());
    }

    pub fn bind_graphics<T: Pod>(
        &self,
        layout: &PipelineLayout,
        pipeline: &Pipeline,
        set: vk::DescriptorSet,
        args: &T,
    ) {
        self.bind(vk::PipelineBindPoint::GRAPHICS, layout, pipeline, args);
        self.bind_textures(vk::PipelineBindPoint::GRAPHICS, layout, set);
    }

    pub fn bind_textures(&self, point: vk::PipelineBindPoint, layout: &PipelineLayout, set: vk::DescriptorSet) {
        self.count(|recorded| &mut recorded.descriptor_binds);
        record!(self.cmd_bind_descriptor_sets(point, layout.raw(), 0, &[set], &[]));
    }

    /// Draws as many of `commands` as the word at `count` says, with 16-bit `indices`. A device that cannot read the
    /// count draws all `capacity` of them, so the spare ones must be empty.
    pub fn draw_indirect_count(&self, indices: &Buffer, commands: &Buffer, capacity: u32, count: InBuffer<'_>) {
        let stride = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        self.count(|recorded| &mut recorded.draws);
        record!(self.cmd_bind_index_buffer(indices.raw(), 0, vk::IndexType::UINT16));
        if self.gpu.info().draw_indirect_count {
            record!(self.cmd_draw_indexed_indirect_count(
                commands.raw(),
                0,
                count.buffer.raw(),
                count.offset,
                capacity,
                stride
            ));
        } else {
            record!(self.cmd_draw_indexed_indirect(commands.raw(), 0, capacity, stride));
        }
    }

    /// Draws the vertices that a `VkDrawIndirectCommand` names, which the shader makes up.
    pub fn draw_indirect(&self, InBuffer { buffer, offset }: InBuffer<'_>) {
        self.count(|recorded| &mut recorded.draws);
        record!(self.cmd_draw_indirect(buffer.raw(), offset, 1, 0));
    }

    /// Draws one triangle whose vertices the shader makes up. It is not counted among the draws.
    pub fn draw_triangle(&self) {
        record!(self.cmd_draw(3, 1, 0, 0));
    }

    /// Draws too few vertices for a triangle. lavapipe compiles the bound pipeline for that, and runs no shader.
    pub fn draw_nothing(&self) {
        record!(self.cmd_draw(1, 1, 0, 0));
    }

    /// Runs `work` inside a label that debuggers such as RenderDoc show.
    pub fn labelled<T>(&self, name: &CStr, work: impl FnOnce() -> T) -> T {
        let Some(labels) = self.gpu.labels() else { return work() };
        // SAFETY: the extension is enabled, and the command buffer is recording.
        unsafe { labels.cmd_begin_debug_utils_label(self.raw, &vk::DebugUtilsLabelEXT::default().label_name(name)) };
        let result = work();
        // SAFETY: the command buffer is still recording, and this ends the label that was just begun.
        unsafe { labels.cmd_end_debug_utils_label(self.raw) };
        result
    }
}
