#version 460
// Turns each digit's count in each tile into its count in the earlier tiles, and notes its total. A workgroup takes
// SCAN_DIGITS digits, whose threads each take a share of the tiles.
#define ARGS SortArgs
#include "sort/keys.glsl"

const uint SHARES = WORKGROUP / SCAN_DIGITS;

shared uint sums[SHARES][SCAN_DIGITS];

void main() {
    uint column = gl_LocalInvocationIndex % SCAN_DIGITS, share = gl_LocalInvocationIndex / SCAN_DIGITS;
    uint digit = workgroup_index() * SCAN_DIGITS + column;
    uint tiles = div_ceil(KEY_COUNT, SORT_TILE);
    uint first = share * div_ceil(tiles, SHARES), end = min(first + div_ceil(tiles, SHARES), tiles);

    uint sum = 0;
    for (uint tile = first; tile < end; tile++) sum += args.histogram.at[histogram_index(digit, tile)];
    sums[share][column] = sum;
    barrier();

    sum = 0;
    for (uint earlier = 0; earlier < share; earlier++) sum += sums[earlier][column];
    for (uint tile = first; tile < end; tile++) {
        uint count = args.histogram.at[histogram_index(digit, tile)];
        args.histogram.at[histogram_index(digit, tile)] = sum;
        sum += count;
    }
    if (share == SHARES - 1) args.histogram.at[digit] = sum;
}
