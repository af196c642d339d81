//! The live mask, which says which slots a defragmentation keeps, and where each one goes.

use bytemuck::{Pod, Zeroable};

/// The positions of a word's set bits, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The part of a live mask that covers 32 slots.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct MaskWord {
    /// One bit for each slot, set if the slot is live.
    bits: u32,
    /// How many live slots all earlier words have.
    live_before: u32,
}

/// The slots of a group that hold sprites, in the form that the defragmentation shader reads.
#[derive(Clone)]
pub struct LiveMask {
    pub words: Vec<MaskWord>,
    /// How many slots there were before the defragmentation.
    pub slots: usize,
}

impl LiveMask {
    pub fn of<T>(slots: &[T], is_live: impl Fn(&T) -> bool) -> Self {
        let word = |chunk: &[T]| {
            let bits = (0..).zip(chunk).fold(0, |bits, (bit, slot)| bits | u32::from(is_live(slot)) << bit);
            MaskWord { bits, live_before: 0 }
        };
        let mut live_mask = Self { words: slots.chunks(32).map(word).collect(), slots: slots.len() };
        live_mask.recount();
        live_mask
    }

    /// Sets each word's `live_before` from the bits.
    fn recount(&mut self) {
        let mut count = 0;
        for word in &mut self.words {
            word.live_before = count;
            count += word.bits.count_ones();
        }
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.words[slot / 32].bits >> (slot % 32) & 1 != 0
    }

    /// How many live slots lie before `slot`, which may be one past the end. For a live slot, this is its new index.
    #[inline]
    pub fn before(&self, slot: usize) -> usize {
        match self.words.get(slot / 32) {
            Some(word) => (word.live_before + (word.bits & ((1 << (slot % 32)) - 1)).count_ones()) as usize,
            None => self.words.last().map_or(0, |last| last.live_before + last.bits.count_ones()) as usize,
        }
    }

    /// Drops the values of the slots that are not live.
    pub fn defragment<T: Copy>(&self, values: &mut Vec<T>) {
        // Every value is written, and only live ones advance the cursor, so the loop has no branch or bounds check.
        let whole = values.len() / 32;
        for (first, &MaskWord { bits, live_before }) in (0..).step_by(32).zip(&self.words[..whole]) {
            let chunk: [T; 32] = std::array::from_fn(|bit| values[first + bit]);
            let out = &mut values[live_before as usize..][..32];
            let mut to = 0;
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

    /// Changes this mask so that applying it once equals applying it and then `later`.
    pub fn compose_with(&mut self, later: &Self) {
        for (first, MaskWord { bits, live_before }) in (0..).step_by(32).zip(&mut self.words) {
            for (new_slot, bit) in (*live_before as usize..).zip(set_bits((*bits).into())) {
                if first + bit >= self.slots || !later.contains(new_slot) {
                    *bits &= !(1 << bit);
                }
            }
        }
        self.recount();
    }
}
