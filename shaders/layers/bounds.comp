#version 460
// Finds the bounds of a run's masks.
#define ARGS RunArgs
#include "layers/run.glsl"

void main() {
    uint index;
    if (!take_sprite(index)) return;
    uint layer = layer_at(index);
    uvec4 pixels;
    if (!is_mask(layer) || !pixels_at(index, pixels)) return;
    // Most sprites of a large mask lie within the bounds so far, and so need no atomic.
#define EXTENT pass.layer_extents.at[layer - 1]
    if (pixels.x < EXTENT.left) atomicMin(EXTENT.left, pixels.x);
    if (pixels.y < EXTENT.top) atomicMin(EXTENT.top, pixels.y);
    if (pixels.z > EXTENT.right) atomicMax(EXTENT.right, pixels.z);
    if (pixels.w > EXTENT.bottom) atomicMax(EXTENT.bottom, pixels.w);
}
