//! Hands out ranges of the sprite buffer, in words.

use crate::render::growable::size_class;
use std::collections::HashMap;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct WordRange {
    pub start: u64,
    pub words: u64,
}

/// Reuses a range only at its own size, which is O(1). The sprite buffer undoes the resulting fragmentation by
/// starting a new heap whenever it needs a new buffer.
#[derive(Default)]
pub struct Heap {
    /// The words up to here have been handed out at some time.
    pub end: u64,
    /// Words in use.
    pub live: u64,
    /// The starts of free ranges, by size.
    free: HashMap<u64, Vec<u64>>,
    /// Ranges that have been given back, but that this frame still copies from.
    leaving: Vec<WordRange>,
}

impl Heap {
    pub fn take(&mut self, words: u64) -> WordRange {
        if words == 0 {
            return WordRange::default();
        }
        let words = size_class(words);
        self.live += words;
        let start = self.free.get_mut(&words).and_then(Vec::pop).unwrap_or_else(|| {
            self.end += words;
            self.end - words
        });
        WordRange { start, words }
    }

    /// Gives a range back. It is not reused before [`Self::settle`].
    pub fn give(&mut self, range: WordRange) {
        self.live -= range.words;
        self.leaving.extend((range.words > 0).then_some(range));
    }

    /// Lets the ranges that were given back be reused.
    pub fn settle(&mut self) {
        for range in self.leaving.drain(..) {
            self.free.entry(range.words).or_default().push(range.start);
        }
    }
}
