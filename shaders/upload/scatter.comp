#version 460
// Writes sparse edits into the sprite buffer, one word a thread.
#define ARGS ScatterArgs
#extension GL_EXT_buffer_reference_uvec2 : require
#include "common/args.glsl"
#include "common/workgroup.glsl"

void main() {
    uint i = thread_index();
    if (i >= args.count) return;
    uvec2 edit = args.edits.at[i];
    // A device may index in 32 bits, and the buffer can pass 4 GiB.
    uint carry, low = uaddCarry(args.heap.x, edit.x << 2, carry);
    Mut_uint(uvec2(low, args.heap.y + (edit.x >> 30) + carry)).at[0] = edit.y;
}
