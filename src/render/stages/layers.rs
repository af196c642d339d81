//! Masks and group opacity.
//!
//! The tiled rasteriser flattens layers as it meets them, so they take no memory of their own and none can overflow. The
//! indirect rasteriser hands each run of layers to it, for just the tiles that the run touches, and draws those tiles
//! between the gaps, which it draws as ever.

use super::output::Attachment;
use super::tiles::{self, TileJob, TileSubset, Tiles};
use super::{draw, resolve};
use crate::gpu::{Access, Gpu, InBuffer, PixelRect};
use crate::named::named_set;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::growable::GrowableBuffer;
use crate::render::kernels::Kernel;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::PassPlan;
use crate::render::programs::{ProgramKind, Programs, Variant};
use crate::render::scratch::{DeviceList, PassContext};
use crate::render::work::{PassWork, RunPrograms, Stretch};
use crate::{Result, abi};
use std::mem::offset_of;

/// The programs that a pass needs besides its own, if it is indirect and has layers.
pub fn variants(plan: &PassPlan, work: &PassWork) -> Option<RunPrograms<Variant>> {
    // A heat map of overdraw counts the fragments of layers and masks like any others.
    let has_runs = !plan.tiled && work.features & (abi::FEATURE_LAYERS | abi::FEATURE_OVERDRAW) == abi::FEATURE_LAYERS;
    let composite = tiles::variant(plan, work);
    has_runs.then(|| RunPrograms {
        composite: Variant { features: composite.features | abi::FEATURE_RUN, ..composite },
        draw: Variant { purpose: ProgramKind::Run(resolve::sprite_output(plan, draw::blending(work))), features: 0 },
    })
}

/// Finds the layers and runs in the visible list. It must follow the sort, while the list holds draw indices.
pub fn locate(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let args = abi::LocateArgs {
        run_firsts: pass.layers.runs.map(|run| run.first),
        run_ends: pass.layers.runs.map(|run| run.end),
        pass: pass.address(),
        draw_indices: pass.scratch.list.at(0),
        visible: pass.length(DeviceList::Visible),
        runs: pass.length(DeviceList::Run(0)),
    };
    frame.dispatch_and_barrier(Kernel::LocateLayers, &args, DispatchSize::Threads(pass.record.layer_count));
}

/// The arguments for one run over an area of the viewport, with which no tiles are marked.
fn run_args(pass: &PassContext<'_>, run: usize, area: PixelRect) -> abi::RunArgs {
    abi::RunArgs {
        pass: pass.address(),
        run: pass.length(DeviceList::Run(run)),
        showing: pass.scratch.mask.at(0),
        first_pixel: area.corner(),
        last_pixel: [area.left + area.width - 1, area.top + area.height - 1],
        occluded: pass.occluded().into(),
        ..Default::default()
    }
}

/// Drops the quads of a run that lie outside the bounds of their masks, and marks tiles if `args` asks for that.
fn cover(frame: &FrameContext<'_>, pass: &PassContext<'_>, run: usize, args: &abi::RunArgs) {
    if pass.layers.masks > 0 {
        frame.dispatch_and_barrier(Kernel::MaskBounds, args, pass.thread_per_item(DeviceList::Run(run)));
    }
    frame.dispatch_and_barrier(Kernel::CoverRun, args, pass.thread_per_item(DeviceList::Run(run)));
}

/// Spares a tiled pass the quads that lie outside the bounds of their masks.
pub fn drop_masked(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let viewport = PixelRect::whole(pass.record.size.map(|side| side as u32));
    (0..pass.layers.run_count).for_each(|run| cover(frame, pass, run, &run_args(pass, run, viewport)));
}

/// The words in each row of the touched tiles' bits, and the bytes of all rows, for an area of this size.
struct TouchedLayout {
    row_words: u32,
    bytes: u64,
}

impl TouchedLayout {
    fn of(size: [u32; 2]) -> Self {
        let [across, down] = size.map(|side| side.div_ceil(abi::TILE_SIDE));
        Self { row_words: across.div_ceil(32), bytes: u64::from(across.div_ceil(32) * down) * 4 }
    }
}

named_set! {
    /// A value for each buffer with which the indirect rasteriser draws runs.
    struct RunBuffers {
        /// One bit for each tile of the pass's area: whether the run touches it.
        touched,
        /// The touched tiles of one region.
        tiles,
        /// The indirect arguments that cover those.
        commands,
    }
}

/// The indirect rasteriser's way of drawing a pass with layers.
pub struct Runs(RunBuffers<GrowableBuffer>);

/// What one pass draws its runs with.
#[derive(Clone, Copy)]
pub struct RunContext<'a> {
    pub frame: &'a FrameContext<'a>,
    pub pass: &'a PassContext<'a>,
    pub programs: &'a Programs,
    pub textures: &'a DeviceTextures,
    pub tiles: &'a Tiles,
}

impl Runs {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let names = RunBuffers { touched: "the touched tiles", tiles: "a run's tiles", commands: "a run's commands" };
        names.try_map(|name| GrowableBuffer::new(gpu, name)).map(Self)
    }

    pub fn bytes(&self) -> u64 {
        self.0.each_ref().values().map(|growable| growable.buffer.size()).sum()
    }

    /// Sizes the buffers for this frame's passes.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, work: &[PassWork]) -> Result<()> {
        let sizes = work.iter().filter(|work| work.run_programs.is_some()).map(|work| work.record.size);
        let touched = sizes.map(|size| TouchedLayout::of(size.map(|side| side as u32)).bytes).max();
        let Some(touched) = touched else { return Ok(()) };
        let needs = RunBuffers {
            touched,
            tiles: u64::from(abi::REGION_COLUMNS * abi::REGION_ROWS) * size_of::<abi::RunTile>() as u64,
            commands: size_of::<abi::RunCommands>() as u64,
        };
        self.0.each_mut().zip(needs).values().try_for_each(|(growable, bytes)| growable.fit(frame, bytes))
    }

    /// Draws a pass's runs, and has `draw` render each gap. A pass without runs is one gap.
    pub fn around(&self, context: RunContext<'_>, mut to: Attachment, draw: impl Fn(Stretch, Attachment)) {
        let RunContext { frame, pass, .. } = context;
        let Some(programs) = pass.run_programs else { return draw(Stretch::All, to) };
        let runs = &pass.layers.runs[..pass.layers.run_count];
        for gap in 0..=runs.len() {
            let first = gap.checked_sub(1).map_or(0, |behind| runs[behind].end);
            let end = runs.get(gap).map_or(pass.record.draw_index_count, |run| run.first);
            if first < end || to.clear.is_some() {
                if !pass.has_meshes() {
                    select_gap(frame, pass, gap);
                }
                draw(Stretch::Gap(gap), to);
                frame.commands.transition(to.image, Access::TARGET, Access::TARGET);
                to.clear = None;
            }
            if gap < runs.len() {
                self.draw_run(context, gap, programs, to);
            }
        }
    }

    fn draw_run(&self, context: RunContext<'_>, run: usize, programs: RunPrograms<usize>, to: Attachment) {
        let RunContext { frame, pass, textures, .. } = context;
        let RunBuffers { touched, tiles, commands } = self.0.each_ref().map(|growable| &growable.buffer);
        let (area, layout) = (to.in_viewport(to.area), TouchedLayout::of(to.area.size()));
        let args = abi::RunArgs {
            touched: touched.at(0),
            tiles: tiles.at(0),
            commands: commands.at(0),
            row_words: layout.row_words,
            ..run_args(pass, run, area)
        };
        let writes = Access::TRANSFER | Access::COMPUTE;
        frame.commands.barrier(writes, writes);
        frame.commands.zero(touched, 0, layout.bytes);
        frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
        cover(frame, pass, run, &args);

        let composite = InBuffer { buffer: commands, offset: offset_of!(abi::RunCommands, composite) as u64 };
        for rect in tiles::regions(to.area) {
            // The last region's draw reads the tiles, the commands and the pixels.
            frame.commands.barrier(writes | Access::GEOMETRY | Access::SHADING, writes);
            let first_tile = [rect.left - to.area.left, rect.top - to.area.top].map(|at| at / abi::TILE_SIDE);
            let tile_counts = rect.size().map(|side| side.div_ceil(abi::TILE_SIDE));
            let list_args = abi::RunArgs { first_tile, tile_counts, ..args };
            frame.dispatch_and_barrier(Kernel::ListTiles, &list_args, DispatchSize::Workgroups(1));
            let job = TileJob {
                pipeline: context.programs.get(programs.composite),
                stretch: Stretch::Run(run),
                subset: Some(TileSubset { list: tiles, dispatch: composite }),
                flags: 0,
                clear: [0.0; 4],
            };
            context.tiles.composite(frame, pass, textures, &job, to.in_viewport(rect));
            frame.commands.barrier(Access::COMPUTE, Access::GEOMETRY | Access::SHADING);

            let draw_args = abi::RunDrawArgs {
                tiles: tiles.at(0),
                pixels: context.tiles.pixels().at(0),
                corner: rect.corner(),
                size: rect.size(),
                plane: tiles::plane_pixels(pass),
                pad: 0,
            };
            Attachment { viewport: rect, guard_band: [0; 2], area: rect, ..to }.render(frame.commands, || {
                let pipeline = context.programs.get(programs.draw);
                frame.commands.bind_graphics(&frame.kernels.layout, pipeline, textures.set(frame), &draw_args);
                frame.commands.draw_indirect(InBuffer { buffer: commands, offset: 0 });
            });
            frame.commands.transition(to.image, Access::TARGET, Access::TARGET);
        }
    }
}

/// Makes the indirect commands draw only the gap behind the run of this index, or the one in front of all runs.
fn select_gap(frame: &FrameContext<'_>, pass: &PassContext<'_>, gap: usize) {
    let args = abi::GapArgs {
        runs: pass.length(DeviceList::Run(0)),
        list: pass.scratch.list.at(0),
        drawn: pass.length(if pass.occluded() { DeviceList::Drawn } else { DeviceList::Visible }),
        commands: pass.scratch.commands.at(0),
        capacity: pass.command_capacity(),
        listed: pass.occluded().into(),
        gap: gap as u32,
        run_count: pass.layers.run_count as u32,
    };
    frame.commands.barrier(Access::COMPUTE | Access::GEOMETRY, Access::COMPUTE);
    frame.dispatch(Kernel::SelectGap, &args, DispatchSize::Threads(args.capacity));
    frame.commands.barrier(Access::COMPUTE, Access::GEOMETRY);
}
