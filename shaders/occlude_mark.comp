#version 460
// Each occluder writes its rank to the cells that it covers whole.
#include "walk.glsl"

void main() {
    uint index;
    if (!take_work(index)) return;
    Quad quad = PASS.quads.at[index];
    uint blend = quad.state_group & STATE_BLEND;
    bool solid = blend == BLEND_OPAQUE;
    if (!solid && (blend != BLEND_ALPHA || quad.tint >> 24 != 255)) return;
    Walk walk;
    if (!start_walk(quad, walk) || !walk.shaped) return;

    uint rank = rank_of(index);
    for (uint y = walk.cells.y; y <= walk.cells.w; y++) {
        uint row = cell_index(walk.level, uvec2(0, y));
        for (uint x = walk.cells.x + thread_index() % WALK_LANES; x <= walk.cells.z; x += WALK_LANES) {
            Footprint footprint = footprint_of(walk, uvec2(x, y));
            bool inside = all(greaterThan(min(footprint.center, walk.shown.zw - footprint.center), footprint.reach));
            if (inside && PASS.cells.at[row + x] < rank && (solid || field_says(walk, footprint, 1))) {
                atomicMax(PASS.cells.at[row + x], rank);
            }
        }
    }
}
