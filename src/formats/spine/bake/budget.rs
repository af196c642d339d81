//! Bounds the time and the memory that a bake takes, whatever its file asks for.

use crate::{Error, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most work for one skeleton, in units of about one pose of one bone.
const MAX_WORK: usize = 1 << 28;
/// The most that is kept, in poses of bones and slots, weights, offsets and triangles.
const MAX_ROOM: usize = 1 << 24;

/// What all threads of a bake have spent.
#[derive(Default)]
pub struct Budget {
    work: AtomicUsize,
    room: AtomicUsize,
}

fn spend(spent: &AtomicUsize, amount: usize, what: &'static str, limit: usize) -> Result<()> {
    let before = spent.fetch_add(amount.min(limit + 1), Relaxed);
    Error::check_limit(what, before.saturating_add(amount), limit)
}

impl Budget {
    pub fn spend_work(&self, amount: usize) -> Result<()> {
        spend(&self.work, amount, "poses of bones to bake", MAX_WORK)
    }

    pub fn spend_room(&self, amount: usize) -> Result<()> {
        spend(&self.room, amount, "baked poses and vertices", MAX_ROOM)
    }
}
