// Takes a tile's quads from its masks, in order from the front. Every thread of the workgroup takes part.
#ifndef TILES_READER_GLSL
#define TILES_READER_GLSL
#include "tiles/batch.glsl"

// In one round, each thread reads a run of mask words, of 128 quads each. A round ends with a barrier, which costs far
// more than a word, so the runs grow to this length. They start short, because a tile may close after a few quads.
const uint LONGEST_RUN = 16;

struct Reader {
    // These are the thread's own.
    uvec4 bits;    // what is left of the word that it is listing
    uint rank;     // of the first of `bits`
    uint run;      // the rank of the first quad of its run
    uint waiting;  // a bit for each later word of its run that has any quad
    uint position; // how many of the round's quads lie before the next of `bits`
    // These are the same in all threads.
    uint from;     // earlier quads than this were taken by an earlier dispatch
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
    return Reader(uvec4(0), 0, 0, 0, 0, from, from & ~127u, 0, 0, 0);
}

// Sums the threads' counts of quads, to give each thread its position.
void number_finds(inout Reader reader, uint count) {
    uint t = gl_LocalInvocationIndex, team = t / 32;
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

// The tile's bits for the 128 quads from `rank` on.
uvec4 mask_word(Reader reader, uvec2 tile, uint rank) {
    uint at = (rank - args.chunk) / 128, line = args.chunk_quads / 128;
    uvec4 bits = args.masks.at[tile.x * line + at] & args.masks.at[(tile_counts().x + tile.y) * line + at];
    ivec4 passed = clamp(int(reader.from - rank) - ivec4(0, 32, 64, 96), 0, 32);
    return mix(bits >> passed << passed, uvec4(0), equal(passed, ivec4(32)));
}

void read_round(inout Reader reader, uvec2 tile) {
    uint words = reader.rounds < 2 ? 1 : reader.rounds == 2 ? LONGEST_RUN / 4 : LONGEST_RUN, count = 0, end = chunk_end();
    reader.run = reader.next_round + gl_LocalInvocationIndex * words * 128;
    reader.next_round += WORKGROUP * words * 128;
    for (uint word = 0; word < words && reader.run + word * 128 < end; word++) {
        ivec4 counts = bitCount(mask_word(reader, tile, reader.run + word * 128));
        uint sum = counts.x + counts.y + counts.z + counts.w;
        reader.waiting |= min(sum, 1) << word;
        count += sum;
    }
    number_finds(reader, count);
}

// Lists the next quads in `batch_ranks`, and returns how many. Only the chunk's last batch has fewer than BATCH.
uint read_batch(inout Reader reader, uvec2 tile) {
    uint count = 0;
    while (count < BATCH && (reader.taken < reader.found || reader.next_round < chunk_end())) {
        if (reader.taken == reader.found) read_round(reader, tile);
        uint end = min(reader.found, reader.taken + BATCH - count);
        while (reader.position < end && (reader.bits != uvec4(0) || reader.waiting != 0)) {
            if (reader.bits == uvec4(0)) {
                reader.rank = reader.run + findLSB(reader.waiting) * 128;
                reader.waiting &= reader.waiting - 1;
                reader.bits = mask_word(reader, tile, reader.rank);
            }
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
