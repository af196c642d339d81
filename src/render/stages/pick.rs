//! Searches a pass's visible sprites for those that picks ask about.

use super::{cull, expand};
use crate::gpu::{Access, Buffer, Gpu, InBuffer, Location, Pipeline};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::mirror::picks::MaskGrid;
use crate::render::mirror::{AnimationWork, Mirror};
use crate::render::programs::Programs;
use crate::render::scratch::{DeviceList, PassContext};
use crate::render::work::Stretch;
use crate::{Result, abi};
use ash::vk;
use std::mem::offset_of;

/// What the dispatches of one search hand on to each other.
#[repr(C)]
struct Counters {
    /// How many sprites lie near the pick.
    found: abi::Length,
    /// As `PickArgs::counter`.
    hits: u32,
}

pub struct Picker {
    counters: Buffer,
}

impl Picker {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { counters: Buffer::new(gpu, "a pick's counters", size_of::<Counters>() as u64, Location::GpuOnly)? })
    }

    /// Runs the pass's searches. It must follow the sort, while the list holds the visible draw indices.
    pub fn pick(
        &self,
        frame: &FrameContext<'_>,
        pass: &PassContext<'_>,
        mirror: &Mirror,
        programs: &Programs,
        animation: Option<&AnimationWork>,
    ) {
        let (commands, counters) = (frame.commands, &self.counters);
        let sprites =
            DispatchSize::Indirect(InBuffer { buffer: counters, offset: offset_of!(Counters, found.each) as u64 });
        let found = Found { frame, pass, sprites };
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, mirror.textures.set(frame));
        for search in mirror.picks.searches(frame.number, pass.index) {
            let args = abi::PickArgs {
                rect: search.rect,
                pass: pass.address(),
                draw_indices: pass.scratch.list.at(0),
                visible: pass.length(DeviceList::Visible),
                groups: search.groups.into(),
                possible: pass.scratch.mask.at(0),
                found: pass.scratch.side_list.at(0),
                found_length: counters.at(offset_of!(Counters, found) as u64),
                counter: counters.at(offset_of!(Counters, hits) as u64),
                results: search.results.at(0),
                alpha: search.alpha,
                flags: search.flags | abi::when(pass.blocks.any, abi::PICK_AFTER_BLOCKS),
                near_meshes: if pass.has_meshes() { pass.pieces().near_pick.at(0) } else { Default::default() },
                ..Default::default()
            };
            if pass.blocks.any {
                cull::mask_near(frame, pass, animation, search.rect);
            }
            if pass.has_meshes() {
                commands.barrier(Access::COMPUTE, Access::TRANSFER);
                commands.zero(pass.pieces().near_pick, 0, vk::WHOLE_SIZE);
            }
            commands.zero(counters, 0, size_of::<Counters>() as u64);
            commands.barrier(Access::TRANSFER, Access::COMPUTE);
            frame.dispatch(Kernel::PickSearch, &args, pass.thread_per_item(DeviceList::Visible));
            commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::TRANSFER);
            if pass.has_meshes() {
                expand::number_for_pick(frame, pass);
            }
            let args = search.masks.as_ref().map_or(args, |grid| sample_masks(found, programs, grid, args));
            let pipeline = search.program.map(|index| programs.get(index));
            if let Some(pipeline) = pipeline {
                found.test(pipeline, args, 1);
                commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::TRANSFER);
            }
            if let Some(pipeline) = pipeline.filter(|_| args.flags & abi::PICK_ALL == 0) {
                let last = abi::PickArgs { flags: args.flags | abi::PICK_LAST, ..args };
                frame.dispatch_pipeline(pipeline, &last, DispatchSize::Threads(1));
            } else {
                let count = vk::BufferCopy { src_offset: offset_of!(Counters, hits) as u64, dst_offset: 0, size: 4 };
                commands.copy(counters.raw(), &search.results, &[count]);
            }
            commands.barrier(Access::COMPUTE | Access::TRANSFER, Access::COMPUTE | Access::TRANSFER | Access::HOST);
        }
    }
}

/// What a search has found near its pick.
#[derive(Clone, Copy)]
struct Found<'a> {
    frame: &'a FrameContext<'a>,
    pass: &'a PassContext<'a>,
    /// A thread for each plain sprite.
    sprites: DispatchSize<'a>,
}

impl Found<'_> {
    /// Runs a program on each plain sprite and on each triangle of the meshes, once for each of this many bands. The
    /// caller records the barrier that must follow.
    fn test(self, pipeline: &Pipeline, args: abi::PickArgs, bands: u32) {
        let Self { frame, pass, sprites } = self;
        let dispatch = |args, size| {
            (0..bands)
                .for_each(|mask_band| frame.dispatch_pipeline(pipeline, &abi::PickArgs { mask_band, ..args }, size));
        };
        dispatch(args, sprites);
        if !pass.has_meshes() {
            return;
        }
        let args = abi::PickArgs {
            found: pass.pieces().list.at(0),
            found_length: pass.length(DeviceList::ShowingPieces),
            flags: args.flags | abi::PICK_TRIANGLES,
            ..args
        };
        for window in expand::windows(pass, Stretch::All, abi::EXPAND_FOR_PICK) {
            expand::expand(frame, pass, window);
            expand::list_showing(frame, pass);
            dispatch(args, pass.thread_per_item(DeviceList::ShowingPieces));
        }
    }
}

/// Fills a search's mask grid, and returns the search's arguments with that grid.
fn sample_masks(found: Found<'_>, programs: &Programs, grid: &MaskGrid, args: abi::PickArgs) -> abi::PickArgs {
    let frame = found.frame;
    let args = abi::PickArgs { mask_depths: grid.depths.at(0), mask_grid: grid.size, ..args };
    frame.commands.zero(&grid.depths, 0, vk::WHOLE_SIZE);
    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
    found.test(programs.get(grid.program), args, grid.size[1].min(abi::MASK_GRID_BANDS));
    frame.commands.barrier(Access::COMPUTE, Access::COMPUTE);
    args
}
