// Lists a batch of pieces with one subgroup, and leaves out those that lie wholly behind closed pixels. In a crowd of
// figures, a few open pixels keep a tile going long after most of its triangles are hidden.
#ifndef TILES_SIFT_GLSL
#define TILES_SIFT_GLSL
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#include "materials/first.glsl"
#include "tiles/composite.glsl"

// The index of the set bit that has `n` others below it. `counts` are those of the words' set bits.
uint nth_bit(uvec4 bits, uvec4 counts, uint n) {
    uint word = bits.x, index = 0;
    [[unroll]] for (uint next = 1; next < 4; next++) {
        if (index != (next - 1) * 32 || n < counts[next - 1]) continue;
        n -= counts[next - 1];
        word = bits[next];
        index += 32;
    }
    [[unroll]] for (uint width = 16; width > 0; width /= 2) {
        uint below = bitCount(word & (1u << width) - 1), passed = n >= below ? width : 0;
        n -= n >= below ? below : 0;
        word >>= passed;
        index += passed;
    }
    return index;
}

// For each patch, row by row, a byte for each of its rows with a bit for each pixel that a later quad may change.
shared uint open_pixels[PATCHES.x * PATCHES.y];

// Has each subgroup write its patch's word.
void publish_open_pixels() {
    uint lane = gl_SubgroupInvocationID, bits = 0;
    uvec2 own = own_pixel();
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uvec2 at = own % PATCH + quarter(i);
        bits |= uint(is_in_layer() ? is_open(set_aside[i]) : is_open(stacks[i])) << at.y * PATCH.x + at.x;
    }
    [[unroll]] for (uint apart = 1; apart < PATCH_THREADS; apart *= 2) bits |= subgroupShuffle(bits, lane ^ apart);
    if (lane == 0) open_pixels[own.y / PATCH.y * PATCHES.x + own.x / PATCH.x] = bits;
}

// A word with the bits from `first` to `last`, which are under 32.
uint bit_range(uint first, uint last) {
    return ~0u << first & ~0u >> 31 - last;
}

// A word for each of this lane's four rows of the tile, with a bit for each open pixel. The lanes take rows in turn.
uvec4 read_open_rows() {
    uvec4 rows = uvec4(0);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uint y = i * PATCH_THREADS + gl_SubgroupInvocationID;
        [[unroll]] for (uint x = 0; x < PATCHES.x; x++) {
            rows[i] |= (open_pixels[y / PATCH.y * PATCHES.x + x] >> y % PATCH.y * PATCH.x & 255) << x * PATCH.x;
        }
    }
    return rows;
}

// Whether any pixel is open within a first and last column and row. All lanes must call this.
bool any_open_within(uvec4 open_rows, uvec4 pixels) {
    uint rows = bit_range(pixels.y, pixels.w), open = 0;
    [[unroll]] for (uint y = 0; y < TILE_SIDE; y++) {
        open |= subgroupShuffle(open_rows[y / PATCH_THREADS], y % PATCH_THREADS) & 0 - (rows >> y & 1);
    }
    return (open & bit_range(pixels.x, pixels.z)) != 0;
}

// Gives all lanes the next word that is present in the tile, which may have no bits. False at the chunk's end.
bool read_word(inout Reader reader, uvec2 tile) {
    if (subgroupAll(reader.waiting == 0)) {
        if (reader.next_round >= chunk_end()) return false;
        reader.run = reader.next_round + gl_SubgroupInvocationID * LONGEST_RUN * 128;
        reader.next_round += PATCH_THREADS * LONGEST_RUN * 128;
        reader.waiting = present_words(tile, reader.run, LONGEST_RUN);
        if (subgroupAll(reader.waiting == 0)) return true;
    }
    uint own = reader.waiting == 0 ? ~0u : reader.run + findLSB(reader.waiting) * 128;
    reader.rank = own;
    [[unroll]] for (uint apart = 1; apart < PATCH_THREADS; apart *= 2) {
        reader.rank = min(reader.rank, subgroupShuffle(reader.rank, gl_SubgroupInvocationID ^ apart));
    }
    if (own == reader.rank) reader.waiting &= reader.waiting - 1;
    reader.bits = mask_word(reader, tile, reader.rank);
    return true;
}

// As `list_batch`. All lanes hold the same word, and each tests one of its quads in a turn.
uint sift_batch(inout Reader reader, uvec2 tile) {
    uvec4 open_rows = read_open_rows();
    uint lane = gl_SubgroupInvocationID, count = 0;
    while (count < BATCH) {
        if (reader.bits == uvec4(0) && !read_word(reader, tile)) break;
        // No more are tested than the batch has room for.
        uint tested = min(min(count_bits(reader.bits), PATCH_THREADS), BATCH - count);
        if (tested == 0) continue;
        uint index = nth_bit(reader.bits, bitCount(reader.bits), min(lane, tested - 1));
        uvec4 pixels;
        may_cover(reader.rank + index, args.corner + tile * TILE_SIDE, uvec2(TILE_SIDE), pixels);
        // A lap can end only after a full batch, so one that has read enough keeps all.
        bool shows = any_open_within(open_rows, pixels) || reader.hidden >= max(args.lap_quads, MOST_LAP_TRIANGLES);
        bool is_kept = shows && lane < tested;
        number_finds(reader, uint(is_kept));
        if (is_kept) batch_ranks[count + reader.position] = reader.rank + index;
        count += reader.found;
        reader.hidden += tested - reader.found;
        reader.bits = without_first(reader.bits, int(subgroupShuffle(index, PATCH_THREADS - 1)) + 1);
    }
    return count;
}

#endif
