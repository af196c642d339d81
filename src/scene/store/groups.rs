//! The scene's groups, and which of them have changed.

use super::columns::Columns;
use super::slab::{Key, Slab};
use crate::scene::{BatchId, Group, Handle, Scene, Selection, Sprite, SpriteId};
use crate::{Error, Result, limits};

/// A group in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupId(pub(in crate::scene) Key);

impl GroupId {
    /// Its entry in the device's group table.
    pub(crate) fn index(self) -> u32 {
        self.0.index
    }

    /// Stands in until there is a scene.
    #[cfg(feature = "formats")]
    pub(crate) const NONE: Self = Self(Key::NONE);
}

#[derive(Default)]
pub struct Entry {
    pub group: Group,
    /// Rises with each group added, and breaks ties between layers.
    pub serial: u64,
    pub columns: Columns,
}

pub struct Groups {
    pub slab: Slab<Entry>,
    /// The indices of groups added, edited or removed since the last frame, each once.
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    pub added: u64,
}

impl Groups {
    pub fn new(salt: u32) -> Self {
        Self { slab: Slab::new(salt), changed: Vec::new(), is_changed: Vec::new(), added: 0 }
    }

    pub fn add(&mut self, group: Group) -> GroupId {
        if self.slab.len() == limits::GROUPS {
            return GroupId(Key::NONE);
        }
        self.added += 1;
        let key = self.slab.insert(Entry { group, serial: self.added, columns: Columns::default() });
        self.is_changed.resize(self.slab.extent(), false);
        self.touch(key.index);
        GroupId(key)
    }

    pub fn remove(&mut self, id: GroupId) -> Result<Entry> {
        self.edit(id)?;
        self.slab.remove(id.0).ok_or(Error::Stale("group"))
    }

    #[inline]
    pub fn get(&self, id: GroupId) -> Result<&Entry> {
        self.slab.get(id.0).ok_or_else(|| match id.0 {
            Key::NONE => {
                Error::Limit { what: "groups", asked: limits::GROUPS as u64 + 1, limit: limits::GROUPS as u64 }
            }
            _ => Error::Stale("group"),
        })
    }

    #[inline]
    pub fn edit(&mut self, id: GroupId) -> Result<&mut Entry> {
        self.get(id)?;
        Ok(self.touch(id.0.index))
    }

    /// The entry at `index`, noted as changed.
    #[inline]
    pub fn touch(&mut self, index: u32) -> &mut Entry {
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
        (0..self.slab.extent() as u32).for_each(|index| _ = self.touch(index));
    }

    /// Visits each changed entry with its index. A removed group's entry is empty.
    pub fn each_changed(&mut self, mut visit: impl FnMut(usize, &mut Entry)) {
        self.changed.iter().for_each(|&index| visit(index as usize, &mut self.slab[index]));
    }

    pub fn clear_changes(&mut self) {
        for index in self.changed.drain(..) {
            self.is_changed[index as usize] = false;
            self.slab[index].columns.defragmented = None;
        }
    }

    /// Fills `ids` with all groups, back to front.
    pub fn back_to_front(&self, ids: &mut Vec<GroupId>) {
        ids.clear();
        ids.extend(self.slab.iter().map(|(key, _)| GroupId(key)));
        ids.sort_unstable_by_key(|id| (self.slab[id.0.index].group.layer, self.slab[id.0.index].serial));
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

    /// A group's settings, to edit. None of its sprites is uploaded again.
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
                self.emitters.free.extend(self.batches.remove(self.batches.key(index)).and_then(|run| run.emitter));
            }
        }
        Ok(())
    }

    /// Removes all of a group's sprites, batches, texts and emitters. The group keeps its handle, its settings, and its
    /// place in the order and in the passes. Nodes belong to no group, and stay.
    pub fn clear_group(&mut self, id: GroupId) -> Result<()> {
        self.remove_once(id);
        let owners = self.groups.get(id)?.columns.live_owners();
        let sprites = owners.filter_map(|owner| owner.as_sprite()).map(|index| SpriteId(self.sprites.key(index)));
        // An empty batch has no slot to find it by.
        let batches = self.batches.iter().filter(|(_, run)| run.group == id).map(|(key, _)| BatchId(key));
        let handles = Vec::from_iter(sprites.map(Handle::from).chain(batches.map(Handle::from)));
        handles.into_iter().try_for_each(|handle| self.remove_any(handle))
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
