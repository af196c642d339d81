#version 460
// First half of numbering the pieces: counts each visible sprite's, and sums them within each workgroup.
#define ARGS ExpandArgs
#include "common/scan.glsl"
#include "expand/parts.glsl"
#include "skeletons/posing.glsl"

uint pieces_of(uint index) {
    if ((args.flags & EXPAND_CHOSEN) != 0 && (args.chosen.at[index / 32] >> index % 32 & 1) == 0) return 0;
    Quad box = pass.quads.at[index];
    GroupRecord group = pass.groups.at[box.state_group >> 16];
    if ((group.states.at[box.slot] & STATE_MESH) == 0) return 1;
    MeshRecord mesh;
    if (!find_mesh(group, box.slot, mesh)) return 0;
    uint triangles = mesh.triangle_count, pieces = pieces_for(triangles, mesh.vertex_count, 1, 0);
    if (mesh.skin != 0) {
        RowRecord row = row_of(posing_of(group, box.slot, mesh.skin));
        triangles = row.triangles;
        pieces = row.pieces;
    }
    if ((args.flags & EXPAND_FOR_PICK) == 0) atomicAdd(pass.counts.at[0].triangles, triangles);
    return pieces;
}

void main() {
    uint index = thread_index(), visible = args.visible.at[0].len;
    if (workgroup_index() * WORKGROUP >= visible) return;
    uint pieces = index < visible ? pieces_of(index) : 0, offset = sum_before(pieces);
    if (index < visible) args.offsets.at[index] = offset;
    if (gl_LocalInvocationIndex == WORKGROUP - 1) args.bases.at[workgroup_index()] = offset + pieces;
}
