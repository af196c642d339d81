//! Adding sprites to a group's columns, reading them back, removing them, and closing the holes that this leaves.

use super::column::AnyColumn;
use super::feature_counts::{self, STATES_WITH_FEATURES};
use super::live_mask::LiveMask;
use super::optional::OptionalColumn;
use super::owner::Owner;
use super::streams::{Columns, DeviceColumns, Motions};
use crate::scene::{Blend, Facing, Fill, LightSource, MaterialId, MeshId, Pose, Sprite};
use crate::{abi, profile};
use glam::Vec4;
use rayon::prelude::*;
use std::ops::Range;

/// A group with fewer holes than this is never worth defragmenting.
const FEW_HOLES: usize = 64;
/// From this many slots on, threads share a defragmentation, to keep its hitch short.
const MANY_SLOTS: usize = 16_384;

impl Columns {
    /// The number of slots, holes included.
    #[inline]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// The number of sprites, which is that of the slots that are neither holes nor spare.
    pub fn live(&self) -> usize {
        self.len() - self.holes - self.spare
    }

    #[inline]
    pub fn is_alive(&self, slot: usize) -> bool {
        self.states[slot] & abi::STATE_ALIVE != 0
    }

    #[inline]
    pub fn is_hole(&self, slot: usize) -> bool {
        self.states[slot] == 0
    }

    /// The owners of the slots that are not holes. A hole's owner is out of date.
    pub fn live_owners(&self) -> impl Iterator<Item = Owner> {
        self.owners.iter().enumerate().filter(|&(slot, _)| !self.is_hole(slot)).map(|(_, &owner)| owner)
    }

    /// The group's animation columns. From the first call on, the group counts as animated.
    pub fn motions(&mut self) -> &mut Motions {
        self.motions.get_or_insert_default()
    }

    /// The column of the data for a place of a stack.
    #[inline]
    pub fn data_at(&self, place: usize) -> &OptionalColumn<Vec4> {
        [&self.data, &self.data_1, &self.data_2, &self.data_3][place]
    }

    /// Sets a slot's data for a place of a stack.
    #[inline]
    pub fn set_data(&mut self, slot: usize, place: usize, data: Vec4) {
        let Self { states, data: data_0, data_1, data_2, data_3, .. } = self;
        [data_0, data_1, data_2, data_3][place].write(states.len(), slot, (data != Vec4::ZERO).then_some(data));
    }

    /// Reserves memory for `more` further slots in every column.
    pub fn make_room(&mut self, more: usize) {
        self.all().for_each(|column| column.reserve(more));
        super::reserve::reserve(&mut self.owners, more);
    }

    /// Inserts copies of a slot directly after that slot. No handle points at the copies.
    #[cfg(feature = "text")]
    pub fn repeat(&mut self, slot: usize, copies: usize) {
        self.all().for_each(|column| column.repeat(slot, copies));
        self.owners.splice(slot + 1..slot + 1, std::iter::repeat_n(Owner::NONE, copies));
        for _ in 0..copies {
            self.count(self.states[slot], self.mesh(slot));
        }
    }

    /// Drops the slots from `len` on, none of which may be a hole.
    pub fn truncate(&mut self, len: usize) {
        self.uncount(len..self.len());
        self.all().for_each(|column| column.truncate(len));
        self.owners.truncate(len);
    }

    /// Ranges that cover every slot that was added or edited since the last upload, of one column after another.
    pub fn pending(&mut self) -> impl Iterator<Item = Range<usize>> {
        let len = self.len();
        let DeviceColumns { own, motion, .. } = self.device_columns();
        own.values().chain(motion.values()).flatten().flat_map(move |column| column.words().dirty.pending(len))
    }

    /// Declares that the device has none of the group, so that all of it is uploaded again.
    pub fn unsync(&mut self) {
        self.all().for_each(|column| column.words().dirty.truncate(0));
        self.defragmented = None;
    }

    /// Appends a sprite, which has no animation yet.
    #[inline(always)]
    pub fn push(&mut self, sprite: &Sprite, owner: Owner) {
        self.push_values(sprite);
        if sprite.state() & STATES_WITH_FEATURES != 0 {
            self.count(sprite.state(), sprite.mesh);
        }
        if let Some(motions) = &mut self.motions {
            motions.columns().values().flatten().for_each(AnyColumn::push_zero);
        }
        super::reserve::push(&mut self.owners, owner);
    }

    /// Replaces the sprite in a slot. Its handle and its animations stay.
    pub fn set(&mut self, slot: usize, sprite: &Sprite) {
        self.recount_mesh(slot, sprite.mesh);
        self.set_state(slot, sprite.state());
        self.write_values(slot, sprite);
    }

    /// Gathers the sprite in a slot from all the columns.
    #[inline]
    pub fn get(&self, slot: usize) -> Sprite {
        let state = self.states[slot];
        let Pose { scale, rotation, height } = self.poses[slot];
        let has = |bit: u32| state & bit != 0;
        Sprite {
            image: self.images[slot],
            position: self.positions[slot],
            height,
            scale,
            rotation,
            pivot: has(abi::STATE_PIVOT).then(|| self.pivots.get(slot)),
            crop: has(abi::STATE_CROP).then(|| self.crops.get(slot)),
            flip_x: has(abi::STATE_FLIP_X),
            flip_y: has(abi::STATE_FLIP_Y),
            tint: self.tints[slot],
            blend: Blend::from_state(state),
            depth: self.depths.get(slot),
            hidden: has(abi::STATE_HIDDEN),
            lit: !has(abi::STATE_UNLIT),
            facing: Facing::from_state(state),
            in_pixels: has(abi::STATE_IN_PIXELS),
            blocks_light: !has(abi::STATE_PASSES_LIGHT),
            sun_shadow: !has(abi::STATE_NO_SUN_SHADOW),
            fill: Fill::from_state(state, self.extents.get(slot)),
            corners: has(abi::STATE_CORNERS).then(|| self.corners.get(slot)),
            mesh: self.mesh(slot),
            light: has(abi::STATE_LIGHT).then(|| LightSource::from_state(state, self.lights.get(slot))),
            material: MaterialId::from_word(self.materials.get(slot)),
            data: self.data.get(slot),
            stacked_data: std::array::from_fn(|index| self.data_at(index + 1).get(slot)),
            selected: has(abi::STATE_SELECTED),
            user: self.users.get(slot),
        }
    }

    /// Sets a slot's state bits, and keeps the feature counts true.
    #[inline]
    pub fn set_state(&mut self, slot: usize, state: u32) {
        let old = std::mem::replace(self.states.edit(slot), state);
        if (old ^ state) & STATES_WITH_FEATURES != 0 {
            self.feature_counts.leave(feature_counts::needs(old));
            self.feature_counts.join(feature_counts::needs(state));
        }
    }

    /// Adds a sprite to the counts of features and meshes.
    #[inline]
    fn count(&mut self, state: u32, mesh: Option<MeshId>) {
        self.feature_counts.join(feature_counts::needs(state));
        if let Some(mesh) = mesh {
            self.join_mesh(mesh);
        }
    }

    /// Takes the sprites in these slots out of the counts of features and meshes.
    #[inline]
    pub(super) fn uncount(&mut self, slots: Range<usize>) {
        if !self.feature_counts.is_empty() {
            for slot in slots {
                self.feature_counts.leave(feature_counts::needs(self.states[slot]));
                self.recount_mesh(slot, None);
            }
        }
    }

    /// Turns these slots into holes.
    #[inline]
    pub fn vacate(&mut self, slots: Range<usize>) {
        self.holes += slots.len();
        self.uncount(slots.clone());
        self.states.edit_range(slots).fill(0);
    }

    /// Closes the holes once they are a quarter of the slots, which makes removal amortised O(1) and bounds what
    /// culling wastes on them. `on_mask` is first shown which slots stay, and `on_move` is then told each
    /// owner's new slot.
    #[inline]
    pub fn defragment_if_due(&mut self, on_move: impl FnMut(Owner, usize) + Send, on_mask: impl FnOnce(&LiveMask)) {
        if self.holes >= FEW_HOLES && self.holes * 4 >= self.len() {
            self.defragment(on_move, on_mask);
        }
    }

    #[cold]
    fn defragment(&mut self, mut on_move: impl FnMut(Owner, usize) + Send, on_mask: impl FnOnce(&LiveMask)) {
        let _zone = profile::zone("defragment");
        profile::message(format_args!("defragmenting {} slots with {} holes", self.len(), self.holes));
        let mut live_mask = LiveMask::of(&self.states, |&state| state != 0);
        on_mask(&live_mask);
        let synced = self.states.synced();
        let room = (self.len() - self.holes).max(self.reserved);
        let is_large = self.len() >= MANY_SLOTS;
        let mut owners = std::mem::take(&mut self.owners);
        let mut defragment_owners = || {
            live_mask.defragment(&mut owners);
            owners.shrink_to(room * 4);
            for (slot, &owner) in owners.iter().enumerate() {
                on_move(owner, slot);
            }
        };
        let defragment_column = |column: &mut dyn AnyColumn| column.defragment(&live_mask, room);
        if is_large {
            let columns = Vec::from_iter(self.all());
            rayon::join(defragment_owners, || columns.into_par_iter().for_each(defragment_column));
        } else {
            defragment_owners();
            self.all().for_each(defragment_column);
        }
        self.owners = owners;
        self.holes = 0;
        // The device repeats all defragmentations since its last upload as one, on the slots that it has.
        match &mut self.defragmented {
            Some(earlier) => earlier.compose_with(&live_mask),
            None => {
                live_mask.truncate(synced);
                self.defragmented = Some(live_mask);
            }
        }
    }
}
