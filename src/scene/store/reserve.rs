//! Growing the large arrays of a scene.

use rayon::prelude::*;
use std::mem::MaybeUninit;

const PAGE_BYTES: usize = 4096;
/// How many memory pages one thread touches at a time. Fewer are not worth waking a thread for.
const PAGES_PER_TASK: usize = 128;

/// Asks Linux to back a large array with huge pages. Filling it then takes few page faults, and edits at random places
/// seldom miss the cache of address translations.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(values: &Vec<T>) {
    const HUGE_PAGE_BYTES: usize = 2 << 20;
    let bytes = values.capacity() * size_of::<T>();
    if bytes >= HUGE_PAGE_BYTES {
        // Advice for only a part of the allocator's mapping would split it, and it could then no longer grow in place.
        let lead = values.as_ptr().addr() % PAGE_BYTES;
        let start = values.as_ptr().cast_mut().wrapping_byte_sub(lead);
        // SAFETY: this advice changes no memory's contents or protection, and a refusal of it does no harm.
        unsafe { libc::madvise(start.cast(), lead + bytes, libc::MADV_HUGEPAGE) };
    }
}

fn grow<T>(values: &mut Vec<T>, more: usize) {
    values.reserve(more);
    #[cfg(target_os = "linux")]
    prefer_huge_pages(values);
}

/// As `Vec::push`, for an array that may become large.
#[inline(always)]
pub fn push<T>(values: &mut Vec<T>, value: T) {
    if values.len() == values.capacity() {
        std::hint::cold_path();
        grow(values, 1);
    }
    values.push(value);
}

/// Makes room for `more` values that are about to be pushed. Most of the cost of filling new memory is in its page
/// faults, so all threads take those together first.
pub fn reserve<T: Send>(values: &mut Vec<T>, more: usize) {
    if values.capacity() - values.len() >= more {
        return;
    }
    grow(values, more);
    let per_page = PAGE_BYTES / size_of::<T>();
    if more >= 2 * PAGES_PER_TASK * per_page {
        let pages = values.spare_capacity_mut()[..more].par_chunks_mut(per_page).with_min_len(PAGES_PER_TASK);
        pages.for_each(|page| page[0] = MaybeUninit::zeroed());
    }
}
