//! Searches a pass's visible sprites for those that picks ask about.

use crate::gpu::{Access, Buffer, Gpu, Location};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::mirror::Mirror;
use crate::render::mirror::picks::MaskGrid;
use crate::render::programs::Programs;
use crate::render::scratch::{DeviceList, PassContext};
use crate::{Result, abi};
use ash::vk;

pub struct Picker {
    /// Counts a search's hits, or holds its front one.
    counter: Buffer,
}

impl Picker {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { counter: Buffer::new(gpu, "a pick's counter", 4, Location::GpuOnly)? })
    }

    /// Runs the pass's searches. It must follow the sort, while the list holds the visible draw indices.
    pub fn pick(&self, frame: &FrameContext<'_>, pass: &PassContext<'_>, mirror: &Mirror, programs: &Programs) {
        let commands = frame.commands;
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, mirror.textures.set(frame));
        for search in mirror.picks.searches(frame.number, pass.index) {
            let pipeline = programs.get(search.program);
            let args = abi::PickArgs {
                rect: search.rect,
                pass: pass.address(),
                draw_indices: pass.scratch.list.at(0),
                visible: pass.length(DeviceList::Visible),
                counter: self.counter.at(0),
                results: search.results.at(0),
                alpha: search.alpha,
                flags: search.flags,
                ..Default::default()
            };
            let args = search.masks.as_ref().map_or(args, |grid| sample_masks(frame, pass, programs, grid, args));
            commands.zero(&self.counter, 0, 4);
            commands.barrier(Access::TRANSFER, Access::COMPUTE);
            frame.dispatch_pipeline(pipeline, &args, pass.thread_per_item(DeviceList::Visible));
            commands.barrier(Access::COMPUTE, Access::COMPUTE);
            frame.dispatch_pipeline(
                pipeline,
                &abi::PickArgs { flags: args.flags | abi::PICK_LAST, ..args },
                DispatchSize::Threads(1),
            );
            commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::TRANSFER | Access::HOST);
        }
    }
}

/// Fills a search's mask grid, and returns the search's arguments with that grid.
fn sample_masks(
    frame: &FrameContext<'_>,
    pass: &PassContext<'_>,
    programs: &Programs,
    grid: &MaskGrid,
    args: abi::PickArgs,
) -> abi::PickArgs {
    let args = abi::PickArgs { mask_depths: grid.depths.at(0), mask_grid: grid.size, ..args };
    frame.commands.zero(&grid.depths, 0, vk::WHOLE_SIZE);
    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
    for mask_band in 0..grid.size[1].min(abi::MASK_GRID_BANDS) {
        let sprites = pass.thread_per_item(DeviceList::Visible);
        frame.dispatch_pipeline(programs.get(grid.program), &abi::PickArgs { mask_band, ..args }, sprites);
    }
    frame.commands.barrier(Access::COMPUTE, Access::COMPUTE);
    args
}
