#version 460
// First half of compaction: counts the set bits in each chunk of a mask.
#define ARGS CompactArgs
#include "common/args.glsl"
#include "common/scan.glsl"

void main() {
    uint words = div_ceil(args.bits.at[0], 32);
    if (workgroup_index() * WORKGROUP >= words) return;
    uint count = thread_index() < words ? bitCount(args.mask.at[thread_index()]) : 0;
    uint before = sum_before(count);
    if (gl_LocalInvocationIndex == WORKGROUP - 1) args.tallies.at[workgroup_index()] = before + count;
}
