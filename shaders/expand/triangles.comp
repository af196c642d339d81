#version 460
// Writes the piece and sets the bit of each triangle of a window that may cover a pixel. A triangle is a quad whose last
// two corners are the same.
#define ARGS ExpandArgs
#extension GL_EXT_control_flow_attributes : require
#include "expand/parts.glsl"

// How far, in pixels, a rasteriser's idea of an edge may stray from ours.
const float SLACK = 1.0 / 32.0;

// False if the triangle is sure to cover no pixel centre in view. In a crowd of small figures, half of them cover none.
bool may_show(vec2 a, vec2 b, vec2 c) {
    vec2 first = max(ceil(min(min(a, b), c) - (0.5 + SLACK)), 0.0);
    vec2 last = min(floor(max(max(a, b), c) - (0.5 - SLACK)), pass.size - 1.0);
    if (any(greaterThan(first, last))) return false;
    if (any(greaterThan(last - first, vec2(1.0)))) return true;
    // Its bounds hold at most four centres, and each is tested against each edge.
    vec4 x = vec2(first.x, last.x).xyxy + 0.5, y = vec2(first.y, last.y).xxyy + 0.5;
    float side = determinant(mat2(b - a, c - a)) < 0.0 ? -1.0 : 1.0;
    vec2 corners[4] = {a, b, c, a};
    vec4 depth = vec4(1.0);
    [[unroll]] for (uint i = 0; i < 3; i++) {
        vec2 along = (corners[i + 1] - corners[i]) * side;
        float slack = SLACK * (abs(along.x) + abs(along.y));
        depth = min(depth, along.x * (y - corners[i].y) - along.y * (x - corners[i].x) + slack);
    }
    return any(greaterThanEqual(depth, vec4(0.0)));
}

void main() {
    uint part_index, first;
    if (!take_span(part_index, first)) return;
    Part part = pass.parts.at[part_index];
    Window window = args.window.at[0];
    bool foreshortened = (part.image & QUAD_PROJECTIVE) != 0;
    // A blocker counts even if it covers no pixel's centre.
    bool culls = (pass.flags & (PASS_CULL | PASS_BLOCKERS)) == PASS_CULL && (args.flags & EXPAND_FOR_PICK) == 0;
    // A span at the window's start may begin before it, so this number may have wrapped.
    uint first_piece = part.first_piece + first - window.first, showing = 0;
    for (uint i = 0; i < SPAN && first + i < part.triangle_count; i++) {
        if (first_piece + i >= window.end - window.first) continue;
        uint number = part.first_triangle + first + i, to_point = part.first_point - part.first_vertex;
        MeshTriangle triangle = pass.mesh_triangles.at[number];
        vec2 a = pass.points.at[triangle.a + to_point], b = pass.points.at[triangle.b + to_point];
        vec2 c = pass.points.at[triangle.c + to_point];
        Quad quad = Quad(vec4(a.x, b.x, c.xx), vec4(a.y, b.y, c.yy), vec4(1.0), part.image, number, part.state_group,
                         SLOT_TRIANGLE | part_index);
        if (foreshortened) place_points(whole_placement(part), quad);
        else if (culls && !may_show(a, b, c)) continue;
        if (!all_finite(quad.x + quad.y + quad.w)) continue;
        pass.pieces.at[first_piece + i] = quad;
        showing |= 1u << i;
    }
    // The bits lie in one word or two.
    uint low = showing << first_piece % 32, high = showing >> 1 >> 31 - first_piece % 32;
    if (low != 0) atomicOr(pass.piece_mask.at[first_piece / 32], low);
    if (high != 0) atomicOr(pass.piece_mask.at[(first_piece + 32) / 32], high);
}
