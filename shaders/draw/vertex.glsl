// Pulls one corner of a quad, and hands on those fields of its surface that the shader names by defining FIELDS.
#ifndef DRAW_VERTEX_GLSL
#define DRAW_VERTEX_GLSL
#include "common/outline.glsl"
#include "common/pieces.glsl"
#include "common/shading/setup.glsl"

// Zero, unless the triangles reach past the quad.
layout(location = 15) flat out uvec4 outline;
#define VARYING(number, type, name, used) layout(location = number) flat out type flat_##name;
FIELDS(VARYING)

// As `values[corner]`, which drivers would put in memory.
float at_corner(vec4 values, uint corner) {
    vec2 row = (corner & 2) != 0 ? values.zw : values.xy;
    return (corner & 1) != 0 ? row.y : row.x;
}

// Whether a plain sprite's image leaves the pixels around it as they are. Nearest filtering nudges samples, which in a
// speck can carry them past the border.
bool ends_in_nothing(Surface surface) {
    return (surface.texture & (TEXTURE_CLEAR_BORDER | TEXTURE_NEAREST | SURFACE_OPAQUE)) == TEXTURE_CLEAR_BORDER;
}

// Whether a quad is so small that its second triangle costs more than the pixels which one larger triangle adds, and
// its image or its outline is sure to leave those pixels as they are.
bool is_speck(Quad quad, Surface surface) {
    const float LONGEST_EDGE = 16.0;
    mat2 edges = edges_of(quad);
    float area = abs(determinant(edges));
    bool is_short = all(lessThan(abs(vec4(edges)), vec4(LONGEST_EDGE)));
    // Testing an outline makes those pixels dearer, and with the full shaders too dear.
    float most_pixels = ends_in_nothing(surface) ? 16.0 : OUTLINES && !BLENDS_LATE ? 6.0 : 0.0;
    return area > 0.0 && area < most_pixels && is_short && !OVERDRAW && !is_detailed(quad, surface.texture);
}

// A corner of the one triangle that covers a speck: two of the quad's edges, doubled. The last corner joins the second,
// which empties the other triangle.
vec2 speck_corner(Quad quad, uint corner) {
    mat2 edges = edges_of(quad);
    vec2 first = vec2(quad.x[0], quad.y[0]), last = vec2(quad.x[3], quad.y[3]);
    // Rounding may have bent the last corner out past the triangle's long side. Then the first is bent in by as much.
    vec2 bend = last - (first + edges[0] + edges[1]);
    if (determinant(mat2(bend, edges[1] - edges[0])) * determinant(edges) > 0.0) {
        first = last;
        edges = mat2(-edges[0] - bend, -edges[1] - bend);
    }
    return first + edges * (vec2(corner & 1, corner == 2) * 2.0);
}

void main() {
    pass.quads = Mut_Quad(args.quads);
    pass.images = args.images;
    uint index = uint(gl_VertexIndex) / 4;
    uint corner = uint(gl_VertexIndex) % 4;
    if (args.listed != 0) index = args.list.at[index];
    Quad quad = drawn_quad(index);
    Surface surface = surface_of(quad);
#define SEND(number, type, name, used) if (used) flat_##name = surface.name;
    FIELDS(SEND)

    vec3 position;
    bool is_trimmed = (quad.state_group & STATE_TRIMMED) != 0, as_speck = !is_triangle(quad) && is_speck(quad, surface);
    bool is_outlined = as_speck ? !ends_in_nothing(surface) : is_trimmed && !is_upright(quad) && fits_outline(quad);
    if (OUTLINES) outline = is_outlined ? outline_of(quad) : uvec4(0);
    if (as_speck) {
        position = vec3(speck_corner(quad, corner), 1.0);
    } else if (is_trimmed) {
        position = vec3(mix(quad.w.xz, quad.w.yw, bvec2(corner & 1, corner & 2)), 1.0);
    } else {
        position = vec3(at_corner(quad.x, corner), at_corner(quad.y, corner), 1.0);
    }
    // Depth serves only to have the hardware cut a quad at the near plane.
    float depth = 0.0;
    if (PROJECTIVE && has(quad, QUAD_PROJECTIVE)) {
        position.z = at_corner(quad.w, corner);
        depth = (position.z - pass.view.near) * 0.5;
    }
    gl_Position = vec4(position.xy * args.clip_scale - args.clip_offset * position.z, depth, position.z);
}

#endif
