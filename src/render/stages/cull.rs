//! View culling, and the compaction that every stage shares.

use super::animate;
use crate::abi;
use crate::gpu::{Access, Buffer};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::mirror::AnimationWork;
use crate::render::mirror::blocks::Blocks;
use crate::render::scratch::{DeviceList, PassContext, ScratchBuffers};

/// Brings the blocks up to date with this frame's upload. `pass` may be any: it only lends the scene's tables.
pub fn update_blocks(frame: &FrameContext<'_>, pass: &PassContext<'_>, blocks: &Blocks) {
    for dispatches in [&blocks.widenings, &blocks.rebuilds].into_iter().filter(|list| !list.is_empty()) {
        for args in dispatches {
            let args = abi::BoundsArgs { pass: pass.address(), ..*args };
            frame.dispatch(Kernel::Bounds, &args, DispatchSize::Threads(args.count));
        }
        frame.commands.barrier(Access::COMPUTE, Access::COMPUTE);
    }
}

/// Lists the draw indices whose sprites are in view, back to front. If `frozen`, it lists only those that the frozen
/// mask has too.
pub fn cull(frame: &FrameContext<'_>, pass: &PassContext<'_>, animation: Option<&AnimationWork>, frozen: bool) {
    let args = abi::CullArgs { frozen: frozen.into(), ..cull_args(frame, pass, animation) };
    let draw_indices = pass.record.draw_index_count;
    let kernel = if pass.record.flags & abi::PASS_LIGHTS != 0 { Kernel::CullLights } else { Kernel::Cull };
    if pass.blocks.any {
        cull_blocks(frame, pass, &args);
        if let Some(animation) = animation.filter(|_| pass.blocks.any_animated) {
            animate::animate_candidates(frame, pass, animation);
        }
        frame.dispatch_and_barrier(kernel, &args, pass.thread_per_item(DeviceList::Candidates));
    } else {
        frame.dispatch_and_barrier(kernel, &args, DispatchSize::Threads(draw_indices));
    }
    let bits = MaskLength { actual: pass.draw_index_count(), most: draw_indices };
    compact(frame, pass, bits, DeviceList::Visible, pass.scratch.list);
}

/// Sets the mask's bit for each draw index that blocks cannot rule out of a rectangle of the viewport. The pass must have
/// blocks.
pub fn mask_near(frame: &FrameContext<'_>, pass: &PassContext<'_>, animation: Option<&AnimationWork>, rect: [f32; 4]) {
    cull_blocks(frame, pass, &abi::CullArgs { rect, for_pick: 1, ..cull_args(frame, pass, animation) });
}

fn cull_blocks(frame: &FrameContext<'_>, pass: &PassContext<'_>, args: &abi::CullArgs) {
    let blocks = pass.record.draw_index_count.div_ceil(abi::BLOCK_SLOTS);
    frame.dispatch_and_barrier(Kernel::CullBlocks, args, DispatchSize::Threads(blocks));
}

/// The arguments that cull to the whole view, with the live camera alone.
fn cull_args(frame: &FrameContext<'_>, pass: &PassContext<'_>, animation: Option<&AnimationWork>) -> abi::CullArgs {
    let [width, height] = pass.record.size;
    abi::CullArgs {
        rect: [0.0, 0.0, width, height],
        pass: pass.address(),
        mask: pass.scratch.mask.at(0),
        frozen_mask: pass.scratch.frozen_mask.at(0),
        sources: animation.map(|animation| animation.args.sources).unwrap_or_default(),
        candidates: pass.scratch.side_list.at(0),
        candidate_length: pass.length(DeviceList::Candidates),
        frozen: 0,
        listed: pass.blocks.any.into(),
        frame: frame.number as u32,
        for_pick: 0,
    }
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
    let ScratchBuffers { mask, tallies, .. } = pass.scratch;
    compact_mask(frame, Compaction { mask, bits, tallies, list: into, length: pass.length(list) });
}

/// A mask whose set bits are to be listed, and the memory in which that is done.
pub struct Compaction<'a> {
    pub mask: &'a Buffer,
    pub bits: MaskLength,
    pub tallies: &'a Buffer,
    pub list: &'a Buffer,
    pub length: abi::Mut<abi::Length>,
}

/// As [`compact`], for any mask.
pub fn compact_mask(frame: &FrameContext<'_>, Compaction { mask, bits, tallies, list, length }: Compaction<'_>) {
    let args = abi::CompactArgs {
        mask: mask.at(0),
        bits: bits.actual,
        tallies: tallies.at(0),
        list: list.at(0),
        list_length: length,
    };
    let words = bits.most.div_ceil(32);
    // A workgroup reads the tallies of those before it, so a lone one needs none.
    if words > abi::WORKGROUP {
        frame.dispatch_and_barrier(Kernel::Tally, &args, DispatchSize::Threads(words));
    }
    frame.dispatch_and_barrier(Kernel::Compact, &args, DispatchSize::Threads(words));
}
