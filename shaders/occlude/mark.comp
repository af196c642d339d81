#version 460
// Each occluder writes its rank to the cells that it covers whole.
#define ARGS RoundArgs
#include "occlude/walk.glsl"

void main() {
    uint index;
    if (!take_work(index)) return;
    Quad quad = pass.quads.at[index];
    uint blend = quad.state_group & STATE_BLEND;
    bool solid = blend == BLEND_OPAQUE;
    if (!solid && (blend != BLEND_ALPHA || quad.tint >> 24 != 255)) return;
    if (has(quad, solid ? QUAD_CLIPPED : QUAD_CLIPPED | QUAD_NO_FIELD)) return;
    // What lies behind a layer may show through it, and a mask is not drawn at all.
    if (pass.layer_count != 0 && (pass.groups.at[quad.state_group >> 16].flags & GROUP_LAYER) != 0) return;
    Walk walk;
    if (!start_walk(quad, walk) || !walk.shaped) return;

    uint rank = rank_of(index);
    if (args.skip != 0 && !narrow(walk, rank)) return;
    for (uint y = walk.cells.y; y <= walk.cells.w; y++) {
        ivec2 columns = columns_of(walk, y);
        for (int x = columns.x + walk_lane(); x <= columns.y; x += int(LANES)) {
            uint cell = walk.first_row + y * walk.stride + x;
            if (pass.cells.at[cell] >= rank) continue;
            Footprint footprint = footprint_of(walk, ivec2(x, y));
            bool inside = all(greaterThan(min(footprint.center, walk.shown.zw - footprint.center), footprint.reach));
            if (inside && (solid || field_says(walk, footprint, 1))) atomicMax(pass.cells.at[cell], rank);
        }
    }
}
