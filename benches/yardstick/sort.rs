//! Puts sprites in order of y.

/// A stable radix sort, with the memory that it needs.
#[derive(Default)]
pub struct SortByY {
    /// Each item's sort key in the high half, and its index in the low one.
    keys: Vec<u64>,
    /// The sort's other buffer.
    spare_keys: Vec<u64>,
}

impl SortByY {
    /// Takes each item's index and y, and gives the indices from back to front. It makes three passes of 11 bits.
    pub fn sort(&mut self, items: impl Iterator<Item = (usize, f32)>) -> impl Iterator<Item = usize> {
        let Self { keys: from, spare_keys: to } = self;
        let ordered = |y: f32| y.to_bits() ^ if y.is_sign_negative() { u32::MAX } else { 1 << 31 };
        from.clear();
        from.extend(items.map(|(index, y)| u64::from(ordered(y)) << 32 | index as u64));
        to.resize(from.len(), 0);
        for shift in [32, 43, 54] {
            let digit = |key: u64| (key >> shift) as usize % 2048;
            let mut next = [0; 2048];
            from.iter().for_each(|&key| next[digit(key)] += 1);
            next.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
            for &key in from.iter() {
                to[next[digit(key)]] = key;
                next[digit(key)] += 1;
            }
            std::mem::swap(from, to);
        }
        from.iter().map(|&key| key as u32 as usize)
    }
}
