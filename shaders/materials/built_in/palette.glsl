// Swaps colours. Parameters: the number of colours in a palette; the image's own palette; then each of the others.
// Data: the index of the palette to show.
#ifndef MATERIALS_PALETTE_GLSL
#define MATERIALS_PALETTE_GLSL
#include "materials/inputs.glsl"

vec4 swapped(vec4 color, int colors, int first) {
    for (int i = 0; i < colors && color.a > 0.0; i++) {
        // Premultiplying rounded each channel by up to half a level.
        vec3 off = abs(param(1 + i).rgb * color.a - color.rgb);
        if (all(lessThan(off, vec3(0.6 / 255.0)))) return vec4(param(first + i).rgb * color.a, color.a);
    }
    return color;
}

// Whether an earlier material of a stack has changed the colour, by more than filtering it in another way does.
bool is_recolored(vec4 color) {
    vec3 off = abs(color.rgb * shading.color.a - shading.color.rgb * color.a);
    return STACKS && any(greaterThanEqual(off, vec3(2.0 / 255.0 * color.a * shading.color.a)));
}

vec4 palette_material(Fragment f) {
    // A program can edit the parameters, so the count is kept from overflowing the sum below.
    int colors = int(clamp(param(0).x, 0.0, float(param_count())));
    int first = 1 + colors * (1 + int(clamp(f.data.x, 0.0, 4096.0)));
    if (f.color.a == 0.0 || first + colors > param_count()) return f.color;
    // Texels are swapped before they are filtered, since a blend of two matches neither.
    vec2 at = f.nearest ? floor(f.uv * f.size) : f.uv * f.size - 0.5;
    // A recoloured pixel no longer comes from texels, and takes the place of one.
    bool recolored = is_recolored(f.color);
    vec4 untinted = f.color / max(f.tint, 1e-6), sum = vec4(0.0);
    if (recolored) at = floor(at);
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(at) + vec2(i & 1, i >> 1), weights = 1.0 - abs(corner - at);
        if (weights.x * weights.y <= 0.0) continue;
        sum += swapped(recolored ? untinted : texel(ivec2(corner)), colors, first) * (weights.x * weights.y);
    }
    if (recolored && sum == untinted) return f.color;
    return sum.a > 0.0 ? vec4(sum.rgb / sum.a * f.tint.rgb / f.tint.a, 1.0) * f.color.a : f.color;
}

#endif
