//! View culling, and the compaction that every stage shares.

use crate::abi;
use crate::gpu::Buffer;
use crate::render::context::{FrameContext, Size};
use crate::render::kernels::Kernel;
use crate::render::scratch::{List, PassContext};

/// Lists the places whose sprites are in view, back to front. If `frozen`, they must be among those that were kept.
pub fn cull(frame: &FrameContext<'_>, pass: &PassContext<'_>, frozen: bool) {
    let (mask, frozen_mask) = (pass.scratch.mask.at(0), pass.scratch.frozen_mask.at(0));
    let places = pass.record.draw_index_count;
    frame.dispatch_and_barrier(
        Kernel::Cull,
        &abi::CullArgs { pass: pass.address(), mask, frozen_mask, frozen: frozen.into(), pad: 0 },
        Size::Threads(places),
    );
    compact(frame, pass, (pass.draw_index_count(), places), List::Visible, pass.scratch.list);
}

/// Writes the indices of the mask's set bits to `into`, in order. `bits` is where the GPU finds the mask's length,
/// and the most that it can be.
pub fn compact(
    frame: &FrameContext<'_>,
    pass: &PassContext<'_>,
    bits: (abi::Ref<u32>, u32),
    list: List,
    into: &Buffer,
) {
    let args = abi::CompactArgs {
        mask: pass.scratch.mask.at(0),
        bits: bits.0,
        tallies: pass.scratch.tallies.at(0),
        list: into.at(0),
        list_length: pass.length(list),
    };
    let words = bits.1.div_ceil(32);
    // A workgroup reads the tallies of those before it, so a lone one needs none.
    if words > abi::WORKGROUP {
        frame.dispatch_and_barrier(Kernel::Tally, &args, Size::Threads(words));
    }
    frame.dispatch_and_barrier(Kernel::Compact, &args, Size::Threads(words));
}
