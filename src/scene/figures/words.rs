//! The one table of words that holds the records of all skeletons, and the overrides of all figures.

use crate::scene::assets::meshes::rooms::{Room, Rooms};
use crate::{Error, Result, limits};
use bytemuck::Pod;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

/// A skeleton takes at least this many words at a time, so that most of the rooms that it gives back fit another.
const CHUNK: usize = 4096;

const fn width<T>() -> usize {
    size_of::<T>() / 4
}

/// The table, read and written as an array of any record.
#[derive(Default)]
pub struct Words(pub Rooms<u32>);

impl Words {
    #[inline]
    pub fn slice<T: Pod>(&self, first: u32, count: u32) -> &[T] {
        bytemuck::cast_slice(&self.0.table[first as usize * width::<T>()..][..count as usize * width::<T>()])
    }

    #[inline]
    pub fn get<T: Pod>(&self, index: u32) -> T {
        self.slice(index, 1)[0]
    }

    /// Overwrites records. What stays the same is not uploaded again.
    pub fn put<T: Pod>(&mut self, first: u32, records: &[T]) {
        let words = bytemuck::cast_slice::<T, u32>(records);
        (first as usize * width::<T>()..).zip(words).for_each(|(at, &word)| self.0.table.put(at, word));
    }

    /// A room for at least this many words.
    pub fn take(&mut self, words: usize) -> Result<Room> {
        let asked = self.0.table.len() + words.next_power_of_two();
        Error::check_limit("bytes in the tables of skeletons", asked * 4, limits::SKELETON_BYTES)?;
        Ok(self.0.take(words))
    }
}

/// The rooms of one skeleton, which are filled from the front and given back together.
#[derive(Default)]
pub struct Arena {
    rooms: Vec<Room>,
    /// The first free word of the last room.
    next: usize,
    /// Where runs of words start, by their hashes.
    starts: HashMap<u64, usize>,
    hasher: RandomState,
}

impl Arena {
    /// Stores records, unless equal ones are stored already, and returns the index of the first.
    pub fn store<T: Pod>(&mut self, words: &mut Words, records: &[T]) -> Result<u32> {
        let (new, width) = (bytemuck::cast_slice::<T, u32>(records), width::<T>());
        let hash = self.hasher.hash_one((width, new));
        let is_equal = |start: usize| start.is_multiple_of(width) && words.0.table[start..].starts_with(new);
        if let Some(&start) = self.starts.get(&hash).filter(|&&start| is_equal(start)) {
            return Ok((start / width) as u32);
        }
        let end = self.rooms.last().map_or(0, |room| room.start + room.size);
        if self.next.next_multiple_of(width) + new.len() >= end {
            let room = words.take(CHUNK.max(new.len() + width))?;
            self.rooms.push(room);
            // A room's first word stays unused, so that no record has the index zero.
            self.next = room.start + 1;
        }
        let start = self.next.next_multiple_of(width);
        self.next = start + new.len();
        words.0.table.edit_range(start..self.next).copy_from_slice(new);
        self.starts.insert(hash, start);
        Ok((start / width) as u32)
    }

    pub fn release(self, words: &mut Words) {
        self.rooms.into_iter().for_each(|room| words.0.give(room));
    }
}
