#version 460
// Lists those of a pass's visible sprites whose bounds lie near a pick, so that the programs which shade run for those
// only. A rectangle in a pass without layers or meshes needs no such program, and is answered here.
#define ARGS PickArgs
// A sprite's bounds do not depend on how its image was packed.
#define WHOLE_IMAGES
#include "common/workgroup.glsl"
#include "pick/quads.glsl"

// Pixels that allow for rounding, and for the mask grid, which reaches out to whole pixels.
const float SLACK = 2.0;

void main() {
    uint index = thread_index();
    if (index >= args.visible.at[0].len) return;
    uint draw_index = args.draw_indices.at[index];
    if ((args.flags & PICK_AFTER_BLOCKS) != 0 && (args.possible.at[draw_index / 32] >> draw_index % 32 & 1) == 0) return;
    Quad quad;
    project(draw_index, quad);
    vec4 box = bounds_of(quad);
    if (any(lessThan(vec4(args.rect.zw, box.zw), vec4(box.xy, args.rect.xy) - SLACK))) return;
    GroupRecord group = pass.groups.at[quad.state_group >> 16];
    if (MESHES && (group.states.at[quad.slot] & STATE_MESH) != 0) {
        // The expand stage takes it from here.
        pass.quads.at[index] = quad;
        atomicOr(args.near_meshes.at[index / 32], 1u << index % 32);
    } else if ((args.flags & PICK_BY_QUADS) == 0) {
        args.found.at[append(args.found_length, 1, 1)] = index;
    } else if (touches(quad, args.rect) && !is_passed_over(quad)) {
        add_hit(index, quad);
    }
}
