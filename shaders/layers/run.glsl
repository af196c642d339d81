// What the kernels share that have a thread for each visible sprite of a run.
#ifndef LAYERS_RUN_GLSL
#define LAYERS_RUN_GLSL
#include "common/layers.glsl"
#include "common/workgroup.glsl"
#include "occlude/cells.glsl"

// This thread's index in the visible list. False past the run's end.
bool take_sprite(out uint index) {
    index = args.run.at[0].first + thread_index();
    return thread_index() < args.run.at[0].len;
}

// The first and last column and row of pixels that a sprite may cover. False if there are none, or if occlusion has
// dropped the sprite, whose quad may then never have been written.
bool pixels_at(uint index, out uvec4 pixels) {
    if (args.occluded != 0 && (args.showing.at[index / 32] >> index % 32 & 1) == 0) return false;
    return pixels_of(pass.quads.at[index], pixels);
}

#endif
