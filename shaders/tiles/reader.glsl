// Takes a tile's quads from its masks, in order from the front. The shader that includes this defines `number_finds`.
#ifndef TILES_READER_GLSL
#define TILES_READER_GLSL
#include "tiles/batch.glsl"

// How many threads take part.
#ifndef READERS
#define READERS WORKGROUP
#endif

// In one round, each thread reads a run of mask words, of 128 quads each. A round ends with a sum, which costs far
// more than a word, so the runs grow to this length. Those of a whole workgroup start short, because a tile may close
// after a few quads.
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
    uint hidden;   // how many quads were left out of the batches, because they cannot show
    uint next_round, found, taken, rounds;
};

// A reader that goes on from a rank, after this many rounds and hidden quads.
Reader reader_at(uint from, uint rounds, uint hidden) {
    return Reader(uvec4(0), 0, 0, 0, 0, from, hidden, from & ~(PRESENCE_QUADS - 1), 0, 0, rounds);
}

// Sums the readers' counts of quads into `found`, and gives each its `position`.
void number_finds(inout Reader reader, uint count);

// Clears as many of the lowest bits, if that number is positive.
uvec4 without_first(uvec4 bits, int count) {
    ivec4 passed = clamp(count - ivec4(0, 32, 64, 96), 0, 32);
    return mix(bits >> passed << passed, uvec4(0), equal(passed, ivec4(32)));
}

// The tile's bits for the 128 quads from `rank` on.
uvec4 mask_word(Reader reader, uvec2 tile, uint rank) {
    uint at = (rank - args.chunk) / 128, line = args.chunk_quads / 128;
    uvec4 bits = args.masks.at[tile.x * line + at] & args.masks.at[(tile_counts().x + tile.y) * line + at];
    return without_first(bits, int(reader.from - rank));
}

// A bit for each word of a run that has any quad in the tile. Only a run of one word may start within PRESENCE_QUADS.
uint present_words(uvec2 tile, uint run, uint words) {
    uint line = presence_line(tile.y * PRESENCE_WORDS + tile.x / 32), present = 0;
    words = min(words, div_ceil(max(chunk_end(), run) - run, 128));
    [[unroll]] for (uint word = 0; word < LONGEST_RUN; word += 4) {
        if (word >= words) continue;
        uvec4 bits = (args.masks.at[line + (run - args.chunk) / PRESENCE_QUADS + word / 4] >> tile.x % 32 & 1);
        present |= (bits.x | bits.y << 1 | bits.z << 2 | bits.w << 3) << word;
    }
    return present >> run % PRESENCE_QUADS / 128 & (1u << words) - 1;
}

void read_round(inout Reader reader, uvec2 tile) {
    bool is_early = READERS == WORKGROUP && reader.rounds < 2;
    uint words = is_early ? 1 : READERS == WORKGROUP && reader.rounds == 2 ? LONGEST_RUN / 4 : LONGEST_RUN;
    reader.run = reader.next_round + tile_thread() * words * 128;
    reader.next_round += READERS * words * 128;
    reader.waiting = is_early && !has_pieces ? uint(reader.run < chunk_end()) : present_words(tile, reader.run, words);
    uint count = 0;
    for (uint left = reader.waiting; left != 0; left &= left - 1) {
        uint sum = count_bits(mask_word(reader, tile, reader.run + findLSB(left) * 128));
        if (sum == 0) reader.waiting &= ~(left & -left);
        count += sum;
    }
    number_finds(reader, count);
    reader.taken = 0;
    reader.rounds++;
}

// Lists the next quads in `batch_ranks`, and returns how many. Only the chunk's last batch has fewer than BATCH.
uint list_batch(inout Reader reader, uvec2 tile) {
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
