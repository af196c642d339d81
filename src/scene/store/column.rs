//! A `Vec` that remembers which of its values have yet to be uploaded.

use super::dirty::DirtySlots;
use super::live_mask::LiveMask;
use bytemuck::Pod;
use std::ops::Range;

/// The values of one stream of one group, or of one of the scene's tables.
pub struct Column<T> {
    values: Vec<T>,
    dirty: DirtySlots,
}

/// A column of any type as raw 32-bit words, for uploading.
pub struct Words<'a> {
    pub words: &'a [u32],
    /// How many words one slot takes.
    pub width: usize,
    pub dirty: &'a mut DirtySlots,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { values: Vec::new(), dirty: DirtySlots::default() }
    }
}

impl<T> std::ops::Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T: Pod> Column<T> {
    pub fn zeroed(len: usize) -> Self {
        Self { values: bytemuck::zeroed_vec(len), dirty: DirtySlots::default() }
    }

    /// How many leading slots the device holds.
    pub fn synced(&self) -> usize {
        self.dirty.synced()
    }

    /// Ranges that cover every slot that was added or edited since the last upload.
    pub fn pending(&self) -> impl Iterator<Item = Range<usize>> {
        self.dirty.pending(self.len())
    }

    #[inline]
    pub fn push(&mut self, value: T) {
        super::reserve::push(&mut self.values, value);
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) {
        self.values.extend(values);
    }

    #[inline]
    pub fn edit(&mut self, slot: usize) -> &mut T {
        self.dirty.mark(slot);
        &mut self.values[slot]
    }

    pub fn edit_range(&mut self, slots: Range<usize>) -> &mut [T] {
        self.dirty.mark_range(slots.clone());
        &mut self.values[slots]
    }

    /// Writes a slot, growing the column to reach it. Writing what is there already uploads nothing.
    pub fn put(&mut self, slot: usize, value: T) {
        if slot >= self.len() {
            self.values.resize(slot + 1, T::zeroed());
        }
        if bytemuck::bytes_of(&self.values[slot]) != bytemuck::bytes_of(&value) {
            *self.edit(slot) = value;
        }
    }
}

/// Consecutive slots that move within their group.
#[derive(Clone)]
pub struct Move {
    pub from: Range<usize>,
    /// Where the first of them goes.
    pub to: usize,
}

impl Move {
    pub fn destination(&self) -> Range<usize> {
        self.to..self.to + self.from.len()
    }

    /// Makes moves that are listed in the order of their slots, and keep that order.
    pub fn apply_all<T: Copy>(moves: &[Self], values: &mut [T]) {
        let backward = moves.iter().filter(|run| run.to < run.from.start);
        let forward = moves.iter().rev().filter(|run| run.to > run.from.start);
        backward.chain(forward).for_each(|run| values.copy_within(run.from.clone(), run.to));
    }
}

/// The operations that are the same for columns of every element type.
pub trait AnyColumn: Send {
    fn reserve(&mut self, more: usize);
    fn push_zero(&mut self);
    /// Inserts copies of a slot directly after that slot.
    #[cfg(feature = "text")]
    fn repeat(&mut self, slot: usize, copies: usize);
    /// See [`Move::apply_all`].
    fn apply_moves(&mut self, moves: &[Move]);
    fn copy_slot(&mut self, from: usize, to: usize);
    fn truncate(&mut self, len: usize);
    /// Drops the slots that are not live. Memory is given back if the capacity is far over `room` slots.
    fn defragment(&mut self, live_mask: &LiveMask, room: usize);
    fn words(&mut self) -> Words<'_>;
}

impl<T: Pod + Send> AnyColumn for Column<T> {
    fn reserve(&mut self, more: usize) {
        super::reserve::reserve(&mut self.values, more);
    }

    fn push_zero(&mut self) {
        self.push(T::zeroed());
    }

    #[cfg(feature = "text")]
    fn repeat(&mut self, slot: usize, copies: usize) {
        self.values.splice(slot..slot, std::iter::repeat_n(self.values[slot], copies));
        self.dirty.mark_range(slot..self.values.len());
    }

    fn apply_moves(&mut self, moves: &[Move]) {
        Move::apply_all(moves, &mut self.values);
        moves.iter().for_each(|run| self.dirty.mark_range(run.destination()));
    }

    fn copy_slot(&mut self, from: usize, to: usize) {
        *self.edit(to) = self.values[from];
    }

    fn truncate(&mut self, len: usize) {
        self.values.truncate(len);
        self.dirty.truncate(len);
    }

    fn defragment(&mut self, live_mask: &LiveMask, room: usize) {
        live_mask.defragment(&mut self.values);
        self.dirty.defragment(live_mask);
        if self.values.capacity() > room * 4 {
            self.values.shrink_to(room * 2);
        }
    }

    fn words(&mut self) -> Words<'_> {
        const { assert!(align_of::<T>() >= 4) };
        Words { words: bytemuck::cast_slice(&self.values), width: size_of::<T>() / 4, dirty: &mut self.dirty }
    }
}
