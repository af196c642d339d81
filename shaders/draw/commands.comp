#version 460
// Writes the indirect draw commands and their count. Spare commands are empty, for devices that cannot read a count.
#define ARGS CommandsArgs
#include "common/pass.glsl"
#include "common/workgroup.glsl"
#include "draw/command.glsl"

void main() {
    uint i = thread_index();
    if (i >= args.capacity) return;
    uint drawn = args.drawn.at[0].len;
    args.commands.at[i] = draw_command(i, 0, drawn);
    if (i == 0) {
        pass.counts.at[0].visible = args.visible.at[0].len;
        pass.counts.at[0].drawn = drawn;
        pass.counts.at[0].commands = div_ceil(drawn, COMMAND_QUADS);
        pass.counts.at[0].draw_count = draw_count(drawn);
    }
}
