//! Gives a scene file's groups their masks, once all groups have their names.

use super::loaded::SceneFile;
use super::warnings::Warnings;
use crate::{Error, GroupId, Result};

/// A group's `mask` key.
pub struct MaskEntry {
    /// The group's index in the file.
    pub group: usize,
    pub name: String,
}

impl SceneFile {
    /// `at` gives an error its place.
    pub(super) fn set_masks(
        &mut self,
        masks: &[MaskEntry],
        warnings: &mut Warnings,
        at: impl Fn(&str, Error) -> Error,
    ) -> Result<()> {
        let at_key = |entry: &MaskEntry, error| at(&format!("groups[{}].mask", entry.group), error);
        for entry in masks {
            let mask = self.only_group_named(&entry.name).map_err(|error| at_key(entry, error))?;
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

    fn only_group_named(&self, name: &str) -> Result<GroupId> {
        match self.groups_named(name)? {
            &[group] => Ok(group),
            groups => Err(Error::Value(format!("a mask is one group, and {name:?} names {}", groups.len()))),
        }
    }
}
