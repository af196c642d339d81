//! Finds the content of a scene file that its passes leave out or paint over.

use super::loaded::SceneFile;
use super::warnings::Warnings;
use crate::{Clear, GroupId, Pass, Selection};
use glam::UVec2;
use std::collections::HashSet;

/// The pixels from `low` up to, but without, `high`.
struct PixelBounds {
    low: UVec2,
    high: UVec2,
}

impl PixelBounds {
    /// What a pass can touch of a target of this size.
    fn of(pass: &Pass, size: [u32; 2]) -> Self {
        let mut bounds = Self { low: UVec2::ZERO, high: size.into() };
        for [left, top, width, height] in [pass.viewport, pass.scissor].map(|area| area.pixels(size)) {
            let corner = UVec2::new(left, top);
            bounds.low = bounds.low.max(corner);
            bounds.high = bounds.high.min(corner.saturating_add(UVec2::new(width, height)));
        }
        bounds
    }

    fn is_empty(&self) -> bool {
        self.low.cmpge(self.high).any()
    }

    fn contains(&self, other: &Self) -> bool {
        self.low.cmple(other.low).all() && self.high.cmpge(other.high).all()
    }
}

impl SceneFile {
    /// Warns of passes that have no pixels, or whose pixels a later pass clears.
    pub(super) fn warn_of_lost_passes(&self, warnings: &mut Warnings) {
        let passes = &self.scene.passes;
        for (index, pass) in passes.iter().enumerate() {
            let Ok(size) = self.target_size(pass.target) else { continue };
            let bounds = PixelBounds::of(pass, size);
            // A texture may be sampled before it is cleared again, and the screen cannot be.
            let erases = |later: &Pass| {
                let both_on_screen = pass.target.is_none() && later.target.is_none();
                both_on_screen && later.clear != Clear::Keep && PixelBounds::of(later, size).contains(&bounds)
            };
            let cause = if bounds.is_empty() {
                "its viewport and scissor leave no pixel of its target: each is left, top, width and height".into()
            } else if let Some(later) = (index + 1..passes.len()).find(|&later| erases(&passes[later])) {
                format!("passes[{later}] clears all that it draws: give that one \"clear\": \"keep\"")
            } else {
                continue;
            };
            warnings.about(format_args!("passes[{index}]")).warn(cause);
        }
    }

    /// Warns of visible groups and maps that have sprites, and that no pass draws.
    pub(super) fn warn_of_undrawn_groups(&self, warnings: &mut Warnings) {
        if self.scene.passes.is_empty() {
            return;
        }
        let all = self.scene.groups();
        let mut drawn = HashSet::<GroupId>::new();
        let mut excepted = HashSet::<GroupId>::new();
        for pass in &self.scene.passes {
            match &pass.groups {
                Selection::All => return,
                Selection::Only(groups) => drawn.extend(groups),
                Selection::Except(groups) => {
                    let left_out = HashSet::<_>::from_iter(groups);
                    drawn.extend(all.iter().filter(|group| !left_out.contains(group)));
                    excepted.extend(groups);
                }
            }
        }
        // A mask needs no pass of its own.
        drawn.extend(all.iter().filter_map(|&group| self.scene.group(group).ok()?.mask));
        let is_lost = |group: GroupId| {
            !drawn.contains(&group)
                && self.scene.group(group).is_ok_and(|group| group.visible)
                && self.scene.sprites(group).is_ok_and(|mut sprites| sprites.next().is_some())
        };
        let advice = |group: GroupId| match self.group_name(group) {
            Some(_) => "no pass draws it: see their `only` and `except`",
            None => "no pass draws it: give it a `name`, and list that in a pass's `only`",
        };
        for (index, map) in self.maps.iter().enumerate() {
            let lost = Vec::from_iter(map.layers.iter().filter(|layer| is_lost(layer.group)));
            // Listing a layer in `except` says that it is not wanted, as hiding it does.
            let forgotten = lost.iter().filter(|layer| !excepted.contains(&layer.group));
            let forgotten = Vec::from_iter(forgotten.map(|layer| &layer.name).take(8));
            let cause = match lost.first() {
                Some(first) if !map.layers.iter().any(|layer| drawn.contains(&layer.group)) => {
                    advice(first.group).into()
                }
                _ if !forgotten.is_empty() => format!("no pass draws its layers {forgotten:?}"),
                _ => continue,
            };
            warnings.about(format_args!("maps[{index}]")).warn(cause);
        }
        for (index, &(group, _)) in self.entries.iter().enumerate().filter(|(_, entry)| is_lost(entry.0)) {
            warnings.about(format_args!("groups[{index}]")).warn(advice(group));
        }
    }
}
