//! Things that remove themselves.

use super::{Handle, time};
use crate::{Error, Result, Scene};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

#[derive(Default)]
pub struct Lifetimes {
    /// The tick at which each ends. The queue also holds ends that were replaced.
    ends: HashMap<Handle, u64>,
    queue: BinaryHeap<Reverse<(u64, Handle)>>,
}

impl Scene {
    /// Has a sprite, batch or node removed before the first frame whose clock is this many seconds later, in place of
    /// any earlier such order. Setting the clock back does not bring it back.
    pub fn remove_after(&mut self, handle: impl Into<Handle>, seconds: f32) -> Result<()> {
        let (handle, end) =
            (handle.into(), time::after(self.ticks(), "a lifetime", if seconds < 0.0 { 0.0 } else { seconds })?);
        if !self.has(handle) {
            return Err(Error::Stale("sprite, batch or node"));
        }
        let mut lifetimes = std::mem::take(&mut self.lifetimes);
        // What was removed by other means, or given a new end, is dropped when the queue is full.
        if lifetimes.queue.len() == lifetimes.queue.capacity() {
            lifetimes.ends.retain(|&handle, _| self.has(handle));
            lifetimes.queue.retain(|Reverse((end, handle))| lifetimes.ends.get(handle) == Some(end));
            lifetimes.queue.reserve(lifetimes.queue.len());
        }
        if lifetimes.ends.insert(handle, end) != Some(end) {
            lifetimes.queue.push(Reverse((end, handle)));
        }
        self.lifetimes = lifetimes;
        Ok(())
    }

    /// Removes all whose time has come.
    pub(in crate::scene) fn expire(&mut self) {
        let now = self.ticks();
        while let Some(&Reverse((end, handle))) = self.lifetimes.queue.peek().filter(|first| first.0.0 <= now) {
            self.lifetimes.queue.pop();
            if self.lifetimes.ends.get(&handle) == Some(&end) {
                self.lifetimes.ends.remove(&handle);
                // It may have been removed already.
                _ = self.remove_any(handle);
            }
        }
    }
}
