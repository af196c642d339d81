//! Puts masks into a pass's draw order, and divides that order into runs of layers and the gaps between them.
//!
//! Compositing works from the front, and holds one mask at a time. A mask is therefore listed in front of the groups
//! that use it, and listed again whenever another mask or a gap has come between.

use super::summaries::GroupSummary;
use crate::render::work::{LayerUse, Run};
use crate::scene::sync::{AnyColumn, ChangedGroup, Column, SceneSync};
use crate::{Error, Result, abi, limits};
use std::ops::Range;

/// What a group has to do with masks and opacity.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LayerRole {
    pub is_layer: bool,
    pub is_mask: bool,
    mask: Option<MaskGroup>,
    inverted: bool,
}

/// A group that masks another.
#[derive(Clone, Copy, PartialEq)]
enum MaskGroup {
    At(u32),
    Removed,
}

impl MaskGroup {
    fn index(self) -> Option<u32> {
        match self {
            Self::At(index) => Some(index),
            Self::Removed => None,
        }
    }
}

impl LayerRole {
    pub fn of(group: &ChangedGroup<'_>) -> Self {
        let mask = group.settings().mask.map(|_| group.mask().map_or(MaskGroup::Removed, MaskGroup::At));
        let inverted = mask.is_some() && group.settings().mask_inverted;
        Self { is_layer: group.is_layer(), is_mask: group.is_mask(), mask, inverted }
    }

    pub fn is_masked(self) -> bool {
        self.mask.is_some()
    }

    /// The index of its mask, unless it has none or that has been removed.
    pub fn mask_index(self) -> Option<u32> {
        self.mask?.index()
    }
}

/// One use of a group as a layer.
struct Layer {
    /// `None` for a mask that has nothing to draw.
    group: Option<u32>,
    /// Its part of [`Layers::front_to_back`].
    positions: Range<usize>,
    /// Its record, without the draw indices and the opacity.
    record: abi::LayerRecord,
}

/// The mask that compositing holds.
#[derive(Clone, Copy)]
struct HeldMask {
    group: MaskGroup,
    /// The index of its layer, plus one.
    number: u32,
}

/// Groups between two layers that are not layers themselves.
#[derive(Clone, Copy, Default)]
struct Gap {
    /// About how many sprites they have.
    weight: u64,
    /// The layer behind them. It is `None` for an entry that holds no gap.
    layer_behind: Option<u32>,
}

/// The layers of one pass.
#[derive(Default)]
pub struct Layers {
    /// From the front.
    pub records: Column<abi::LayerRecord>,
    pub usage: LayerUse,
    layers: Vec<Layer>,
    /// The indices of the groups that the pass draws, with their masks.
    front_to_back: Vec<u32>,
    /// Each run's part of `front_to_back`.
    runs: Vec<Range<usize>>,
    held_mask: Option<HeldMask>,
}

/// The gaps that stay between runs: those with the most sprites, for which the indirect rasteriser matters most. The
/// choice follows from the scene's state alone, for contract 3.
fn widest_gaps(back_to_front: &[u32], summaries: &[GroupSummary]) -> [Gap; abi::MOST_RUNS as usize - 1] {
    let mut widest = [Gap::default(); _];
    let mut gap = Gap::default();
    for &index in back_to_front {
        let summary = &summaries[index as usize];
        if !summary.layer.is_layer {
            gap.weight += u64::from(summary.magnitude);
            continue;
        }
        let narrowest = widest.iter_mut().min_by_key(|kept: &&mut Gap| kept.weight);
        if let Some(narrowest) = narrowest.filter(|kept| gap.layer_behind.is_some() && kept.weight < gap.weight) {
            *narrowest = gap;
        }
        gap = Gap { weight: 0, layer_behind: Some(index) };
    }
    widest
}

impl Layers {
    /// Inserts the masks among the indices of the groups that a pass draws. [`Self::place`] must follow.
    pub fn arrange(&mut self, back_to_front: &mut Vec<u32>, summaries: &[GroupSummary]) -> Result<()> {
        self.clear();
        let gaps = widest_gaps(back_to_front, summaries);
        for &index in back_to_front.iter().rev() {
            if !summaries[index as usize].layer.is_layer {
                self.front_to_back.push(index);
                continue;
            }
            if self.runs.is_empty() || gaps.iter().any(|gap| gap.layer_behind == Some(index)) {
                self.runs.push(self.front_to_back.len()..self.front_to_back.len());
                self.held_mask = None;
            }
            self.add_layer(Some(index), false, summaries)?;
            if let Some(run) = self.runs.last_mut() {
                run.end = self.front_to_back.len();
            }
        }
        back_to_front.clear();
        back_to_front.extend(self.front_to_back.iter().rev());
        Ok(())
    }

    /// Lists a layer behind those so far, after its mask unless that is held already.
    fn add_layer(&mut self, group: Option<u32>, is_mask: bool, summaries: &[GroupSummary]) -> Result<()> {
        let group = group.filter(|&index| summaries[index as usize].is_shown);
        let GroupSummary { layer: role, draw_indices, .. } = group.map(|at| summaries[at as usize]).unwrap_or_default();
        let mask = role.mask.map(|mask| self.hold_mask(mask, summaries)).transpose()?.unwrap_or(0);
        let flags = abi::when(is_mask, abi::LAYER_IS_MASK) | abi::when(role.inverted, abi::LAYER_INVERTED);
        let record = abi::LayerRecord { mask, flags, masks_before: self.usage.masks, ..Default::default() };
        let first = self.front_to_back.len();
        self.front_to_back.extend(group);
        self.layers.push(Layer { group, positions: first..self.front_to_back.len(), record });
        if is_mask {
            self.usage.masks += 1;
            self.usage.mask_draw_indices += draw_indices;
        }
        // Rounding slots up to draw indices may add an eighth, and holes a third, so this leaves room for any one mask.
        let what = "mask sprites in a pass, counting a mask again for each separate use";
        Error::check_limit(what, self.usage.mask_draw_indices as usize, 2 * limits::SPRITES)
    }

    /// Makes this the last mask listed, and returns the index of its layer plus one.
    fn hold_mask(&mut self, group: MaskGroup, summaries: &[GroupSummary]) -> Result<u32> {
        if let Some(held) = self.held_mask.filter(|held| held.group == group) {
            return Ok(held.number);
        }
        self.add_layer(group.index(), true, summaries)?;
        Ok(self.held_mask.insert(HeldMask { group, number: self.layers.len() as u32 }).number)
    }

    /// Takes the draw indices of the layers and runs from the groups' ranges.
    pub fn place(&mut self, ranges: &[abi::GroupRange], draw_index_count: u32) {
        // The first draw index of the groups in front of a position.
        let edge = |position: usize| ranges.get(ranges.len() - position).map_or(draw_index_count, |range| range.first);
        for Layer { positions, record, .. } in &mut self.layers {
            record.first = edge(positions.end);
            record.end = edge(positions.start);
        }
        for (run, positions) in self.usage.runs.iter_mut().zip(self.runs.iter().rev()) {
            *run = Run { first: edge(positions.end), end: edge(positions.start) };
        }
        self.usage.run_count = self.runs.len();
        self.records.truncate(self.layers.len());
    }

    /// Brings the records up to date with the layers and their groups' opacities.
    pub fn write_records(&mut self, scene: &SceneSync<'_>) {
        for (index, layer) in self.layers.iter().enumerate() {
            let opacity = layer.group.map_or(0.0, |group| scene.group(group).clamped_opacity());
            self.records.put(index, abi::LayerRecord { opacity, ..layer.record });
        }
    }

    /// Forgets all but the records, which are compared with their successors.
    pub fn clear(&mut self) {
        self.usage = LayerUse::default();
        self.layers.clear();
        self.front_to_back.clear();
        self.runs.clear();
    }
}
