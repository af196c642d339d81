//! The tiled rasteriser: compute shaders that composite each tile of the target from the front.
//!
//! Its memory is bounded by working on one *region* of the target and one *chunk* of the quads at a time. A tile that
//! is still open at the end of a chunk saves its pixels, and asks for the next.

use super::output::Attachment;
use crate::gpu::{Access, Gpu, InBuffer, Pipeline, PixelRect, TargetRect};
use crate::named::named_set;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::formats::{format_of, vulkan_format};
use crate::render::growable::GrowableBuffer;
use crate::render::kernels::Kernel;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::PassPlan;
use crate::render::programs::{ProgramKind, Variant};
use crate::render::scratch::{DeviceList, PassContext};
use crate::render::work::PassWork;
use crate::{Format, Result, abi};
use ash::vk;

/// Quads in a chunk. The masks of a region then take 23.5 MiB.
const CHUNK: u32 = 1 << 21;
const REGION: [u32; 2] = [abi::REGION_COLUMNS * abi::TILE_SIDE, abi::REGION_ROWS * abi::TILE_SIDE];
const DISPATCH_BYTES: u64 = size_of::<abi::DispatchCommand>() as u64;

/// The most quads that a tile takes in one dispatch, by the costliest shading in its pass.
struct LapLimits {
    plain: u32,
    detailed: u32,
    materials: u32,
}

/// A driver resets a GPU that it cannot interrupt for about two seconds, and it can always do so between dispatches.
/// Lower limits would cost every large scene more dispatches that find nothing to do.
const HARDWARE_LAPS: LapLimits = LapLimits { plain: 32_768, detailed: 16_384, materials: 4096 };
/// lavapipe silently ends a thread's loops after 65,535 turns in all. These limits can go when it no longer does.
const SOFTWARE_LAPS: LapLimits = LapLimits { plain: 16_384, detailed: 1024, materials: 128 };

/// The program that composites a tiled pass.
pub fn variant(plan: &PassPlan, work: &PassWork) -> Variant {
    let half = abi::when(plan.format == vulkan_format(Format::Half), abi::FEATURE_HALF_TARGET);
    Variant {
        purpose: ProgramKind::Composite,
        features: work.features & !abi::FEATURE_VIEWS | abi::FEATURE_TRIMMABLE | half,
    }
}

/// How a tiled pass's work is divided into regions, chunks and laps.
#[derive(Clone, Copy)]
struct TileSchedule {
    /// The most quads in one chunk.
    chunk_quads: u32,
    chunks: u32,
    /// The most quads that a tile takes in one dispatch.
    lap_quads: u32,
    /// How many dispatches a chunk may need.
    laps: u32,
    /// Tiles across and down the largest region.
    tiles: [u32; 2],
}

impl TileSchedule {
    fn new(gpu: &Gpu, work: &PassWork) -> Self {
        let limits = if gpu.adapter().limits_loops { SOFTWARE_LAPS } else { HARDWARE_LAPS };
        let lap_quads = match work.features {
            features if features & abi::FEATURE_MATERIALS != 0 => limits.materials,
            features if features & abi::FEATURES_DETAILED != 0 => limits.detailed,
            _ => limits.plain,
        };
        // Rounded up, so that the masks of a growing scene seldom move.
        let chunk_quads = (crate::render::growable::size_class(work.list_capacity.into()) as u32)
            .next_multiple_of(abi::WORKGROUP)
            .clamp(abi::WORKGROUP, CHUNK);
        let tiles = [0, 1].map(|axis| (work.record.size[axis] as u32).min(REGION[axis]).div_ceil(abi::TILE_SIDE));
        let laps = work.list_capacity.clamp(1, chunk_quads).div_ceil(lap_quads);
        Self { chunk_quads, chunks: work.list_capacity.div_ceil(chunk_quads).max(1), lap_quads, laps, tiles }
    }

    fn pixels(&self) -> u32 {
        self.tiles[0] * self.tiles[1] * abi::TILE_SIDE * abi::TILE_SIDE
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
        /// For each column and each row of tiles, one bit for each quad of a chunk.
        masks,
        /// For each tile, the next quad that it takes.
        cursors,
        /// The pixels of tiles that wait for another dispatch.
        stacks,
        /// A region's finished pixels, as the target holds them.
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

    /// Sizes the buffers for this frame's tiled passes.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, plans: &[PassPlan], work: &[PassWork]) -> Result<()> {
        let mut needs = TileBuffers::<u64>::default();
        for (plan, work) in plans.iter().zip(work).filter(|(plan, _)| plan.tiled) {
            let schedule = TileSchedule::new(frame.commands.gpu(), work);
            let planes = if work.features & abi::FEATURE_MODULATES != 0 { 3 } else { 2 };
            let own = TileBuffers {
                masks: u64::from(schedule.tiles[0] + schedule.tiles[1]) * u64::from(schedule.chunk_quads / 8),
                cursors: u64::from(schedule.tiles[0] * schedule.tiles[1]) * 4,
                stacks: if schedule.chunks * schedule.laps > 1 {
                    u64::from(schedule.pixels()) * planes * 16
                } else {
                    0
                },
                pixels: u64::from(schedule.pixels()) * if plan.format == vulkan_format(Format::Half) { 8 } else { 4 },
                dispatches: schedule.chunk_offset(schedule.chunks),
            };
            needs = needs.zip(own).map(|(earlier, own)| earlier.max(own));
        }
        self.0.each_mut().zip(needs).values().try_for_each(|(growable, bytes)| growable.fit(frame, bytes))
    }

    pub fn draw(
        &self,
        frame: &FrameContext<'_>,
        plan: &PassPlan,
        pass: &PassContext<'_>,
        pipeline: &Pipeline,
        textures: &DeviceTextures,
        to: Attachment,
    ) {
        let (commands, schedule) = (frame.commands, TileSchedule::new(frame.commands.gpu(), pass));
        let TileBuffers { masks, cursors, stacks, pixels, dispatches } =
            self.0.each_ref().map(|growable| &growable.buffer);
        let flags = plan.channel_bits()
            | abi::when(to.clear.is_none(), abi::TILE_LOAD)
            | abi::when(format_of(plan.format).is_some_and(|layout| layout.blue_first), abi::TILE_BGRA);
        let mut args = abi::TileArgs {
            clear: to.clear.unwrap_or_default(),
            pass: pass.address(),
            visible: pass.length(DeviceList::Visible),
            masks: masks.at(0),
            cursors: cursors.at(0),
            stacks: stacks.at(0),
            pixels: pixels.at(0),
            chunk_quads: schedule.chunk_quads,
            lap_quads: schedule.lap_quads,
            plane: schedule.pixels(),
            ..Default::default()
        };
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, textures.set(frame));
        let both = Access::TRANSFER | Access::COMPUTE;
        let starts = |axis: usize| (0..to.area.size()[axis]).step_by(REGION[axis] as usize);
        for (index, [x, y]) in starts(1).flat_map(|y| starts(0).map(move |x| [x, y])).enumerate() {
            args.size = [(to.area.width - x).min(REGION[0]), (to.area.height - y).min(REGION[1])];
            let rect = PixelRect { left: to.area.left + x, top: to.area.top + y, ..PixelRect::whole(args.size) };
            let region = TargetRect { image: to.image, rect };
            args.corner = [rect.left - to.viewport.left, rect.top - to.viewport.top];
            if index > 0 {
                commands.barrier(both, both);
            }
            if to.clear.is_none() {
                commands.read_target(region, pixels);
            }
            if schedule.chunks * schedule.laps > 1 {
                commands.zero(dispatches, 0, schedule.chunk_offset(schedule.chunks));
            }
            commands.barrier(Access::TRANSFER, Access::COMPUTE);

            for chunk in 0..schedule.chunks {
                let indirect = |offset| DispatchSize::Indirect(InBuffer { buffer: dispatches, offset });
                args.chunk = chunk * schedule.chunk_quads;
                args.next_chunk = dispatches.at(schedule.chunk_offset(chunk + 1));
                let quads = match chunk {
                    _ if schedule.chunks == 1 => pass.thread_per_item(DeviceList::Visible),
                    0 => DispatchSize::Threads(schedule.chunk_quads),
                    _ => indirect(schedule.chunk_offset(chunk)),
                };
                frame.dispatch_and_barrier(Kernel::Bin, &args, quads);
                for lap in 0..schedule.laps {
                    let fresh = chunk + lap == 0;
                    args.flags = flags | abi::when(fresh, abi::TILE_FRESH);
                    args.next_lap = dispatches.at(schedule.lap_offset(chunk, lap + 1));
                    // The last lap has room for all that is left.
                    args.lap_quads = if lap + 1 == schedule.laps { u32::MAX } else { schedule.lap_quads };
                    let tiles =
                        DispatchSize::Workgroups(args.size.map(|side| side.div_ceil(abi::TILE_SIDE)).iter().product());
                    frame.dispatch_pipeline(
                        pipeline,
                        &args,
                        if fresh { tiles } else { indirect(schedule.lap_offset(chunk, lap)) },
                    );
                    commands.barrier(Access::COMPUTE, both);
                }
            }
            commands.write_target(pixels, region);
        }
    }
}
