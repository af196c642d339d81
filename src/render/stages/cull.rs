//! View culling, and the compaction that every stage shares.

use crate::abi;
use crate::gpu::Buffer;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::scratch::{DeviceList, PassContext};

/// Lists the draw indices whose sprites are in view, back to front. If `frozen`, it lists only those that the frozen
/// mask has too.
pub fn cull(frame: &FrameContext<'_>, pass: &PassContext<'_>, frozen: bool) {
    let (mask, frozen_mask) = (pass.scratch.mask.at(0), pass.scratch.frozen_mask.at(0));
    let draw_indices = pass.record.draw_index_count;
    frame.dispatch_and_barrier(
        Kernel::Cull,
        &abi::CullArgs { pass: pass.address(), mask, frozen_mask, frozen: frozen.into(), pad: 0 },
        DispatchSize::Threads(draw_indices),
    );
    let bits = MaskLength { actual: pass.draw_index_count(), most: draw_indices };
    compact(frame, pass, bits, DeviceList::Visible, pass.scratch.list);
}

/// How many bits of the mask are in use.
#[derive(Clone, Copy)]
pub struct MaskLength {
    /// Where the GPU finds the number.
    pub actual: abi::Ref<u32>,
    /// The most that it can be, by which the CPU sizes the dispatches.
    pub most: u32,
}

impl MaskLength {
    /// One bit for each visible sprite.
    pub fn of_visible(pass: &PassContext<'_>) -> Self {
        Self { actual: pass.item_count(DeviceList::Visible), most: pass.list_capacity }
    }
}

/// Writes the indices of the mask's set bits to `into`, in order, and makes their number the length of `list`.
pub fn compact(frame: &FrameContext<'_>, pass: &PassContext<'_>, bits: MaskLength, list: DeviceList, into: &Buffer) {
    let args = abi::CompactArgs {
        mask: pass.scratch.mask.at(0),
        bits: bits.actual,
        tallies: pass.scratch.tallies.at(0),
        list: into.at(0),
        list_length: pass.length(list),
    };
    let words = bits.most.div_ceil(32);
    // A workgroup reads the tallies of those before it, so a lone one needs none.
    if words > abi::WORKGROUP {
        frame.dispatch_and_barrier(Kernel::Tally, &args, DispatchSize::Threads(words));
    }
    frame.dispatch_and_barrier(Kernel::Compact, &args, DispatchSize::Threads(words));
}
