#version 460
// Copies a stream's live slots to a new range, in order, as the scene did with its own copy.
#define ARGS DefragmentArgs
#include "common/args.glsl"
#include "common/workgroup.glsl"

void main() {
    uint slot = thread_index();
    if (slot >= args.slots) return;
    uvec2 live_mask = args.live_mask.at[slot / 32];
    if ((live_mask.x >> (slot % 32) & 1) == 0) return;
    uint to = live_mask.y + bits_below(live_mask.x, slot % 32);
    for (uint i = 0; i < args.width; i++) {
        args.target.at[to * args.width + i] = args.source.at[slot * args.width + i];
    }
}
