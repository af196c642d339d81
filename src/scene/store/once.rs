//! Sprites that last one frame.

use super::owner::Owner;
use crate::Result;
use crate::scene::{GroupId, Scene, Sprite};

impl Scene {
    /// Adds a sprite that needs no handle, because the next frame removes it once it has drawn it: for debug lines
    /// and immediate-mode interfaces. It is ordered as any other.
    pub fn add_once(&mut self, group: GroupId, sprite: Sprite) -> Result<()> {
        let columns = self.admit(group, &sprite)?;
        columns.push(&sprite, Owner::ONCE);
        columns.set_state(columns.len() - 1, sprite.state() | crate::abi::STATE_ONCE);
        columns.once += 1;
        if columns.once == 1 {
            self.with_once.push(group);
        }
        Ok(())
    }

    /// Removes the sprites of [`Self::add_once`].
    pub(in crate::scene) fn remove_all_once(&mut self) {
        while let Some(group) = self.with_once.pop() {
            self.remove_once(group);
        }
    }

    /// Removes those of one group, if it still exists.
    pub(in crate::scene) fn remove_once(&mut self, group: GroupId) {
        let Ok(entry) = self.groups.edit(group) else { return };
        let columns = &mut entry.columns;
        // Those at the end, which is most often all of them, leave no holes.
        let last = columns.owners.iter().rev().take_while(|owner| **owner == Owner::ONCE).count();
        columns.truncate(columns.len() - last);
        self.len -= columns.once;
        let (mut left, mut slot) = (std::mem::take(&mut columns.once) - last, columns.len());
        while left > 0 {
            slot -= 1;
            if columns.owners[slot] == Owner::ONCE {
                columns.owners[slot] = Owner::NONE;
                columns.vacate(slot..slot + 1);
                left -= 1;
            }
        }
        self.vacate(group.0.index, 0..0);
    }
}
