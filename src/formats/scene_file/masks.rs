//! Gives a scene file's groups and map layers their masks, once all groups have their names.

use super::loaded::SceneFile;
use super::warnings::Warnings;
use crate::{Error, GroupId, Result};
use std::collections::HashSet;

/// The `mask` key of a group or a map's layer.
pub struct MaskEntry {
    /// The group that is masked.
    pub group: GroupId,
    /// The path of the object that has the key.
    pub place: String,
    pub name: String,
}

impl SceneFile {
    /// Sets and checks the masks of the file's groups and layers. `at` gives an error its place.
    pub(super) fn set_masks(
        &mut self,
        masks: &[MaskEntry],
        warnings: &mut Warnings,
        at: impl Fn(&str, Error) -> Error,
    ) -> Result<()> {
        let at_key = |entry: &MaskEntry, error| at(&format!("{}.mask", entry.place), error);
        let merged = self.maps.iter().flat_map(|map| &map.layers).filter(|layer| layer.merged_into.is_some());
        let merged = HashSet::from_iter(merged.map(|layer| layer.group));
        for entry in masks {
            let mask = self.mask_named(&entry.name, &merged).map_err(|error| at_key(entry, error))?;
            self.scene.edit_group(entry.group)?.mask = Some(mask);
            if !self.scene.group(mask)?.visible {
                let cause = "its mask is not visible, and so counts as empty: a mask is never drawn itself anyway";
                warnings.about(format_args!("{}", entry.place)).warn(cause);
            }
        }
        let check = |entry: &MaskEntry| self.scene.check_mask(entry.group);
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
