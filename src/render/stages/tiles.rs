//! The tiled rasteriser: compute shaders that composite each tile of the target from the front.
//!
//! Its memory is bounded by working on one *region* of the target and one *chunk* of the quads at a time. A tile that
//! is still open at the end of a chunk saves its pixels, and asks for the next.

use super::output::Attachment;
use crate::gpu::{Access, Gpu, Pipeline};
use crate::named::named_set;
use crate::render::context::{FrameContext, Size};
use crate::render::formats::{format_of, vulkan_format};
use crate::render::growable::GrowableBuffer;
use crate::render::kernels::Kernel;
use crate::render::mirror::textures::Textures;
use crate::render::plan::PassPlan;
use crate::render::programs::{Purpose, Variant};
use crate::render::scratch::{List, PassContext};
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
/// lavapipe silently ends a thread's loops after 65,535 turns in all. These can go when it no longer does.
const SOFTWARE_LAPS: LapLimits = LapLimits { plain: 16_384, detailed: 1024, materials: 128 };

pub fn variant(plan: &PassPlan, work: &PassWork) -> Variant {
    let half = abi::when(plan.format == vulkan_format(Format::Half), abi::FEATURE_HALF_TARGET);
    Variant {
        purpose: Purpose::Composite,
        features: work.features & !abi::FEATURE_VIEWS | abi::FEATURE_TRIMMABLE | half,
    }
}

/// How a pass's work is cut up.
#[derive(Clone, Copy)]
struct Cuts {
    chunk_quads: u32,
    chunks: u32,
    /// The most quads that a tile takes in one dispatch, and the dispatches that a chunk may therefore need.
    lap_quads: u32,
    laps: u32,
    /// Tiles across and down the largest region.
    tiles: [u32; 2],
}

impl Cuts {
    fn new(gpu: &Gpu, work: &PassWork) -> Self {
        let limits = if gpu.adapter().limits_loops { SOFTWARE_LAPS } else { HARDWARE_LAPS };
        let lap_quads = match work.features {
            features if features & abi::FEATURE_MATERIALS != 0 => limits.materials,
            features if features & abi::FEATURES_DETAILED != 0 => limits.detailed,
            _ => limits.plain,
        };
        // Rounded up, so that the masks of a growing scene seldom move.
        let chunk_quads = (crate::render::growable::size_class(work.most.into()) as u32)
            .next_multiple_of(abi::WORKGROUP)
            .clamp(abi::WORKGROUP, CHUNK);
        let tiles = [0, 1].map(|axis| (work.record.size[axis] as u32).min(REGION[axis]).div_ceil(abi::TILE_SIDE));
        let laps = work.most.clamp(1, chunk_quads).div_ceil(lap_quads);
        Self { chunk_quads, chunks: work.most.div_ceil(chunk_quads).max(1), lap_quads, laps, tiles }
    }

    fn pixels(&self) -> u32 {
        self.tiles[0] * self.tiles[1] * abi::TILE_SIDE * abi::TILE_SIDE
    }

    /// Where the indirect arguments of a chunk's binning lie. Those of its laps follow.
    fn dispatches(&self, chunk: u32) -> u64 {
        u64::from(chunk) * u64::from(1 + self.laps) * DISPATCH_BYTES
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
            let cuts = Cuts::new(frame.commands.gpu(), work);
            let planes = if work.features & abi::FEATURE_MODULATES != 0 { 3 } else { 2 };
            let own = TileBuffers {
                masks: u64::from(cuts.tiles[0] + cuts.tiles[1]) * u64::from(cuts.chunk_quads / 8),
                cursors: u64::from(cuts.tiles[0] * cuts.tiles[1]) * 4,
                stacks: if cuts.chunks * cuts.laps > 1 { u64::from(cuts.pixels()) * planes * 16 } else { 0 },
                pixels: u64::from(cuts.pixels()) * if plan.format == vulkan_format(Format::Half) { 8 } else { 4 },
                dispatches: cuts.dispatches(cuts.chunks),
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
        (pipeline, textures): (&Pipeline, &Textures),
        to: Attachment,
    ) {
        let (commands, cuts) = (frame.commands, Cuts::new(frame.commands.gpu(), pass));
        let TileBuffers { masks, cursors, stacks, pixels, dispatches } =
            self.0.each_ref().map(|growable| &growable.buffer);
        let flags = plan.channel_bits()
            | abi::when(to.clear.is_none(), abi::TILE_LOAD)
            | abi::when(format_of(plan.format).is_some_and(|(_, blue_first)| blue_first), abi::TILE_BGRA);
        let mut args = abi::TileArgs {
            clear: to.clear.unwrap_or_default(),
            pass: pass.address(),
            visible: pass.length(List::Visible),
            masks: masks.at(0),
            cursors: cursors.at(0),
            stacks: stacks.at(0),
            pixels: pixels.at(0),
            chunk_quads: cuts.chunk_quads,
            lap_quads: cuts.lap_quads,
            plane: cuts.pixels(),
            ..Default::default()
        };
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, textures.set(frame));
        let both = Access::TRANSFER | Access::COMPUTE;
        let starts = |axis: usize| (0..to.area[axis + 2]).step_by(REGION[axis] as usize);
        for (index, [x, y]) in starts(1).flat_map(|y| starts(0).map(move |x| [x, y])).enumerate() {
            args.size = [(to.area[2] - x).min(REGION[0]), (to.area[3] - y).min(REGION[1])];
            let rect = [to.area[0] + x, to.area[1] + y, args.size[0], args.size[1]];
            args.corner = [rect[0] - to.viewport[0], rect[1] - to.viewport[1]];
            if index > 0 {
                commands.barrier(both, both);
            }
            if to.clear.is_none() {
                commands.read_target(to.image, rect, pixels);
            }
            if cuts.chunks * cuts.laps > 1 {
                commands.zero(dispatches, 0, cuts.dispatches(cuts.chunks));
            }
            commands.barrier(Access::TRANSFER, Access::COMPUTE);

            for chunk in 0..cuts.chunks {
                let at = |step: u32| cuts.dispatches(chunk) + u64::from(step) * DISPATCH_BYTES;
                (args.chunk, args.next_chunk) = (chunk * cuts.chunk_quads, dispatches.at(cuts.dispatches(chunk + 1)));
                let quads = match chunk {
                    _ if cuts.chunks == 1 => pass.each(List::Visible),
                    0 => Size::Threads(cuts.chunk_quads),
                    _ => Size::Indirect(dispatches, at(0)),
                };
                frame.dispatch_and_barrier(Kernel::Bin, &args, quads);
                for lap in 0..cuts.laps {
                    let fresh = chunk + lap == 0;
                    (args.flags, args.next_lap) =
                        (flags | abi::when(fresh, abi::TILE_FRESH), dispatches.at(at(lap + 2)));
                    // The last lap has room for all that is left.
                    args.lap_quads = if lap + 1 == cuts.laps { u32::MAX } else { cuts.lap_quads };
                    let tiles = Size::Workgroups(args.size.map(|side| side.div_ceil(abi::TILE_SIDE)).iter().product());
                    frame.dispatch_pipeline(
                        pipeline,
                        &args,
                        if fresh { tiles } else { Size::Indirect(dispatches, at(lap + 1)) },
                    );
                    commands.barrier(Access::COMPUTE, both);
                }
            }
            commands.write_target(pixels, to.image, rect);
        }
    }
}
