#version 460
// Two quads for each tile that a run touches: one for the lift, and one for the colour. Those not needed are empty.
#define ARGS RunDrawArgs
#include "common/args.glsl"
#include "layers/planes.glsl"

layout(location = 0) flat out uint plane;

void main() {
    uint vertex = uint(gl_VertexIndex) % RUN_TILE_VERTICES;
    RunTile tile = args.tiles.at[uint(gl_VertexIndex) / RUN_TILE_VERTICES];
    plane = vertex < 6 ? PLANE_LIFT : PLANE_COLOR;
    uint is_needed = vertex < 6 ? tile.lifted : tile.painted;
    // The corners 0, 1, 2 and 1, 2, 3.
    uint corner = (vertex % 3 + vertex / 3 % 2) * is_needed, across = (args.size.x + TILE_SIDE - 1) / TILE_SIDE;
    uvec2 pixel = uvec2(tile.index % across + corner % 2, tile.index / across + corner / 2) * TILE_SIDE;
    gl_Position = vec4(vec2(min(pixel, args.size)) / vec2(args.size) * 2.0 - 1.0, 0.0, 1.0);
}
