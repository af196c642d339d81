#version 460
// Pulls one corner of a quad.
#define VARYING out
#include "surface.glsl"
#include "shape.glsl"

layout(push_constant) uniform Push { DrawArgs args; };

void main() {
    uint index = uint(gl_VertexIndex) / 4;
    uint corner = uint(gl_VertexIndex) % 4;
    if (args.listed != 0) index = args.list.at[index];
    uint state_group = args.quads.at[index].state_group;
    ImageRecord image = args.images.at[args.quads.at[index].image];
    vec4 shown = vec4(0.0, 0.0, image.rect.zw);
    if (PARTS) shown = shown_rect(args.groups, state_group, args.quads.at[index].slot, image.rect.zw);
    vec4 texels = image.rect.xyxy + shown.xyxy + vec4(0.0, 0.0, shown.zw);
    vec4 uvs = texels / image.texture_size.xyxy;

    vec2 nudge = vec2(0.0);
    bool nearest = NEAREST && (image.texture & TEXTURE_NEAREST) != 0;
    if (TRIMMABLE || nearest) {
        Quad quad = args.quads.at[index];
        mat2 per_pixel = from_pixels(quad, uvs.zw - uvs.xy);
        // A pixel centre on a texel's edge takes the texel right of and below it, as the fill rule does at the
        // sprite's edge, whichever way rounding fell.
        if (nearest) nudge = per_pixel * vec2(1.0 / 64.0);
        if (TRIMMABLE) {
            uv_per_pixel = vec4(per_pixel[0], per_pixel[1]);
            uv_at_zero = uvs.xy + nudge - per_pixel * vec2(quad.x[0], quad.y[0]);
        }
    }
    bvec2 far = bvec2(corner & 1, corner & 2);
    if (!TRIMMABLE) corner_uv = mix(uvs.xy, uvs.zw, far) + nudge;

    vec3 position;
    if (TRIMMABLE && (state_group & STATE_TRIMMED) != 0) {
        position = vec3(args.quads.at[index].w[corner & 1], args.quads.at[index].w[2 + (corner >> 1)], 1.0);
    } else {
        position = vec3(args.quads.at[index].x[corner], args.quads.at[index].y[corner], args.quads.at[index].w[corner]);
    }
    gl_Position = vec4(position.xy * args.clip_scale - position.z, 0.0, position.z);

    if (PARTS) {
        // At the texture's own edge the sampler clamps, and does it exactly.
        vec4 edges = vec4(floor(texels.xy), ceil(texels.zw));
        limits = (edges + vec4(0.5, 0.5, -0.5, -0.5)) / image.texture_size.xyxy;
        limits = mix(limits, vec4(-1.0, -1.0, 2.0, 2.0), equal(edges, vec4(0.0, 0.0, image.texture_size)));
    }
    if (NEAREST) texture_size = image.texture_size;

    uint blend = state_group & STATE_BLEND;
    vec4 straight = unpackUnorm4x8(args.quads.at[index].tint);
    tint = vec4(straight.rgb * straight.a, blend == BLEND_ADDITIVE ? 0.0 : straight.a);
    surface = image.texture | (blend == BLEND_OPAQUE ? SURFACE_OPAQUE : 0);
    if ((state_group & STATE_CROP) != 0) surface &= ~TEXTURE_CLEAR_BORDER;
}
