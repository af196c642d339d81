#version 460
// Pulls one corner of a quad.
#include "abi.glsl"
#include "crop.glsl"

layout(push_constant) uniform Push { DrawArgs args; };

layout(location = 0) out vec2 texel_position;
layout(location = 1) flat out vec4 limits;
layout(location = 2) flat out vec4 tint;
layout(location = 3) flat out vec2 texel;
layout(location = 4) flat out uint surface;

void main() {
    uint index = uint(gl_VertexIndex) / 4;
    uint corner = uint(gl_VertexIndex) % 4;
    if (args.listed != 0) index = args.list.at[index];
    float w = args.quads.at[index].w[corner];
    vec2 position = vec2(args.quads.at[index].x[corner], args.quads.at[index].y[corner]);
    gl_Position = vec4(position * args.clip_scale - w, 0.0, w);

    uint state_group = args.quads.at[index].state_group;
    ImageRecord image = args.images.at[args.quads.at[index].image];
    vec4 shown = shown_rect(args.groups, state_group, args.quads.at[index].slot, image.rect.zw);
    vec2 low = image.rect.xy + shown.xy;
    texel_position = low + shown.zw * vec2(corner & 1, corner >> 1);
    limits = vec4(floor(low) + 0.5, ceil(low + shown.zw) - 0.5);
    texel = image.texel;

    uint blend = state_group & STATE_BLEND;
    vec4 straight = unpackUnorm4x8(args.quads.at[index].tint);
    tint = vec4(straight.rgb * straight.a, blend == BLEND_ADDITIVE ? 0.0 : straight.a);
    surface = image.texture | blend << 16;
}
