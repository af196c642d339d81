#version 460
// One workgroup lists the tiles of a region that a run touches. They do not overlap, so their order does not matter.
#define ARGS RunArgs
#include "common/args.glsl"
#include "common/workgroup.glsl"

shared uint listed;

void main() {
    if (gl_LocalInvocationIndex == 0) listed = 0;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < args.tile_counts.x * args.tile_counts.y; i += WORKGROUP) {
        uvec2 tile = args.first_tile + uvec2(i % args.tile_counts.x, i / args.tile_counts.x);
        bool is_touched = (args.touched.at[tile.y * args.row_words + tile.x / 32] >> tile.x % 32 & 1) != 0;
        if (is_touched) args.tiles.at[atomicAdd(listed, 1)] = RunTile(i, 0, 0);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        args.commands.at[0] = RunCommands(listed * RUN_TILE_VERTICES, 1, 0, 0, DispatchCommand(listed, 1, 1));
    }
}
