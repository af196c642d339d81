//! Turns the records of animations into live sprites.

use crate::abi;
use crate::gpu::Access;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::mirror::AnimationWork;
use crate::render::scratch::{DeviceList, PassContext};

/// Copies batches' positions from the user's buffers.
pub fn feed(frame: &FrameContext<'_>, feeds: &[abi::FeedArgs]) {
    for args in feeds {
        frame.dispatch_and_barrier(Kernel::Feed, args, DispatchSize::Threads(args.count));
    }
}

/// Animates the nodes, gives each what it inherits, and then animates the sprites of groups without blocks.
pub fn animate(frame: &FrameContext<'_>, animation: &AnimationWork) {
    let AnimationWork { args, node_slots, sprite_slots, .. } = animation;
    if let Some(nodes) = node_slots.map(DispatchSize::Threads) {
        frame.dispatch_and_barrier(Kernel::Animate, &abi::AnimateArgs { range_count: 0, ..*args }, nodes);
        if animation.has_sockets {
            frame.dispatch_and_barrier(Kernel::Sockets, args, nodes);
        }
        frame.dispatch_and_barrier(Kernel::Nodes, args, nodes);
    }
    if *sprite_slots > 0 {
        animate_sprites(frame, animation, args, DispatchSize::Threads(*sprite_slots));
    }
}

/// Animates those sprites of groups with blocks that a pass may see.
pub fn animate_candidates(frame: &FrameContext<'_>, pass: &PassContext<'_>, animation: &AnimationWork) {
    let args = abi::AnimateArgs {
        ranges: pass.record.ranges,
        range_count: pass.record.range_count,
        candidates: pass.scratch.side_list.at(0),
        candidate_count: pass.item_count(DeviceList::Candidates),
        listed: 1,
        ..animation.args
    };
    animate_sprites(frame, animation, &args, pass.thread_per_item(DeviceList::Candidates));
}

fn animate_sprites(frame: &FrameContext<'_>, work: &AnimationWork, args: &abi::AnimateArgs, size: DispatchSize<'_>) {
    frame.dispatch_and_barrier(Kernel::Animate, args, size);
    if work.tweens_data {
        frame.dispatch(Kernel::AnimateData, args, size);
        // A stack's data is read for each pixel.
        frame.commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::SHADING);
    }
}
