//! Finds out whether any tint is translucent, which decides how finely a pass must blend.
//!
//! Tints are edited through plain slices, so nothing can count them as they change. A group instead remembers one
//! translucent sprite. While it has none, only its edited slots are searched; when that one goes, all are.

use super::columns::Columns;
use crate::abi;
use crate::scene::{Color, Scene};
use std::ops::Range;

impl Columns {
    /// Brings `translucent_slot` up to date. It must run before each upload, which forgets what was edited.
    pub fn find_translucent(&mut self) {
        let search = |slots| self.first_translucent(slots);
        self.translucent_slot = match self.translucent_slot.map(|slot| slot.min(self.len())) {
            // Sprites tend to go in the order in which they came, so the search goes on from the last one found.
            Some(slot) => search(slot..self.len()).or_else(|| search(0..slot)),
            None => {
                let animated =
                    self.motions.iter().flat_map(|motions| motions.fades.pending().chain(motions.particles.pending()));
                self.tints.pending().chain(animated).find_map(search)
            }
        };
    }

    fn first_translucent(&self, slots: Range<usize>) -> Option<usize> {
        let is_translucent = |slot: usize, tint: Color| {
            tint.a != 255
                || self.motions.as_ref().is_some_and(|motions| {
                    let (fade, [emitter, _]) = (motions.fades.get(slot), motions.particles.get(slot));
                    emitter != 0 || fade.timing.period != 0 && bytemuck::cast::<_, Color>(fade.other[0]).a != 255
                })
        };
        let mut tints = self.tints[slots.clone()].iter().zip(slots);
        tints.find(|&(&tint, slot)| is_translucent(slot, tint) && self.is_alive(slot)).map(|(_, slot)| slot)
    }
}

impl Scene {
    /// Whether sprites of any group may be translucent for a reason outside the group: a node, a compute step, or a
    /// font. A font counts whatever its glyphs are like, because which of them are cached depends on earlier texts.
    pub(in crate::scene) fn fades_from_outside(&self) -> bool {
        #[cfg(feature = "text")]
        if !self.fonts.is_empty() {
            return true;
        }
        let nodes = self.nodes.group.map(|group| &self.groups.slab[group.0.index].columns);
        nodes.is_some_and(|nodes| nodes.translucent_slot.is_some())
            || self.computes.iter().any(|running| running.compute.owns & abi::OWNS_TINT != 0)
    }
}
