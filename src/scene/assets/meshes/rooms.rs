//! A table of which each mesh has one range.

use crate::scene::store::column::{AnyColumn, Column};
use crate::{Error, Result, limits};
use bytemuck::Pod;

/// A table with fewer free entries than this is never worth packing.
const FEW_FREE: usize = 4096;

/// A range of a table. Its size is zero or a power of two, so that a mesh which grows seldom moves, and a range that is
/// given back soon fits another.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Room {
    pub start: usize,
    pub size: usize,
}

impl Room {
    /// Whether `len` entries fit, without leaving most of a large room empty.
    pub fn suits(self, len: usize) -> bool {
        len <= self.size && self.size <= (len * 8).max(256)
    }
}

/// A table, and which of its rooms are free.
#[derive(Default)]
pub struct Rooms<T> {
    pub table: Column<T>,
    /// The starts of the free rooms, by the logarithm of their size.
    free: Vec<Vec<usize>>,
    free_entries: usize,
}

fn size_for(len: usize) -> usize {
    if len == 0 { 0 } else { len.next_power_of_two() }
}

impl<T: Pod + Send> Rooms<T> {
    /// Fails unless the table, once it is packed, can have a room for `len` entries in place of `own`.
    pub fn check(&self, what: &'static str, own: Room, len: usize) -> Result<()> {
        let others = self.table.len() - self.free_entries - own.size;
        Error::check_limit(what, others + size_for(len), limits::MESH_ROOM)
    }

    /// Whether the table should be packed: most of it is free, or a new room for `len` entries would pass its limit.
    pub fn wants_packing(&self, len: usize) -> bool {
        let is_sparse = self.free_entries >= FEW_FREE && self.free_entries * 4 >= self.table.len() * 3;
        is_sparse || self.table.len() + size_for(len) > limits::MESH_ROOM
    }

    pub fn take(&mut self, len: usize) -> Room {
        let size = size_for(len);
        if let Some(start) = self.free.get_mut(size.trailing_zeros() as usize).and_then(Vec::pop) {
            self.free_entries -= size;
            return Room { start, size };
        }
        let start = if size == 0 { 0 } else { self.table.len() };
        self.table.extend(std::iter::repeat_n(T::zeroed(), size));
        Room { start, size }
    }

    pub fn give(&mut self, Room { start, size }: Room) {
        let Some(class) = size.checked_ilog2().map(|class| class as usize) else { return };
        self.free.resize_with(self.free.len().max(class + 1), Vec::new);
        self.free[class].push(start);
        self.free_entries += size;
    }

    /// Moves the rooms, which must be all that are in use, side by side into a new table.
    pub fn pack<'a>(&mut self, rooms: impl Iterator<Item = &'a mut Room>) {
        let mut table = Column::default();
        table.reserve(self.table.len() - self.free_entries);
        for room in rooms.filter(|room| room.size > 0) {
            let start = std::mem::replace(&mut room.start, table.len());
            table.extend(self.table[start..][..room.size].iter().copied());
        }
        *self = Self { table, free: Vec::new(), free_entries: 0 };
    }
}
