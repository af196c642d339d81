//! Overrides of figures' bones and morphs, and the room that they take in the skeletons' table.

use super::Skeletons;
use super::check::check_pose;
use crate::abi::{self, OverrideList, OverrideRecord};
use crate::scene::Scene;
use crate::scene::assets::meshes::rooms::Room;
use crate::scene::skeleton::BonePose;
use crate::{Error, Result, limits};
use glam::Vec2;
use std::collections::HashMap;

const RECORD_WORDS: usize = size_of::<OverrideRecord>() / 4;
/// Fewer rooms than this are never worth a search for those of removed figures.
const FEW_ROOMS: usize = 256;
/// That search visits slots, so it waits for one new room for this many of them.
const SLOTS_PER_ROOM: usize = 64;

/// Values that one bone of one figure has, whatever it plays. They are relative to the bone's parent, as in a
/// [`BonePose`], and those that are not set stay as the clips have them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneOverride {
    /// The position of the joint.
    pub position: Option<Vec2>,
    /// The direction of the bone's x axis.
    pub rotation: Option<f32>,
    /// The lengths of its axes.
    pub scale: Option<Vec2>,
    /// How much farther its y axis is turned.
    pub shear: Option<f32>,
    /// Whether the values are added to the clips', instead of replacing them. The scale then multiplies.
    pub adds: bool,
    /// How much of the override applies, from 0 to 1. Angles that are replaced take the shorter way.
    pub weight: f32,
}

impl BoneOverride {
    /// An override that replaces the values which are then set.
    pub fn replacing() -> Self {
        Self { position: None, rotation: None, scale: None, shear: None, adds: false, weight: 1.0 }
    }

    /// An override that adds the values which are then set.
    pub fn adding() -> Self {
        Self { adds: true, ..Self::replacing() }
    }

    builders! {
        /// Sets the position of the joint.
        position(position: impl Into<Vec2>) => position = Some(position.into());
        /// Sets the direction of the x axis.
        rotation(radians: f32) => rotation = Some(radians);
        /// Sets the lengths of the axes.
        scale(scale: impl Into<Vec2>) => scale = Some(scale.into());
        /// Sets how much farther the y axis is turned.
        shear(radians: f32) => shear = Some(radians);
        /// Sets how much of the override applies.
        weight(weight: f32) => weight = weight;
    }

    /// A record without a target.
    pub(super) fn record(self) -> Result<OverrideRecord> {
        let Self { position, rotation, scale, shear, adds, weight } = self;
        if !(0.0..=1.0).contains(&weight) {
            return Err(Error::Value(format!("an override's weight must be from 0 to 1, not {weight}")));
        }
        let record = OverrideRecord {
            position: position.unwrap_or_default().into(),
            scale: scale.unwrap_or(BonePose::default().scale).into(),
            rotation: rotation.unwrap_or_default(),
            shear: shear.unwrap_or_default(),
            weight,
            flags: abi::when(position.is_some(), abi::OVERRIDE_POSITION)
                | abi::when(rotation.is_some(), abi::OVERRIDE_ROTATION)
                | abi::when(scale.is_some(), abi::OVERRIDE_SCALE)
                | abi::when(shear.is_some(), abi::OVERRIDE_SHEAR)
                | abi::when(adds, abi::OVERRIDE_ADDS),
        };
        check_pose(record.pose()).map(|()| record)
    }
}

/// The rooms that hold figures' overrides. Removing a sprite does not look for one, so they are searched for now and then.
#[derive(Default)]
pub struct OverrideRooms {
    /// By the index of their first record.
    lent: HashMap<u32, Room>,
    /// The next search comes when this many more than `FEW_ROOMS` are lent.
    search_at: usize,
    /// Scratch memory for editing a list.
    edited: Vec<OverrideRecord>,
}

impl Skeletons {
    /// Sets or removes the override of one target, and returns the list without a new reach.
    pub(super) fn set_override(
        &mut self,
        list: OverrideList,
        target: u32,
        record: Option<OverrideRecord>,
    ) -> Result<OverrideList> {
        let OverrideRooms { lent, edited, .. } = &mut self.overrides;
        edited.clear();
        edited.extend(
            self.words.slice(list.first, list.count).iter().filter(|old: &&OverrideRecord| old.target() != target),
        );
        if let Some(record) = record {
            let record = OverrideRecord { flags: record.flags | target << abi::OVERRIDE_SHIFT, ..record };
            edited.insert(edited.partition_point(|old| old.target() < target), record);
        }
        Error::check_limit("overrides of a figure", edited.len(), limits::OVERRIDES)?;

        let mut first = list.first;
        let room = lent.get(&first).filter(|_| list.count > 0);
        if room.map_or(0, |room| room.size) < edited.len() * RECORD_WORDS {
            let room = self.words.take(edited.len() * RECORD_WORDS)?;
            first = (room.start / RECORD_WORDS) as u32;
            lent.insert(first, room);
        }
        self.words.put(first, edited);
        let count = edited.len() as u32;
        if first != list.first || count == 0 {
            self.release_overrides(list);
        }
        Ok(if count == 0 { OverrideList::default() } else { OverrideList { first, count, ..list } })
    }

    pub(super) fn release_overrides(&mut self, list: OverrideList) {
        if list.count > 0 {
            self.overrides.lent.remove(&list.first).into_iter().for_each(|room| self.words.0.give(room));
        }
    }
}

impl Scene {
    /// Takes back the rooms of removed figures' overrides, once enough new ones have been lent to pay for the search.
    pub(in crate::scene) fn tidy_overrides(&mut self) {
        let Skeletons { overrides, words, .. } = &mut self.skeletons;
        if overrides.lent.len() < overrides.search_at + FEW_ROOMS {
            return;
        }
        let mut unused = std::mem::take(&mut overrides.lent);
        let mut visited = self.groups.slab.extent();
        for (_, group) in self.groups.slab.iter().filter(|(_, group)| group.columns.figure_overrides.exists()) {
            let columns = &group.columns;
            let lists = (0..columns.len())
                .filter(|&slot| columns.is_alive(slot))
                .map(|slot| columns.figure_overrides.get(slot));
            overrides
                .lent
                .extend(lists.filter(|list| list.count > 0).filter_map(|list| unused.remove_entry(&list.first)));
            visited += columns.len();
        }
        unused.into_values().for_each(|room| words.0.give(room));
        overrides.search_at = 2 * overrides.lent.len() + visited / SLOTS_PER_ROOM;
    }
}
