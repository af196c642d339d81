#version 460
// Moves one tile of keys to their places for this digit, keeping equal digits in order.
#define ARGS SortArgs
#include "common/scan.glsl"
#include "sort/keys.glsl"

const uint WORDS = WORKGROUP / 32;

shared uint holders[WORDS][256]; // for each digit, one bit for each thread that holds it
shared uint next[256];           // where each digit's next key goes

void main() {
    uint first = workgroup_index() * SORT_TILE;
    if (first >= KEY_COUNT) return;
    uint end = min(first + SORT_TILE, KEY_COUNT);
    uint t = gl_LocalInvocationIndex;
    for (uint w = 0; w < WORDS; w++) holders[w][t] = 0;
    next[t] = sum_before(args.histogram.at[t]) + args.histogram.at[histogram_index(t, workgroup_index())];

    for (uint row = first; row < end; row += WORKGROUP) {
        bool holds = row + t < end;
        uvec2 pair = holds ? args.source.at[row + t] : uvec2(0);
        uint digit = digit_of(pair.x);
        if (holds) atomicOr(holders[t / 32][digit], 1u << (t % 32));
        barrier();

        uint to = next[digit] + bits_below(holders[t / 32][digit], t % 32);
        for (uint w = 0; w < t / 32; w++) to += bitCount(holders[w][digit]);
        barrier();

        // Counting up and clearing may both go on at once: nothing reads either until the next barrier.
        if (holds) {
            atomicAdd(next[digit], 1);
            holders[t / 32][digit] = 0;
            if (args.last != 0) args.draw_indices.at[member(to)] = pair.y;
            else args.target.at[to] = pair;
        }
        barrier();
    }
}
