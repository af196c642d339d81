//! The tiled rasteriser: compute shaders that composite each tile of the target from the front.
//!
//! Its memory is bounded by working on one *region* of the target and one *chunk* of the quads at a time. A tile that
//! is still open at the end of a chunk saves its pixels, and asks for the next.

use super::Frame;
use super::kernels::{Kernel, Size};
use super::output::Attachment;
use super::plan::Plan;
use super::programs::{Purpose, Variant};
use super::scratch::{Elastic, List, Pass, Work};
use super::textures::{Textures, format_of, vulkan_format};
use crate::gpu::{Access, Gpu, Pipeline};
use crate::{DeviceKind, Format, Result, abi};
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

pub fn variant(plan: &Plan, work: &Work) -> Variant {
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
    fn new(gpu: &Gpu, work: &Work) -> Self {
        let is_software = gpu.info().kind == DeviceKind::Software && !gpu.options().force_hardware_laps;
        let limits = if is_software { SOFTWARE_LAPS } else { HARDWARE_LAPS };
        let lap_quads = match work.features {
            features if features & abi::FEATURE_MATERIALS != 0 => limits.materials,
            features if features & abi::FEATURES_DETAILED != 0 => limits.detailed,
            _ => limits.plain,
        };
        // Rounded up, so that the masks of a growing scene seldom move.
        let chunk_quads = (super::heap::size_class(work.most.into()) as u32)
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

pub struct Tiles([Elastic; 5]);

impl Tiles {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let new = |what| Elastic::new(gpu, what);
        Ok(Self([
            new("the tile masks")?,
            new("the tile cursors")?,
            new("the open tiles")?,
            new("the tiles' pixels")?,
            new("the tile dispatches")?,
        ]))
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|elastic| elastic.buffer.size()).sum()
    }

    /// Sizes the buffers for this frame's tiled passes.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, plans: &[Plan], work: &[Work]) -> Result<()> {
        let mut needs = [0; 5];
        for (plan, work) in plans.iter().zip(work).filter(|(plan, _)| plan.tiled) {
            let cuts = Cuts::new(frame.commands.gpu(), work);
            let planes = if work.features & abi::FEATURE_MODULATES != 0 { 3 } else { 2 };
            let own = [
                u64::from(cuts.tiles[0] + cuts.tiles[1]) * u64::from(cuts.chunk_quads / 8),
                u64::from(cuts.tiles[0] * cuts.tiles[1]) * 4,
                if cuts.chunks * cuts.laps > 1 { u64::from(cuts.pixels()) * planes * 16 } else { 0 },
                u64::from(cuts.pixels()) * if plan.format == vulkan_format(Format::Half) { 8 } else { 4 },
                cuts.dispatches(cuts.chunks),
            ];
            needs = std::array::from_fn(|index| own[index].max(needs[index]));
        }
        self.0.iter_mut().zip(needs).try_for_each(|(elastic, bytes)| elastic.fit(frame, bytes))
    }

    pub fn draw(
        &self,
        frame: &Frame<'_>,
        plan: &Plan,
        pass: &Pass<'_>,
        (pipeline, textures): (&Pipeline, &Textures),
        to: Attachment,
    ) {
        let (commands, cuts) = (frame.commands, Cuts::new(frame.commands.gpu(), pass));
        let [masks, cursors, stacks, pixels, dispatches] = self.0.each_ref().map(|elastic| &elastic.buffer);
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
                frame.step(Kernel::Bin, &args, quads);
                for lap in 0..cuts.laps {
                    let fresh = chunk + lap == 0;
                    (args.flags, args.next_lap) =
                        (flags | abi::when(fresh, abi::TILE_FRESH), dispatches.at(at(lap + 2)));
                    // The last lap has room for all that is left.
                    args.lap_quads = if lap + 1 == cuts.laps { u32::MAX } else { cuts.lap_quads };
                    let tiles = Size::Workgroups(args.size.map(|side| side.div_ceil(abi::TILE_SIDE)).iter().product());
                    frame.run(pipeline, &args, if fresh { tiles } else { Size::Indirect(dispatches, at(lap + 1)) });
                    commands.barrier(Access::COMPUTE, both);
                }
            }
            commands.write_target(pixels, to.image, rect);
        }
    }
}
