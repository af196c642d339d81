#version 460
// Copies a batch's positions from a buffer of the user's.
#include "workgroup.glsl"

layout(push_constant) uniform Push { FeedArgs args; };

void main() {
    uint i = thread_index();
    if (i >= args.count) return;
    args.positions.at[i * 2] = args.source.at[i * args.stride];
    args.positions.at[i * 2 + 1] = args.source.at[i * args.stride + 1];
}
