// Takes a tile's quads from its masks, in order from the front. Every thread of the workgroup takes part.
#ifndef TILES_READER_GLSL
#define TILES_READER_GLSL
#include "tiles/batch.glsl"

// In one round, each thread reads the mask bits of 128 quads. The first three fields are the thread's own, and the
// rest are the same in all threads.
struct Reader {
    uvec4 bits;
    uint rank;     // of the first of `bits`
    uint position; // how many of the round's quads lie before the next of `bits`
    uint next_round, found, taken, rounds;
};

// Few threads find anything in a round, and only those take part in its prefix sum. For each 32 threads there is a
// mask of those, and a sum; then comes the total. Rounds take turns among the copies, so one barrier is all they need.
const uint TEAMS = WORKGROUP / 32;
shared uint round_sums[3][2 * TEAMS + 1];
shared uint round_counts[2][WORKGROUP];

// The caller must put a barrier between this and the first `read_batch`.
Reader start_reading(uint from) {
    if (gl_LocalInvocationIndex <= 2 * TEAMS) round_sums[0][gl_LocalInvocationIndex] = 0;
    return Reader(uvec4(0), 0, 0, from, 0, 0, 0);
}

void number_finds(inout Reader reader) {
    ivec4 counts = bitCount(reader.bits);
    uint t = gl_LocalInvocationIndex, team = t / 32, count = counts.x + counts.y + counts.z + counts.w;
    uint sums = reader.rounds % 3, copy = reader.rounds++ % 2;
    if (t <= 2 * TEAMS) round_sums[(sums + 1) % 3][t] = 0;
    if (count != 0) {
        round_counts[copy][t] = count;
        atomicOr(round_sums[sums][team], 1u << t % 32);
        atomicAdd(round_sums[sums][TEAMS + team], count);
        atomicAdd(round_sums[sums][2 * TEAMS], count);
    }
    barrier();
    reader.found = round_sums[sums][2 * TEAMS];
    reader.position = reader.taken = 0;
    if (count == 0) return;
    for (uint earlier = 0; earlier < team; earlier++) reader.position += round_sums[sums][TEAMS + earlier];
    for (uint mates = round_sums[sums][team] & ((1u << t % 32) - 1); mates != 0; mates &= mates - 1) {
        reader.position += round_counts[copy][team * 32 + findLSB(mates)];
    }
}

// Reads one round, which starts at the quad of rank `from`.
void read_round(inout Reader reader, uvec2 tile, uint from) {
    reader.rank = (from & ~127u) + gl_LocalInvocationIndex * 128;
    reader.bits = uvec4(0);
    if (reader.rank < chunk_end()) {
        uint at = (reader.rank - args.chunk) / 128, line = args.chunk_quads / 128;
        reader.bits = args.masks.at[tile.x * line + at] & args.masks.at[(tile_counts().x + tile.y) * line + at];
        if (reader.rank < from) {
            ivec4 passed = clamp(int(from - reader.rank) - ivec4(0, 32, 64, 96), 0, 32);
            reader.bits = mix(reader.bits >> passed << passed, uvec4(0), equal(passed, ivec4(32)));
        }
    }
    number_finds(reader);
    reader.next_round = (from & ~127u) + WORKGROUP * 128;
}

// Lists the next quads in `batch_ranks`, and returns how many. Only the chunk's last batch has fewer than BATCH.
uint read_batch(inout Reader reader, uvec2 tile) {
    uint count = 0;
    while (count < BATCH && (reader.taken < reader.found || reader.next_round < chunk_end())) {
        if (reader.taken == reader.found) read_round(reader, tile, reader.next_round);
        uint end = min(reader.found, reader.taken + BATCH - count);
        while (reader.position < end && reader.bits != uvec4(0)) {
            for (int i = 0; i < 3; i++) {
                reader.rank += reader.bits.x == 0 ? 32 : 0;
                reader.bits = reader.bits.x == 0 ? uvec4(reader.bits.yzw, 0) : reader.bits;
            }
            batch_ranks[count + reader.position++ - reader.taken] = reader.rank + findLSB(reader.bits.x);
            reader.bits.x &= reader.bits.x - 1;
        }
        count += end - reader.taken;
        reader.taken = end;
    }
    return count;
}

#endif
