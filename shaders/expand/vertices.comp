#version 460
// Finds each vertex of a window's parts once, so that all triangles which share it share it to the bit. A vertex is
// kept in pixels, or in its mesh's units if its part is foreshortened.
#define ARGS ExpandArgs
#include "expand/parts.glsl"

void main() {
    uint part_index, first;
    if (!take_span(part_index, first)) return;
    Part part = pass.parts.at[part_index];
    mat3x2 placement = flat_placement(part);
    for (uint i = first; i < min(first + SPAN, part.vertex_count); i++) {
        vec2 point = pass.mesh_vertices.at[part.first_vertex + i].position;
        precise vec2 pixel = placement[0] * point.x + placement[1] * point.y + placement[2];
        pass.points.at[part.first_point + i] = (part.image & QUAD_PROJECTIVE) != 0 ? point : to_grid(pixel.xyxy).xy;
    }
}
