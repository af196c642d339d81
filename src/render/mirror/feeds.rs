//! Takes batches' positions from buffers of the user's.

use super::buffer::SpriteBuffer;
use crate::scene::sync::SceneSync;
use crate::{BatchId, abi};

/// Positions in a buffer of the engine's: pairs of `f32`, x and then y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Positions {
    /// The device address of the first position, a multiple of 4.
    pub address: u64,
    /// Bytes from one position to the next, a multiple of 4: 8 if nothing lies between.
    pub stride: u32,
    /// How many positions there are. A batch's further sprites keep their own positions.
    pub count: u32,
}

struct Feed {
    batch: BatchId,
    positions: Positions,
}

/// The batches whose positions come from the user's buffers.
#[derive(Default)]
pub struct Feeds {
    sources: Vec<Feed>,
    /// This frame's dispatches: one for each batch that the scene still has.
    dispatches: Vec<abi::FeedArgs>,
}

impl Feeds {
    /// Sets or removes a batch's source, and returns the one before.
    pub fn set(&mut self, batch: BatchId, from: Option<Positions>) -> Option<Positions> {
        let old = self.sources.extract_if(.., |feed| feed.batch == batch).last();
        self.sources.extend(from.map(|positions| Feed { batch, positions }));
        old.map(|feed| feed.positions)
    }

    /// The index of each fed batch's group.
    pub(super) fn groups(&self, scene: &SceneSync<'_>) -> impl Iterator<Item = u32> {
        self.sources.iter().filter_map(|feed| scene.batch(feed.batch)).map(|batch| batch.group)
    }

    /// Finds where each batch's positions lie in this frame.
    pub(super) fn locate(&mut self, scene: &SceneSync<'_>, buffer: &SpriteBuffer) {
        self.dispatches.clear();
        self.dispatches.extend(self.sources.iter().filter_map(|feed| {
            let Positions { address, stride, count } = feed.positions;
            let batch = scene.batch(feed.batch)?;
            Some(abi::FeedArgs {
                source: address.into(),
                positions: (buffer.streams(batch.group).positions + batch.slots.start as u64 * 8).into(),
                count: count.min(batch.slots.len() as u32),
                stride: stride / 4,
            })
        }));
    }

    pub fn dispatches(&self) -> &[abi::FeedArgs] {
        &self.dispatches
    }
}
