//! Picking: asking the device which sprites are at a position on the screen.

use crate::scene::store::column::Move;
use crate::scene::store::groups::{GroupEntry, Groups};
use crate::scene::store::live_mask::LiveMask;
use crate::scene::{BatchId, GroupId, Scene, Selection, SpriteId};
use crate::{Error, Result};
use glam::Vec2;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// A question about which sprites the next frame draws at a position, for [`Scene::pick`]. Positions are in
/// pixels of the screen, whichever pass draws there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub(crate) corner: Vec2,
    pub(crate) opposite: Option<Vec2>,
    pub(crate) alpha: f32,
    pub(crate) pass: Option<usize>,
}

impl Pick {
    /// Asks for the top sprite that covers this pixel by a tenth or more, after its tint and material.
    pub fn at(pixel: impl Into<Vec2>) -> Self {
        Self { corner: pixel.into(), opposite: None, alpha: 0.1, pass: None }
    }

    /// Asks for all sprites whose rectangles reach into the rectangle with these opposite corners, even those that are
    /// behind others.
    pub fn within(corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        let corner = corner.into();
        let opposite = opposite.into();
        Self { opposite: Some(corner.max(opposite)), ..Self::at(corner.min(opposite)) }
    }

    builders! {
        /// Sets how much of the pixel a sprite must cover, from 0 to 1. With 0, its whole rectangle counts.
        alpha(least: f32) => alpha = least;
        /// Asks only the pass at this index. Positions are then in pixels of that pass's target, which may be a
        /// texture.
        pass(index: usize) => pass = Some(index);
    }

    /// Asks only about these groups. The pick looks through the sprites of all others.
    pub fn only(self, groups: impl IntoIterator<Item = GroupId>) -> GroupPick {
        GroupPick { pick: self, groups: Selection::Only(groups.into_iter().collect()) }
    }

    /// Looks through the sprites of these groups, such as fog or a cursor.
    pub fn except(self, groups: impl IntoIterator<Item = GroupId>) -> GroupPick {
        GroupPick { pick: self, groups: Selection::Except(groups.into_iter().collect()) }
    }
}

/// A [`Pick`] that is limited to some groups, from [`Pick::only`] or [`Pick::except`].
#[derive(Clone, Debug, PartialEq)]
pub struct GroupPick {
    pick: Pick,
    groups: Selection,
}

impl From<Pick> for GroupPick {
    fn from(pick: Pick) -> Self {
        Self { pick, groups: Selection::All }
    }
}

/// Identifies the sprite of a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Found {
    /// A sprite that has a handle of its own.
    Sprite(SpriteId),
    /// The sprite at this index of a batch.
    InBatch(BatchId, usize),
}

/// A sprite that a [`Pick`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Which sprite was found.
    pub found: Found,
    /// The sprite's group.
    pub group: GroupId,
    /// The sprite's [`user`](crate::Sprite::user) value.
    pub user: u64,
}

/// A [`Pick`] that has been asked, and whose answer arrives from the device after the next frame. [`Scene::picked`]
/// reads the answer. The default one never has an answer.
#[derive(Clone, Debug, Default)]
pub struct Picking(Arc<OnceLock<Vec<Hit>>>);

/// The cell in which a renderer answers a pick: a group's index and a slot for each hit, as they were in that
/// frame.
pub type PickAnswer = Arc<OnceLock<Vec<[u32; 2]>>>;

/// A pick whose hits have not been turned into handles yet.
pub struct PendingPick {
    pub pick: Pick,
    groups: Selection,
    picking: Picking,
    /// `None` until a frame has taken the pick.
    sent: Option<SentPick>,
    /// How slots have moved since a frame took the pick.
    shifts: Vec<GroupShift>,
}

/// What is noted of a pick when a frame takes it.
struct SentPick {
    answer: PickAnswer,
    /// The serial of the latest group. A later group may have taken the index of one that the answer names.
    last_serial: u64,
}

struct GroupShift {
    /// The index of the group whose slots moved.
    group: u32,
    shift: SlotShift,
}

impl PendingPick {
    pub fn is_sent(&self) -> bool {
        self.sent.is_some()
    }

    /// One bit for each group index, which is set if the pick asks about that group.
    pub fn group_mask(&self, groups: &Groups) -> Vec<u32> {
        let is_only = matches!(self.groups, Selection::Only(_));
        let mut mask = vec![if is_only { 0 } else { u32::MAX }; groups.slab.extent() / 32 + 1];
        // The index of a group that was removed since the pick was asked may be another's by now.
        for index in self.groups.listed().iter().filter(|&&id| groups.get(id).is_ok()).map(|id| id.index()) {
            let (word, bit) = (&mut mask[index as usize / 32], 1 << (index % 32));
            *word = if is_only { *word | bit } else { *word & !bit };
        }
        mask
    }

    /// Notes that a frame will fill `answer`. `last_serial` is the serial of the scene's latest group.
    pub fn mark_sent(&mut self, answer: PickAnswer, last_serial: u64) {
        self.sent = Some(SentPick { answer, last_serial });
        self.shifts.clear();
    }

    /// Gives up on the frame that took the pick, so that the next frame takes it again.
    pub fn mark_unsent(&mut self) {
        self.sent = None;
    }

    /// Notes that slots have moved in the group at this index.
    pub fn note_shift(&mut self, group: u32, shift: SlotShift) {
        if self.is_sent() {
            self.shifts.push(GroupShift { group, shift });
        }
    }

    /// Notes that the sprite in the slot `last` of the group at this index has taken the place of the one in `removed`.
    pub fn note_swap_remove(&mut self, group: u32, removed: usize, last: usize) {
        // Removals in a row make one shift, so that a hit costs the same however many there were.
        match self.shifts.iter_mut().rfind(|moved| moved.group == group) {
            Some(GroupShift { shift: SlotShift::SwapRemovals(removals), .. }) => removals.add(removed, last),
            _ => {
                let mut removals = SwapRemovals::default();
                removals.add(removed, last);
                self.note_shift(group, SlotShift::SwapRemovals(removals));
            }
        }
    }

    /// Where a slot of the answer is now, or `None` if its sprite has gone.
    fn current_slot(&self, group: u32, slot: usize) -> Option<usize> {
        let mut shifts = self.shifts.iter().filter(|moved| moved.group == group);
        shifts.try_fold(slot, |slot, moved| moved.shift.apply(slot))
    }
}

/// A change that gives the slots of a group other indices.
pub enum SlotShift {
    Defragment(LiveMask),
    /// These moves were made, as a batch or a text grew.
    Moves(Vec<Move>),
    SwapRemovals(SwapRemovals),
}

/// What removals from batches have done to a group's slots. A slot that neither table has is as it was.
#[derive(Default)]
pub struct SwapRemovals {
    /// Where the sprite that was in a slot is now, or `None` if it has gone.
    destinations: HashMap<usize, Option<usize>>,
    /// Where the sprite that is in a slot was, or `None` if it is new or there is none.
    origins: HashMap<usize, Option<usize>>,
}

impl SwapRemovals {
    fn add(&mut self, removed: usize, last: usize) {
        let [gone, moved] = [removed, last].map(|slot| self.origins.get(&slot).copied().unwrap_or(Some(slot)));
        // If the last sprite is the removed one, the later of each two entries counts.
        self.destinations.extend(moved.map(|origin| (origin, Some(removed))));
        self.destinations.extend(gone.map(|origin| (origin, None)));
        self.origins.extend([(removed, moved), (last, None)]);
    }
}

impl SlotShift {
    /// A slot's index after the change, or `None` if the slot was dropped.
    fn apply(&self, slot: usize) -> Option<usize> {
        match self {
            Self::Defragment(mask) => (slot < mask.slots && mask.contains(slot)).then(|| mask.before(slot)),
            Self::Moves(moves) => {
                let run = moves.get(moves.partition_point(|run| run.from.end <= slot));
                Some(run.filter(|run| run.from.contains(&slot)).map_or(slot, |run| run.to + slot - run.from.start))
            }
            Self::SwapRemovals(removals) => removals.destinations.get(&slot).copied().unwrap_or(Some(slot)),
        }
    }
}

/// The previous hit of an answer. Only a batch's first slot has an owner, so a hit searches backwards for its
/// handle, and this keeps the hits of one batch from repeating that search.
struct PreviousHit {
    group: u32,
    slot: usize,
    /// The nearest slot at or before `slot` that has a handle.
    owned_slot: usize,
}

impl Scene {
    /// Asks a question that the next frame answers, without anything waiting for the device. Sprites from
    /// [`Self::add_once`] are never found.
    ///
    /// ```
    /// # use throng::{Camera, Found, Group, Headless, Pick, Scene};
    /// # let (mut scene, mut headless) = (Scene::new(), Headless::new([16, 16])?);
    /// # let (group, disc) = (scene.add_group(Group::new()), scene.shapes()?.disc(6.0));
    /// let ball = scene.add(group, disc.at([8.0, 8.0]).user(42))?;
    /// let picking = scene.pick(Pick::at([9.0, 7.0]))?;
    /// headless.draw(&mut scene, &Camera::new([16, 16]))?;
    /// headless.finish()?;
    /// let hits = scene.picked(&picking).expect("the frame has finished");
    /// assert_eq!((hits[0].found, hits[0].user), (Found::Sprite(ball), 42));
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn pick(&mut self, pick: impl Into<GroupPick>) -> Result<Picking> {
        let GroupPick { pick, groups } = pick.into();
        groups.listed().iter().try_for_each(|&group| self.groups.get(group).map(drop))?;
        let is_finite = pick.corner.is_finite() && pick.opposite.is_none_or(Vec2::is_finite);
        if !is_finite || !(0.0..=1.0).contains(&pick.alpha) {
            return Err(Error::Value(format!("a pick needs finite places and an alpha from 0 to 1, not {pick:?}")));
        }
        if let Some(index) = pick.pass.filter(|&index| index >= self.passes.len().max(1)) {
            return Err(Error::OutOfBounds(format!("a pick asks pass {index}, which the scene does not have")));
        }
        let picking = Picking::default();
        self.picks.push(PendingPick { pick, groups, picking: picking.clone(), sent: None, shifts: Vec::new() });
        Ok(picking)
    }

    /// The sprites that a pick found, or `None` until the renderer has seen its frame finish. They are listed by group,
    /// in creation order, without those that have been removed or regrouped since that frame.
    pub fn picked<'a>(&self, picking: &'a Picking) -> Option<&'a [Hit]> {
        if let Some(pending) = self.picks.iter().find(|pending| Arc::ptr_eq(&pending.picking.0, &picking.0)) {
            self.resolve(pending);
        }
        picking.0.get().map(Vec::as_slice)
    }

    /// Turns the slots that a frame found into handles, if that frame has finished.
    fn resolve(&self, pending: &PendingPick) {
        let Some(sent) = &pending.sent else { return };
        let Some(slots) = sent.answer.get().filter(|_| pending.picking.0.get().is_none()) else { return };
        let current = |&[group, slot]: &[u32; 2]| Some((group, pending.current_slot(group, slot as usize)?));
        let mut slots = Vec::from_iter(slots.iter().filter_map(current));
        // Removing a sprite from a batch can change the order of the others.
        slots.sort_unstable();
        let mut previous = PreviousHit { group: u32::MAX, slot: 0, owned_slot: 0 };
        let hit = |(group, slot): (u32, usize)| {
            let GroupEntry { serial, columns, .. } = &self.groups.slab[group];
            if *serial > sent.last_serial || slot >= columns.len() || !columns.is_alive(slot) {
                return None;
            }
            let searched_to = if previous.group == group { previous.slot } else { 0 };
            let has_handle = |&at: &usize| columns.owners[at].as_sprite().or(columns.owners[at].as_batch()).is_some();
            let owned_slot = (searched_to..=slot).rfind(has_handle).unwrap_or(previous.owned_slot);
            previous = PreviousHit { group, slot, owned_slot };
            let owner = columns.owners[owned_slot];
            let found = match owner.as_sprite() {
                Some(index) => Found::Sprite(SpriteId(self.sprites.key(index))),
                None => Found::InBatch(BatchId(self.batches.key(owner.as_batch()?)), slot - owned_slot),
            };
            Some(Hit { found, group: GroupId(self.groups.slab.key(group)), user: columns.get(slot).user })
        };
        let mut hits = Vec::from_iter(slots.into_iter().filter_map(hit));
        // A group may have the index of an earlier one that was removed.
        hits.sort_by_key(|hit| self.groups.slab[hit.group.index()].serial);
        pending.picking.0.get_or_init(|| hits);
    }

    /// Forgets the picks that are answered, or that nobody waits for.
    pub(in crate::scene) fn tidy_picks(&mut self) {
        self.picks.retain(|pending| Arc::strong_count(&pending.picking.0) > 1);
        for pending in &self.picks {
            self.resolve(pending);
        }
        self.picks.retain(|pending| pending.picking.0.get().is_none());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_removals_is_one_shift_that_follows_each_sprite() {
        let (pick, groups) = (Pick::at([0.0; 2]), Selection::All);
        let mut pending = PendingPick { pick, groups, picking: Picking::default(), sent: None, shifts: Vec::new() };
        pending.mark_sent(PickAnswer::default(), 1);
        let (mut random, mut origins) = (fastrand::Rng::with_seed(1), Vec::from_iter((0..40).map(Some)));
        for _ in 0..60 {
            let removed = random.usize(..origins.len());
            pending.note_swap_remove(0, removed, origins.len() - 1);
            origins.swap_remove(removed);
            origins.extend(random.bool().then_some(None));
            for slot in 0..40 {
                assert_eq!(pending.current_slot(0, slot), origins.iter().position(|&origin| origin == Some(slot)));
            }
        }
        assert_eq!(pending.shifts.len(), 1);
    }
}
