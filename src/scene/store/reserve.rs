//! Growing the large arrays of a scene.

use rayon::prelude::*;
use std::mem::MaybeUninit;

const PAGE_BYTES: usize = 4096;
/// How many memory pages one thread touches at a time. Fewer are not worth waking a thread for.
const PAGES_PER_TASK: usize = 128;

/// Makes room for `more` values that are about to be pushed. Most of the cost of filling new memory is in its page
/// faults, so all threads take those together first.
pub fn reserve<T: Send>(values: &mut Vec<T>, more: usize) {
    let must_grow = values.capacity() - values.len() < more;
    let per_page = PAGE_BYTES / size_of::<T>();
    values.reserve(more);
    if must_grow && more >= 2 * PAGES_PER_TASK * per_page {
        let pages = values.spare_capacity_mut()[..more].par_chunks_mut(per_page).with_min_len(PAGES_PER_TASK);
        pages.for_each(|page| page[0] = MaybeUninit::zeroed());
    }
}
