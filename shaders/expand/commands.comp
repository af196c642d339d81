#version 460
// Writes the indirect commands that draw a window's pieces, and their count.
#define ARGS ExpandArgs
#include "common/pass.glsl"
#include "common/workgroup.glsl"
#include "draw/command.glsl"

void main() {
    uint i = thread_index(), showing = args.window.at[0].showing.len;
    if (i >= args.command_capacity) return;
    DrawCommand command = draw_command(i, 0, showing);
    args.commands.at[i] = args.window.at[0].has_quads != 0 ? command : first_triangles(command);
    if (i != 0) return;
    args.window.at[0].commands = draw_count(showing);
    pass.counts.at[0].commands += div_ceil(showing, COMMAND_QUADS);
}
