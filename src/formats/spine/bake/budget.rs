//! Bounds the time and the memory that a bake takes, whatever its file asks for.

use crate::{Error, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The work that any skeleton may take, in units of about one pose of one bone.
const FREE_WORK: usize = 1 << 24;
/// Each key allows this much more, so that only a large file can take long.
const WORK_PER_KEY: usize = 1 << 13;
/// The most work for one skeleton, however many keys it has.
const MAX_WORK: usize = 1 << 28;
/// The most that is kept, in poses of bones and slots, weights, offsets and triangles.
const MAX_ROOM: usize = 1 << 24;

/// What all threads of a bake have spent.
pub struct Budget {
    work: AtomicUsize,
    most_work: usize,
    room: AtomicUsize,
}

fn spend(spent: &AtomicUsize, amount: usize, what: &'static str, limit: usize) -> Result<()> {
    let before = spent.fetch_add(amount.min(limit + 1), Relaxed);
    Error::check_limit(what, before.saturating_add(amount), limit)
}

impl Budget {
    /// The budget of a skeleton whose animations have this many keys in all.
    pub fn new(keys: usize) -> Self {
        let most_work = keys.saturating_mul(WORK_PER_KEY).min(MAX_WORK - FREE_WORK) + FREE_WORK;
        Self { work: AtomicUsize::new(0), most_work, room: AtomicUsize::new(0) }
    }

    pub fn spend_work(&self, amount: usize) -> Result<()> {
        spend(&self.work, amount, "poses of bones to bake", self.most_work)
    }

    pub fn spend_room(&self, amount: usize) -> Result<()> {
        spend(&self.room, amount, "baked poses and vertices", MAX_ROOM)
    }
}
