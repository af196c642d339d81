// The functions that `api.glsl` promises, about the fragment that is being shaded.
#ifndef MATERIALS_INPUTS_GLSL
#define MATERIALS_INPUTS_GLSL
#include "common/clock.glsl"
#include "common/shading/coverage.glsl"
#include "common/shading/maps.glsl"
#include "common/shading/sample.glsl"
#include "materials/api.glsl"

struct Shading {
    Source source;
    mat2 texels_per_pixel;
    uint details;
    uint image;
    vec2 border; // of a ring or frame
    vec4 color; // before any material
    vec3 unlit; // what materials have added to the colour that lighting must not dim
} shading;

#define MATERIAL pass.materials.at[shading.details >> QUAD_MATERIAL_SHIFT & 255]

mat2 uv_per_pixel() {
    vec2 size = shading.source.rect.zw;
    return mat2(shading.texels_per_pixel[0] / size, shading.texels_per_pixel[1] / size);
}

vec4 image(vec2 uv) {
    bool endless = (shading.details & STATE_TILED) != 0 || is_smooth(shading.source.texture);
    if (!endless && uv != clamp(uv, 0.0, 1.0)) return vec4(0.0);
    return sample_image(shading.source, uv * shading.source.rect.zw, shading.texels_per_pixel)
        * coverage(shading.source.texture, shading.details, shading.border, uv, uv_per_pixel());
}

vec4 texel(ivec2 at) {
    vec4 rect = shading.source.rect;
    vec2 inside = floor(rect.xy) + floor(wrapped(shading.source, vec2(at) + 0.5));
    vec4 color = fetch(shading.source, clamp(inside, floor(rect.xy), ceil(rect.xy + rect.zw) - 1.0), 0);
    return decoded(shading.source, color, mat2(1.0));
}

bool find_map(int slot, out Source source) {
    if (uint(slot) >= MATERIAL_MAPS || MATERIAL.map_counts[slot] == 0) return false;
    uint entry = MATERIAL.map_starts[slot], how = MATERIAL.samplers[slot];
    vec4 part = vec4(0.0, 0.0, 1.0, 1.0);
    if ((how & MAP_MATCHING) != 0) {
        ImageRecord own = pass.images.at[shading.image];
        entry += min(own.ordinal, MATERIAL.map_counts[slot] - 1);
        part = shown_part(shading.source, own);
        if ((shading.details & STATE_TILED) != 0) how = how & ~15u | shading.source.wrap;
    }
    source = part_source(pass.images.at[pass.maps.at[entry]], part, how);
    return true;
}

vec4 sample_map(int slot, vec2 uv, mat2 gradient) {
    Source source;
    if (!find_map(slot, source)) return vec4(0.0);
    vec2 size = source.rect.zw;
    return sample_image(source, uv * size, mat2(gradient[0] * size, gradient[1] * size));
}

// Zero in place of what is not a number.
vec2 numbers_only(vec2 value) {
    return mix(vec2(0.0), value, lessThanEqual(floatBitsToUint(value) & 0x7fffffffu, uvec2(0x7f800000u)));
}

// A gradient that is not a number would give any mip level, and finding a level of a split texture loops up to it.
vec4 map(int slot, vec2 uv, mat2 gradient) {
    return sample_map(slot, uv, mat2(numbers_only(gradient[0]), numbers_only(gradient[1])));
}

vec4 map(int slot, vec2 uv) {
    return sample_map(slot, uv, uv_per_pixel());
}

vec2 map_size(int slot) {
    Source source;
    return find_map(slot, source) ? source.rect.zw : vec2(0.0);
}

int param_count() {
    return int(MATERIAL.param_count);
}

vec4 param(int index) {
    if (uint(index) >= uint(param_count())) return vec4(0.0);
    return pass.params.at[MATERIAL.first_param + index];
}

#endif
