//! A yardstick's renderer: one texture, one pipeline and one draw, into an eight-bit target.

use super::sheet::Sheet;
use crate::gpu::{
    Access, Blending, Buffer, Commands, FRAMES_IN_FLIGHT, Gpu, Image, ImageRegion, ImageShape, Location, Output,
    Pipeline, PipelineLayout, PixelRect, Queue, Spirv, StagingBelt, TextureTable, Timestamps, VertexInput,
};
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

/// A way to turn a scene into one draw.
pub trait Technique {
    /// Brings the geometry up to the scene, through the belt. It is called outside rendering.
    fn update(&mut self, commands: &Commands, belt: &mut StagingBelt, scene: &Scene, camera: &Camera) -> Result<()>;

    /// Binds the geometry and draws it.
    ///
    /// # Safety
    /// Its pipeline is bound, rendering has begun, and [`Self::update`] was recorded for this frame.
    unsafe fn draw(&self, commands: &Commands);
}

/// A technique's shaders, and how they read its geometry.
pub struct Program<'a> {
    pub vertex: &'a str,
    pub fragment: &'a str,
    /// The specialisation constants, from id 0.
    pub constants: &'a [u32],
    pub topology: vk::PrimitiveTopology,
    /// The one vertex buffer.
    pub binding: vk::VertexInputBindingDescription,
    /// The format and offset of each attribute, from location 0.
    pub attributes: &'a [(vk::Format, u32)],
}

/// Draws a scene by one technique.
pub struct Renderer<T> {
    // The queue is dropped first, because that waits for the frames in flight.
    queue: Queue,
    technique: T,
    /// The texels that the first frame uploads to `texture`.
    levels: Vec<RgbaImage>,
    texture: Image,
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

impl Program<'_> {
    fn pipeline(&self, layout: &PipelineLayout) -> Result<Pipeline> {
        let shaders = [
            compile("yardstick.vert", self.vertex, shaderc::ShaderKind::Vertex)?,
            compile("yardstick.frag", self.fragment, shaderc::ShaderKind::Fragment)?,
        ];
        let attribute = |(location, &(format, offset))| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset,
        };
        let attributes = Vec::from_iter((0..).zip(self.attributes).map(attribute));
        let input = VertexInput { topology: self.topology, bindings: &[self.binding], attributes: &attributes };
        let output = Output { format: FORMAT, channels: vk::ColorComponentFlags::RGBA, blending: Blending::Over };
        layout.graphics(shaders, self.constants, &input, output)
    }
}

impl<T> Renderer<T> {
    pub fn new(gpu: &Gpu, size: [u32; 2], sheet: &Sheet, program: &Program<'_>, technique: T) -> Result<Self> {
        let shape = ImageShape { levels: sheet.levels.len() as u32, ..ImageShape::flat(sheet.size(), FORMAT) };
        let texture = Image::texture(gpu, shape)?;
        let mut table = TextureTable::new(gpu)?;
        // SAFETY: the table has this entry, and no frame has been drawn.
        (0..FRAMES_IN_FLIGHT).for_each(|slot| unsafe { table.write(slot, 0, texture.view()) });
        let layout = table.layout().clone();
        let new_slot =
            || Timestamps::new(gpu, 2).map(|timestamps| FrameSlot { belt: StagingBelt::default(), timestamps });
        Ok(Self {
            queue: Queue::new(gpu)?,
            target: Image::target(gpu, size, FORMAT)?,
            pipeline: program.pipeline(&layout)?,
            slots: [new_slot()?, new_slot()?],
            levels: sheet.levels.clone(),
            texture,
            technique,
            table,
            layout,
        })
    }
}

impl<T: Technique> Subject for Renderer<T> {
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
                commands.transition(self.texture.raw(), Access::NEW_IMAGE, Access::COPY_TO_IMAGE);
                for (level, texels) in (0..).zip(&self.levels) {
                    let staged = belt.write(gpu, texels)?;
                    let whole = ImageRegion { level, layer: 0, rect: PixelRect::whole(texels.dimensions().into()) };
                    commands.write_image(staged.buffer, staged.offset, &self.texture, whole);
                }
                commands.transition(self.texture.raw(), Access::COPY_TO_IMAGE, Access::SAMPLE);
            }
            self.technique.update(commands, belt, scene, camera)?;
            commands.transition(self.target.raw(), Access::STALE_TARGET, Access::TARGET);
            let whole = PixelRect::whole(self.target.size());
            commands.render(
                self.target.view(),
                whole.into(),
                whole.into(),
                Some(scene.background.premultiplied()),
                || {
                    commands.bind_graphics(&self.layout, &self.pipeline, self.table.set(slot), &view);
                    // SAFETY: the pipeline is bound, and the geometry was updated above.
                    unsafe { self.technique.draw(commands) }
                },
            );
            commands.transition(self.target.raw(), Access::TARGET, Access::COPY_FROM_IMAGE);
            timestamps.mark(commands);
            Ok(())
        };
        // SAFETY: all that is recorded is dropped after the queue.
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
