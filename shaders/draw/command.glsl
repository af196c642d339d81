// The indirect commands that draw a range of a list of quads.
#ifndef DRAW_COMMAND_GLSL
#define DRAW_COMMAND_GLSL
#include "common/abi.glsl"

// The command of this index, among those that draw the quads from `from` up to `to`. It is empty if it is not needed.
DrawCommand draw_command(uint index, uint from, uint to) {
    uint first = min(from + index * COMMAND_QUADS, to), quads = min(to - first, COMMAND_QUADS);
    return DrawCommand(quads * 6, min(quads, 1), 0, first * 4, 0);
}

// Has a command draw only the first triangle of each quad, whose indices follow those of whole quads.
DrawCommand first_triangles(DrawCommand command) {
    command.index_count /= 2;
    command.first_index = COMMAND_QUADS * 6;
    return command;
}

// The count for a draw of this many quads. lavapipe (Mesa 25.0) applies it to a later indirect draw that has no count
// too, so it is never zero.
uint draw_count(uint quads) {
    return max((quads + COMMAND_QUADS - 1) / COMMAND_QUADS, 1);
}

#endif
