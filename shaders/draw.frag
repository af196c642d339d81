#version 460
// Colours a fragment, premultiplied, so that one blend state serves alpha, additive and opaque sprites.
#extension GL_EXT_nonuniform_qualifier : require
#include "abi.glsl"

layout(constant_id = 0) const bool ONE_TEXTURE = false;

layout(set = 0, binding = 0) uniform sampler linear;
layout(set = 0, binding = 1) uniform texture2D textures[];

layout(location = 0) in vec2 texel_position;
layout(location = 1) flat in vec4 limits; // the outermost texel centres that the sprite may read
layout(location = 2) flat in vec4 tint;
layout(location = 3) flat in vec2 texel;
layout(location = 4) flat in uint surface; // `ImageRecord::texture`, and the blend shifted up by 16

layout(location = 0) out vec4 color;

void main() {
    // Nearest filtering reads a texel's centre. A pixel centre that lies on a texel edge takes the texel right of and
    // below it, as the fill rule does at the sprite's edge, whichever way rounding fell.
    vec2 nudge = (dFdx(texel_position) + dFdy(texel_position)) / 64.0;
    vec2 at = (surface & TEXTURE_NEAREST) != 0 ? floor(texel_position + nudge) + 0.5 : texel_position;
    vec2 uv = min(max(at, limits.xy), limits.zw) * texel;
    if (ONE_TEXTURE) color = textureLod(sampler2D(textures[0], linear), uv, 0.0) * tint;
    else color = textureLod(nonuniformEXT(sampler2D(textures[surface & 0xffff], linear)), uv, 0.0) * tint;
    if ((surface >> 16 & STATE_BLEND) == BLEND_OPAQUE) color.a = 1.0;
}
