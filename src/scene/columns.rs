//! The sprites of one group, stored by stream, in creation order.

use super::census::{self, Census};
use super::column::{AnyColumn, Column};
use super::feedback::Reads;
use super::motion::{MOTION_STREAMS, Motions};
use super::optional::Optional;
use super::owner::Owner;
use super::survivors::Survivors;
use super::{Blend, Color, Facing, Fill, ImageId, MaterialId, Pose, Sprite};
use crate::abi;
use glam::{Vec2, Vec4};
use rayon::prelude::*;

/// How many streams a group has of its own.
pub const STREAMS: usize = 12;

/// Fewer holes than this are never worth a squeeze.
const FEW_HOLES: usize = 64;
/// From this many slots on, threads share a squeeze, to keep its hitch short.
const MANY_SLOTS: usize = 16_384;

#[derive(Default)]
pub struct Columns {
    pub positions: Column<Vec2>,
    pub poses: Column<Pose>,
    pub images: Column<ImageId>,
    pub tints: Column<Color>,
    pub states: Column<u32>,
    pub depths: Optional<f32>,
    pub pivots: Optional<Vec2>,
    pub crops: Optional<[f32; 4]>,
    pub extents: Optional<abi::Extent>,
    pub corners: Optional<[Color; 4]>,
    pub data: Optional<Vec4>,
    pub users: Optional<u64>,
    /// Once any of its sprites has been animated.
    pub motions: Option<Box<Motions>>,
    pub census: Census,
    pub reads: Reads,
    /// The slot of one sprite with a translucent tint, if there was any at the last upload.
    pub translucent_slot: Option<usize>,
    /// How many of its sprites last one frame.
    pub once: usize,
    /// On the CPU only.
    pub owners: Vec<Owner>,
    holes: usize,
    /// Room for this many slots is kept, here and on the device.
    pub reserved: usize,
    /// The squeeze that the device has yet to repeat on its copy.
    pub squeezed: Option<Survivors>,
}

/// A group's columns, in the order of `GroupRecord`'s and `SourceRecord`'s pointers.
pub struct Streams<'a> {
    pub own: [Option<&'a mut dyn AnyColumn>; STREAMS],
    pub motions: Option<[Option<&'a mut dyn AnyColumn>; MOTION_STREAMS]>,
    /// The squeeze that the device has yet to repeat.
    pub squeezed: Option<&'a Survivors>,
}

impl Columns {
    /// Slots, holes included.
    #[inline]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn live(&self) -> usize {
        self.len() - self.holes
    }

    #[inline]
    pub fn is_alive(&self, slot: usize) -> bool {
        self.states[slot] & abi::STATE_ALIVE != 0
    }

    /// The owners of the slots that are not holes.
    pub fn live_owners(&self) -> impl Iterator<Item = Owner> {
        self.owners.iter().enumerate().filter(|&(slot, _)| self.is_alive(slot)).map(|(_, &owner)| owner)
    }

    pub fn motions(&mut self) -> &mut Motions {
        self.motions.get_or_insert_default()
    }

    pub fn streams(&mut self) -> Streams<'_> {
        let Self {
            positions, poses, images, tints, states, depths, pivots, crops, extents, corners, data, users, ..
        } = self;
        Streams {
            own: [
                Some(positions),
                Some(poses),
                Some(images),
                Some(tints),
                Some(states),
                depths.any(),
                pivots.any(),
                crops.any(),
                extents.any(),
                corners.any(),
                data.any(),
                users.any(),
            ],
            motions: self.motions.as_deref_mut().map(Motions::streams),
            squeezed: self.squeezed.as_ref(),
        }
    }

    fn each(&mut self, visit: impl FnMut(&mut dyn AnyColumn)) {
        let Streams { own, motions, .. } = self.streams();
        own.into_iter().chain(motions.into_iter().flatten()).flatten().for_each(visit);
    }

    pub fn make_room(&mut self, more: usize) {
        self.each(|column| column.reserve(more));
        super::pages::reserve(&mut self.owners, more);
    }

    /// Puts copies of a slot after it, which have no handle.
    #[cfg(feature = "text")]
    pub fn repeat(&mut self, slot: usize, copies: usize) {
        self.each(|column| column.repeat(slot, copies));
        self.owners.splice(slot + 1..slot + 1, std::iter::repeat_n(Owner::NONE, copies));
        (0..copies).for_each(|_| self.census.join(census::needs(self.states[slot])));
    }

    /// Takes back the slots from `len` on, none of which is a hole.
    pub fn truncate(&mut self, len: usize) {
        self.uncount(len..self.len());
        self.each(|column| column.truncate(len));
        self.owners.truncate(len);
    }

    /// Declares that the device has none of it.
    pub fn unsync(&mut self) {
        self.each(|column| column.words().dirty.truncate(0));
        self.squeezed = None;
    }

    #[inline(always)]
    pub fn push(&mut self, sprite: &Sprite, owner: Owner) {
        let len = self.len();
        self.positions.push(sprite.position);
        self.poses.push(sprite.pose());
        self.images.push(sprite.image);
        self.tints.push(sprite.tint);
        self.states.push(sprite.state());
        if sprite.state() & census::UNUSUAL != 0 {
            self.census.join(census::needs(sprite.state()));
        }
        self.depths.push(len, (sprite.depth != 0.0).then_some(sprite.depth));
        self.pivots.push(len, sprite.pivot);
        self.crops.push(len, sprite.crop);
        self.extents.push(len, sprite.fill.extent());
        self.corners.push(len, sprite.corners);
        self.data.push(len, (sprite.data != Vec4::ZERO).then_some(sprite.data));
        self.users.push(len, (sprite.user != 0).then_some(sprite.user));
        if let Some(motions) = &mut self.motions {
            motions.grow();
        }
        self.owners.push(owner);
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Sprite {
        let (state, Pose { scale, rotation, height }) = (self.states[slot], self.poses[slot]);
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
            facing: Facing::from_state(state),
            fill: Fill::from_state(state, self.extents.get(slot)),
            corners: has(abi::STATE_CORNERS).then(|| self.corners.get(slot)),
            material: MaterialId::from_state(state),
            data: self.data.get(slot),
            selected: has(abi::STATE_SELECTED),
            user: self.users.get(slot),
        }
    }

    #[inline]
    pub fn set_state(&mut self, slot: usize, state: u32) {
        let old = std::mem::replace(self.states.edit(slot), state);
        if (old ^ state) & census::UNUSUAL != 0 {
            self.census.leave(census::needs(old));
            self.census.join(census::needs(state));
        }
    }

    #[inline]
    fn uncount(&mut self, slots: std::ops::Range<usize>) {
        if self.census.features() != 0 {
            self.states[slots].iter().for_each(|&state| self.census.leave(census::needs(state)));
        }
    }

    /// Makes holes of these slots.
    #[inline]
    pub fn vacate(&mut self, slots: std::ops::Range<usize>) {
        self.holes += slots.len();
        self.uncount(slots.clone());
        self.states.edit_range(slots).fill(0);
    }

    /// Squeezes the holes out once they are a quarter of the slots, which makes removal amortised O(1) and bounds
    /// what culling wastes on them. `follow` is told each handle's new slot, and `watch` which slots survive.
    #[inline]
    pub fn squeeze_if_due(&mut self, follow: impl FnMut(Owner, usize) + Send, watch: impl FnOnce(&Survivors)) {
        if self.holes >= FEW_HOLES && self.holes * 4 >= self.len() {
            self.squeeze(follow, watch);
        }
    }

    #[cold]
    fn squeeze(&mut self, mut follow: impl FnMut(Owner, usize) + Send, watch: impl FnOnce(&Survivors)) {
        let _zone = crate::profile::zone("squeeze");
        crate::profile::message(format_args!("squeezing {} holes out of {} slots", self.holes, self.len()));
        let mut survivors = Survivors::of(&self.states, |state| state & abi::STATE_ALIVE != 0);
        watch(&survivors);
        let (synced, keep) = (self.states.synced(), self.live().max(self.reserved));
        let (mut owners, large) = (std::mem::take(&mut self.owners), self.len() >= MANY_SLOTS);
        let mut squeeze_owners = || {
            survivors.squeeze(&mut owners);
            owners.shrink_to(keep * 4);
            owners.iter().enumerate().for_each(|(slot, &owner)| follow(owner, slot));
        };
        let squeeze_column = |column: &mut dyn AnyColumn| column.squeeze(&survivors, keep);
        if large {
            let Streams { own, motions, .. } = self.streams();
            let streams = own.into_par_iter().chain(motions.unwrap_or_default());
            rayon::join(squeeze_owners, || streams.flatten().for_each(squeeze_column));
        } else {
            squeeze_owners();
            self.each(squeeze_column);
        }
        self.owners = owners;
        self.holes = 0;
        match &mut self.squeezed {
            Some(earlier) => earlier.then(&survivors),
            None => {
                survivors.truncate(synced);
                self.squeezed = Some(survivors);
            }
        }
    }
}
