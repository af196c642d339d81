#version 460
// Writes sparse edits into the sprite buffer, one word a thread.
#include "workgroup.glsl"

layout(push_constant) uniform Push { ScatterArgs args; };

void main() {
    uint i = thread_index();
    if (i >= args.count) return;
    uvec2 edit = args.edits.at[i];
    args.heap.at[edit.x] = edit.y;
}
