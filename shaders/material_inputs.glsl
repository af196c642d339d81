// The functions that `material_api.glsl` promises, about the fragment that is being shaded. Needs `args.pass`.
#include "clock.glsl"

struct Shading {
    Source source;
    mat2 texels_per_pixel;
    bool tiled;
    uint material;
    uint ordinal;
} shading;

vec4 image(vec2 uv) {
    if (!shading.tiled && uv != clamp(uv, 0.0, 1.0)) return vec4(0.0);
    return sample_image(shading.source, uv * shading.source.rect.zw, shading.texels_per_pixel);
}

vec4 texel(ivec2 at) {
    vec4 rect = shading.source.rect;
    vec4 color = fetch(shading.source, clamp(floor(rect.xy) + vec2(at), floor(rect.xy), ceil(rect.xy + rect.zw) - 1.0), 0);
    return ODD_TEXTURES && (shading.source.texture & TEXTURE_LINEAR) != 0 ? to_srgb(color) : color;
}

bool find_map(int slot, out Source source) {
    if (uint(slot) >= MATERIAL_MAPS) return false;
    uint count = pass.materials.at[shading.material].map_counts[slot];
    if (count == 0) return false;
    uint entry = pass.materials.at[shading.material].map_starts[slot] + (count == 1 ? 0 : shading.ordinal % count);
    uint how = pass.materials.at[shading.material].samplers[slot];
    ImageRecord record = pass.images.at[pass.maps.at[entry]];
    uint texture = texture_of(record, pass.max_side) & ~TEXTURE_NEAREST | how & TEXTURE_NEAREST;
    source = Source(texture, record.rect, record.texture_size, how & 15);
    return true;
}

vec4 map(int slot, vec2 uv, mat2 gradient) {
    Source source;
    if (!find_map(slot, source)) return vec4(0.0);
    vec2 size = source.rect.zw;
    return sample_image(source, uv * size, mat2(gradient[0] * size, gradient[1] * size));
}

mat2 uv_per_pixel() {
    vec2 size = shading.source.rect.zw;
    return mat2(shading.texels_per_pixel[0] / size, shading.texels_per_pixel[1] / size);
}

vec4 map(int slot, vec2 uv) {
    return map(slot, uv, uv_per_pixel());
}

vec2 map_size(int slot) {
    Source source;
    return find_map(slot, source) ? source.rect.zw : vec2(0.0);
}

int param_count() {
    return int(pass.materials.at[shading.material].param_count);
}

vec4 param(int index) {
    if (uint(index) >= uint(param_count())) return vec4(0.0);
    return pass.params.at[pass.materials.at[shading.material].first_param + index];
}
