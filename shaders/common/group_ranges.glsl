// Finds the group that a draw index belongs to.
#ifndef GROUP_RANGES_GLSL
#define GROUP_RANGES_GLSL
#include "common/abi.glsl"

// A binary search for the last range that starts at or before the index.
GroupRange range_of(Ref_GroupRange ranges, uint count, uint draw_index) {
    uint low = 0;
    for (uint left = count; left > 1; left -= left / 2) {
        if (ranges.at[low + left / 2].first <= draw_index) low += left / 2;
    }
    return ranges.at[low];
}

#endif
