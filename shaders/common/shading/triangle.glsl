// What a surface needs of a mesh's triangle, which is a quad whose last two corners are the same.
#ifndef SHADING_TRIANGLE_GLSL
#define SHADING_TRIANGLE_GLSL
#include "common/placement.glsl"

struct Triangle {
    vec2 first_uv;
    mat2 uv_edges; // to the second corner's uv, and to the third's
    uvec3 colors;
    uint part;
};

// Looks up a piece's triangle, and gives the piece the tint and slot that a sprite's quad has.
Triangle unpack_triangle(inout Quad quad) {
    MeshTriangle numbers = pass.mesh_triangles.at[quad.tint];
    uvec3 indices = uvec3(numbers.a, numbers.b, numbers.c);
    if (PROJECTIVE && has(quad, QUAD_PROJECTIVE)) {
        // A foreshortened surface is measured from its farthest corner, so that one comes first.
        for (uint turn = 0; turn < 2 && quad.w.x < max(quad.w.y, quad.w.z); turn++) {
            quad = Quad(quad.x.yzxx, quad.y.yzxx, quad.w.yzxx, quad.image, quad.tint, quad.state_group, quad.slot);
            indices = indices.yzx;
        }
    }
    MeshVertex a = pass.mesh_vertices.at[indices.x], b = pass.mesh_vertices.at[indices.y];
    MeshVertex c = pass.mesh_vertices.at[indices.z];
    uint part = quad.slot & ~SLOT_TRIANGLE;
    quad.tint = pass.parts.at[part].tint;
    quad.slot = pass.parts.at[part].slot;
    if (pass.view.y_sign < 0.0) {
        GroupRecord group = pass.groups.at[quad.state_group >> 16];
        MeshRecord mesh;
        if (has_y_up(group) && find_mesh(group, quad.slot, mesh) && (mesh.flags & MESH_UPRIGHT) != 0) {
            a.uv.y = 1.0 - a.uv.y;
            b.uv.y = 1.0 - b.uv.y;
            c.uv.y = 1.0 - c.uv.y;
        }
    }
    return Triangle(a.uv, mat2(b.uv - a.uv, c.uv - a.uv), uvec3(a.color, b.color, c.color), part);
}

// A triangle's edges in texels of an image of this size. Where its uvs lie on one line, they are moved apart by too
// little to see, since materials find a pixel's place in the world from its texel.
mat2 texel_edges(Triangle triangle, vec2 size) {
    const float APART = 1.0 / 256.0;
    mat2 edges = mat2(triangle.uv_edges[0] * size, triangle.uv_edges[1] * size);
    float longest = max(length(edges[0]), length(edges[1]));
    if (!MATERIALS || abs(determinant(edges)) > 0.5 * APART * max(longest, APART)) return edges;
    if (longest < APART) return mat2(APART);
    vec2 along = (length(edges[0]) == longest ? edges[0] : edges[1]) / longest, aside = vec2(-along.y, along.x) * APART;
    return length(edges[0]) == longest ? mat2(edges[0], edges[1] + aside) : mat2(edges[0] - aside, edges[1]);
}

// The body of the rectangle of texels from (0, 0) to `size`, as the triangle lays it out. The triangle's corners are
// at the texel `first`, and `edges` away from that.
Body triangle_body(GroupRecord group, Quad quad, vec2 first, mat2 edges, vec2 size) {
    Placement placement = placement_of(group, quad.state_group >> 16, quad.slot, quad.state_group & STATES_IN_QUAD);
    mat3 to_pixels = placement.to_pixels, corners = transpose(mat3(quad.x.xyz, quad.y.xyz, quad.w.xyz));
    if (!placement.foreshortened) to_pixels[2].z = 1.0;
    mat3x2 points = axes_of(placement.unit) * mat3x2(inverse(to_pixels) * corners);
    mat2 per_texel = mat2(points[1] - points[0], points[2] - points[0]) * inverse(edges);
    vec2 corner = points[0] - per_texel * first;
    Body body = placement.unit;
    body.x = corner.x + per_texel[0].x * size.x * vec4(0, 1, 0, 1) + per_texel[1].x * size.y * vec4(0, 0, 1, 1);
    body.y = corner.y + per_texel[0].y * size.x * vec4(0, 1, 0, 1) + per_texel[1].y * size.y * vec4(0, 0, 1, 1);
    return body;
}

#endif
