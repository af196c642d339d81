#version 460
// One workgroup a digit: turns its count in each tile into the count in earlier tiles, and notes its total.
#include "sort.glsl"

void main() {
    uint digit = workgroup_index();
    uint tiles = div_ceil(KEY_COUNT, SORT_TILE);
    uint share = div_ceil(tiles, WORKGROUP);
    uint first = histogram_index(digit, min(gl_LocalInvocationIndex * share, tiles));
    uint end = min(first + share, histogram_index(digit, tiles));

    uint own = 0;
    for (uint i = first; i < end; i++) own += args.histogram.at[i];
    uint sum = sum_before(own);
    for (uint i = first; i < end; i++) {
        uint count = args.histogram.at[i];
        args.histogram.at[i] = sum;
        sum += count;
    }
    if (gl_LocalInvocationIndex == WORKGROUP - 1) args.histogram.at[digit] = sum;
}
