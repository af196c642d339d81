#version 460
// Sets each quad's bit in the columns and rows of tiles that it touches.
#define ARGS TileArgs
#include "tiles/region.glsl"

const uint WORDS = WORKGROUP / 32;

shared uint lines[(REGION_COLUMNS + REGION_ROWS) * WORDS];

void main() {
    if (args.chunk + workgroup_index() * WORKGROUP >= chunk_end()) return;
    uint t = gl_LocalInvocationIndex, columns = tile_counts().x, words = (columns + tile_counts().y) * WORDS;
    for (uint i = t; i < words; i += WORKGROUP) lines[i] = 0;
    barrier();

    uvec4 pixels;
    uint rank = args.chunk + thread_index();
    if (rank < chunk_end() && covers_any(quad_from_front(rank), vec2(args.corner), vec2(args.size), pixels)) {
        uvec4 tiles = pixels / TILE_SIDE;
        for (uint x = tiles.x; x <= tiles.z; x++) atomicOr(lines[x * WORDS + t / 32], 1u << t % 32);
        for (uint y = tiles.y; y <= tiles.w; y++) atomicOr(lines[(columns + y) * WORDS + t / 32], 1u << t % 32);
    }
    barrier();

    for (uint i = t * 4; i < words; i += WORKGROUP * 4) {
        uint at = i / WORDS * args.chunk_quads + workgroup_index() * WORKGROUP + i % WORDS * 32;
        args.masks.at[at / 128] = uvec4(lines[i], lines[i + 1], lines[i + 2], lines[i + 3]);
    }
}
