#version 460
// Adds each sprite of a mask that `search.comp` has listed to a pick's mask grid, in one band of its rows.
#define ARGS PickArgs
#include "materials/first.glsl"
#include "common/shading/shade.glsl"
#include "common/sprite.glsl"
#include "common/workgroup.glsl"
#include "pick/covers.glsl"
#include "pick/mask_grid.glsl"
#include "pick/quads.glsl"

void main() {
    uint index;
    Quad quad;
    if (!take_found(index, quad)) return;
    uint number = layer_at(index);
    if (!is_mask(number)) return;
    LayerRecord mask = layer_of(number);
    ivec4 cells = cells_of(quad);
    for (int y = cells.y + int(args.mask_band); y <= cells.w; y += int(MASK_GRID_BANDS)) {
        for (int x = cells.x; x <= cells.z; x++) {
            uint at = depth_index(mask, ivec2(x, y));
            vec2 point = point_of(ivec2(x, y));
            Surface surface;
            // Passing over what is opaque already also keeps the sum from overflowing.
            if (args.mask_depths.at[at] >= OPAQUE_DEPTH || !covers(quad, point, surface)) continue;
            float depth = -log2(clamp(shade(surface, point).keep.a, 1e-6, 1.0)) * DEPTH_UNIT;
            atomicAdd(args.mask_depths.at[at], min(uint(depth + 0.5), OPAQUE_DEPTH));
        }
    }
}
