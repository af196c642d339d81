// Readies a batch of a tile's quads in shared memory.
#ifndef TILES_BATCH_GLSL
#define TILES_BATCH_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "common/edges.glsl"
#include "common/layers.glsl"
#include "common/shading/setup.glsl"
#include "tiles/region.glsl"

// A batch is as many quads as fit the 16 KiB of shared memory that every device has, and 128 at most.
const uint BATCH_BYTES = 13600; // the rest is for the reader and the patches
// A quad has 48 bytes of edges, its rank, perhaps its reach and its layer, and its surface. Of that, only `texture` is
// under 16 bytes.
#define PLUS_FIELD_BYTES(number, type, name, used) + (used ? 16 : 0)
const uint QUAD_BYTES = 48 + 4 + (PROJECTIVE ? 4 : 0) + (LAYERS ? 4 : 0) + (4 - 16 SURFACE_FIELDS(PLUS_FIELD_BYTES));
const uint BATCH = BATCH_BYTES / QUAD_BYTES >= 128 ? 128 : BATCH_BYTES / QUAD_BYTES / 32 * 32;
const uint BATCH_WORDS = BATCH / 32;

// A patch is the pixels of a few threads, which skip the quads that miss it. Patches have columns and rows of bits too.
const uvec2 PATCH = uvec2(8, 4);
const uvec2 PATCHES = TILE_SIDE / PATCH;

shared uint batch_ranks[BATCH];
// With MESHES, one more line has a bit for each quad that is detailed.
const uint DETAILED_LINE = PATCHES.x + PATCHES.y;
shared uint patch_lines[(DETAILED_LINE + (MESHES ? 1 : 0)) * BATCH_WORDS];
shared Edges batch_edges[BATCH];
shared float batch_reach[PROJECTIVE ? BATCH : 1];
shared uint batch_layers[LAYERS ? BATCH : 1];
#define SHARED(number, type, name, used) shared type batch_##name[used ? BATCH : 1];
SURFACE_FIELDS(SHARED)

// This thread's number in the workgroup. Each PATCH_THREADS in a row have one patch. The shader defines it.
uint tile_thread();

void clear_patches() {
    if (tile_thread() < patch_lines.length()) patch_lines[tile_thread()] = 0;
}

// Sets the bit of this thread's quad in a line.
void mark_line(uint line) {
    atomicOr(patch_lines[line * BATCH_WORDS + tile_thread() / 32], 1u << tile_thread() % 32);
}

uvec4 bits_of_line(uint line) {
    uvec4 bits = uvec4(0);
    [[unroll]] for (uint word = 0; word < 4; word++) {
        if (word < BATCH_WORDS) bits[word] = patch_lines[line * BATCH_WORDS + word];
    }
    return bits;
}

uint count_bits(uvec4 bits) {
    ivec4 counts = bitCount(bits);
    return counts.x + counts.y + counts.z + counts.w;
}

// Each of the first `count` threads readies one quad, for the tile with this corner. The patches must be clear.
void stage_batch(uint count, vec2 corner) {
    uint t = tile_thread();
    if (t < count) {
        Quad quad = quad_from_front(batch_ranks[t]);
        if (LAYERS) batch_layers[t] = find_layer(front_index - batch_ranks[t], true);
        uvec4 pixels;
        Edges edges;
        if (covers_any(quad, corner, vec2(TILE_SIDE), pixels) && edges_in_tile(quad, corner + 0.5, edges)) {
            Surface surface = surface_of(quad);
#define STORE(number, type, name, used) if (used) batch_##name[t] = surface.name;
            SURFACE_FIELDS(STORE)
            batch_edges[t] = edges;
            if (PROJECTIVE) batch_reach[t] = reach_of(quad);
            if (MESHES && (surface.details.x & SURFACE_DETAILED) != 0) mark_line(DETAILED_LINE);
            uvec4 patches = pixels / PATCH.xyxy;
            for (uint x = patches.x; x <= patches.z; x++) mark_line(x);
            for (uint y = patches.y; y <= patches.w; y++) mark_line(PATCHES.x + y);
        }
    }
    barrier();
}

// A bit for each staged quad that may cover a pixel of the tile.
uvec4 staged_at(uvec2 pixel) {
    uvec2 own = pixel / PATCH;
    return bits_of_line(own.x) & bits_of_line(PATCHES.x + own.y);
}

float staged_reach(uint index) {
    return PROJECTIVE ? batch_reach[index] : 0.0;
}

Surface staged_surface(uint index) {
    Surface surface = blank_surface();
#define LOAD(number, type, name, used) if (used) surface.name = batch_##name[index];
    SURFACE_FIELDS(LOAD)
    return surface;
}

#endif
