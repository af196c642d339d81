//! Turns the records of animations into live sprites, before any pass looks at them.

use super::Frame;
use super::kernels::{Kernel, Size};
use super::store::Store;
use crate::{Scene, abi};

/// How many nodes the scene has room for, and their group's index.
fn nodes(scene: &Scene) -> Option<(u32, u32)> {
    scene.nodes.group.map(|group| (scene.groups.slab[group.0.index].columns.len() as u32, group.0.index))
}

pub fn animate(frame: &Frame<'_>, store: &Store, scene: &Scene) {
    if store.animated_places() == 0 {
        return;
    }
    let mut args = store.animation(scene);
    if let Some((count, group)) = nodes(scene) {
        args.nodes = group;
        frame.step(Kernel::Animate, &abi::AnimateArgs { span_count: 0, ..args }, Size::Threads(count));
        frame.step(Kernel::Nodes, &args, Size::Threads(count));
    }
    frame.step(Kernel::Animate, &args, Size::Threads(store.animated_places()));
}
