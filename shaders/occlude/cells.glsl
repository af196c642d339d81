// The occlusion grid. Each cell holds the nearest rank that covers all of its pixels.
#ifndef OCCLUDE_CELLS_GLSL
#define OCCLUDE_CELLS_GLSL
#include "common/pass.glsl"
#include "common/shape.glsl"

// How far, in pixels, the rasteriser's idea of a quad and its texels may stray from ours.
const float SLACK = 0.125;

// How many threads walk the cells of one quad.
layout(constant_id = 1) const uint LANES = 1;

// The rank of the quad at an index of the visible list. A greater rank is nearer, and zero means an empty cell.
uint rank_of(uint index) {
    return index + 1;
}

uint level_start(uint level) {
    uint finest = pass.grid.x * pass.grid.y;
    return (finest - (finest >> 2 * level)) / 3 * 4;
}

uint cell_index(uint level, uvec2 cell) {
    return level_start(level) + cell.y * (pass.grid.x >> level) + cell.x;
}

// The first and last column and row of the target's pixels that the quad may touch. False when there are none.
bool pixels_of(Quad quad, out uvec4 pixels) {
    vec4 box = bounds_of(quad);
    vec2 first = max(ceil(box.xy - (0.5 + SLACK)), 0.0);
    vec2 last = min(floor(box.zw - (0.5 - SLACK)), pass.size - 1.0);
    pixels = uvec4(min(first, pass.size), max(last, 0.0));
    return all(lessThanEqual(first, last));
}

// Whether the cells of one level show that nearer sprites hide all of these pixels.
bool hidden_at(uint level, uvec4 pixels, uint rank) {
    uvec4 cells = pixels >> (pass.cell_shift + level);
    uint stride = pass.grid.x >> level;
    for (uint y = cells.y, row = cell_index(level, uvec2(0, y)); y <= cells.w; y++, row += stride) {
        for (uint x = cells.x; x <= cells.z; x++) {
            if (pass.cells.at[row + x] <= rank) return false;
        }
    }
    return true;
}

// Whether a few coarse cells already show that nearer sprites hide the quad.
bool plainly_hidden(Quad quad, uint rank) {
    uvec4 pixels;
    if (!pixels_of(quad, pixels)) return true;
    uvec2 reach = (pixels.zw - pixels.xy) >> pass.cell_shift;
    uint level = max(findMSB(max(reach.x, reach.y)) - 1, 0); // five cells a side at most
    // Deep in a crowd, two cells a side are enough to tell.
    return level < CELL_LEVELS
        && (hidden_at(min(level + 2, CELL_LEVELS - 1), pixels, rank) || hidden_at(level, pixels, rank));
}

#endif
