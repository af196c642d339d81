// What a pick knows of a pass's masks: their alpha at a grid of pixels over its rectangle.
//
// A mask's sprites reach a point in any order, so each adds its *optical depth*, -log2(1 - alpha), as an integer.
#ifndef PICK_MASK_GRID_GLSL
#define PICK_MASK_GRID_GLSL
#include "common/layers.glsl"
#include "common/shape.glsl"

// The integer that stands for a depth of 1, and the depth from which a mask counts as opaque.
const float DEPTH_UNIT = 1024.0;
const uint OPAQUE_DEPTH = 10 * 1024;

// The pixels across and down one cell of the grid.
vec2 cell_size() {
    return (ceil(args.rect.zw) - floor(args.rect.xy)) / vec2(args.mask_grid);
}

// The centre of the pixel that stands for a cell.
vec2 point_of(ivec2 cell) {
    return floor(floor(args.rect.xy) + (vec2(cell) + 0.5) * cell_size()) + 0.5;
}

// The first and last column and row of the cells that the quad's bounds reach into.
ivec4 cells_of(Quad quad) {
    vec4 box = (bounds_of(quad) - floor(args.rect.xyxy)) / cell_size().xyxy;
    box = clamp(box, vec4(0.0), vec4(args.mask_grid.xyxy));
    return ivec4(floor(box.xy), ceil(box.zw) - 1.0);
}

uint depth_index(LayerRecord mask, ivec2 cell) {
    return (mask.masks_before * args.mask_grid.y + cell.y) * args.mask_grid.x + cell.x;
}

// How much of a layer its masks let through in a cell.
float unmasked_share(LayerRecord layer, ivec2 cell) {
    // The share is `offset + scale * s`, where `s` is the same share of the mask that the walk has reached.
    float offset = 0.0, scale = 1.0;
    while (layer.mask != NO_LAYER) {
        if ((layer.flags & LAYER_INVERTED) != 0) {
            offset += scale;
            scale = -scale;
        }
        layer = layer_of(layer.mask);
        uint depth = args.mask_depths.at[depth_index(layer, cell)];
        scale *= layer.opacity * (depth >= OPAQUE_DEPTH ? 1.0 : 1.0 - exp2(-float(depth) / DEPTH_UNIT));
    }
    return offset + scale;
}

// The most that a layer's masks let through of a quad in it.
float unmasked_share(LayerRecord layer, Quad quad) {
    if (layer.mask == NO_LAYER) return 1.0;
    ivec4 cells = cells_of(quad);
    float most = 0.0;
    for (int y = cells.y; y <= cells.w && most < 1.0; y++) {
        for (int x = cells.x; x <= cells.z; x++) most = max(most, unmasked_share(layer, ivec2(x, y)));
    }
    return most;
}

#endif
