//! Which slots outlive a defragmentation, and where each one goes.

/// The indices of a word's set bits, rising.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// A set of slots, in the form that the defragmentation shader reads.
#[derive(Clone)]
pub struct LiveMask {
    /// For each 32 slots: which survive, and how many survive before them.
    pub words: Vec<[u32; 2]>,
    /// How many slots there were.
    pub slots: usize,
}

impl LiveMask {
    pub fn of<T>(slots: &[T], survives: impl Fn(&T) -> bool) -> Self {
        let bits = |chunk: &[T]| (0..).zip(chunk).fold(0, |bits, (bit, slot)| bits | u32::from(survives(slot)) << bit);
        let mut live_mask =
            Self { words: slots.chunks(32).map(|chunk| [bits(chunk), 0]).collect(), slots: slots.len() };
        live_mask.recount();
        live_mask
    }

    fn recount(&mut self) {
        let mut count = 0;
        for [bits, before] in &mut self.words {
            *before = count;
            count += bits.count_ones();
        }
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.words[slot / 32][0] >> (slot % 32) & 1 != 0
    }

    /// How many survivors lie before `slot`, which may be one past the end.
    #[inline]
    pub fn before(&self, slot: usize) -> usize {
        match self.words.get(slot / 32) {
            Some([bits, before]) => (before + (bits & ((1 << (slot % 32)) - 1)).count_ones()) as usize,
            None => self.words.last().map_or(0, |[bits, before]| before + bits.count_ones()) as usize,
        }
    }

    /// Drops the values of the slots that do not survive.
    pub fn defragment<T: Copy>(&self, values: &mut Vec<T>) {
        // Every value is written, and only survivors move the cursor on: no branch, and no bounds check.
        let whole = values.len() / 32;
        for (first, &[bits, before]) in (0..).step_by(32).zip(&self.words[..whole]) {
            let chunk: [T; 32] = std::array::from_fn(|bit| values[first + bit]);
            let (out, mut to) = (&mut values[before as usize..][..32], 0);
            for (bit, value) in chunk.into_iter().enumerate() {
                out[to % 32] = value;
                to += (bits >> bit & 1) as usize;
            }
        }
        for slot in (whole * 32..values.len()).filter(|&slot| self.contains(slot)) {
            values[self.before(slot)] = values[slot];
        }
        values.truncate(self.before(values.len()));
    }

    /// Forgets all but the first `slots` slots.
    pub fn truncate(&mut self, slots: usize) {
        self.words.truncate(slots.div_ceil(32));
        self.slots = slots;
    }

    /// Makes this defragmentation stand for itself followed by `later`.
    pub fn then(&mut self, later: &Self) {
        for (first, [bits, before]) in (0..).step_by(32).zip(&mut self.words) {
            for (rank, bit) in (*before as usize..).zip(set_bits((*bits).into())) {
                if first + bit >= self.slots || !later.contains(rank) {
                    *bits &= !(1 << bit);
                }
            }
        }
        self.recount();
    }
}
