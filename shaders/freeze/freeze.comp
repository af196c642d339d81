#version 460
// Sets one bit for each draw index whose sprite a frozen camera would draw.
#define ARGS FreezeArgs
#include "common/args.glsl"
#include "common/workgroup.glsl"

void main() {
    uint index = thread_index();
    if (index >= args.visible.at[0].len) return;
    if (args.occluded != 0 && (args.showing.at[index / 32] >> index % 32 & 1) == 0) return;
    uint draw_index = args.draw_indices.at[index];
    atomicOr(args.frozen_mask.at[draw_index / 32], 1u << draw_index % 32);
}
