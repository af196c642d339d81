#version 460
// Sets each quad's bit in the columns and rows of tiles that it touches, and notes which tiles each word of 128
// quads is present in.
#define ARGS TileArgs
#extension GL_EXT_control_flow_attributes : require
#include "tiles/region.glsl"

const uint WORDS = WORKGROUP / 32;

shared uint lines[(REGION_COLUMNS + REGION_ROWS) * WORDS];
// For each row of tiles, PRESENCE_WORDS of a bit for each column; each for the first and the second 128 quads.
shared uint presence[REGION_ROWS * PRESENCE_WORDS][2];

void main() {
    if (args.chunk + workgroup_index() * WORKGROUP >= chunk_end()) return;
    uint t = gl_LocalInvocationIndex, columns = tile_counts().x, words = (columns + tile_counts().y) * WORDS;
    for (uint i = t; i < words; i += WORKGROUP) lines[i] = 0;
    if (t < presence.length() * 2) presence[t / 2][t % 2] = 0;
    barrier();

    uvec4 pixels;
    uint rank = args.chunk + thread_index();
    bool exists = rank < chunk_end() && is_written(rank);
    if (exists && may_cover(rank, args.corner, args.size, pixels)) {
        uvec4 tiles = pixels / TILE_SIDE;
        for (uint x = tiles.x; x <= tiles.z; x++) atomicOr(lines[x * WORDS + t / 32], 1u << t % 32);
        for (uint y = tiles.y; y <= tiles.w; y++) {
            atomicOr(lines[(columns + y) * WORDS + t / 32], 1u << t % 32);
            [[unroll]] for (uint word = 0; word < PRESENCE_WORDS; word++) {
                ivec2 span = ivec2(tiles.xz) - int(word * 32);
                if (span.x > 31 || span.y < 0) continue;
                uint bits = ~0u << max(span.x, 0) & ~0u >> 31 - min(span.y, 31), at = y * PRESENCE_WORDS + word;
                // Neighbouring triangles mostly lie in the same tiles.
                if (!has_pieces || (presence[at][t / 128] & bits) != bits) atomicOr(presence[at][t / 128], bits);
            }
        }
    }
    barrier();

    for (uint i = t * 4; i < words; i += WORKGROUP * 4) {
        uint at = i / WORDS * args.chunk_quads + workgroup_index() * WORKGROUP + i % WORDS * 32;
        uvec4 bits = uvec4(lines[i], lines[i + 1], lines[i + 2], lines[i + 3]);
        // A word of pieces is read only where it is present, and most lines have none of them.
        if (!has_pieces || bits != uvec4(0)) args.masks.at[at / 128] = bits;
    }
    if (t < tile_counts().y * PRESENCE_WORDS) {
        Mut_uvec2(args.masks).at[presence_line(t) * 2 + workgroup_index()] = uvec2(presence[t][0], presence[t][1]);
    }
}
