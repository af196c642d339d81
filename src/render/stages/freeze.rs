//! Frozen culling: finds what the frozen camera would draw.

use super::{cull, occlude, sort};
use crate::abi;
use crate::gpu::Access;
use crate::render::context::FrameContext;
use crate::render::kernels::Kernel;
use crate::render::mirror::AnimationWork;
use crate::render::scratch::{DeviceList, PassContext};

/// Culls as the pass would, and sets the frozen mask's bit for each draw index that is left.
pub fn freeze(frame: &FrameContext<'_>, pass: &PassContext<'_>, animation: Option<&AnimationWork>) {
    frame.commands.zero(pass.scratch.frozen_mask, 0, u64::from(pass.record.draw_index_count.div_ceil(32).max(1)) * 4);
    frame.commands.barrier(Access::TRANSFER, Access::COMPUTE);
    cull::cull(frame, pass, animation, false);
    if let Some(rounds) = pass.rounds {
        if pass.sorting.groups > 0 {
            sort::sort(frame, pass);
        }
        occlude::mark_showing(frame, pass, rounds);
    }
    let args = abi::FreezeArgs {
        draw_indices: pass.scratch.list.at(0),
        visible: pass.length(DeviceList::Visible),
        showing: pass.scratch.mask.at(0),
        frozen_mask: pass.scratch.frozen_mask.at(0),
        occluded: pass.occluded().into(),
        pad: 0,
    };
    frame.dispatch(Kernel::Freeze, &args, pass.thread_per_item(DeviceList::Visible));
    frame.commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::TRANSFER);
}
