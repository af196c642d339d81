#version 460
// Copies a batch's positions from a buffer of the user's.
#define ARGS FeedArgs
#include "common/args.glsl"
#include "common/workgroup.glsl"

void main() {
    uint i = thread_index();
    if (i >= args.count) return;
    args.positions.at[i * 2] = args.source.at[i * args.stride];
    args.positions.at[i * 2 + 1] = args.source.at[i * args.stride + 1];
}
