//! Turns the visible list into quads, with or without dropping those that are hidden.

use super::cull::{MaskLength, compact};
use crate::abi;
use crate::gpu::Access;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::heuristic::Rounds;
use crate::render::kernels::Kernel;
use crate::render::scratch::{DeviceList, PassContext};
use std::ops::Range;

fn round_args(pass: &PassContext<'_>, round: usize, ranks: Range<u32>) -> abi::RoundArgs {
    abi::RoundArgs {
        pass: pass.address(),
        draw_indices: pass.scratch.list.at(0),
        visible: pass.length(DeviceList::Visible),
        work: pass.scratch.side_list.at(0),
        work_length: pass.length(DeviceList::Work(round)),
        mask: pass.scratch.mask.at(0),
        skip: ranks.start,
        take: ranks.end - ranks.start,
        occlude: pass.occluded().into(),
        pad: 0,
    }
}

/// Makes a quad of every visible sprite.
pub fn project(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    frame.dispatch_and_barrier(
        Kernel::Project,
        &round_args(pass, 0, 0..u32::MAX),
        pass.thread_per_item(DeviceList::Visible),
    );
}

/// Makes quads of the visible sprites and lists those that may show.
pub fn project_and_occlude(frame: &FrameContext<'_>, pass: &PassContext<'_>, rounds: Rounds) {
    mark_showing(frame, pass, rounds);
    compact(frame, pass, MaskLength::of_visible(pass), DeviceList::Drawn, pass.scratch.list);
}

/// Makes quads of the visible sprites and sets the mask's bits of those that may show.
///
/// It works from the front in rounds. Each marks the cells that its sprites cover, so that the next can dismiss most
/// of its own after a glance at a few coarse cells. The remaining sprites are tested cell by cell once all rounds
/// have marked.
pub fn mark_showing(frame: &FrameContext<'_>, pass: &PassContext<'_>, rounds: Rounds) {
    // The earlier stages are done with the mask, and earlier passes with the grid.
    frame.commands.barrier(Access::COMPUTE, Access::TRANSFER);
    frame.commands.zero(pass.scratch.mask, 0, u64::from(pass.list_capacity.div_ceil(32).max(1)) * 4);
    frame.commands.zero(pass.scratch.cells, 0, pass.cell_bytes());
    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);

    let [across, down] = pass.record.grid.map(|cells| cells >> (abi::CELL_LEVELS - 1));
    for (round, ranks) in rounds.ranges().enumerate() {
        let is_last = ranks.end == u32::MAX;
        let args = round_args(pass, round, ranks);
        let sprites =
            if is_last { pass.thread_per_item(DeviceList::Visible) } else { DispatchSize::Threads(args.take) };
        frame.dispatch_and_barrier(Kernel::Project, &args, sprites);
        frame.dispatch_and_barrier(Kernel::OccludeMark, &args, pass.thread_per_item(DeviceList::Work(round)));
        frame.dispatch_and_barrier(Kernel::OccludeReduce, &args, DispatchSize::Workgroups(across * down));
    }
    for (round, ranks) in rounds.ranges().enumerate() {
        let args = round_args(pass, round, ranks);
        frame.dispatch(Kernel::OccludeTest, &args, pass.thread_per_item(DeviceList::Work(round)));
    }
    frame.commands.barrier(Access::COMPUTE, Access::COMPUTE);
}
