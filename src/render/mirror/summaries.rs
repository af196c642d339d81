//! Sums each group up in a few words, and tells from those which groups a pass draws. Frames and their
//! [outlook](super::outlook) both go by this.

use super::blocks::Blocks;
use super::layers::LayerRole;
use crate::render::growable::size_class;
use crate::render::plan::{FEW_SPRITES, Helper};
use crate::scene::sync::{AnyColumn, ChangedGroup, Column, SceneSync};
use crate::{Group, GroupId, Order, Selection, abi};
use glam::{DVec2, Vec2};

/// Whether a group needs an *anchor* of its own: its origin's offset from the camera. The other groups share one, so
/// that a moving camera costs nothing for each of them.
pub fn is_anchored(group: &Group) -> bool {
    group.origin != DVec2::ZERO || group.parallax != Vec2::ONE || group.screen.is_some()
}

/// What one group, or several together, ask of a pass's programs.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Demand {
    /// `FEATURE_` bits.
    pub features: u32,
    /// How many sprites there are, counted no further than one past [`FEW_SPRITES`]. The pieces of meshes count too,
    /// since triangles may lie on each other as sprites do.
    pub sprites: u32,
}

impl Demand {
    fn new(features: u32, sprites: usize) -> Self {
        Self { features, sprites: sprites.min(FEW_SPRITES as usize + 1) as u32 }
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(self.features | other.features, (self.sprites + other.sprites) as usize)
    }
}

/// All that a pass's numbering and its programs depend on in one group.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct GroupSummary {
    /// Whether it is visible and has sprites.
    pub is_shown: bool,
    pub demand: Demand,
    /// Its slots, rounded up so that adding a sprite seldom renumbers the groups in front.
    pub draw_indices: u32,
    /// How many sprites it has, rounded up to a power of two.
    pub magnitude: u32,
    /// The most pieces that its mesh sprites are drawn as, rounded up so that adding one seldom renumbers the passes.
    pub mesh_pieces: u64,
    pub layer: LayerRole,
    pub draw_order: (i32, u64),
    pub sorted: bool,
    pub anchored: bool,
    pub animated: bool,
    pub has_blocks: bool,
    tweens_data: bool,
    casts_sun_shadows: bool,
    has_lights: bool,
    blocks_light: bool,
    /// Whether it has lights and no other sprites, and so draws nothing.
    has_only_lights: bool,
}

impl GroupSummary {
    fn of(group: &ChangedGroup<'_>, has_blocks: bool) -> Self {
        let settings = group.settings();
        let pieces = group.sprites() - group.lights() + group.mesh_pieces() as usize;
        let unit = if has_blocks { abi::BLOCK_SLOTS } else { 1 };
        let has_only_lights = group.lights() > 0 && group.lights() == group.sprites();
        Self {
            is_shown: settings.visible && group.sprites() > 0,
            demand: Demand::new(abi::when(!has_only_lights, group.features()), pieces),
            draw_indices: (size_class(group.slots() as u64) as u32).next_multiple_of(unit),
            magnitude: (group.sprites() as u32).next_power_of_two(),
            mesh_pieces: size_class(group.mesh_pieces()),
            layer: LayerRole::of(group),
            draw_order: group.draw_order(),
            sorted: settings.order != Order::Creation,
            anchored: is_anchored(settings),
            animated: group.is_animated(),
            has_blocks,
            tweens_data: group.tweens_data(),
            casts_sun_shadows: group.casts_sun_shadows(),
            has_lights: group.lights() > 0,
            blocks_light: settings.casts_shadows(),
            has_only_lights,
        }
    }

    /// Whether a helper plan takes the group, or with `None` a pass's own plan, if the pass has the group.
    pub fn is_taken_by(&self, helper: Option<Helper>) -> bool {
        match helper {
            None => !self.has_only_lights,
            Some(Helper::Lights) => self.has_lights,
            Some(Helper::Sun) => self.casts_sun_shadows && !self.has_only_lights,
            Some(Helper::Blockers) => self.blocks_light && !self.has_only_lights,
        }
    }

    /// What is left of it in a helper plan, where nothing is sorted or masked.
    pub fn for_helper(self, helper: Helper) -> Self {
        let plain = Self { sorted: false, layer: LayerRole::default(), ..self };
        match helper {
            Helper::Lights => Self { demand: Demand::default(), mesh_pieces: 0, ..plain },
            Helper::Blockers => plain,
            Helper::Sun => {
                // Shadows only cover.
                let features = self.demand.features & !(abi::FEATURE_LAYERS | abi::FEATURE_MODULATES);
                Self { demand: Demand { features, ..self.demand }, ..plain }
            }
        }
    }
}

/// The summaries of all groups.
#[derive(Default)]
pub struct GroupTable {
    /// By group index.
    pub summaries: Vec<GroupSummary>,
    back_to_front: Vec<GroupId>,
    /// By group index, while a selection is being applied: whether it names the group.
    listed: Vec<bool>,
}

impl GroupTable {
    /// Sums up all groups of a scene, even those that draw nothing.
    pub fn of(scene: &mut SceneSync<'_>) -> Self {
        let mut table = Self::default();
        table.summaries.resize(scene.facts().group_extent, GroupSummary::default());
        scene.each_group(|id, group| {
            table.summaries[group.index] = GroupSummary::of(&group, false);
            table.back_to_front.push(id);
        });
        table
    }

    /// Fills `indices` with those of the groups that a selection has, back to front. Masks are left out, since they go
    /// with the groups that use them.
    pub fn select(&mut self, selection: &Selection, indices: &mut Vec<u32>) {
        self.listed.resize(self.summaries.len(), false);
        selection.listed().iter().for_each(|id| self.listed[id.index() as usize] = true);
        let is_only = matches!(selection, Selection::Only(_));
        indices.clear();
        indices.extend(
            self.back_to_front.iter().map(|id| id.index()).filter(|&index| {
                self.listed[index as usize] == is_only && !self.summaries[index as usize].layer.is_mask
            }),
        );
        selection.listed().iter().for_each(|id| self.listed[id.index() as usize] = false);
    }
}

/// What all passes know of the groups.
#[derive(Default)]
pub struct GroupSummaries {
    pub table: GroupTable,
    /// The visible groups that are animated and have no blocks, with their slots numbered consecutively, as draw indices
    /// are. All of those slots are animated before any pass.
    pub animated_ranges: Column<abi::GroupRange>,
    pub animated_slots: u32,
    /// Whether any visible group is animated, with or without blocks.
    pub any_animated: bool,
    /// Whether any visible group has tweens of its sprites' data.
    pub any_tweens_data: bool,
    /// Whether any summary has changed in this frame.
    pub changed: bool,
    /// Whether a group with an anchor of its own may have moved in this frame.
    pub moved: bool,
    /// Whether a layer's opacity may have changed in this frame.
    pub faded: bool,
}

impl GroupSummaries {
    pub fn update(&mut self, scene: &mut SceneSync<'_>, blocks: &Blocks, group_extent: usize) {
        let GroupTable { summaries, back_to_front, .. } = &mut self.table;
        summaries.resize(group_extent, GroupSummary::default());
        self.changed = false;
        self.moved = false;
        self.faded = false;
        scene.each_changed_group(|group| {
            let summary = GroupSummary::of(&group, blocks.of(group.index).flags != 0);
            // No edit to a group that draws nothing renumbers the passes.
            let summary = if summary.is_shown { summary } else { GroupSummary::default() };
            self.changed |= std::mem::replace(&mut summaries[group.index], summary) != summary;
            self.moved |= summary.anchored;
            self.faded |= summary.layer.is_layer;
        });
        if self.changed {
            scene.groups_back_to_front(back_to_front);
            let mut count = 0;
            self.animated_slots = 0;
            self.any_animated = summaries.iter().any(|summary| summary.animated);
            self.any_tweens_data = summaries.iter().any(|summary| summary.tweens_data);
            let is_animated_whole = |summary: &GroupSummary| summary.animated && !summary.has_blocks;
            for (group, summary) in (0..).zip(&*summaries).filter(|(_, summary)| is_animated_whole(summary)) {
                let range = abi::GroupRange { first: self.animated_slots, group, sorted_before: 0, pad: 0 };
                self.animated_ranges.put(count, range);
                self.animated_slots += summary.draw_indices;
                count += 1;
            }
            self.animated_ranges.truncate(count);
        }
    }
}
