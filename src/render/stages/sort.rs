//! Puts the visible sprites of sorted groups in the order of their keys.

use super::cull::{MaskLength, compact};
use crate::abi;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::scratch::{DeviceList, PassContext};

/// Up to this many keys, each workgroup of the scatter sums the few tiles' counts in less time than a dispatch takes.
const MOST_UNSCANNED_KEYS: u32 = 16 * abi::SORT_TILE;

/// All sorted groups go through one radix sort together: by key, and then, if there are several, by group. The
/// result goes back into the entries of the visible list that they came from, so other groups are left alone.
pub fn sort(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let mut halves = [0, pass.scratch.pairs.size() / 16 * 8];
    let mut args = abi::SortArgs {
        pass: pass.address(),
        draw_indices: pass.scratch.list.at(0),
        list_length: pass.length(DeviceList::Visible),
        mask: pass.scratch.mask.at(0),
        members: pass.scratch.side_list.at(0),
        histogram: pass.scratch.histogram.at(0),
        subset: pass.sorting.subset.into(),
        scanned: (pass.sorting.draw_indices > MOST_UNSCANNED_KEYS).into(),
        ..Default::default()
    };
    let keys = if pass.sorting.subset { DeviceList::Sorted } else { DeviceList::Visible };
    if pass.sorting.subset {
        frame.dispatch_and_barrier(Kernel::SortSelect, &args, pass.thread_per_item(DeviceList::Visible));
        compact(frame, pass, MaskLength::of_visible(pass), keys, pass.scratch.side_list);
        args.list_length = pass.length(keys);
    }

    let digits = 4 + pass.sorting.groups.next_power_of_two().ilog2().div_ceil(8);
    for digit in 0..digits {
        [args.source, args.target] = halves.map(|offset| pass.scratch.pairs.at(offset));
        args.by_group = (digit >= 4).into();
        args.shift = digit % 4 * 8;
        args.last = (digit + 1 == digits).into();
        if args.shift == 0 {
            frame.dispatch_and_barrier(Kernel::SortKeys, &args, pass.thread_per_item(keys));
        }
        frame.dispatch_and_barrier(Kernel::SortCount, &args, pass.workgroup_per_sort_tile(keys));
        if args.scanned != 0 {
            frame.dispatch_and_barrier(Kernel::SortScan, &args, DispatchSize::Workgroups(256 / abi::SCAN_DIGITS));
        }
        frame.dispatch_and_barrier(Kernel::SortScatter, &args, pass.workgroup_per_sort_tile(keys));
        halves.reverse();
    }
}
