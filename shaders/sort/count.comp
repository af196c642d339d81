#version 460
// Counts each digit in one tile of keys.
#define ARGS SortArgs
#include "sort/keys.glsl"

shared uint counts[256];

void main() {
    uint first = workgroup_index() * SORT_TILE;
    if (first >= KEY_COUNT) return;
    uint t = gl_LocalInvocationIndex;
    counts[t] = 0;
    barrier();
    uint end = min(first + SORT_TILE, KEY_COUNT);
    for (uint i = first + t; i < end; i += WORKGROUP) atomicAdd(counts[digit_of(args.source.at[i].x)], 1);
    barrier();
    args.histogram.at[histogram_index(t, workgroup_index())] = counts[t];
}
