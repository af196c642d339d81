// Pulls one corner of a quad, and hands on those fields of its surface that the shader names by defining FIELDS.
#ifndef DRAW_VERTEX_GLSL
#define DRAW_VERTEX_GLSL
#include "common/outline.glsl"
#include "common/shading/setup.glsl"

layout(location = 0) out vec2 corner_uv;
// Zero, unless the quad is turned and has been trimmed.
layout(location = 15) flat out uvec4 outline;
#define VARYING(number, type, name, used) layout(location = number) flat out type flat_##name;
FIELDS(VARYING)

// As `values[corner]`, which drivers would put in memory.
float at_corner(vec4 values, uint corner) {
    vec2 row = (corner & 2) != 0 ? values.zw : values.xy;
    return (corner & 1) != 0 ? row.y : row.x;
}

// Whether a quad is so small that its second triangle costs more than the pixels which one larger triangle adds, and
// its image is sure to leave those pixels as they are.
bool is_speck(Quad quad, Surface surface) {
    const float MOST_PIXELS = 16.0;
    // Nearest filtering nudges samples, which at this size can carry them past the border.
    uint flags = surface.texture & (TEXTURE_CLEAR_BORDER | TEXTURE_NEAREST | SURFACE_OPAQUE);
    bool ends_in_nothing = flags == TEXTURE_CLEAR_BORDER;
    return ends_in_nothing && !TRIMMABLE && !OVERDRAW && !is_detailed(quad, surface.texture)
        && abs(determinant(edges_of(quad))) < MOST_PIXELS;
}

void main() {
    pass.quads = Mut_Quad(args.quads);
    pass.images = args.images;
    uint index = uint(gl_VertexIndex) / 4;
    uint corner = uint(gl_VertexIndex) % 4;
    if (args.listed != 0) index = args.list.at[index];
    Quad quad = pass.quads.at[index];
    vec4 uvs;
    Surface surface = surface_of(quad, uvs);
#define SEND(number, type, name, used) if (used) flat_##name = surface.name;
    FIELDS(SEND)
    if (!TRIMMABLE) corner_uv = mix(uvs.xy, uvs.zw, bvec2(corner & 1, corner & 2));

    vec3 position;
    bool is_trimmed = TRIMMABLE && (quad.state_group & STATE_TRIMMED) != 0;
    if (OUTLINES) outline = is_trimmed && !is_upright(quad) && fits_outline(quad) ? outline_of(quad) : uvec4(0);
    if (is_trimmed) {
        position = vec3(mix(quad.w.xz, quad.w.yw, bvec2(corner & 1, corner & 2)), 1.0);
    } else if (is_speck(quad, surface)) {
        // The first triangle is doubled to cover the quad. The last corner joins the second, which empties the other.
        vec2 along = vec2(corner & 1, corner == 2) * 2.0;
        position = vec3(vec2(quad.x[0], quad.y[0]) + edges_of(quad) * along, 1.0);
        corner_uv = uvs.xy + (uvs.zw - uvs.xy) * along;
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
