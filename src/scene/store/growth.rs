//! Batches that grow and shrink.
//!
//! A batch's sprites must stay consecutive, and keep their place among the group's others. So a batch keeps *spare*
//! slots after its sprites, which shaders take for holes and defragmenting keeps. Only when those run out do the
//! group's later slots move, and then by enough to pay for that.

use super::batch::BatchRange;
use super::column::{self, Insertion};
use super::handles::repoint_handle;
use super::owner::Owner;
use super::streams::{Columns, Motion};
use crate::scene::view::pick::SlotShift;
use crate::scene::{BatchId, Scene, Sprite};
use crate::{Error, Result, abi, profile};
use std::ops::Range;

/// A batch that is full gets at least this many spare slots.
const LEAST_SPARE: usize = 8;
/// A full batch makes room for itself alone if that moves no more than this many slots for each one that it gains.
const MOVES_PER_SPARE: usize = 8;
/// Otherwise the group's batches together get one spare slot for this many of the group's sprites.
const SPRITES_PER_SPARE: usize = 4;

impl Columns {
    /// Inserts spare slots. The caller repoints the handles of the slots that this moves.
    pub(super) fn insert_spare(&mut self, insertions: &[Insertion]) {
        self.all().for_each(|column| column.spread(insertions));
        column::spread(&mut self.owners, insertions, Owner::NONE);
        let mut inserted = 0;
        for &Insertion { at, count } in insertions {
            self.states.edit_range(at + inserted..at + inserted + count).fill(abi::STATE_SPARE);
            inserted += count;
        }
        self.spare += inserted;
    }

    /// Turns spare slots into holes.
    pub(super) fn release_spare(&mut self, slots: Range<usize>) {
        self.spare -= slots.len();
        self.vacate(slots);
    }

    /// Puts a sprite in a spare slot, which may still hold the values of an earlier one.
    fn fill_spare(&mut self, slot: usize, sprite: &Sprite, links: [u32; 2]) {
        self.spare -= 1;
        self.set(slot, sprite);
        self.set_figure_state(slot, Default::default());
        // These count as edited even if they stay the same: a feed may have overwritten the device's position, and
        // only edited tints are searched for a translucent one.
        self.positions.edit(slot);
        self.tints.edit(slot);
        if self.motions.is_some() || links != [0; 2] {
            let len = self.len();
            self.motions().set(len, slot, Motion { links, ..Motion::default() });
        }
    }

    /// Moves the sprite in `last` over the one in `removed`, with its animations, and makes `last` spare.
    fn swap_remove(&mut self, removed: usize, last: usize) {
        self.uncount(removed..removed + 1);
        if removed != last {
            self.all().for_each(|column| column.copy_slot(last, removed));
        }
        *self.states.edit(last) = abi::STATE_SPARE;
        self.spare += 1;
    }
}

impl BatchRange {
    /// What the batch is, if it is one whose number of sprites is not the caller's to change.
    fn fixed_kind(&self) -> Option<&'static str> {
        #[cfg(feature = "text")]
        if self.text.is_some() {
            return Some("a text");
        }
        self.emitter.map(|_| "an emitter")
    }
}

impl Scene {
    /// Adds a sprite at the end of a batch, and returns its index. It is drawn as if the batch had had it from the
    /// start, so it stays behind what was added to the group after the batch. It has the batch's parent.
    ///
    /// As for a `Vec`, the cost is amortised O(1): now and then the group's later sprites move, and are uploaded again.
    /// That happens more often the more batches share the group, so add thousands of small ones with their sprites.
    ///
    /// # Errors
    /// [`Error::Unchangeable`] for a text, an emitter, or a batch that has a compute step.
    ///
    /// ```
    /// # use throng::{Group, Scene};
    /// # let mut scene = Scene::new();
    /// # let (group, dot) = (scene.add_group(Group::new()), scene.shapes()?.disc(1.0));
    /// let units = scene.add_batch(group, [])?;
    /// for user in 0..3 {
    ///     scene.push(units, dot.user(user))?;
    /// }
    /// assert_eq!(scene.swap_remove(units, 0)?.user, 0);
    /// assert_eq!(scene.batch(units)?.get(0).map(|sprite| sprite.user), Some(2));
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn push(&mut self, batch: BatchId, sprite: Sprite) -> Result<usize> {
        let BatchRange { group, spare, .. } = self.resizable(batch)?;
        self.admit(group, &sprite)?;
        if spare == 0 {
            self.make_spare(batch);
        }
        let range = &mut self.batches[batch.0.index];
        let links = range.parent.map_or([0; 2], |parent| parent.link());
        self.groups.touch(group.index()).columns.fill_spare(range.slots().end, &sprite, links);
        range.spare -= 1;
        range.len += 1;
        Ok(range.len - 1)
    }

    /// Removes and returns the sprite at `index` of a batch. As in `Vec::swap_remove`, the batch's last sprite takes
    /// that index, and so that place in the order; it keeps its animations. The cost is amortised O(1).
    ///
    /// # Errors
    /// As for [`Self::push`], and [`Error::OutOfBounds`].
    pub fn swap_remove(&mut self, batch: BatchId, index: usize) -> Result<Sprite> {
        let BatchRange { group, start, len, .. } = self.resizable(batch)?;
        let out_of_range = || Error::OutOfBounds(format!("{index} is out of range in a batch of {len} sprites"));
        let sprite = self.batch(batch)?.get(index).ok_or_else(out_of_range)?;
        let (removed, last) = (start + index, start + len - 1);
        let columns = &mut self.groups.touch(group.index()).columns;
        columns.swap_remove(removed, last);
        for pending in &mut self.picks {
            pending.note_swap_remove(group.index(), removed, last);
        }
        self.len -= 1;
        let range = &mut self.batches[batch.0.index];
        range.len -= 1;
        range.spare += 1;

        // A batch gives back room only when it has far more than growing would give it, so that the two never alternate.
        let enough = range.len + LEAST_SPARE + columns.live() / SPRITES_PER_SPARE;
        if range.spare > 2 * enough {
            let Range { start, end } = range.spare_slots();
            columns.release_spare(start + enough..end);
            range.spare = enough;
            // This empties no further slot, but defragments the group if the new holes call for it.
            self.vacate(group.index(), 0..0);
        }
        Ok(sprite)
    }

    /// The range of a batch that may grow and shrink.
    fn resizable(&self, batch: BatchId) -> Result<BatchRange> {
        let range = self.batch_range(batch)?;
        let has_step = self.computes.iter().any(|running| running.batch == batch);
        match range.fixed_kind().or(has_step.then_some("a batch that has a compute step")) {
            Some(kind) => Err(Error::Unchangeable(format!("sprites cannot be pushed to or removed from {kind}"))),
            None => Ok(range),
        }
    }

    /// Gives a full batch spare slots, and moves the group's later slots along.
    fn make_spare(&mut self, batch: BatchId) {
        let range = self.batches[batch.0.index];
        let (group, end) = (range.group.index(), range.slots().end);
        let columns = &mut self.groups.touch(group).columns;
        let (later_slots, doubling) = (columns.len() - end, range.len + LEAST_SPARE);
        if later_slots == 0 {
            // At the group's end nothing moves, so a batch takes only a little more than it needs.
            columns.insert_spare(&[Insertion { at: end, count: LEAST_SPARE }]);
            self.batches[batch.0.index].spare = LEAST_SPARE;
            return;
        }

        let _zone = profile::zone("grow batch");
        let mut insertions = Vec::new();
        if later_slots <= MOVES_PER_SPARE * doubling {
            insertions.push(Insertion { at: end, count: doubling });
            self.batches[batch.0.index].spare = doubling;
        } else {
            // Moving so many slots must pay for more pushes, and spare the group's other batches from repeating it.
            let batches = columns.live_owners().filter_map(Owner::as_batch);
            let growable = Vec::from_iter(batches.filter(|&index| self.batches[index].fixed_kind().is_none()));
            let share = columns.live().div_ceil(SPRITES_PER_SPARE * growable.len());
            for index in growable {
                let other = &mut self.batches[index];
                let count = (share + if index == batch.0.index { doubling } else { 0 }).saturating_sub(other.spare);
                insertions.extend((count > 0).then_some(Insertion { at: other.spare_slots().end, count }));
                other.spare += count;
            }
        }
        columns.insert_spare(&insertions);
        for slot in (insertions[0].at..columns.len()).filter(|&slot| !columns.is_hole(slot)) {
            repoint_handle(&mut self.sprites, &mut self.batches, columns.owners[slot], slot);
        }
        for pending in &mut self.picks {
            for &Insertion { at, count } in insertions.iter().rev() {
                pending.note_shift(group, SlotShift::Insertion(at..at + count));
            }
        }
    }
}
