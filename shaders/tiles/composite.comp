#version 460
// Composites a tile. All threads read its masks, and each takes the quads of its patch from shared memory.
#define ARGS TileArgs
#include "materials/first.glsl"
#include "tiles/composite.glsl"

uint tile_thread() {
    return gl_LocalInvocationIndex;
}

// Few threads find anything in a round, and only those take part in its prefix sum. For each 32 threads there is a
// mask of those, and a sum; then comes the total. Rounds take turns among the copies, so one barrier is all they need.
const uint TEAMS = WORKGROUP / 32;
shared uint round_sums[3][2 * TEAMS + 1];
shared uint round_counts[2][WORKGROUP];

void number_finds(inout Reader reader, uint count) {
    uint t = gl_LocalInvocationIndex, team = t / 32;
    uint sums = reader.rounds % 3, copy = reader.rounds % 2;
    if (t <= 2 * TEAMS) round_sums[(sums + 1) % 3][t] = 0;
    if (count != 0) {
        round_counts[copy][t] = count;
        atomicOr(round_sums[sums][team], 1u << t % 32);
        atomicAdd(round_sums[sums][TEAMS + team], count);
        atomicAdd(round_sums[sums][2 * TEAMS], count);
    }
    barrier();
    reader.found = round_sums[sums][2 * TEAMS];
    reader.position = 0;
    if (count == 0) return;
    for (uint earlier = 0; earlier < team; earlier++) reader.position += round_sums[sums][TEAMS + earlier];
    for (uint mates = round_sums[sums][team] & ((1u << t % 32) - 1); mates != 0; mates &= mates - 1) {
        reader.position += round_counts[copy][team * 32 + findLSB(mates)];
    }
}

uint read_batch(inout Reader reader, uvec2 tile) {
    uint count = list_batch(reader, tile);
    barrier();
    return count;
}

void paint_staged(uvec4 bits, ivec2 own, vec2 pixel) {
    for (uint first = 0; bits != uvec4(0); first += 32, bits = uvec4(bits.yzw, 0)) {
        for (; bits.x != 0 && wants_more(); bits.x &= bits.x - 1) {
            uint index = first + findLSB(bits.x);
            if (LAYERS) enter_layer(stacks, batch_layers[index]);
            uint wanted = wanted_pixels(batch_edges[index], own);
            if (wanted != 0) paint(staged_surface(index), staged_reach(index), wanted, pixel);
        }
    }
}

void main() {
    if (tile_thread() <= 2 * TEAMS) round_sums[0][tile_thread()] = 0;
    barrier();
    composite();
}
