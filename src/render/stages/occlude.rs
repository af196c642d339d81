//! Turns the visible list into quads, with or without dropping those that are hidden.

use super::cull::compact;
use crate::abi;
use crate::gpu::Access;
use crate::render::context::{FrameContext, Size};
use crate::render::heuristic::Rounds;
use crate::render::kernels::Kernel;
use crate::render::scratch::{List, PassContext};

fn round_args(pass: &PassContext<'_>, round: usize, skip: u32, end: u32) -> abi::RoundArgs {
    abi::RoundArgs {
        pass: pass.address(),
        draw_indices: pass.scratch.list.at(0),
        visible: pass.length(List::Visible),
        work: pass.scratch.side_list.at(0),
        work_length: pass.length(List::Work(round)),
        mask: pass.scratch.mask.at(0),
        skip,
        take: end - skip,
        occlude: pass.occluded().into(),
        pad: 0,
    }
}

/// Makes a quad of every visible sprite.
pub fn project(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    frame.dispatch_and_barrier(Kernel::Project, &round_args(pass, 0, 0, u32::MAX), pass.each(List::Visible));
}

/// Makes quads of the visible sprites and lists those that may show.
pub fn project_and_occlude(frame: &FrameContext<'_>, pass: &PassContext<'_>, rounds: Rounds) {
    mark_showing(frame, pass, rounds);
    compact(frame, pass, (pass.len(List::Visible), pass.most), List::Drawn, pass.scratch.list);
}

/// Makes quads of the visible sprites and sets the mask's bits of those that may show.
///
/// It works from the front in rounds. Each marks the cells that its sprites cover, so that the next can dismiss most
/// of its own after a glance at a few coarse cells. Those left are tested cell by cell once all marks are in.
pub fn mark_showing(frame: &FrameContext<'_>, pass: &PassContext<'_>, rounds: Rounds) {
    // The earlier stages are done with the mask, and earlier passes with the grid.
    frame.commands.barrier(Access::COMPUTE, Access::TRANSFER);
    frame.commands.zero(pass.scratch.mask, 0, u64::from(pass.most.div_ceil(32).max(1)) * 4);
    frame.commands.zero(pass.scratch.cells, 0, pass.cell_bytes());
    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);

    let [across, down] = pass.record.grid.map(|cells| cells >> (abi::CELL_LEVELS - 1));
    let rounds = || {
        rounds
            .ranges()
            .enumerate()
            .map(|(round, (skip, end))| (List::Work(round), round_args(pass, round, skip, end), end))
    };
    for (work, args, end) in rounds() {
        frame.dispatch_and_barrier(
            Kernel::Project,
            &args,
            if end == u32::MAX { pass.each(List::Visible) } else { Size::Threads(args.take) },
        );
        frame.dispatch_and_barrier(Kernel::OccludeMark, &args, pass.each(work));
        frame.dispatch_and_barrier(Kernel::OccludeReduce, &args, Size::Workgroups(across * down));
    }
    rounds().for_each(|(work, args, _)| frame.dispatch(Kernel::OccludeTest, &args, pass.each(work)));
    frame.commands.barrier(Access::COMPUTE, Access::COMPUTE);
}
