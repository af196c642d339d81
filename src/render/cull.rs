//! View culling, and the compaction that every stage shares.

use super::Frame;
use super::kernels::{Kernel, Size};
use super::scratch::{List, Pass};
use crate::abi;
use crate::gpu::Buffer;

/// Lists the places whose sprites are in view, back to front. If `frozen`, they must be among those that were kept.
pub fn cull(frame: &Frame<'_>, pass: &Pass<'_>, frozen: bool) {
    let (mask, kept) = (pass.mask.at(0), pass.kept.at(0));
    let places = pass.record.place_count;
    frame.step(
        Kernel::Cull,
        &abi::CullArgs { pass: pass.address(), mask, kept, frozen: frozen.into(), pad: 0 },
        Size::Threads(places),
    );
    compact(frame, pass, (pass.place_count(), places), List::Visible, pass.list);
}

/// Writes the indices of the mask's set bits to `into`, in order. `bits` is where the GPU finds the mask's length,
/// and the most that it can be.
pub fn compact(frame: &Frame<'_>, pass: &Pass<'_>, bits: (abi::Ref<u32>, u32), list: List, into: &Buffer) {
    let args = abi::CompactArgs {
        mask: pass.mask.at(0),
        bits: bits.0,
        tallies: pass.tallies.at(0),
        list: into.at(0),
        list_length: pass.length(list),
    };
    let words = bits.1.div_ceil(32);
    // A workgroup reads the tallies of those before it, so a lone one needs none.
    if words > abi::WORKGROUP {
        frame.step(Kernel::Tally, &args, Size::Threads(words));
    }
    frame.step(Kernel::Compact, &args, Size::Threads(words));
}
