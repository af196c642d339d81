#version 460
// Writes the indirect draw commands and their count. Spare commands are empty, for devices that cannot read a count.
#define ARGS CommandsArgs
#include "common/pass.glsl"
#include "common/workgroup.glsl"

void main() {
    uint i = thread_index();
    if (i >= args.capacity) return;
    uint drawn = args.drawn.at[0].len;
    uint first = min(i * COMMAND_QUADS, drawn);
    uint quads = min(drawn - first, COMMAND_QUADS);
    args.commands.at[i] = DrawCommand(quads * 6, min(quads, 1), 0, first * 4, 0);
    if (i == 0) {
        pass.counts.at[0].visible = args.visible.at[0].len;
        pass.counts.at[0].drawn = drawn;
        pass.counts.at[0].commands = div_ceil(drawn, COMMAND_QUADS);
    }
}
