#version 460
// Sets each light's bits in the columns, rows and summaries that it may reach.
#define ARGS LightArgs
#extension GL_EXT_control_flow_attributes : require
#include "common/workgroup.glsl"
#include "lights/bins.glsl"

void main() {
    uint light = thread_index();
    if (light >= light_count) return;
    vec4 bounds = args.lights.at[light].bounds;
    vec2 first = max(floor(bounds.xy), 0.0), last = min(ceil(bounds.zw), vec2(args.size)) - 1.0;
    if (any(greaterThan(first, last))) return;
    atomicAdd(pass.counts.at[0].lights, 1);
    uvec4 cells = uvec4(first, last) / CELL.xyxy, tiles = uvec4(first, last) / TILE_SIDE;
    for (uint x = cells.x; x <= cells.z; x++) atomicOr(args.bins.at[column_word(light, x)], 1u << light % 32);
    for (uint y = cells.y; y <= cells.w; y++) atomicOr(args.bins.at[row_word(light, y)], 1u << light % 32);
    for (uint y = tiles.y; y <= tiles.w; y++) {
        // Each turn takes several tiles, because lavapipe limits a thread's turns.
        const uint STRIDE = 8;
        for (uint from = tiles.x; from <= tiles.z; from += STRIDE) {
            [[unroll]] for (uint i = 0; i < STRIDE; i++) {
                if (from + i <= tiles.z) atomicOr(args.bins.at[summary_word(light, uvec2(from + i, y))], 1u << light / 32 % 32);
            }
        }
    }
}
