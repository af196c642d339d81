//! Takes batches' positions from buffers of the user's.

use super::Frame;
use super::kernels::{Kernel, Size};
use super::store::Store;
use crate::{BatchId, Scene, abi};

/// Positions in a buffer of the engine's: pairs of `f32`, x and then y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Positions {
    /// The device address of the first, a multiple of 4.
    pub address: u64,
    /// Bytes from one to the next, a multiple of 4: 8 if nothing lies between.
    pub stride: u32,
    /// How many there are. A batch's further sprites keep their own positions.
    pub count: u32,
}

pub fn feed(frame: &Frame<'_>, store: &Store, scene: &Scene, feeds: &[(BatchId, Positions)]) {
    for &(batch, Positions { address, stride, count }) in feeds {
        let Ok(run) = scene.run(batch) else { continue };
        let [positions, ..] = store.columns(run.group.0.index);
        let (positions, count) = (positions + run.slots().start as u64 * 8, count.min(run.slots().len() as u32));
        let args = abi::FeedArgs { source: address.into(), positions: positions.into(), count, stride: stride / 4 };
        frame.step(Kernel::Feed, &args, Size::Threads(count));
    }
}
