//! Gives each slot of the groups that a pass draws its *draw index*, counting from the back, and places those groups
//! relative to the pass's camera.

use super::layers::Layers;
use super::summaries::{Demand, GroupSummaries, GroupSummary, GroupTable};
use crate::render::plan::{PassPart, PassPlan};
use crate::render::work::{BlockUse, Sorting};
use crate::scene::sync::{AnyColumn, Column, SceneSync};
use crate::{Camera, Group, Result, Selection, abi};

/// The groups that one pass draws.
#[derive(Default)]
pub struct DrawOrder {
    /// Each group's range of draw indices, back to front.
    pub ranges: Column<abi::GroupRange>,
    /// The shared anchor is at 0, and a group's own is at its index plus 1. Each is a whole x and y, and then their
    /// remainders.
    pub anchors: Column<[f32; 4]>,
    pub draw_index_count: u32,
    pub demand: Demand,
    /// The most pieces that the groups' mesh sprites are drawn as.
    pub mesh_pieces: u64,
    pub sorting: Sorting,
    pub blocks: BlockUse,
    pub layers: Layers,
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
            self.renumber(&mut groups.table, selection)?;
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

    fn renumber(&mut self, groups: &mut GroupTable, selection: &Selection) -> Result<()> {
        if self.selection.as_ref() != Some(selection) {
            self.selection = Some(selection.clone());
        }
        self.draw_index_count = 0;
        self.demand = Demand::default();
        self.mesh_pieces = 0;
        self.sorting = Sorting::default();
        self.blocks = BlockUse::default();
        self.anchored.clear();
        groups.select(selection, &mut self.drawn);
        self.drawn.retain(|&index| {
            let summary = &groups.summaries[index as usize];
            summary.is_shown && self.part.includes(summary.draw_order) && summary.is_taken_by(self.part.helper())
        });
        if self.part.helper().is_some() {
            self.layers.clear();
        } else {
            self.layers.arrange(&mut self.drawn, &groups.summaries)?;
        }

        for (position, &index) in self.drawn.iter().enumerate() {
            let summary = groups.summaries[index as usize];
            let GroupSummary { demand, draw_indices, mesh_pieces, sorted, anchored, animated, has_blocks, .. } =
                self.part.helper().map_or(summary, |helper| summary.for_helper(helper));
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
            self.demand = self.demand.and(demand);
            self.mesh_pieces += mesh_pieces;
            self.sorting.groups += u32::from(sorted);
            self.sorting.draw_indices += draw_indices * u32::from(sorted);
            self.sorting.subset |= !sorted;
            self.anchored.extend(anchored.then_some(index));
        }
        self.ranges.truncate(self.drawn.len());
        self.layers.place(&self.ranges, self.draw_index_count);
        self.anchors.truncate(self.anchored.iter().max().map_or(1, |&index| index as usize + 2));
        Ok(())
    }
}
