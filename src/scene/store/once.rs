//! Sprites that last one frame.

use super::owner::Owner;
use crate::scene::{GroupId, Scene, Sprite};
use crate::{Result, abi};

impl Scene {
    /// Adds a sprite that the next frame draws and then removes, for debug lines and immediate-mode interfaces. It has
    /// no handle, and is ordered like any other sprite.
    pub fn add_once(&mut self, group: GroupId, sprite: Sprite) -> Result<()> {
        let columns = self.admit(group, &sprite)?;
        columns.push(&sprite, Owner::ONCE);
        columns.set_state(columns.len() - 1, sprite.state() | abi::STATE_ONCE);
        columns.once += 1;
        if columns.once == 1 {
            self.groups_with_once.push(group);
        }
        Ok(())
    }

    /// Removes the sprites that [`Self::add_once`] added to any group.
    pub(in crate::scene) fn remove_all_once(&mut self) {
        while let Some(group) = self.groups_with_once.pop() {
            self.remove_once(group);
        }
    }

    /// Removes the sprites that [`Self::add_once`] added to one group, if that group still exists.
    pub(in crate::scene) fn remove_once(&mut self, group: GroupId) {
        let Ok(entry) = self.groups.edit(group) else { return };
        let columns = &mut entry.columns;
        // One-frame sprites at the group's end, which is most often all of them, leave no holes.
        let trailing = columns.owners.iter().rev().take_while(|owner| **owner == Owner::ONCE).count();
        columns.truncate(columns.len() - trailing);
        self.len -= columns.once;
        let mut left = std::mem::take(&mut columns.once) - trailing;
        let mut slot = columns.len();
        while left > 0 {
            slot -= 1;
            if columns.owners[slot] == Owner::ONCE {
                columns.owners[slot] = Owner::NONE;
                columns.vacate(slot..slot + 1);
                left -= 1;
            }
        }
        // This empties no further slot, but defragments the group if the new holes call for it.
        self.vacate(group.0.index, 0..0);
    }
}
