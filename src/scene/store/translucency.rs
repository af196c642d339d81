//! Finds out whether any tint is translucent, which decides how finely a pass must blend.
//!
//! Tints are edited through plain slices, so nothing can count them as they change. A group instead remembers one
//! translucent sprite. While the group has none, only its edited slots are searched; when the remembered sprite is
//! removed or turns opaque, all slots are.

use super::streams::Columns;
use crate::abi;
use crate::scene::{Color, Scene};
use std::ops::{Range, RangeInclusive};

/// A slot whose tint is translucent.
#[derive(Clone, Copy)]
struct TranslucentSlot {
    slot: usize,
    /// The last tick at which the tint is still translucent, unless it is edited.
    until: u64,
}

impl Columns {
    /// If a slot's tint is translucent at `now`, this is the last tick at which it still is, unless it is edited. A
    /// fade counts as translucent from before its start until its end, and a particle always does.
    #[inline]
    fn translucent_until(&self, slot: usize, tint: Color, now: u64) -> Option<u64> {
        if tint.a != 255 {
            return Some(u64::MAX);
        }
        let motions = self.motions.as_ref()?;
        if motions.particle_emitter(slot).is_some() {
            return Some(u64::MAX);
        }
        let fade = motions.fades.get(slot);
        let has_translucent_fade = fade.timing.period != 0 && bytemuck::cast::<_, Color>(fade.other[0]).a != 255;
        if has_translucent_fade { fade.timing.last_tick(now) } else { None }
    }

    /// Brings `translucent_slot` up to date, and returns the last tick for which the result holds. With `everywhere`,
    /// slots that were not edited are searched too.
    fn find_translucent(&mut self, now: u64, everywhere: bool) -> u64 {
        let search = |slots: Range<usize>| {
            let mut tints = self.tints[slots.clone()].iter().zip(slots);
            tints.find_map(|(&tint, slot)| {
                let until = self.translucent_until(slot, tint, now)?;
                self.is_alive(slot).then_some(TranslucentSlot { slot, until })
            })
        };
        let found = match self.translucent_slot.or(everywhere.then_some(0)).map(|slot| slot.min(self.len())) {
            // Sprites tend to be removed in the order of their adding, so the search resumes at the last one found.
            Some(slot) => search(slot..self.len()).or_else(|| search(0..slot)),
            None => {
                let motions = self.motions.iter();
                let animated = motions.flat_map(|motions| motions.fades.pending().chain(motions.particles.pending()));
                self.tints.pending().chain(animated).find_map(search)
            }
        };
        self.translucent_slot = found.map(|found| found.slot);
        found.map_or(u64::MAX, |found| found.until)
    }
}

/// The ticks for which the `translucent_slot` of every unedited group is right. After this range a fade has ended, and
/// before it a fade that had ended may be running again.
pub type TranslucencyHolds = RangeInclusive<u64>;

impl Scene {
    /// Brings each group's `translucent_slot` up to date. It must run before each upload, which forgets what was
    /// edited.
    pub(in crate::scene) fn find_translucent(&mut self) {
        let now = self.ticks();
        let went_back = now < *self.translucency_holds.start();
        let mut until = *self.translucency_holds.end();
        let has_fades = |columns: &Columns| columns.motions.as_ref().is_some_and(|motions| motions.fades.exists());
        if !self.translucency_holds.contains(&now) {
            until = u64::MAX;
            for index in 0..self.groups.slab.extent() as u32 {
                if has_fades(&self.groups.slab[index].columns) {
                    self.groups.touch(index);
                }
            }
        }
        self.groups.each_changed(|_, entry| {
            until = until.min(entry.columns.find_translucent(now, went_back && has_fades(&entry.columns)));
        });
        self.translucency_holds = now..=until;
    }

    /// Whether a node or a compute step may make sprites of any group translucent.
    pub(in crate::scene) fn fades_from_outside(&self) -> bool {
        let nodes = self.nodes.group.map(|group| &self.groups.slab[group.index()].columns);
        nodes.is_some_and(|nodes| nodes.translucent_slot.is_some())
            || self.computes.iter().any(|running| running.compute.owns & abi::OWNS_TINT != 0)
    }
}
