//! Which slots of a column the device does not have yet.

use super::live_mask::{LiveMask, set_bits};
use std::ops::Range;

/// When this many of 64 slots are edited, all 64 go as one range: that is fewer bytes than listing each with its
/// address, or not many more, and much less work.
const DENSE: u32 = 16;

/// The slots of a column that have to be uploaded. Edits are marked in a two-level bit set, so that finding a few among
/// millions of slots is quick.
#[derive(Default)]
pub struct DirtySlots {
    /// The slots from this one on are new, and need no marks.
    synced: usize,
    /// One bit for each slot, set if the slot was edited.
    words: Vec<u64>,
    /// One bit for each element of `words`, set if that element may have marks.
    summary: Vec<u64>,
}

impl DirtySlots {
    /// How many leading slots the device holds, edited since or not.
    pub fn synced(&self) -> usize {
        self.synced
    }

    #[inline]
    fn mark_bits(&mut self, word: usize, bits: u64) {
        if let Some(marks) = self.words.get_mut(word) {
            *marks |= bits;
            self.summary[word / 64] |= 1 << (word % 64);
        }
    }

    #[inline]
    pub fn mark(&mut self, slot: usize) {
        self.mark_bits(slot / 64, 1 << (slot % 64));
    }

    pub fn mark_range(&mut self, slots: Range<usize>) {
        let mut at = slots.start;
        let end = slots.end.min(self.synced);
        while at < end {
            let count = (64 - at % 64).min(end - at);
            self.mark_bits(at / 64, u64::MAX >> (64 - count) << (at % 64));
            at += count;
        }
    }

    /// Declares that the device holds no more than `len` slots.
    pub fn truncate(&mut self, len: usize) {
        self.synced = self.synced.min(len);
    }

    /// Moves the marks as a defragmentation moves their slots.
    pub fn defragment(&mut self, live_mask: &LiveMask) {
        for word in 0..self.words.len() {
            for slot in set_bits(std::mem::take(&mut self.words[word])).map(|bit| word * 64 + bit) {
                if slot < self.synced && live_mask.contains(slot) {
                    self.mark(live_mask.before(slot));
                }
            }
        }
        self.synced = live_mask.before(self.synced);
    }

    /// The indices of the elements of `words` that may have marks.
    fn marked_words(&self) -> impl Iterator<Item = usize> {
        self.summary.iter().enumerate().flat_map(|(high, &bits)| set_bits(bits).map(move |low| high * 64 + low))
    }

    /// The slots that the device holds and that have been edited since, in order.
    pub fn edited(&self) -> impl Iterator<Item = usize> {
        let marked = self.marked_words().flat_map(|word| set_bits(self.words[word]).map(move |bit| word * 64 + bit));
        marked.take_while(|&slot| slot < self.synced)
    }

    /// At least as many as [`Self::edited`] gives, and quicker to find.
    pub fn marks(&self) -> usize {
        self.marked_words().map(|word| self.words[word].count_ones() as usize).sum()
    }

    /// Ranges that cover every new or edited slot of a column of `len` slots. They may include some unchanged slots.
    pub fn pending(&self, len: usize) -> impl Iterator<Item = Range<usize>> {
        let edited = self.marked_words().filter(|&word| self.words[word] != 0).map(|word| {
            let marks = self.words[word];
            word * 64 + marks.trailing_zeros() as usize..word * 64 + marks.ilog2() as usize + 1
        });
        let added = std::iter::once(self.synced..len);
        edited.chain(added).map(move |slots| slots.start.min(len)..slots.end.min(len))
    }

    /// Passes to `send`, in order, ranges that cover every new or edited slot of a column of `len` slots, and counts
    /// those slots as uploaded.
    pub fn drain(&mut self, len: usize, mut send: impl FnMut(Range<usize>)) {
        // Ranges that touch are joined here before they are sent.
        let mut joined = 0..0;
        let mut extend = |next: Range<usize>| {
            if next.is_empty() {
                return;
            }
            if next.start == joined.end {
                joined.end = next.end;
            } else if joined.is_empty() {
                joined = next;
            } else {
                send(std::mem::replace(&mut joined, next));
            }
        };
        for (high, summary) in self.summary.iter_mut().enumerate() {
            for word in set_bits(std::mem::take(summary)).map(|low| high * 64 + low) {
                let marks = std::mem::take(&mut self.words[word]);
                let first = word * 64;
                if marks.count_ones() >= DENSE {
                    extend(first..self.synced.min(first + 64));
                } else {
                    for bit in set_bits(marks) {
                        extend(first + bit..self.synced.min(first + bit + 1));
                    }
                }
            }
        }
        extend(self.synced..len);
        if !joined.is_empty() {
            send(joined);
        }
        self.synced = len;
        self.words.resize(len.div_ceil(64), 0);
        self.summary.resize(len.div_ceil(64 * 64), 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drained(dirty: &mut DirtySlots, len: usize) -> Vec<(usize, usize)> {
        let mut ranges = Vec::new();
        dirty.drain(len, |range| ranges.push((range.start, range.end)));
        ranges
    }

    #[test]
    fn only_edited_and_new_slots_are_sent() {
        let mut dirty = DirtySlots::default();
        assert_eq!(drained(&mut dirty, 10_000), [(0, 10_000)]);
        assert_eq!(drained(&mut dirty, 10_000), []);
        for slot in [5, 6, 9_000, 9_999, 10_003] {
            dirty.mark(slot);
        }
        dirty.mark_range(128..322);
        assert_eq!(drained(&mut dirty, 10_010), [(5, 7), (128, 322), (9_000, 9_001), (9_999, 10_010)]);
    }

    #[test]
    fn marks_follow_their_slots_through_a_defragmentation() {
        let mut dirty = DirtySlots::default();
        drained(&mut dirty, 200);
        for slot in [3, 4, 150] {
            dirty.mark(slot);
        }
        dirty.defragment(&LiveMask::of(&Vec::from_iter(0..220), |slot| slot % 2 == 0));
        assert_eq!(drained(&mut dirty, 110), [(2, 3), (75, 76), (100, 110)]);
    }
}
