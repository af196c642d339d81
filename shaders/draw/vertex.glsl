// Pulls one corner of a quad, and hands on those fields of its surface that the shader names by defining FIELDS.
#ifndef DRAW_VERTEX_GLSL
#define DRAW_VERTEX_GLSL
#include "common/shading/setup.glsl"

layout(location = 0) out vec2 corner_uv;
#define VARYING(number, type, name, used) layout(location = number) flat out type flat_##name;
FIELDS(VARYING)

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
    if (TRIMMABLE && (quad.state_group & STATE_TRIMMED) != 0) {
        position = vec3(pass.quads.at[index].w[corner & 1], pass.quads.at[index].w[2 + (corner >> 1)], 1.0);
    } else {
        position = vec3(pass.quads.at[index].x[corner], pass.quads.at[index].y[corner], 1.0);
    }
    // Depth serves only to have the hardware cut a quad at the near plane.
    float depth = 0.0;
    if (PROJECTIVE && has(quad, QUAD_PROJECTIVE)) {
        position.z = pass.quads.at[index].w[corner];
        depth = (position.z - pass.view.near) * 0.5;
    }
    gl_Position = vec4(position.xy * args.clip_scale - args.clip_offset * position.z, depth, position.z);
}

#endif
