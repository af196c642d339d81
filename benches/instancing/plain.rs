//! The yardstick renderer: a resident instance buffer, one texture, one instanced draw, and no culling.

use crate::gpu::{
    Access, Buffer, Commands, FRAMES_IN_FLIGHT, Gpu, Image, ImageRegion, ImageShape, Location, Output, Pipeline,
    PipelineLayout, PixelRect, Queue, Spirv, StagingBelt, TextureTable, Timestamps, VertexInput,
};
use crate::instances::{Instance, Instances};
use ash::vk;
use throng::bench::Subject;
use throng::glam::{Mat2, Vec2};
use throng::{Camera, Error, Result, RgbaImage, Scene, Stats};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// What each frame in flight has to itself.
struct FrameSlot {
    belt: StagingBelt,
    timestamps: Timestamps,
}

/// Draws a scene with plain instancing.
pub struct Plain {
    // The queue is dropped first, because that waits for the frames in flight.
    queue: Queue,
    instances: Instances,
    /// Whether sprites change between frames, so that all must be sorted and uploaded again.
    moving: bool,
    /// The texels that the first frame uploads to `texture`.
    sheet: RgbaImage,
    texture: Image,
    buffer: Buffer,
    target: Image,
    table: TextureTable,
    layout: std::sync::Arc<PipelineLayout>,
    pipeline: Pipeline,
    slots: [FrameSlot; FRAMES_IN_FLIGHT],
}

fn compile(name: &'static str, source: &str, kind: shaderc::ShaderKind) -> Result<Spirv<'static>> {
    let spirv =
        shaderc::Compiler::new().and_then(|compiler| compiler.compile_into_spirv(source, kind, name, "main", None));
    Ok(Spirv { name, bytes: spirv.map_err(|error| Error::file(name, error))?.as_binary_u8().to_vec().leak() })
}

fn pipeline(layout: &PipelineLayout, sheet: [u32; 2]) -> Result<Pipeline> {
    use vk::Format;
    let shaders = [
        compile("sprite.vert", include_str!("sprite.vert"), shaderc::ShaderKind::Vertex)?,
        compile("sprite.frag", include_str!("sprite.frag"), shaderc::ShaderKind::Fragment)?,
    ];
    let stride = size_of::<Instance>() as u32;
    let attribute =
        |location, format, offset| vk::VertexInputAttributeDescription { location, binding: 0, format, offset };
    let input = VertexInput {
        topology: vk::PrimitiveTopology::TRIANGLE_STRIP,
        bindings: &[vk::VertexInputBindingDescription {
            binding: 0,
            stride,
            input_rate: vk::VertexInputRate::INSTANCE,
        }],
        attributes: &[
            attribute(0, Format::R32G32B32A32_SFLOAT, 0),
            attribute(1, Format::R32_SFLOAT, 16),
            attribute(2, Format::R8G8B8A8_UNORM, 20),
            attribute(3, Format::R16G16B16A16_UINT, 24),
        ],
    };
    layout.graphics(
        shaders,
        &sheet.map(|side| (side as f32).to_bits()),
        &input,
        Output { format: FORMAT, channels: vk::ColorComponentFlags::RGBA, blending: crate::gpu::Blending::Over },
    )
}

impl Plain {
    pub fn new(gpu: &Gpu, scene: &Scene, size: [u32; 2], moving: bool) -> Result<Self> {
        let (instances, sheet) = Instances::new(scene)?;
        let texture = Image::texture(gpu, ImageShape::flat(sheet.dimensions().into(), FORMAT))?;
        let mut table = TextureTable::new(gpu)?;
        // SAFETY: the table has this entry, and no frame has been drawn.
        (0..FRAMES_IN_FLIGHT).for_each(|slot| unsafe { table.write(slot, 0, texture.view()) });
        let layout = table.layout().clone();
        let new_slot =
            || Timestamps::new(gpu, 2).map(|timestamps| FrameSlot { belt: StagingBelt::default(), timestamps });
        Ok(Self {
            queue: Queue::new(gpu)?,
            buffer: Buffer::new(gpu, "the instances", (scene.len() * size_of::<Instance>()) as u64, Location::GpuOnly)?,
            target: Image::target(gpu, size, FORMAT)?,
            pipeline: pipeline(&layout, texture.size())?,
            slots: [new_slot()?, new_slot()?],
            sheet,
            texture,
            instances,
            moving,
            table,
            layout,
        })
    }
}

impl Subject for Plain {
    fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<u64> {
        let number = self.queue.submitted() + 1;
        let slot = number as usize % FRAMES_IN_FLIGHT;
        let FrameSlot { belt, timestamps } = &mut self.slots[slot];
        let clip_scale = 2.0 * camera.zoom / Vec2::from(camera.size.map(|side| side as f32));
        let matrix = Mat2::from_diagonal(clip_scale) * Mat2::from_angle(-camera.rotation);
        let view = [matrix.x_axis, matrix.y_axis, matrix * -camera.center.as_vec2()];

        let record = |commands: &Commands| {
            let gpu = commands.gpu();
            belt.reset();
            timestamps.start(commands, 2);
            if number == 1 {
                let staged = belt.write(gpu, &self.sheet)?;
                commands.transition(self.texture.raw(), Access::NEW_IMAGE, Access::COPY_TO_IMAGE);
                let whole = ImageRegion::flat(PixelRect::whole(self.texture.size()));
                commands.write_image(staged.buffer, staged.offset, &self.texture, whole);
                commands.transition(self.texture.raw(), Access::COPY_TO_IMAGE, Access::SAMPLE);
            }
            if (number == 1 || self.moving) && !scene.is_empty() {
                let size = scene.len() * size_of::<Instance>();
                let staged = belt.stage(gpu, size)?;
                self.instances.write(scene, bytemuck::cast_slice_mut(staged.bytes))?;
                commands.barrier(Access::GEOMETRY | Access::TRANSFER, Access::TRANSFER);
                commands.copy(
                    staged.buffer,
                    &self.buffer,
                    &[vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size: size as u64 }],
                );
                commands.barrier(Access::TRANSFER, Access::GEOMETRY);
            }
            commands.transition(self.target.raw(), Access::STALE_TARGET, Access::TARGET);
            let whole = PixelRect::whole(self.target.size());
            commands.render(
                self.target.view(),
                whole.into(),
                whole.into(),
                Some(scene.background.premultiplied()),
                || {
                    commands.bind_graphics(&self.layout, &self.pipeline, self.table.set(slot), &view);
                    // SAFETY: the pipeline is bound, and the buffer holds this many instances.
                    unsafe {
                        gpu.raw().cmd_bind_vertex_buffers(commands.raw(), 0, &[self.buffer.raw()], &[0]);
                        gpu.raw().cmd_draw(commands.raw(), 4, scene.len() as u32, 0, 0);
                    }
                },
            );
            commands.transition(self.target.raw(), Access::TARGET, Access::COPY_FROM_IMAGE);
            timestamps.mark(commands);
            Ok(())
        };
        // SAFETY: all that is recorded is dropped after the queue, and the built-in scenes keep their sprite count.
        unsafe { self.queue.submit(None, record) }?;
        Ok(number)
    }

    fn wait(&mut self, frame: u64) -> Result<Stats> {
        self.queue.wait(frame)?;
        let FrameSlot { belt, timestamps } = &mut self.slots[frame as usize % FRAMES_IN_FLIGHT];
        let period = f64::from(self.queue.gpu().adapter().timestamp_period);
        let mut stats = Stats::default();
        stats.gpu_ms = timestamps.ticks().map(|ticks| (ticks[1] - ticks[0]) as f64 * period / 1e6);
        stats.counters.upload_bytes = belt.staged();
        Ok(stats)
    }

    fn picture(&mut self) -> Result<RgbaImage> {
        let [width, height] = self.target.size();
        let mut picture = RgbaImage::new(width, height);
        let readback = Buffer::new(self.queue.gpu(), "the picture", picture.len() as u64, Location::GpuToCpu)?;
        let copy = |commands: &Commands| {
            commands.read_image(self.target.raw(), self.target.size(), &readback);
            Ok(())
        };
        // SAFETY: the last frame left the target ready to be copied, and the buffer outlives the wait.
        unsafe { self.queue.submit(None, copy) }?;
        self.queue.wait(u64::MAX)?;
        let len = picture.len();
        picture.copy_from_slice(&readback.mapped()[..len]);
        Ok(picture)
    }
}
