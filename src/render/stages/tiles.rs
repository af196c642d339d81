//! The tiled rasteriser: compute shaders that composite each tile of the target from the front.
//!
//! Its memory is bounded by working on one *region* of the target and one *chunk* of the quads at a time. A tile that
//! is still open at the end of a chunk saves its pixels, and asks for the next.

use super::expand;
use super::output::Attachment;
use crate::gpu::{Access, Buffer, Gpu, InBuffer, Pipeline, PixelRect, TargetRect};
use crate::named::named_set;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::formats::{format_of, holds_floats, vulkan_format};
use crate::render::growable::GrowableBuffer;
use crate::render::kernels::Kernel;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::PassPlan;
use crate::render::programs::{ProgramKind, Variant};
use crate::render::scratch::{DeviceList, PassContext};
use crate::render::work::{PassWork, Stretch};
use crate::{Format, Result, abi};
use ash::vk;

/// Quads in a chunk. The masks of a region then take 28 MiB.
const CHUNK: u32 = 1 << 21;
const REGION: [u32; 2] = [abi::REGION_COLUMNS * abi::TILE_SIDE, abi::REGION_ROWS * abi::TILE_SIDE];
const DISPATCH_BYTES: u64 = size_of::<abi::DispatchCommand>() as u64;

/// The most quads that a tile takes in one dispatch, by the costliest shading in its pass.
struct LapLimits {
    plain: u32,
    detailed: u32,
    materials: u32,
    stacks: u32,
}

/// A driver resets a GPU that it cannot interrupt for about two seconds, and it can always do so between dispatches.
/// Lower limits would cost every large scene more dispatches that find nothing to do.
const HARDWARE_LAPS: LapLimits = LapLimits { plain: 32_768, detailed: 16_384, materials: 4096, stacks: 2048 };
/// lavapipe silently ends a thread's loops after 65,535 turns in all. These limits can go when it no longer does.
const SOFTWARE_LAPS: LapLimits = LapLimits { plain: 16_384, detailed: 1024, materials: 128, stacks: 64 };

/// A pass with meshes is given this many times the laps that it has lately needed.
const LAP_RESERVE: u32 = 8;

/// The program that composites a tiled pass.
pub fn variant(plan: &PassPlan, work: &PassWork) -> Variant {
    let half = abi::when(holds_floats(plan.format), abi::FEATURE_HALF_TARGET);
    Variant {
        purpose: ProgramKind::Composite,
        features: work.features & !abi::FEATURE_VIEWS
            | half
            | abi::when(plan.settles && plan.tiled, abi::FEATURE_SETTLES),
    }
}

/// A measure of how many triangles a tile may have, if the pass composites any. It is constant on a GPU, where too few
/// laps only make the last one longer.
pub fn crowding(gpu: &Gpu, plan: &PassPlan, work: &PassWork) -> Option<f32> {
    let crowding = if gpu.adapter().limits_loops { work.mesh_pieces as f32 / plan.camera.zoom.powi(2) } else { 1.0 };
    (work.has_meshes() && (plan.tiled || work.layers.run_count > 0)).then_some(crowding)
}

/// The regions that an area is composited in.
pub fn regions(area: PixelRect) -> impl Iterator<Item = PixelRect> {
    let starts = move |axis: usize| (0..area.size()[axis]).step_by(REGION[axis] as usize);
    let region = move |x, y| PixelRect { left: area.left + x, top: area.top + y, ..PixelRect::whole(REGION) };
    starts(1).flat_map(move |y| starts(0).map(move |x| region(x, y).intersection(area)))
}

/// Tiles across and down a pass's largest region.
fn most_tiles(work: &PassWork) -> [u32; 2] {
    [0, 1].map(|axis| (work.record.size[axis] as u32).min(REGION[axis]).div_ceil(abi::TILE_SIDE))
}

/// The pixels of those tiles, which each plane of a buffer has room for.
pub fn plane_pixels(work: &PassWork) -> u32 {
    most_tiles(work).iter().product::<u32>() * abi::TILE_SIDE * abi::TILE_SIDE
}

/// What is composited: a tiled pass, or one run of an indirect pass's layers.
pub struct TileJob<'a> {
    pub pipeline: &'a Pipeline,
    pub stretch: Stretch,
    /// `None` for all tiles.
    pub subset: Option<TileSubset<'a>>,
    /// `TILE_` flags.
    pub flags: u32,
    /// What is behind, without `TILE_LOAD`.
    pub clear: [f32; 4],
}

/// The tiles of a region that the device has listed.
#[derive(Clone, Copy)]
pub struct TileSubset<'a> {
    pub list: &'a Buffer,
    /// The arguments of a dispatch with a workgroup for each.
    pub dispatch: InBuffer<'a>,
}

/// How a job is divided into chunks and laps.
#[derive(Clone, Copy)]
struct TileSchedule {
    /// The most quads in one chunk.
    chunk_quads: u32,
    chunks: u32,
    /// The most quads that a tile takes in one dispatch.
    lap_quads: u32,
    /// How many dispatches a chunk may need.
    laps: u32,
}

impl TileSchedule {
    fn new(gpu: &Gpu, work: &PassWork, stretch: Stretch) -> Self {
        let most_quads = work.most_pieces(stretch);
        let limits = if gpu.adapter().limits_loops { SOFTWARE_LAPS } else { HARDWARE_LAPS };
        let stacks = abi::FEATURE_MATERIALS | abi::FEATURE_STACKS;
        let clipped = abi::FEATURE_MATERIALS | abi::FEATURE_MESH_CLIPS;
        // Sampling a detailed sprite's own maps takes as many turns of loops as a material may.
        let maps = work.features & abi::FEATURE_IMAGE_MAPS != 0 && work.features & abi::FEATURES_DETAILED != 0;
        let lap_quads = match work.features {
            features if maps && features & clipped != 0 => limits.stacks,
            _ if maps => limits.materials,
            features if features & stacks == stacks || features & clipped == clipped => limits.stacks,
            features if features & (abi::FEATURE_MATERIALS | abi::FEATURE_MESH_CLIPS) != 0 => limits.materials,
            features if features & abi::FEATURES_DETAILED != 0 => limits.detailed,
            _ => limits.plain,
        };
        // Rounded up, so that the masks of a growing scene seldom move.
        let chunk_quads = (crate::render::growable::size_class(most_quads.into()) as u32)
            .next_multiple_of(abi::PRESENCE_QUADS)
            .clamp(abi::PRESENCE_QUADS, if work.has_meshes() { work.window_pieces.min(CHUNK) } else { CHUNK });
        let most_laps = most_quads.clamp(1, chunk_quads).div_ceil(lap_quads);
        let laps = work.recent_laps.map_or(most_laps, |recent| most_laps.min(recent * LAP_RESERVE));
        Self { chunk_quads, chunks: most_quads.div_ceil(chunk_quads).max(1), lap_quads, laps }
    }

    /// Where the indirect arguments of a chunk's binning lie. Those of its laps follow.
    fn chunk_offset(&self, chunk: u32) -> u64 {
        u64::from(chunk) * u64::from(1 + self.laps) * DISPATCH_BYTES
    }

    /// Where the indirect arguments of one lap of a chunk lie.
    fn lap_offset(&self, chunk: u32, lap: u32) -> u64 {
        self.chunk_offset(chunk) + u64::from(1 + lap) * DISPATCH_BYTES
    }
}

named_set! {
    /// A value for each buffer of the tiled rasteriser.
    struct TileBuffers {
        /// For each column and each row of tiles, one bit for each quad of a chunk; then the presence bits.
        masks,
        /// For each tile, the next quad that it takes.
        cursors,
        /// The pixels of tiles that wait for another dispatch.
        stacks,
        /// A region's finished pixels, as the target holds them, or a run's planes.
        pixels,
        /// The indirect arguments by which tiles ask for more laps and chunks.
        dispatches,
    }
}

/// The tiled rasteriser, with the buffers that its passes share.
pub struct Tiles(TileBuffers<GrowableBuffer>);

impl Tiles {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let names = TileBuffers {
            masks: "the tile masks",
            cursors: "the tile cursors",
            stacks: "the open tiles",
            pixels: "the tiles' pixels",
            dispatches: "the tile dispatches",
        };
        names.try_map(|name| GrowableBuffer::new(gpu, name)).map(Self)
    }

    pub fn bytes(&self) -> u64 {
        self.0.each_ref().values().map(|growable| growable.buffer.size()).sum()
    }

    /// Sizes the buffers for this frame's tiled passes, and for the runs of the others.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, plans: &[PassPlan], work: &[PassWork]) -> Result<()> {
        let mut needs = TileBuffers::<u64>::default();
        for (plan, work) in plans.iter().zip(work) {
            let runs = (0..work.run_programs.map_or(0, |_| work.layers.run_count)).map(Stretch::Run);
            for stretch in runs.chain(plan.tiled.then_some(Stretch::All)) {
                let own = buffer_needs(TileSchedule::new(frame.commands.gpu(), work, stretch), plan, work);
                needs = needs.zip(own).map(|(earlier, own)| earlier.max(own));
            }
        }
        self.0.each_mut().zip(needs).values().try_for_each(|(growable, bytes)| growable.fit(frame, bytes))
    }

    /// Where [`Self::composite`] leaves its result.
    pub fn pixels(&self) -> &Buffer {
        &self.0.pixels.buffer
    }

    /// Draws a tiled pass.
    pub fn draw(
        &self,
        frame: &FrameContext<'_>,
        plan: &PassPlan,
        pass: &PassContext<'_>,
        pipeline: &Pipeline,
        textures: &DeviceTextures,
        to: Attachment,
    ) {
        let job = TileJob {
            pipeline,
            stretch: Stretch::All,
            subset: None,
            flags: plan.channel_bits()
                | abi::when(to.clear.is_none(), abi::TILE_LOAD)
                | abi::when(plan.format == vulkan_format(Format::Float), abi::TILE_FLOAT32)
                | abi::when(format_of(plan.format).is_some_and(|layout| layout.blue_first), abi::TILE_BGRA),
            clear: to.clear.unwrap_or_default(),
        };
        let both = Access::TRANSFER | Access::COMPUTE;
        for (index, rect) in regions(to.area).enumerate() {
            let region = TargetRect { image: to.image, rect };
            if index > 0 {
                frame.commands.barrier(both, both);
            }
            if to.clear.is_none() {
                frame.commands.read_target(region, self.pixels());
            }
            self.composite(frame, pass, textures, &job, to.in_viewport(rect));
            frame.commands.write_target(self.pixels(), region);
        }
    }

    /// Bins and composites one region of the viewport.
    pub fn composite(
        &self,
        frame: &FrameContext<'_>,
        pass: &PassContext<'_>,
        textures: &DeviceTextures,
        job: &TileJob<'_>,
        region: PixelRect,
    ) {
        let (commands, schedule) = (frame.commands, TileSchedule::new(frame.commands.gpu(), pass, job.stretch));
        let quads = match job.stretch {
            _ if pass.has_meshes() => DeviceList::Stretch,
            Stretch::Run(run) => DeviceList::Run(run),
            Stretch::All | Stretch::Gap(_) => DeviceList::Visible,
        };
        let TileBuffers { masks, cursors, stacks, pixels, dispatches } =
            self.0.each_ref().map(|growable| &growable.buffer);
        let mut args = abi::TileArgs {
            clear: job.clear,
            pass: pass.address(),
            visible: pass.length(quads),
            masks: masks.at(0),
            cursors: cursors.at(0),
            stacks: stacks.at(0),
            pixels: pixels.at(0),
            corner: region.corner(),
            size: region.size(),
            chunk_quads: schedule.chunk_quads,
            lap_quads: schedule.lap_quads,
            plane: plane_pixels(pass),
            tiles: job.subset.map(|subset| subset.list.at(0)).unwrap_or_default(),
            ..Default::default()
        };
        let all_tiles = DispatchSize::Grid(args.size.map(|side| side.div_ceil(abi::TILE_SIDE)));
        let tiles = job.subset.map_or(all_tiles, |subset| DispatchSize::Indirect(subset.dispatch));
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, textures.set(frame));
        if schedule.chunks * schedule.laps > 1 {
            commands.zero(dispatches, 0, schedule.chunk_offset(schedule.chunks));
        }
        commands.barrier(Access::TRANSFER, Access::COMPUTE);

        for chunk in 0..schedule.chunks {
            let indirect = |offset| DispatchSize::Indirect(InBuffer { buffer: dispatches, offset });
            args.chunk = chunk * schedule.chunk_quads;
            args.next_chunk = dispatches.at(schedule.chunk_offset(chunk + 1));
            if pass.has_meshes() {
                let flags = abi::EXPAND_FROM_FRONT | abi::when(chunk > 0, abi::EXPAND_IF_ASKED);
                let asked = dispatches.at(schedule.chunk_offset(chunk));
                let (stretch, skip, take) = (job.stretch, args.chunk, schedule.chunk_quads);
                expand::expand(frame, pass, expand::Window { stretch, skip, take, flags, asked });
            }
            let threads = match chunk {
                _ if pass.has_meshes() => pass.thread_per_item(DeviceList::Pieces),
                _ if schedule.chunks == 1 => pass.thread_per_item(quads),
                0 => DispatchSize::Threads(schedule.chunk_quads),
                _ => indirect(schedule.chunk_offset(chunk)),
            };
            frame.dispatch_and_barrier(Kernel::Bin, &args, threads);
            for lap in 0..schedule.laps {
                let fresh = chunk + lap == 0;
                args.flags = job.flags | abi::when(fresh, abi::TILE_FRESH);
                args.lap = lap;
                args.next_lap = dispatches.at(schedule.lap_offset(chunk, lap + 1));
                // The last lap has room for all that is left.
                args.lap_quads = if lap + 1 == schedule.laps { u32::MAX } else { schedule.lap_quads };
                let size = if fresh { tiles } else { indirect(schedule.lap_offset(chunk, lap)) };
                frame.dispatch_pipeline(job.pipeline, &args, size);
                commands.barrier(Access::COMPUTE, Access::TRANSFER | Access::COMPUTE);
            }
        }
    }
}

/// The bytes that one job of a pass needs in each buffer.
fn buffer_needs(schedule: TileSchedule, plan: &PassPlan, work: &PassWork) -> TileBuffers<u64> {
    let has = |features: u32| work.features & features != 0;
    let ([across, down], pixels) = (most_tiles(work).map(u64::from), u64::from(plane_pixels(work)));
    let stack_planes = if has(abi::FEATURE_MODULATES) { 3 } else { 2 };
    // A tile that waits inside a layer saves two stacks, and its mask.
    let saved_planes = if has(abi::FEATURE_LAYERS) { 2 * stack_planes + 1 } else { stack_planes };
    // These are the planes of `layers/planes.glsl`.
    let run_planes = if has(abi::FEATURE_MODULATES) { 3 } else { 1 + u64::from(has(abi::FEATURES_OVERFLOWING)) };
    let target_bytes = format_of(plan.format).map_or(4, |layout| layout.format.pixel_bytes());
    TileBuffers {
        masks: ((across + down) * 16 + down * u64::from(abi::PRESENCE_WORDS) * 4)
            * u64::from(schedule.chunk_quads / 128),
        cursors: across * down * 4,
        stacks: if schedule.chunks * schedule.laps > 1 { pixels * saved_planes * 16 } else { 0 },
        pixels: pixels * if plan.tiled { target_bytes } else { run_planes * 8 },
        dispatches: schedule.chunk_offset(schedule.chunks),
    }
}
