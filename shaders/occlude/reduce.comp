#version 460
// Makes the grid's levels agree under one coarsest cell: a cell takes the marks of those that contain it, and then
// the farthest rank of those that it contains. Each thread owns 2x2 finest cells, which is one cell of level 1.
#define ARGS RoundArgs
#include "common/workgroup.glsl"
#include "occlude/cells.glsl"

const uint SIDE = 1u << (CELL_LEVELS - 2);

shared uint ranks[SIDE][SIDE];

void main() {
    uvec2 own = uvec2(gl_LocalInvocationIndex % SIDE, gl_LocalInvocationIndex / SIDE);
    uint across = pass.grid.x >> (CELL_LEVELS - 1);
    uvec2 cell = uvec2(workgroup_index() % across, workgroup_index() / across) * SIDE + own;

    uint above = 0;
    for (uint level = 1; level < CELL_LEVELS; level++) {
        above = max(above, pass.cells.at[cell_index(level, cell >> (level - 1))]);
    }
    uint farthest = ~0u;
    for (uint i = 0; i < 4; i++) {
        uvec2 finest = cell * 2 + uvec2(i & 1, i >> 1);
        if (any(greaterThanEqual(vec2(finest << pass.cell_shift), pass.size))) continue;
        uint rank = pass.cells.at[cell_index(0, finest)];
        if (above > rank) pass.cells.at[cell_index(0, finest)] = above;
        farthest = min(farthest, max(rank, above));
    }
    pass.cells.at[cell_index(1, cell)] = farthest;
    ranks[own.y][own.x] = farthest;

    for (uint level = 2; level < CELL_LEVELS; level++) {
        // This also puts every thread's reading of the coarse cells before their rewriting.
        memoryBarrierBuffer();
        barrier();
        uint step = 1u << (level - 2);
        if ((own.x | own.y) % (2 * step) == 0) {
            farthest = min(min(farthest, ranks[own.y][own.x + step]),
                           min(ranks[own.y + step][own.x], ranks[own.y + step][own.x + step]));
            ranks[own.y][own.x] = farthest;
            pass.cells.at[cell_index(level, cell >> (level - 1))] = farthest;
        }
    }
}
