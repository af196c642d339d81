//! Gives each frame in flight a *frame slot*: its own staging memory, descriptor set, queries and counter readback.

use crate::gpu::FRAMES_IN_FLIGHT;

/// The number of the last frame that had each slot, or zero.
pub struct FrameSlots(Vec<u64>);

impl Default for FrameSlots {
    fn default() -> Self {
        Self(vec![0; FRAMES_IN_FLIGHT])
    }
}

impl FrameSlots {
    /// Gives frame `number` the slot that has been free the longest, or a new one if all hold frames after `finished`.
    pub fn take(&mut self, number: u64, finished: u64) -> usize {
        // A number is used again only if its frame never ran, and then neither did those after it.
        self.0.iter_mut().filter(|last| **last >= number).for_each(|last| *last = 0);
        let free = (0..self.0.len()).filter(|&slot| self.0[slot] <= finished).min_by_key(|&slot| self.0[slot]);
        let slot = free.unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(slot + 1), 0);
        self.0[slot] = number;
        slot
    }

    /// The slot of a frame that has been recorded, and whose results have not been read.
    pub fn of(&self, number: u64) -> usize {
        self.0.iter().position(|&last| last == number).expect("a frame keeps its slot until it has finished")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_take_turns_and_grow_only_when_all_are_busy() {
        let mut slots = FrameSlots::default();
        assert_eq!([slots.take(1, 0), slots.take(2, 1), slots.take(3, 1), slots.take(4, 2)], [0, 1, 0, 1]);
        assert_eq!([slots.take(5, 2), slots.take(6, 2)], [2, 3]);
        // Frames 5 and 6 never ran.
        assert_eq!([slots.take(5, 2), slots.of(3), slots.of(4), slots.of(5)], [2, 0, 1, 2]);
    }
}
