//! Finds out whether any tint is translucent, which decides how finely a pass must blend.
//!
//! Tints are edited through plain slices, so nothing can count them as they change. A group instead remembers one
//! translucent sprite. While it has none, only its edited slots are searched; when that one goes, all are.

use super::columns::Columns;
use crate::abi;
use crate::scene::{Color, Scene};
use std::ops::RangeInclusive;

impl Columns {
    /// The last tick at which a slot's tint is translucent, if it is at `now` and nothing is edited. A fade counts from
    /// before its start until its end.
    #[inline]
    fn translucent_until(&self, slot: usize, tint: Color, now: u64) -> Option<u64> {
        if tint.a != 255 {
            return Some(u64::MAX);
        }
        let motions = self.motions.as_ref()?;
        let (fade, [emitter, _]) = (motions.fades.get(slot), motions.particles.get(slot));
        if emitter != 0 {
            return Some(u64::MAX);
        }
        let fades = fade.timing.period != 0 && bytemuck::cast::<_, Color>(fade.other[0]).a != 255;
        fades.then(|| fade.timing.last_tick(now)).flatten()
    }

    /// Brings `translucent_slot` up to date, and returns the last tick for which it holds. With `everywhere`, it does
    /// not trust that the slots which were not edited are as opaque as they were.
    fn find_translucent(&mut self, now: u64, everywhere: bool) -> u64 {
        let search = |slots: std::ops::Range<usize>| {
            let mut tints = self.tints[slots.clone()].iter().zip(slots);
            tints.find_map(|(&tint, slot)| {
                self.translucent_until(slot, tint, now).filter(|_| self.is_alive(slot)).map(|until| (slot, until))
            })
        };
        let found = match self.translucent_slot.or(everywhere.then_some(0)).map(|slot| slot.min(self.len())) {
            // Sprites tend to go in the order in which they came, so the search goes on from the last one found.
            Some(slot) => search(slot..self.len()).or_else(|| search(0..slot)),
            None => {
                let motions = self.motions.iter();
                let animated = motions.flat_map(|motions| motions.fades.pending().chain(motions.particles.pending()));
                self.tints.pending().chain(animated).find_map(search)
            }
        };
        self.translucent_slot = found.map(|(slot, _)| slot);
        found.map_or(u64::MAX, |(_, until)| until)
    }
}

/// The ticks for which every unedited group's `translucent_slot` holds. Later a fade has ended, and earlier one that had
/// ended may be running.
pub type TranslucencyHolds = RangeInclusive<u64>;

impl Scene {
    /// Brings each group's `translucent_slot` up to date. It must run before each upload, which forgets what was edited.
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
