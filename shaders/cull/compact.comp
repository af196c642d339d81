#version 460
// Second half of compaction: lists the indices of a mask's set bits, in order.
#define ARGS CompactArgs
#include "common/args.glsl"
#include "common/scan.glsl"

shared uint earlier_chunks;

void main() {
    uint words = div_ceil(args.bits.at[0], 32);
    uint chunk = workgroup_index();
    if (chunk * WORKGROUP >= words) return;
    // The last chunk writes the length, and may be the only one, which has no tally.
    if ((chunk + 1) * WORKGROUP < words && args.tallies.at[chunk] == 0) return;

    if (gl_LocalInvocationIndex == 0) earlier_chunks = 0;
    uint word = thread_index() < words ? args.mask.at[thread_index()] : 0;
    uint to = sum_before(bitCount(word));
    uint share = 0;
    for (uint i = gl_LocalInvocationIndex; i < chunk; i += WORKGROUP) share += args.tallies.at[i];
    if (share != 0) atomicAdd(earlier_chunks, share);
    barrier();

    for (to += earlier_chunks; word != 0; word &= word - 1) args.list.at[to++] = thread_index() * 32 + findLSB(word);
    if (thread_index() == words - 1) {
        args.list_length.at[0].each = dispatch_of(div_ceil(to, WORKGROUP));
        args.list_length.at[0].tiles = dispatch_of(div_ceil(to, SORT_TILE));
        args.list_length.at[0].len = to;
    }
}
