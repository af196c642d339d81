#version 460
// First half of compaction: counts the set bits in each chunk of a mask.
#define ARGS CompactArgs
#include "common/args.glsl"
#include "common/workgroup.glsl"

shared uint tally;

void main() {
    uint words = div_ceil(args.bits.at[0], 32);
    if (workgroup_index() * WORKGROUP >= words) return;
    if (gl_LocalInvocationIndex == 0) tally = 0;
    barrier();
    uint count = thread_index() < words ? bitCount(args.mask.at[thread_index()]) : 0;
    if (count != 0) atomicAdd(tally, count);
    barrier();
    if (gl_LocalInvocationIndex == 0) args.tallies.at[workgroup_index()] = tally;
}
