//! Finds spare slots for a batch that is full.
//!
//! This is a packed-memory array. A *window* over the group's later slots widens until the batches in it have enough
//! spare slots between them, and those are then shared out anew. A wider window must have a greater share to spare,
//! so it leaves the narrower ones within it a surplus, and the pushes that use that up pay for its moves.

use super::batch::BatchRange;
use super::column::Move;
use super::handles::repoint_handle;
use super::owner::Owner;
use super::slab::Slab;
use super::streams::Columns;
use crate::scene::view::pick::SlotShift;
use crate::scene::{BatchId, Scene};
use crate::{abi, profile};

/// A batch that is full gets at least this many spare slots.
pub(super) const LEAST_SPARE: usize = 8;
/// When a window has to add slots to the group, it ends up with one spare slot for this many others.
pub(super) const SLOTS_PER_SPARE: usize = 4;
/// Each window is this many times as wide as the one before, and the first as the room that is wanted.
const WIDENING: usize = 4;
/// The share of spare slots that a window needs rises by one part in this many with each doubling of its width. For
/// the largest group it stays below what [`SLOTS_PER_SPARE`] gives.
const SHARE_PARTS: usize = 128;

/// A batch of a window that may grow, with the slots that lie between it and the next such batch's room.
struct Member {
    batch: u32,
    /// The first of its spare slots that it can do without. An empty batch keeps one.
    room_start: usize,
    /// How many spare slots it can do without.
    room: usize,
    /// How many slots follow its room, up to the next member's or the window's end.
    followers: usize,
}

impl Member {
    fn new(batch: u32, range: &BatchRange) -> Self {
        let room_start = range.start + range.len.max(1);
        Self { batch, room_start, room: range.spare_slots().end - room_start, followers: 0 }
    }

    fn room_end(&self) -> usize {
        self.room_start + self.room
    }
}

/// The slots from a full batch's end onwards. That batch is its first member.
struct Window {
    members: Vec<Member>,
    end: usize,
    /// The sum of its members' rooms.
    room: usize,
    /// How many of its slots are not room.
    width: usize,
}

impl Window {
    /// The window that has `width` slots besides its room, or that ends with the group.
    fn after(full: u32, width: usize, columns: &Columns, batches: &Slab<BatchRange>) -> Self {
        let first = Member::new(full, &batches[full]);
        let mut window = Self { end: first.room_end(), members: vec![first], room: 0, width: 0 };
        while window.end < columns.len() && window.width < width {
            let batch = columns.owners[window.end].as_batch().filter(|_| !columns.is_hole(window.end));
            let growable = batch.filter(|&index| batches[index].fixed_kind().is_none());
            let next = growable.map(|index| Member::new(index, &batches[index]));
            let step = next.as_ref().map_or(1, |next| next.room_start - window.end).min(width - window.width);
            window.members.last_mut().expect("a window starts with a member").followers += step;
            window.width += step;
            window.end += step;
            if let Some(next) = next.filter(|next| next.room_start == window.end) {
                window.end = next.room_end();
                window.room += next.room;
                window.members.push(next);
            }
        }
        window
    }

    /// Whether it can give `wanted` slots to its first member and keep the share that its width calls for.
    fn can_spare(&self, wanted: usize) -> bool {
        self.room >= wanted + self.width * self.width.max(1).ilog2() as usize / SHARE_PARTS
    }

    /// Gives the first member `wanted` slots of the room, and divides the rest equally. Returns the moves that this takes.
    fn share_out(&mut self, wanted: usize) -> Vec<Move> {
        let (surplus, count) = ((self.room - wanted) as u64, self.members.len() as u64);
        let mut moves = Vec::new();
        let (mut given, mut slot) = (0, self.members[0].room_start);
        for (served, member) in (1..).zip(&mut self.members) {
            let followers = member.room_end()..member.room_end() + member.followers;
            let given_with_this = wanted + (surplus * served / count) as usize;
            (member.room_start, member.room) = (slot, given_with_this - given);
            given = given_with_this;
            slot = member.room_end() + member.followers;
            if followers.start != member.room_end() {
                moves.push(Move { from: followers, to: member.room_end() });
            }
        }
        moves
    }
}

impl Scene {
    /// Gives a full batch spare slots, and moves some of the group's later slots for that.
    pub(super) fn make_spare(&mut self, batch: BatchId) {
        let range = self.batches[batch.0.index];
        let group = range.group.index();
        let columns = &mut self.groups.touch(group).columns;
        if range.slots().end == columns.len() {
            // At the group's end nothing moves, so a batch takes only a little more than it needs.
            columns.push_spare(LEAST_SPARE);
            self.batches[batch.0.index].spare = LEAST_SPARE;
            return;
        }

        let _zone = profile::zone("grow batch");
        let wanted = range.len + LEAST_SPARE;
        let mut window = Window::after(batch.0.index, wanted * WIDENING, columns, &self.batches);
        while !window.can_spare(wanted) && window.end < columns.len() {
            window = Window::after(batch.0.index, window.width * WIDENING, columns, &self.batches);
        }
        if !window.can_spare(wanted) {
            let missing = wanted + window.width / SLOTS_PER_SPARE - window.room;
            columns.push_spare(missing);
            window.room += missing;
        }

        let moves = window.share_out(wanted);
        columns.all().for_each(|column| column.apply_moves(&moves));
        Move::apply_all(&moves, &mut columns.owners);
        for slot in moves.iter().flat_map(Move::destination).filter(|&slot| !columns.is_hole(slot)) {
            repoint_handle(&mut self.sprites, &mut self.batches, columns.owners[slot], slot);
        }
        for member in &window.members {
            let range = &mut self.batches[member.batch];
            range.spare = member.room_end() - range.slots().end;
            for slot in member.room_start..member.room_end() {
                columns.states.put(slot, abi::STATE_SPARE);
                columns.owners[slot] = Owner::NONE;
            }
        }
        for pending in &mut self.picks {
            pending.note_shift(group, SlotShift::Moves(moves.clone()));
        }
    }
}
