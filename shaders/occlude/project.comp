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
        uint at = atomicAdd(args.work_length.at[0].len, 1);
        args.work.at[args.skip + at] = index;
        if (at % WORKGROUP == 0) {
            DispatchCommand dispatch = dispatch_of(at / WORKGROUP + 1);
            atomicMax(args.work_length.at[0].each.x, dispatch.x);
            atomicMax(args.work_length.at[0].each.y, dispatch.y);
            atomicMax(args.work_length.at[0].each.z, dispatch.z);
        }
    }
    pass.quads.at[index] = quad;
}
