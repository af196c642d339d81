//! Follows the masks that groups name: which groups are masks, and whether their chains end.

use super::groups::{GroupId, Groups};
use crate::{Error, Result, limits};

/// What follows for one group from all groups' masks.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MaskLinks {
    /// The mask that the group named when these links were made.
    named: Option<GroupId>,
    /// The index of that mask, unless it has been removed.
    pub mask: Option<u32>,
    /// Whether any group names this one as its mask.
    pub is_mask: bool,
}

impl Groups {
    /// Brings every group's [`MaskLinks`] up to date. After an error they stay as they were, and so have no cycle.
    pub fn link_masks(&mut self) -> Result<()> {
        let mut outdated = self.masks_outdated;
        self.each_changed(|_, entry| outdated |= entry.group.mask != entry.mask_links.named);
        if !outdated {
            return Ok(());
        }
        let mut links = vec![MaskLinks::default(); self.slab.extent()];
        for (key, entry) in self.slab.iter() {
            self.check_mask(GroupId(key))?;
            let mask = entry.group.mask.filter(|&mask| self.get(mask).is_ok()).map(GroupId::index);
            let own = &mut links[key.index as usize];
            *own = MaskLinks { named: entry.group.mask, mask, ..*own };
            mask.inspect(|&mask| links[mask as usize].is_mask = true);
        }
        for (index, links) in (0..).zip(links) {
            if self.slab[index].mask_links != links {
                self.touch(index).mask_links = links;
            }
        }
        self.masks_outdated = false;
        Ok(())
    }

    /// Fails if a group's mask, that one's mask and so on come round in a circle, or are too many.
    fn check_mask(&self, id: GroupId) -> Result<()> {
        let mask_of = |&id: &GroupId| self.get(id).ok()?.group.mask;
        // A chain that is longer than the list of groups has met one of them twice.
        let masks = std::iter::successors(mask_of(&id), mask_of).take(self.slab.len() + 1).count();
        if masks > self.slab.len() {
            return Err(Error::MaskCycle);
        }
        Error::check_limit("masks in a chain", masks, limits::MASK_DEPTH)
    }

    /// The index of the mask of the group at `index`.
    pub fn mask_of(&self, index: u32) -> Option<u32> {
        self.slab[index].mask_links.mask
    }
}

#[cfg(feature = "formats")]
impl crate::Scene {
    /// Fails as a frame would for this group's mask.
    pub(crate) fn check_mask(&self, id: GroupId) -> Result<()> {
        self.groups.check_mask(id)
    }

    /// Follows the masks now, as each frame does first, so that passes can be checked before one.
    pub(crate) fn link_masks(&mut self) -> Result<()> {
        self.groups.link_masks()
    }
}
