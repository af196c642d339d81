#version 460
// Composites a tile to the bytes of `composite.comp`, on a software device whose subgroups are as large as patches.
// Such a device runs subgroups in turn, and reads shared memory lane by lane, so only shuffles are cheap there.
#define ARGS TileArgs
#define READERS PATCH_THREADS
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#include "materials/first.glsl"
#include "tiles/composite.glsl"
#include "tiles/sift.glsl"

uint tile_thread() {
    return gl_SubgroupID * PATCH_THREADS + gl_SubgroupInvocationID;
}

void number_finds(inout Reader reader, uint count) {
    uint lane = gl_SubgroupInvocationID, sum = count;
    [[unroll]] for (uint back = 1; back < READERS; back *= 2) {
        uint earlier = subgroupShuffle(sum, (lane - back) % READERS);
        sum += lane >= back ? earlier : 0;
    }
    reader.found = subgroupShuffle(sum, READERS - 1);
    reader.position = sum - count;
}

shared uint batch_count, batch_hidden;
bool has_published = false;

uint read_batch(inout Reader reader, uvec2 tile) {
    if (MESHES && !has_published) {
        publish_open_pixels();
        has_published = true;
        barrier();
    }
    if (gl_SubgroupID == 0) {
        uint count = MESHES ? sift_batch(reader, tile) : list_batch(reader, tile);
        if (subgroupElect()) batch_count = count;
        if (MESHES && subgroupElect()) batch_hidden = reader.hidden;
    }
    barrier();
    if (MESHES) reader.hidden = batch_hidden;
    return batch_count;
}

// Each thread loads another quad, and lends it to the rest in turn.
void paint_staged(uvec4 bits, ivec2 own, vec2 pixel) {
    if (MESHES && bits == uvec4(0)) return;
    uvec4 counts = bitCount(bits);
    uint count = count_bits(bits);
    for (uint first = 0; first < count && subgroupAny(wants_more()); first += PATCH_THREADS) {
        uint index = nth_bit(bits, counts, min(first + gl_SubgroupInvocationID, count - 1));
        Edges held_edges = batch_edges[index];
        Surface held = staged_surface(index);
        float held_reach = staged_reach(index);

        for (uint lane = 0; lane < min(count - first, PATCH_THREADS); lane++) {
            if (LAYERS) enter_layer(stacks, batch_layers[subgroupShuffle(index, lane)]);
            Edges edges = Edges(subgroupShuffle(held_edges.per_x, lane), subgroupShuffle(held_edges.per_y, lane),
                                subgroupShuffle(held_edges.start, lane));
            Surface surface = blank_surface();
#define BORROW(number, type, name, used) if (used) surface.name = subgroupShuffle(held.name, lane);
            SURFACE_FIELDS(BORROW)
            paint(surface, subgroupShuffle(held_reach, lane), wanted_pixels(edges, own), pixel);
        }
    }
    if (MESHES) publish_open_pixels();
}

void main() {
    composite();
}
