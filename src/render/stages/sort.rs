//! Puts the visible places of sorted groups in the order of their keys.

use super::cull::compact;
use crate::abi;
use crate::render::context::{FrameContext, Size};
use crate::render::kernels::Kernel;
use crate::render::scratch::{List, PassContext};

/// All sorted groups go through one radix sort together: by key, and then, if there are several, by group. The
/// result goes back into the entries of the visible list that they came from, so other groups are left alone.
pub fn sort(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let mut halves = [0, pass.scratch.pairs.size() / 16 * 8];
    let mut args = abi::SortArgs {
        pass: pass.address(),
        draw_indices: pass.scratch.list.at(0),
        list_length: pass.length(List::Visible),
        mask: pass.scratch.mask.at(0),
        members: pass.scratch.side_list.at(0),
        histogram: pass.scratch.histogram.at(0),
        subset: pass.sorting.subset.into(),
        ..Default::default()
    };
    let keys = if pass.sorting.subset { List::Sorted } else { List::Visible };
    if pass.sorting.subset {
        frame.dispatch_and_barrier(Kernel::SortSelect, &args, pass.each(List::Visible));
        compact(frame, pass, (pass.len(List::Visible), pass.most), keys, pass.scratch.side_list);
        args.list_length = pass.length(keys);
    }

    let digits = 4 + pass.sorting.groups.next_power_of_two().ilog2().div_ceil(8);
    for digit in 0..digits {
        [args.source, args.target] = halves.map(|offset| pass.scratch.pairs.at(offset));
        args.by_group = (digit >= 4).into();
        args.shift = digit % 4 * 8;
        args.last = (digit + 1 == digits).into();
        if args.shift == 0 {
            frame.dispatch_and_barrier(Kernel::SortKeys, &args, pass.each(keys));
        }
        frame.dispatch_and_barrier(Kernel::SortCount, &args, pass.tiles(keys));
        frame.dispatch_and_barrier(Kernel::SortScan, &args, Size::Workgroups(256 / abi::SCAN_DIGITS));
        frame.dispatch_and_barrier(Kernel::SortScatter, &args, pass.tiles(keys));
        halves.reverse();
    }
}
