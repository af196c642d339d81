//! Searches a pass's visible sprites for those that picks ask about.

use super::cull;
use crate::gpu::{Access, Buffer, Gpu, InBuffer, Location};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::mirror::picks::MaskGrid;
use crate::render::mirror::{AnimationWork, Mirror};
use crate::render::programs::Programs;
use crate::render::scratch::{DeviceList, PassContext};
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
        let found =
            DispatchSize::Indirect(InBuffer { buffer: counters, offset: offset_of!(Counters, found.each) as u64 });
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
                ..Default::default()
            };
            if pass.blocks.any {
                cull::mask_near(frame, pass, animation, search.rect);
            }
            commands.zero(counters, 0, size_of::<Counters>() as u64);
            commands.barrier(Access::TRANSFER, Access::COMPUTE);
            frame.dispatch(Kernel::PickSearch, &args, pass.thread_per_item(DeviceList::Visible));
            commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::TRANSFER);
            let args = search.masks.as_ref().map_or(args, |grid| sample_masks(frame, found, programs, grid, args));
            let pipeline = search.program.map(|index| programs.get(index));
            if let Some(pipeline) = pipeline {
                frame.dispatch_pipeline(pipeline, &args, found);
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

/// Fills a search's mask grid, and returns the search's arguments with that grid.
fn sample_masks(
    frame: &FrameContext<'_>,
    sprites: DispatchSize<'_>,
    programs: &Programs,
    grid: &MaskGrid,
    args: abi::PickArgs,
) -> abi::PickArgs {
    let args = abi::PickArgs { mask_depths: grid.depths.at(0), mask_grid: grid.size, ..args };
    frame.commands.zero(&grid.depths, 0, vk::WHOLE_SIZE);
    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
    for mask_band in 0..grid.size[1].min(abi::MASK_GRID_BANDS) {
        frame.dispatch_pipeline(programs.get(grid.program), &abi::PickArgs { mask_band, ..args }, sprites);
    }
    frame.commands.barrier(Access::COMPUTE, Access::COMPUTE);
    args
}
