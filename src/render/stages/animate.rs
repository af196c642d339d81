//! Turns the records of animations into live sprites, before any pass looks at them.

use crate::abi;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::mirror::AnimationWork;

/// Copies batches' positions from the user's buffers.
pub fn feed(frame: &FrameContext<'_>, feeds: &[abi::FeedArgs]) {
    for args in feeds {
        frame.dispatch_and_barrier(Kernel::Feed, args, DispatchSize::Threads(args.count));
    }
}

/// Animates the nodes, gives each what it inherits, and then animates the sprites.
pub fn animate(frame: &FrameContext<'_>, AnimationWork { args, node_slots, sprite_slots }: &AnimationWork) {
    if let Some(nodes) = node_slots.map(DispatchSize::Threads) {
        frame.dispatch_and_barrier(Kernel::Animate, &abi::AnimateArgs { range_count: 0, ..*args }, nodes);
        frame.dispatch_and_barrier(Kernel::Nodes, args, nodes);
    }
    frame.dispatch_and_barrier(Kernel::Animate, args, DispatchSize::Threads(*sprite_slots));
}
