#version 460
// Writes the indirect commands that draw a window's pieces, and their count.
#define ARGS ExpandArgs
#include "common/pass.glsl"
#include "common/workgroup.glsl"
#include "draw/command.glsl"

void main() {
    uint i = thread_index(), showing = args.window.at[0].showing.len;
    if (i >= args.command_capacity) return;
    args.commands.at[i] = draw_command(i, 0, showing);
    if (i != 0) return;
    args.window.at[0].commands = draw_count(showing);
    pass.counts.at[0].commands += div_ceil(showing, COMMAND_QUADS);
}
