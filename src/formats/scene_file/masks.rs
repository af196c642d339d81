//! Gives a scene file's groups their masks, once all groups have their names.

use super::loaded::SceneFile;
use super::warnings::Warnings;
use crate::{Error, GroupId, Result};
use std::collections::HashSet;

/// A group's `mask` key.
pub struct MaskEntry {
    /// The group's index in the file.
    pub group: usize,
    pub name: String,
}

impl SceneFile {
    /// Sets and checks the masks of the file's groups. `at` gives an error its place.
    pub(super) fn set_masks(
        &mut self,
        masks: &[MaskEntry],
        warnings: &mut Warnings,
        at: impl Fn(&str, Error) -> Error,
    ) -> Result<()> {
        let at_key = |entry: &MaskEntry, error| at(&format!("groups[{}].mask", entry.group), error);
        let merged = self.maps.iter().flat_map(|map| &map.layers).filter(|layer| layer.merged_into.is_some());
        let merged = HashSet::from_iter(merged.map(|layer| layer.group));
        for entry in masks {
            let mask = self.mask_named(&entry.name, &merged).map_err(|error| at_key(entry, error))?;
            self.scene.edit_group(self.entries[entry.group].0)?.mask = Some(mask);
            if !self.scene.group(mask)?.visible {
                let cause = "its mask is not visible, and so counts as empty: a mask is never drawn itself anyway";
                warnings.about(format_args!("groups[{}]", entry.group)).warn(cause);
            }
        }
        let check = |entry: &MaskEntry| self.scene.check_mask(self.entries[entry.group].0);
        masks.iter().try_for_each(|entry| check(entry).map_err(|error| at_key(entry, error)))?;
        self.scene.link_masks()
    }

    /// `merged` has the groups of the layers whose tiles have moved to others.
    fn mask_named(&self, name: &str, merged: &HashSet<GroupId>) -> Result<GroupId> {
        let mask = self.only_group_named(name, "a mask is one group")?;
        if merged.contains(&mask) {
            return Err(Error::Keys(format!("{name:?} is merged into another group, and so cannot be a mask")));
        }
        Ok(mask)
    }
}
