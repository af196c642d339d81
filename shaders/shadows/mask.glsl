// Reads the blockers' mask. A texel's upper seven bits hold the greatest alpha anywhere in it, and its lowest tells
// whether the blocker is at its centre too.
#ifndef SHADOWS_MASK_GLSL
#define SHADOWS_MASK_GLSL
#extension GL_EXT_samplerless_texture_functions : require
#include "common/textures.glsl"
#include "shadows/record.glsl"

// `cell` counts a level's texels from its corner. The result is a whole number from 0 to 255.
float mask_at(MaskLevel level, vec2 cell) {
    vec2 at = level.corner + clamp(cell, vec2(0.0), (level.rect.zw - level.rect.xy) / level.scale - 1.0);
    return round(texelFetch(textures[shadows.mask], ivec2(whole_number(at.x), whole_number(at.y)), 0).r * 255.0);
}

float alpha_in(float texel) {
    return floor(texel * 0.5) / 127.0;
}

bool is_at_center(float texel) {
    return fract(texel * 0.5) != 0.0;
}

#endif
