#version 460
// Turns visible draw indices into quads, nearest first. Under occlusion, a quad that earlier rounds plainly hide is not
// even written, and the others join the round's work list.
#define ARGS RoundArgs
#include "common/sprite.glsl"
#include "common/workgroup.glsl"
#include "occlude/cells.glsl"
#include "occlude/cost.glsl"

void main() {
    uint visible = args.visible.at[0].len;
    uint behind = args.skip + thread_index();
    if (thread_index() >= args.take || behind >= visible) return;
    uint index = visible - 1 - behind;
    Quad quad;
    project(args.draw_indices.at[index], quad);
    add_cost(COST_VISIBLE, area_of(quad), index);

    if (args.occlude != 0) {
        if (args.skip != 0 && plainly_hidden(quad, rank_of(index))) return;
        // Appending loses the order, which the work list does not need: it only ever sets bits and takes maxima.
        args.work.at[args.skip + append(args.work_length, 1, LANES)] = index;
    }
    pass.quads.at[index] = quad;
}
