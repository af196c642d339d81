//! Batches that grow and shrink.
//!
//! A batch's sprites must stay consecutive, and keep their place among the group's others. So a batch keeps *spare*
//! slots after its sprites, which shaders take for holes and defragmenting keeps. When those run out, `spare.rs` finds more.

use super::batch::BatchRange;
use super::owner::Owner;
use super::spare::{LEAST_SPARE, SLOTS_PER_SPARE};
use super::streams::{Columns, Motion};
use crate::scene::{BatchId, Scene, Sprite};
use crate::{Error, Result, abi};
use std::ops::Range;

impl Columns {
    /// Appends spare slots.
    pub(super) fn push_spare(&mut self, count: usize) {
        let new = self.len()..self.len() + count;
        self.all().for_each(|column| new.clone().for_each(|_| column.push_zero()));
        self.owners.resize(new.end, Owner::NONE);
        self.states.edit_range(new).fill(abi::STATE_SPARE);
        self.spare += count;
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
    pub(super) fn fixed_kind(&self) -> Option<&'static str> {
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
    /// Now and then some of the group's later sprites move, and are uploaded again. The amortised cost is constant, as
    /// for a `Vec`, while the group's batches grow alike. If they are filled one after the other, it grows with the
    /// logarithm of the group's size.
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
        let enough = range.len + LEAST_SPARE + columns.live() / SLOTS_PER_SPARE;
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
}
