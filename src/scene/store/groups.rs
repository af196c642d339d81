//! The scene's groups, and which of them have changed.

use super::masks::MaskLinks;
use super::slab::{Slab, SlabKey};
use super::streams::Columns;
use crate::scene::{BatchId, Group, Handle, Scene, Selection, Sprite, SpriteId};
use crate::{Error, Result, limits};

/// The handle of a group, from [`Scene::add_group`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupId(pub(in crate::scene) SlabKey);

impl GroupId {
    /// The group's index in the device's group table.
    pub(crate) fn index(self) -> u32 {
        self.0.index
    }

    /// A placeholder for a group that has not been added to a scene yet.
    #[cfg(feature = "formats")]
    pub(crate) const NONE: Self = Self(SlabKey::NONE);
}

/// A group's settings and its sprites.
#[derive(Default)]
pub struct GroupEntry {
    pub group: Group,
    /// Rises with each group added.
    pub serial: u64,
    /// Orders the groups of one layer. It is the serial, unless the Bevy plugin has given the group a place.
    pub rank: u64,
    pub columns: Columns,
    pub mask_links: MaskLinks,
}

impl GroupEntry {
    /// A key that orders groups from back to front.
    pub fn draw_order(&self) -> (i32, u64) {
        (self.group.layer, self.rank)
    }
}

/// All groups of a scene.
pub struct Groups {
    pub slab: Slab<GroupEntry>,
    /// The indices of groups added, edited or removed since the last frame, each once.
    changed: Vec<u32>,
    /// For each index, whether it is in `changed`.
    is_changed: Vec<bool>,
    /// How many groups have ever been added, which is the serial of the latest.
    pub added: u64,
    /// Whether a mask or a masked group has been removed since the masks were linked.
    pub(super) masks_outdated: bool,
}

impl Groups {
    pub fn new(salt: u32) -> Self {
        Self { slab: Slab::new(salt), changed: Vec::new(), is_changed: Vec::new(), added: 0, masks_outdated: false }
    }

    /// At the limit, this returns a handle that every use refuses with [`Error::Limit`].
    pub fn add(&mut self, group: Group) -> GroupId {
        if self.slab.len() == limits::GROUPS {
            return GroupId(SlabKey::NONE);
        }
        self.added += 1;
        let key = self.slab.insert(GroupEntry { group, serial: self.added, rank: self.added, ..GroupEntry::default() });
        self.is_changed.resize(self.slab.extent(), false);
        self.touch(key.index);
        GroupId(key)
    }

    pub fn remove(&mut self, id: GroupId) -> Result<GroupEntry> {
        self.masks_outdated |= self.edit(id)?.mask_links != MaskLinks::default();
        self.slab.remove(id.0).ok_or(Error::Stale("group"))
    }

    #[inline]
    pub fn get(&self, id: GroupId) -> Result<&GroupEntry> {
        self.slab.get(id.0).ok_or_else(|| match id.0 {
            SlabKey::NONE => {
                Error::Limit { what: "groups", asked: limits::GROUPS as u64 + 1, limit: limits::GROUPS as u64 }
            }
            _ => Error::Stale("group"),
        })
    }

    #[inline]
    pub fn edit(&mut self, id: GroupId) -> Result<&mut GroupEntry> {
        self.get(id)?;
        Ok(self.touch(id.0.index))
    }

    /// Borrows the entry at `index`, and notes that it has changed.
    #[inline]
    pub fn touch(&mut self, index: u32) -> &mut GroupEntry {
        if !self.is_changed[index as usize] {
            self.note_change(index);
        }
        &mut self.slab[index]
    }

    #[cold]
    fn note_change(&mut self, index: u32) {
        self.is_changed[index as usize] = true;
        self.changed.push(index);
    }

    pub fn touch_all(&mut self) {
        for index in 0..self.slab.extent() as u32 {
            self.touch(index);
        }
    }

    /// Visits each changed entry with its index. A removed group's entry is empty.
    pub fn each_changed(&mut self, mut visit: impl FnMut(usize, &mut GroupEntry)) {
        for &index in &self.changed {
            visit(index as usize, &mut self.slab[index]);
        }
    }

    pub fn clear_changes(&mut self) {
        for index in self.changed.drain(..) {
            self.is_changed[index as usize] = false;
            let columns = &mut self.slab[index].columns;
            columns.defragmented = None;
            if let Some(uses) = &mut columns.mesh_uses {
                uses.are_reshaped = false;
            }
        }
    }

    /// Fills `ids` with all groups, back to front.
    pub fn back_to_front(&self, ids: &mut Vec<GroupId>) {
        ids.clear();
        ids.extend(self.slab.iter().map(|(key, _)| GroupId(key)));
        ids.sort_unstable_by_key(|id| self.slab[id.index()].draw_order());
    }
}

impl Scene {
    /// Adds a group, in front of the others of its layer. Past [`limits::GROUPS`] none is added, and every use of the
    /// handle fails with [`Error::Limit`].
    pub fn add_group(&mut self, group: Group) -> GroupId {
        self.groups.add(group)
    }

    /// A group's settings.
    pub fn group(&self, id: GroupId) -> Result<&Group> {
        Ok(&self.groups.get(id)?.group)
    }

    /// Borrows a group's settings for editing. Changing them uploads none of its sprites again.
    pub fn edit_group(&mut self, id: GroupId) -> Result<&mut Group> {
        Ok(&mut self.groups.edit(id)?.group)
    }

    /// Removes a group with all its sprites and batches.
    pub fn remove_group(&mut self, id: GroupId) -> Result<()> {
        let columns = self.groups.remove(id)?.columns;
        self.len -= columns.live();
        for pass in &mut self.passes {
            if let Selection::Only(groups) | Selection::Except(groups) = &mut pass.groups {
                groups.retain(|&group| group != id);
            }
        }
        for owner in columns.live_owners() {
            if let Some(index) = owner.as_sprite() {
                self.sprites.remove(self.sprites.key(index));
            } else if let Some(index) = owner.as_batch() {
                let batch = self.batches.remove(self.batches.key(index));
                self.emitters.free.extend(batch.and_then(|range| range.emitter));
            }
        }
        self.remove_sockets_of_group(id.index());
        Ok(())
    }

    /// Removes all of a group's sprites, batches, texts and emitters. The group keeps its handle, its settings, and its
    /// place in the order and in the passes. Nodes belong to no group, and stay.
    pub fn clear_group(&mut self, id: GroupId) -> Result<()> {
        self.remove_once(id);
        let owners = self.groups.get(id)?.columns.live_owners();
        let sprites = owners.filter_map(|owner| owner.as_sprite()).map(|index| SpriteId(self.sprites.key(index)));
        let batches = self.batches.iter().filter(|(_, range)| range.group == id).map(|(key, _)| BatchId(key));
        let handles = Vec::from_iter(sprites.map(Handle::from).chain(batches.map(Handle::from)));
        // Removing a figure removes what hangs on it.
        handles.into_iter().try_for_each(|handle| if self.has(handle) { self.remove_any(handle) } else { Ok(()) })
    }

    /// All groups, back to front.
    pub fn groups(&self) -> Vec<GroupId> {
        let mut ids = Vec::new();
        self.groups.back_to_front(&mut ids);
        ids.retain(|&id| Some(id) != self.nodes.group);
        ids
    }

    /// Copies of a group's sprites, in creation order.
    pub fn sprites(&self, group: GroupId) -> Result<impl Iterator<Item = Sprite>> {
        let columns = &self.groups.get(group)?.columns;
        Ok((0..columns.len()).filter(|&slot| columns.is_alive(slot)).map(|slot| columns.get(slot)))
    }

    /// Keeps room for `more` further sprites in a group, here and on the device, so that adding them grows nothing.
    pub fn reserve(&mut self, group: GroupId, more: usize) -> Result<()> {
        Error::check_limit("sprites", self.len.saturating_add(more), limits::SPRITES)?;
        let columns = &mut self.groups.edit(group)?.columns;
        columns.make_room(more);
        columns.reserved = columns.len() + more;
        self.sprites.reserve(more);
        Ok(())
    }
}
