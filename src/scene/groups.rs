//! The scene's groups, and which of them have changed.

use super::Group;
use super::columns::Columns;
use super::slab::{Key, Slab};
use crate::{Error, Result, limits};

/// A group in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupId(pub(crate) Key);

#[cfg(feature = "formats")]
impl GroupId {
    /// Stands in until there is a scene.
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
            self.slab[index].columns.squeezed = None;
        }
    }

    /// Fills `ids` with all groups, back to front.
    pub fn back_to_front(&self, ids: &mut Vec<GroupId>) {
        ids.clear();
        ids.extend(self.slab.iter().map(|(key, _)| GroupId(key)));
        ids.sort_unstable_by_key(|id| (self.slab[id.0.index].group.layer, self.slab[id.0.index].serial));
    }
}
