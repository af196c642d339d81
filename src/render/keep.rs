//! Frozen culling: finds what a camera that has been left behind would draw.

use super::kernels::Kernel;
use super::scratch::{List, Pass};
use super::{Frame, cull, occlude, sort};
use crate::abi;
use crate::gpu::Access;

/// Culls as the pass would, and leaves a bit for the place of each survivor.
pub fn keep(frame: &Frame<'_>, pass: &Pass<'_>) {
    frame.commands.zero(pass.kept, 0, u64::from(pass.record.place_count.div_ceil(32).max(1)) * 4);
    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
    cull::cull(frame, pass, false);
    if let Some(rounds) = pass.rounds {
        if pass.sorting.groups > 0 {
            sort::sort(frame, pass);
        }
        occlude::mark_showing(frame, pass, rounds);
    }
    let args = abi::KeepArgs {
        places: pass.list.at(0),
        visible: pass.length(List::Visible),
        showing: pass.mask.at(0),
        kept: pass.kept.at(0),
        occluded: pass.occluded().into(),
        pad: 0,
    };
    frame.launch(Kernel::Keep, &args, pass.each(List::Visible));
    frame.commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::TRANSFER);
}
