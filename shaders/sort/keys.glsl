// What the sort's shaders share. It is a stable LSD radix sort, eight bits a pass: count, scan, scatter.
#ifndef SORT_KEYS_GLSL
#define SORT_KEYS_GLSL
#include "common/args.glsl"
#include "common/workgroup.glsl"

#define KEY_COUNT args.list_length.at[0].len

uint digit_of(uint key) {
    return key >> args.shift & 255;
}

uint histogram_index(uint digit, uint tile) {
    return (tile + 1) * 256 + digit;
}

// Where in `draw_indices` the i-th key belongs.
uint member(uint i) {
    return args.subset != 0 ? args.members.at[i] : i;
}

#endif
