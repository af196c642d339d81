// Eats the sprite away. Parameters: the colour of the burning edge; the edge's width from 0 to 1, and the grain in
// texels. Data: how far it has gone, from 0 to 1, and a seed.
#ifndef MATERIALS_DISSOLVE_GLSL
#define MATERIALS_DISSOLVE_GLSL
#include "materials/api.glsl"

float cell_noise(ivec2 cell, float seed) {
    uint x = uint(cell.x) * 0x9e3779b9u ^ uint(cell.y) * 0x85ebca6bu ^ floatBitsToUint(seed);
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return float(x >> 8) / 16777216.0;
}

vec4 dissolve_material(Fragment f) {
    if (f.data.x <= 0.0) return f.color;
    vec2 shape = param(1).xy, at = f.uv * f.size;
    at = (f.nearest ? floor(at) + 0.5 : at) / max(shape.y, 1e-3);
    ivec2 cell = ivec2(floor(at));
    vec2 t = smoothstep(0.0, 1.0, fract(at));
    float noise = mix(mix(cell_noise(cell, f.data.y), cell_noise(cell + ivec2(1, 0), f.data.y), t.x),
                      mix(cell_noise(cell + ivec2(0, 1), f.data.y), cell_noise(cell + ivec2(1, 1), f.data.y), t.x), t.y);
    float left = noise + shape.x - f.data.x * (1.0 + shape.x);
    if (left <= 0.0) return vec4(0.0);
    vec4 edge = param(0);
    return left < shape.x ? vec4(mix(f.color.rgb, edge.rgb * f.color.a, edge.a), f.color.a) : f.color;
}

#endif
