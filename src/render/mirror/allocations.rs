//! Where each stream and table lies in the sprite buffer, and how it gets there.

use super::heap::{Heap, WordRange};
use super::upload::Upload;
use crate::gpu::Buffer;
use crate::render::context::FrameContext;
use crate::scene::sync::{LiveMask, MaybeColumn, Words};
use crate::{Result, abi};

/// Where one stream or table lies on the device, and where this frame puts it.
#[derive(Clone, Copy, Default)]
pub struct Allocation {
    now: WordRange,
    next: WordRange,
}

impl Allocation {
    /// Its device address from this frame on.
    pub fn address(&self, buffer: Option<&Buffer>) -> u64 {
        buffer.map_or(0, |buffer| buffer.at(self.next.start * 4))
    }
}

/// What an allocation holds.
pub enum AllocationContent<'a> {
    /// A copy of a column, or nothing if the column does not exist.
    Column(MaybeColumn<'a>),
    /// This many words that the device writes anew in each frame.
    DeviceOnly(u64),
}

/// The allocations of one group, or of some tables, with what each holds.
pub struct AllocationSet<'a, 'c> {
    pub members: &'a mut dyn Iterator<Item = (&'c mut Allocation, AllocationContent<'c>)>,
    /// How many slots each column keeps room for.
    pub reserved: usize,
    /// The defragmentation that the device has yet to repeat on each column.
    pub defragmented: Option<&'c LiveMask>,
}

impl AllocationSet<'_, '_> {
    /// Finds a new range for each member that has outgrown its own, has shrunk far, or is to be defragmented.
    pub fn find_ranges(self, heap: &mut Heap) {
        for (allocation, content) in self.members {
            let needed = match content {
                AllocationContent::Column(None) => 0,
                AllocationContent::Column(Some(column)) => {
                    let Words { words, width, .. } = column.words();
                    words.len().max(self.reserved * width) as u64
                }
                AllocationContent::DeviceOnly(words) => words,
            };
            let capacity = allocation.now.words;
            let size = if needed > capacity {
                needed.max(capacity + capacity / 4)
            } else if needed * 4 < capacity {
                needed * 2
            } else if self.defragmented.is_some() {
                capacity
            } else {
                continue;
            };
            heap.give(allocation.now);
            allocation.next = heap.take(size);
        }
    }

    /// Gives each member a range of the same size in a new heap.
    pub fn move_to(self, heap: &mut Heap) {
        self.members.for_each(|(allocation, _)| allocation.next = heap.take(allocation.next.words));
    }

    /// Carries each column from its range in `old` to its next one in `new`, and sends what the device lacks of it.
    pub fn transfer(self, frame: &mut FrameContext<'_>, upload: &mut Upload, old: &Buffer, new: &Buffer) -> Result<()> {
        let defragment = self.defragmented.map(|live_mask| Upload::stage_defragment(frame, live_mask)).transpose()?;
        for (allocation, content) in self.members {
            let (from, to) = (std::mem::replace(&mut allocation.now, allocation.next), allocation.next);
            let AllocationContent::Column(Some(column)) = content else { continue };
            let Words { words, width, dirty } = column.words();
            match defragment {
                _ if dirty.synced() == 0 => {}
                Some(args) => {
                    let (source, target) = (old.at(from.start * 4), new.at(to.start * 4));
                    upload.defragment(abi::DefragmentArgs { source, target, width: width as u32, ..args });
                }
                None if from == to && old.raw() == new.raw() => {}
                None => upload.carry(from.start, to.start, (dirty.synced() * width) as u64),
            }
            let mut result = Ok(());
            dirty.drain(words.len() / width, |slots| {
                if result.is_ok() {
                    let first = slots.start * width;
                    result = upload.write(frame, to.start + first as u64, &words[first..slots.end * width]);
                }
            });
            result?;
        }
        Ok(())
    }
}
