//! Storage behind generational handles.

/// Names one life of one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub index: u32,
    /// Always odd. A vacant entry's is even.
    generation: u32,
}

impl Key {
    /// A key that no slab ever gives out.
    pub const NONE: Self = Self { index: u32::MAX, generation: 1 };

    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// `None` for an even generation, which could match a vacant entry.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let (index, generation) = (bits as u32, (bits >> 32) as u32);
        (generation % 2 == 1).then_some(Self { index, generation })
    }

    /// Tells this life of the entry from its others. It is never zero.
    pub fn generation(self) -> u32 {
        self.generation
    }
}

pub struct Slab<T> {
    entries: Vec<(u32, T)>,
    free: Vec<u32>,
    first_generation: u32,
}

impl<T: Default + Send> Slab<T> {
    /// Slabs with different salts do not take each other's keys.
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
    pub fn insert(&mut self, value: T) -> Key {
        let Some(index) = self.free.pop() else {
            self.entries.push((self.first_generation, value));
            return Key { index: self.entries.len() as u32 - 1, generation: self.first_generation };
        };
        let entry = &mut self.entries[index as usize];
        *entry = (entry.0.wrapping_add(1), value);
        Key { index, generation: entry.0 }
    }

    #[inline]
    pub fn remove(&mut self, key: Key) -> Option<T> {
        let value = std::mem::take(self.get_mut(key)?);
        self.entries[key.index as usize].0 = key.generation.wrapping_add(1);
        self.free.push(key.index);
        Some(value)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&T> {
        self.entries.get(key.index as usize).filter(|entry| entry.0 == key.generation).map(|entry| &entry.1)
    }

    #[inline]
    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        self.entries.get_mut(key.index as usize).filter(|entry| entry.0 == key.generation).map(|entry| &mut entry.1)
    }

    /// The key of the entry at `index`, which must be in use.
    pub fn key(&self, index: u32) -> Key {
        Key { index, generation: self.entries[index as usize].0 }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        let used = (0..).zip(&self.entries).filter(|(_, entry)| entry.0 % 2 == 1);
        used.map(|(index, entry)| (Key { index, generation: entry.0 }, &entry.1))
    }
}

/// Reaches an entry whatever its generation. A vacant one holds the default value.
impl<T> std::ops::Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.entries[index as usize].1
    }
}

impl<T> std::ops::IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.entries[index as usize].1
    }
}
