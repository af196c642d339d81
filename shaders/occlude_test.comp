#version 460
// Sets the bit of each quad that may change a pixel in a cell that nothing nearer covers.
#include "walk.glsl"

bool may_show(Quad quad, uint rank) {
    Walk walk;
    if (!start_walk(quad, walk)) return false;
    bool solid = (quad.state_group & STATE_BLEND) == BLEND_OPAQUE;
    for (uint y = walk.cells.y; y <= walk.cells.w; y++) {
        uint row = cell_index(walk.level, uvec2(0, y));
        for (uint x = walk.cells.x + thread_index() % WALK_LANES; x <= walk.cells.z; x += WALK_LANES) {
            if (PASS.cells.at[row + x] > rank) continue;
            if (!walk.shaped) return true;
            Footprint footprint = footprint_of(walk, uvec2(x, y));
            vec2 depth = min(footprint.center, walk.shown.zw - footprint.center);
            bool touches = all(greaterThanEqual(depth, -footprint.reach));
            if (touches && (solid || !field_says(walk, footprint, -1))) return true;
        }
    }
    return false;
}

void main() {
    uint index;
    if (!take_work(index)) return;
    Quad quad = PASS.quads.at[index];
    if (!may_show(quad, rank_of(index))) return;
    uint bit = 1u << (index % 32);
    if ((atomicOr(args.mask.at[index / 32], bit) & bit) == 0) add_cost(COST_DRAWN, quad, index);
}
