#version 460
// Moves one tile of keys to their places for this digit, keeping equal digits in order.
//
// A key's place follows from how many earlier keys of the tile have its digit. A mask for each digit would not fit shared
// memory, so each half of a digit has its masks, and a digit's is the two together.
#define ARGS SortArgs
#include "common/scan.glsl"
#include "sort/keys.glsl"

const uint WORDS = SORT_TILE / 32;
// The tile is cut into runs of this many mask words, so that a key counts only within its own run.
const uint RUN_WORDS = 8;
const uint RUNS = WORDS / RUN_WORDS;

// One bit for each key: first for each value of a digit's low half, and then of its high half.
shared uint holders[WORDS][32];
// For each pair of runs and each digit, 16 bits a run: how many keys of the earlier runs have that digit.
shared uint earlier[RUNS / 2][256];
// Where the tile's first key of each digit goes.
shared uint starts[256];

uint holders_of(uint digit, uint word) {
    return holders[word][digit & 15] & holders[word][16 + (digit >> 4)];
}

// How many keys have a digit: in all tiles, and in those before this workgroup's.
void sum_counts(uint digit, out uint total, out uint before) {
    total = before = 0;
    if (args.scanned != 0) {
        total = args.histogram.at[digit];
        before = args.histogram.at[histogram_index(digit, workgroup_index())];
        return;
    }
    for (uint tile = 0, tiles = div_ceil(KEY_COUNT, SORT_TILE); tile < tiles; tile++) {
        if (tile == workgroup_index()) before = total;
        total += args.histogram.at[histogram_index(digit, tile)];
    }
}

void main() {
    uint first = workgroup_index() * SORT_TILE;
    if (first >= KEY_COUNT) return;
    uint count = min(SORT_TILE, KEY_COUNT - first), t = gl_LocalInvocationIndex;
    for (uint i = t; i < WORDS * 32; i += WORKGROUP) holders[i / 32][i % 32] = 0;
    uint total, before;
    sum_counts(t, total, before);
    // The barriers in this also finish the clearing.
    starts[t] = sum_before(total) + before;

    for (uint i = t; i < count; i += WORKGROUP) {
        uint digit = digit_of(args.source.at[first + i].x);
        atomicOr(holders[i / 32][digit & 15], 1u << i % 32);
        atomicOr(holders[i / 32][16 + (digit >> 4)], 1u << i % 32);
    }
    barrier();

    // Here a thread stands for a digit.
    for (uint run = 0, sum = 0, pair = 0; run * RUN_WORDS * 32 < count; run++) {
        pair = run % 2 == 0 ? sum : pair | sum << 16;
        earlier[run / 2][t] = pair;
        for (uint word = 0; word < RUN_WORDS; word++) sum += bitCount(holders_of(t, run * RUN_WORDS + word));
    }
    barrier();

    for (uint i = t; i < count; i += WORKGROUP) {
        uvec2 pair = args.source.at[first + i];
        uint digit = digit_of(pair.x), run = i / 32 / RUN_WORDS;
        uint to = starts[digit] + (earlier[run / 2][digit] >> run % 2 * 16 & 0xffff);
        for (uint word = run * RUN_WORDS; word < i / 32; word++) to += bitCount(holders_of(digit, word));
        to += bits_below(holders_of(digit, i / 32), i % 32);
        if (args.last != 0) args.draw_indices.at[member(to)] = pair.y;
        else args.target.at[to] = pair;
    }
}
