//! Growing the large arrays of a scene.

use rayon::prelude::*;
use std::mem::MaybeUninit;

const PAGE: usize = 4096;
/// Pages that one thread takes at a time. Fewer in all are not worth waking another for.
const SHARE: usize = 128;

/// Makes room for `more` values that are about to be pushed. Most of the cost of filling new memory is in its page
/// faults, so all threads take those together first.
pub fn reserve<T: Send>(values: &mut Vec<T>, more: usize) {
    let (fresh, per_page) = (values.capacity() - values.len() < more, PAGE / size_of::<T>());
    values.reserve(more);
    if fresh && more >= 2 * SHARE * per_page {
        let pages = values.spare_capacity_mut()[..more].par_chunks_mut(per_page).with_min_len(SHARE);
        pages.for_each(|page| page[0] = MaybeUninit::zeroed());
    }
}
