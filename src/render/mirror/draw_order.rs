//! Gives each slot of the groups that a pass draws its *draw index*, counting from the back, and places those groups
//! relative to the pass's camera.

use super::blocks::Blocks;
use super::layers::{LayerRole, Layers};
use crate::render::growable::size_class;
use crate::render::plan::{FEW_SPRITES, PassPart, PassPlan};
use crate::render::work::{BlockUse, Sorting};
use crate::scene::sync::{AnyColumn, ChangedGroup, Column, SceneSync};
use crate::{Camera, Group, GroupId, Order, Result, Selection, abi};
use glam::{DVec2, Vec2};

/// Whether a group needs an *anchor* of its own: its origin's offset from the camera. The other groups share one, so
/// that a moving camera costs nothing for each of them.
pub fn is_anchored(group: &Group) -> bool {
    group.origin != DVec2::ZERO || group.parallax != Vec2::ONE || group.screen.is_some()
}

/// All that the numbering depends on in one group. It is all zero for a group that draws nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct GroupSummary {
    /// Its slots, rounded up so that adding a sprite seldom renumbers the groups in front.
    pub draw_indices: u32,
    /// How many sprites it has, counted no further than one past [`FEW_SPRITES`].
    sprites: u32,
    /// How many sprites it has, rounded up to a power of two.
    pub magnitude: u32,
    pub layer: LayerRole,
    draw_order: (i32, u64),
    sorted: bool,
    anchored: bool,
    animated: bool,
    tweens_data: bool,
    has_blocks: bool,
    /// `FEATURE_` bits.
    features: u32,
}

impl GroupSummary {
    fn of(group: &ChangedGroup<'_>, has_blocks: bool) -> Self {
        let settings = group.settings();
        if !settings.visible || group.sprites() == 0 {
            return Self::default();
        }
        let unit = if has_blocks { abi::BLOCK_SLOTS } else { 1 };
        Self {
            draw_indices: (size_class(group.slots() as u64) as u32).next_multiple_of(unit),
            has_blocks,
            sprites: group.sprites().min(FEW_SPRITES as usize + 1) as u32,
            magnitude: (group.sprites() as u32).next_power_of_two(),
            layer: LayerRole::of(group),
            draw_order: group.draw_order(),
            sorted: settings.order != Order::Creation,
            anchored: is_anchored(settings),
            animated: group.is_animated(),
            tweens_data: group.tweens_data(),
            features: group.features(),
        }
    }
}

/// What all passes know of the groups.
#[derive(Default)]
pub struct GroupSummaries {
    /// By group index.
    summaries: Vec<GroupSummary>,
    back_to_front: Vec<GroupId>,
    /// The visible groups that are animated and have no blocks, with their slots numbered consecutively, as draw indices
    /// are. All of those slots are animated before any pass.
    pub animated_ranges: Column<abi::GroupRange>,
    pub animated_slots: u32,
    /// Whether any visible group is animated, with or without blocks.
    pub any_animated: bool,
    /// Whether any visible group has tweens of its sprites' data.
    pub any_tweens_data: bool,
    /// Whether any summary has changed in this frame.
    changed: bool,
    /// Whether a group with an anchor of its own may have moved in this frame.
    moved: bool,
    /// Whether a layer's opacity may have changed in this frame.
    faded: bool,
    /// By group index, while a pass is being numbered: whether the pass's selection names the group.
    listed: Vec<bool>,
}

impl GroupSummaries {
    pub fn update(&mut self, scene: &mut SceneSync<'_>, blocks: &Blocks, group_extent: usize) {
        self.summaries.resize(group_extent, GroupSummary::default());
        self.listed.resize(group_extent, false);
        self.changed = false;
        self.moved = false;
        self.faded = false;
        scene.each_changed_group(|group| {
            let summary = GroupSummary::of(&group, blocks.of(group.index).flags != 0);
            self.changed |= std::mem::replace(&mut self.summaries[group.index], summary) != summary;
            self.moved |= summary.anchored;
            self.faded |= summary.layer.is_layer;
        });
        if self.changed {
            scene.groups_back_to_front(&mut self.back_to_front);
            let mut count = 0;
            self.animated_slots = 0;
            self.any_animated = self.summaries.iter().any(|summary| summary.animated);
            self.any_tweens_data = self.summaries.iter().any(|summary| summary.tweens_data);
            let is_animated_whole = |summary: &GroupSummary| summary.animated && !summary.has_blocks;
            for (group, summary) in (0..).zip(&self.summaries).filter(|(_, summary)| is_animated_whole(summary)) {
                let range = abi::GroupRange { first: self.animated_slots, group, sorted_before: 0, pad: 0 };
                self.animated_ranges.put(count, range);
                self.animated_slots += summary.draw_indices;
                count += 1;
            }
            self.animated_ranges.truncate(count);
        }
    }
}

/// The groups that one pass draws.
#[derive(Default)]
pub struct DrawOrder {
    /// Each group's range of draw indices, back to front.
    pub ranges: Column<abi::GroupRange>,
    /// The shared anchor is at 0, and a group's own is at its index plus 1. Each is a whole x and y, and then their
    /// remainders.
    pub anchors: Column<[f32; 4]>,
    pub draw_index_count: u32,
    /// How many sprites the groups have. It is exact only up to [`FEW_SPRITES`].
    pub sprites: u32,
    pub sorting: Sorting,
    pub blocks: BlockUse,
    pub layers: Layers,
    /// The `FEATURE_` bits that the groups need.
    pub features: u32,
    /// The indices of the groups, back to front. A mask may be among them more than once.
    drawn: Vec<u32>,
    /// The indices of the groups that have anchors of their own.
    anchored: Vec<u32>,
    /// The selection that the numbering was made for.
    selection: Option<Selection>,
    /// The part of that selection.
    part: PassPart,
    /// The camera that the anchors were made for.
    camera: Option<Camera>,
}

impl DrawOrder {
    pub fn update(&mut self, groups: &mut GroupSummaries, scene: &SceneSync<'_>, plan: &PassPlan) -> Result<()> {
        let selection = &scene.passes()[plan.pass].groups;
        let is_other_part = std::mem::replace(&mut self.part, plan.part) != plan.part;
        let renumbered = groups.changed || is_other_part || self.selection.as_ref() != Some(selection);
        if renumbered {
            self.renumber(groups, selection)?;
        }
        if renumbered || groups.faded {
            self.layers.write_records(scene);
        }
        if self.camera.replace(plan.camera) != Some(plan.camera) || renumbered || groups.moved {
            let anchored = self.anchored.iter().map(|&index| (index as usize + 1, scene.group(index)));
            for (index, group) in [(0, &Group::new())].into_iter().chain(anchored) {
                let anchor = plan.matrices.anchor(group);
                let coarse = anchor.round().as_vec2();
                let remainder = (anchor - coarse.as_dvec2()).as_vec2();
                self.anchors.put(index, [coarse.x, coarse.y, remainder.x, remainder.y]);
            }
        }
        Ok(())
    }

    /// Empties it, for a pass that is not in this frame.
    pub fn clear(&mut self) {
        self.selection = None;
        self.ranges.truncate(0);
        self.anchors.truncate(0);
        self.layers.records.truncate(0);
    }

    fn renumber(&mut self, groups: &mut GroupSummaries, selection: &Selection) -> Result<()> {
        if self.selection.as_ref() != Some(selection) {
            self.selection = Some(selection.clone());
        }
        self.draw_index_count = 0;
        self.sprites = 0;
        self.sorting = Sorting::default();
        self.blocks = BlockUse::default();
        self.features = 0;
        self.anchored.clear();
        selection.listed().iter().for_each(|id| groups.listed[id.index() as usize] = true);
        self.drawn.clear();
        self.drawn.extend(groups.back_to_front.iter().map(|id| id.index()).filter(|&index| {
            let GroupSummary { draw_indices, draw_order, layer, .. } = groups.summaries[index as usize];
            let is_selected = groups.listed[index as usize] == matches!(selection, Selection::Only(_));
            is_selected && self.part.includes(draw_order) && draw_indices > 0 && !layer.is_mask
        }));
        selection.listed().iter().for_each(|id| groups.listed[id.index() as usize] = false);
        self.layers.arrange(&mut self.drawn, &groups.summaries)?;

        for (position, &index) in self.drawn.iter().enumerate() {
            let GroupSummary { draw_indices, sprites, sorted, anchored, animated, has_blocks, features, .. } =
                groups.summaries[index as usize];
            if has_blocks {
                self.draw_index_count = self.draw_index_count.next_multiple_of(abi::BLOCK_SLOTS);
                self.blocks.any = true;
                self.blocks.any_animated |= animated;
            } else {
                // The gap before a following group with blocks counts as this group's.
                self.blocks.indices_without += draw_indices + abi::BLOCK_SLOTS;
            }
            let (first, sorted_before) = (self.draw_index_count, self.sorting.groups);
            self.ranges.put(position, abi::GroupRange { first, group: index, sorted_before, pad: 0 });
            self.draw_index_count += draw_indices;
            self.sprites += sprites;
            self.sorting.groups += u32::from(sorted);
            self.sorting.draw_indices += draw_indices * u32::from(sorted);
            self.sorting.subset |= !sorted;
            self.features |= features;
            self.anchored.extend(anchored.then_some(index));
        }
        self.ranges.truncate(self.drawn.len());
        self.layers.place(&self.ranges, self.draw_index_count);
        self.anchors.truncate(self.anchored.iter().max().map_or(1, |&index| index as usize + 2));
        Ok(())
    }
}
