#version 460
// Finds each vertex of a window's parts once, so that all triangles which share it share it to the bit. A vertex is
// kept in pixels, or in its mesh's units if its part is foreshortened. A clipping polygon's are always in pixels.
#define ARGS ExpandArgs
#include "skeletons/skinning.glsl"

void main() {
    uint part_index, first;
    if (!take_span(part_index, first)) return;
    Part part = pass.parts.at[part_index];
    if (first >= part.vertex_count) return;
    bool foreshortened = (part.image & QUAD_PROJECTIVE) != 0, is_weighted = (part.skinning & PART_WEIGHTED) != 0;
    // This takes a vertex that has no weights to pixels from its sprite's origin. A figure's bones do so already.
    Transform rigid = Transform(mat2(1.0), vec2(0.0));
    if (part.skinning == 0 && !foreshortened) rigid.linear = mat2(flat_placement(part));
    if (part.skinning != 0 && !is_weighted) rigid = stored_bone(part.placement, part.skinning - 1);
    vec2 origin = flat_placement(part)[2];
    uint next_weight = is_weighted ? pass.mesh_vertices.at[part.first_vertex + first].weights : 0;

    for (uint i = first; i < min(first + SPAN, part.vertex_count); i++) {
        precise vec2 point;
        if (is_weighted) point = skinned(part, next_weight);
        else point = moved_by(rigid, pass.mesh_vertices.at[part.first_vertex + i].position);
        if (!foreshortened) {
            point = to_grid((point + origin).xyxy).xy;
        } else if (part.triangle_count == 0) {
            vec3 projected = whole_placement(part) * vec3(point, 1.0);
            point = projected.xy / max(projected.z, pass.view.near);
        }
        pass.points.at[part.first_point + i] = point;
    }
}
