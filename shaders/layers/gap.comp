#version 460
// Narrows the draw commands to the quads between two runs. Their count stays, so some of them may be empty.
#define ARGS GapArgs
#include "common/args.glsl"
#include "common/workgroup.glsl"
#include "draw/command.glsl"
#include "layers/search.glsl"

uint drawn_before(uint index) {
    uint drawn = args.drawn.at[0].len;
    return args.listed != 0 ? count_below(args.list, drawn, index) : min(index, drawn);
}

void main() {
    uint i = thread_index();
    if (i >= args.capacity) return;
    uint from = args.gap == 0 ? 0 : drawn_before(args.runs.at[args.gap - 1].first + args.runs.at[args.gap - 1].len);
    uint to = drawn_before(args.gap == args.run_count ? ~0u : args.runs.at[args.gap].first);
    args.commands.at[i] = draw_command(i, from, to);
}
