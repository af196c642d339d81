//! Sprites, batches and nodes that are removed when the clock reaches a given time.

use super::time;
use crate::scene::{Handle, Scene};
use crate::{Error, Result};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// One scheduled removal. The derived order puts the earliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Expiry {
    tick: u64,
    handle: Handle,
}

/// The scene's scheduled removals.
#[derive(Default)]
pub struct Lifetimes {
    /// The tick at which each handle is to be removed.
    ends: HashMap<Handle, u64>,
    /// The removals in order of time. One that disagrees with `ends` has been replaced, and is ignored.
    queue: BinaryHeap<Reverse<Expiry>>,
}

impl Scene {
    /// Removes a sprite, batch or node before the first frame whose clock is this many seconds later than now. This
    /// replaces any earlier call for the same handle. Setting the clock back does not undo a removal.
    pub fn remove_after(&mut self, handle: impl Into<Handle>, seconds: f32) -> Result<()> {
        let handle = handle.into();
        let end = time::after(self.ticks(), "a lifetime", if seconds < 0.0 { 0.0 } else { seconds })?;
        if !self.has(handle) {
            return Err(Error::Stale("sprite, batch or node"));
        }
        let mut lifetimes = std::mem::take(&mut self.lifetimes);
        // What was removed by other means, or given a new end, is dropped when the queue is full.
        if lifetimes.queue.len() == lifetimes.queue.capacity() {
            lifetimes.ends.retain(|&handle, _| self.has(handle));
            lifetimes.queue.retain(|Reverse(expiry)| lifetimes.ends.get(&expiry.handle) == Some(&expiry.tick));
            lifetimes.queue.reserve(lifetimes.queue.len());
        }
        if lifetimes.ends.insert(handle, end) != Some(end) {
            lifetimes.queue.push(Reverse(Expiry { tick: end, handle }));
        }
        self.lifetimes = lifetimes;
        Ok(())
    }

    /// Removes everything whose lifetime has ended by the scene's clock.
    pub fn expire(&mut self) {
        let now = self.ticks();
        while let Some(&Reverse(Expiry { tick, handle })) = self.lifetimes.queue.peek()
            && tick <= now
        {
            self.lifetimes.queue.pop();
            if self.lifetimes.ends.get(&handle) == Some(&tick) {
                self.lifetimes.ends.remove(&handle);
                // The caller may have removed it already, which is no error.
                _ = self.remove_any(handle);
            }
        }
    }
}
