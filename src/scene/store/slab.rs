//! Storage behind generational handles.

/// Names one value in a [`Slab`]. It stops matching when that value is removed, even if the index is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SlabKey {
    pub index: u32,
    /// The generation is always odd, because a vacant entry has an even one.
    generation: u32,
}

impl SlabKey {
    /// A key that no slab ever gives out.
    pub const NONE: Self = Self { index: u32::MAX, generation: 1 };

    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// Reverses [`Self::to_bits`]. An even generation gives `None`, because it could match a vacant entry.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let (index, generation) = (bits as u32, (bits >> 32) as u32);
        (generation % 2 == 1).then_some(Self { index, generation })
    }

    /// The number that tells this value from the others that have had its index. It is never zero.
    pub fn generation(self) -> u32 {
        self.generation
    }
}

struct SlabEntry<T> {
    /// Rises by one at each insertion and removal, so it is odd while the entry is in use.
    generation: u32,
    value: T,
}

/// A list that reuses the indices of removed values, and refuses the keys of those values.
pub struct Slab<T> {
    entries: Vec<SlabEntry<T>>,
    /// The indices of the vacant entries.
    free: Vec<u32>,
    first_generation: u32,
}

impl<T: Default + Send> Slab<T> {
    /// `salt` sets the first generation, so that slabs with different salts do not accept each other's keys.
    pub fn new(salt: u32) -> Self {
        Self { entries: Vec::new(), free: Vec::new(), first_generation: salt | 1 }
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// One more than the greatest index ever used.
    pub fn extent(&self) -> usize {
        self.entries.len()
    }

    pub fn reserve(&mut self, more: usize) {
        super::reserve::reserve(&mut self.entries, more.saturating_sub(self.free.len()));
    }

    #[inline]
    pub fn insert(&mut self, value: T) -> SlabKey {
        let Some(index) = self.free.pop() else {
            super::reserve::push(&mut self.entries, SlabEntry { generation: self.first_generation, value });
            return SlabKey { index: self.entries.len() as u32 - 1, generation: self.first_generation };
        };
        let entry = &mut self.entries[index as usize];
        *entry = SlabEntry { generation: entry.generation.wrapping_add(1), value };
        SlabKey { index, generation: entry.generation }
    }

    #[inline]
    pub fn remove(&mut self, key: SlabKey) -> Option<T> {
        let value = std::mem::take(self.get_mut(key)?);
        self.entries[key.index as usize].generation = key.generation.wrapping_add(1);
        self.free.push(key.index);
        Some(value)
    }

    #[inline]
    pub fn get(&self, key: SlabKey) -> Option<&T> {
        let entry = self.entries.get(key.index as usize)?;
        (entry.generation == key.generation).then_some(&entry.value)
    }

    #[inline]
    pub fn get_mut(&mut self, key: SlabKey) -> Option<&mut T> {
        let entry = self.entries.get_mut(key.index as usize)?;
        (entry.generation == key.generation).then_some(&mut entry.value)
    }

    /// The key of the entry at `index`, which must be in use.
    pub fn key(&self, index: u32) -> SlabKey {
        SlabKey { index, generation: self.entries[index as usize].generation }
    }

    pub fn iter(&self) -> impl Iterator<Item = (SlabKey, &T)> {
        let used = (0..).zip(&self.entries).filter(|(_, entry)| entry.generation % 2 == 1);
        used.map(|(index, entry)| (SlabKey { index, generation: entry.generation }, &entry.value))
    }
}

/// Reaches an entry whatever its generation. A vacant one holds the default value.
impl<T> std::ops::Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.entries[index as usize].value
    }
}

impl<T> std::ops::IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.entries[index as usize].value
    }
}
