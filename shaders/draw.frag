#version 460
// Colours a fragment, premultiplied, so that one blend state serves alpha, additive and opaque sprites.
#extension GL_EXT_nonuniform_qualifier : require
#define VARYING in
#include "surface.glsl"

layout(set = 0, binding = 0) uniform sampler linear;
layout(set = 0, binding = 1) uniform texture2D textures[];

layout(location = 0) out vec4 color;

void main() {
    vec2 uv = TRIMMABLE ? uv_per_pixel.xy * gl_FragCoord.x + uv_per_pixel.zw * gl_FragCoord.y + uv_at_zero : corner_uv;
    // Nearest filtering is linear filtering at a texel's centre, so one sampler serves both.
    if (NEAREST && (surface & TEXTURE_NEAREST) != 0) uv = (floor(uv * texture_size) + 0.5) / texture_size;
    vec2 inside = PARTS ? min(max(uv, limits.xy), limits.zw) : uv;

    if (MANY_TEXTURES) color = textureLod(nonuniformEXT(sampler2D(textures[surface & TEXTURE_INDEX], linear)), inside, 0.0);
    else color = textureLod(sampler2D(textures[0], linear), inside, 0.0);
    color *= tint;

    // A trimmed quad may reach past its image, where it must draw exactly nothing.
    if (TRIMMABLE && PARTS && (surface & TEXTURE_CLEAR_BORDER) != 0 && inside != uv) color = vec4(0.0);
    if ((surface & SURFACE_OPAQUE) != 0) color.a = 1.0;
}
