// Sampling any image as if it were a texture of its own, with any filter and wrap, through one hardware sampler.
#ifndef SHADING_SAMPLE_GLSL
#define SHADING_SAMPLE_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "common/color.glsl"
#include "common/numbers.glsl"
#include "common/shading/master.glsl"
#include "common/shape.glsl"
#include "common/textures.glsl"

vec4 bilinear(uint texture, vec2 uv, float level) {
    // The inner mark declares the capability, and the outer one is on the operand that drivers look at.
    uint index = texture & TEXTURE_INDEX;
    if (MANY_TEXTURES) return textureLod(nonuniformEXT(sampler2D(textures[nonuniformEXT(index)], linear)), uv, level);
    return textureLod(sampler2D(textures[0], linear), uv, level);
}

struct Source {
    uint texture;
    vec4 rect; // left, top, width and height, in texels of the finest level
    vec2 texture_size;
    uint wrap; // and a placement, as in `Surface::details`
    vec4 stored; // the first and last texel that may be read, if PACKED
    float distance_range; // as in the image's record, if DISTANCES
};

// A trimmed image has only its finest level, so the limits of other images are left wide.
vec4 stored_texels(ImageRecord image) {
    if (image.trim == uvec2(0)) return vec4(0.0, 0.0, image.texture_size);
    return image.rect.xyxy + stored_edges(image) - vec4(0.0, 0.0, 1.0, 1.0);
}

vec2 nearest_stored(Source source, vec2 texel) {
    return PACKED ? clamp(texel, source.stored.xy, source.stored.zw) : texel;
}

// One texel, premultiplied unless `decoded` does that.
vec4 fetch(Source source, vec2 texel, uint level) {
    vec2 size = level_size(source.texture_size, level);
    texel = nearest_stored(source, texel);
    vec4 color;
    if (ODD_TEXTURES && (source.texture & TEXTURE_SPLIT) != 0) {
        // The tiles of each level follow those of the one before, row by row.
        const float SIDE = float(SPLIT_SIDE);
        vec2 tile = floor(texel / SIDE);
        float layer = tile.y * ceil(size.x / SIDE) + tile.x;
        for (uint finer = 0; finer < level; finer++) {
            vec2 tiles = ceil(level_size(source.texture_size, finer) / SIDE);
            layer += tiles.x * tiles.y;
        }
        vec3 at = vec3((texel - tile * SIDE + 0.5) / SIDE, layer);
        uint index = source.texture & TEXTURE_INDEX;
        color = textureLod(nonuniformEXT(sampler2DArray(split_textures[nonuniformEXT(index)], linear)), at, 0.0);
    } else {
        color = bilinear(source.texture, (texel + 0.5) / size, float(level));
    }
    if (SRGB_TEXTURES && is_srgb(source.texture)) return color;
    return ODD_TEXTURES && (source.texture & TEXTURE_STRAIGHT) != 0 ? premultiplied(color) : color;
}

// `at` is in the finest texels from the image's corner, and already wrapped.
vec4 sample_level(Source source, vec2 at, uint level, bvec2 repeats) {
    vec2 size = level_size(source.texture_size, level);
    vec2 scale = level == 0 ? vec2(1.0) : size / source.texture_size;
    vec4 texels = texels_within(source.rect * scale.xyxy);
    vec2 corner = source.rect.xy * scale, first = texels.xy, last = texels.zw;
    // Trimmed margins may reach past the texture.
    if (!PACKED || level > 0) last = min(last, size - 1.0);

    // Positions keep the sampler's own precision, so that it does not matter where in its texture the image lies.
    at = at * scale + (corner - first);
    bool nearest = level == 0 && (source.texture & TEXTURE_NEAREST) != 0;
    at = first + (nearest ? floor(at) : round(at * 256.0) / 256.0 - 0.5);
    vec2 inside = clamp(at, first, last);
    at = mix(inside, at, repeats);
    bool by_hand = at != inside || ODD_TEXTURES && (source.texture & (TEXTURE_SPLIT | TEXTURE_STRAIGHT)) != 0;
    if (!by_hand) return bilinear(source.texture, (nearest_stored(source, inside) + 0.5) / size, float(int(level)));

    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (uint i = 0; i < 4; i++) {
        vec2 texel = floor(at) + vec2(i & 1, i >> 1);
        vec2 weights = 1.0 - abs(texel - at);
        texel = mix(mix(texel, last, lessThan(texel, first)), first, greaterThan(texel, last));
        if (weights.x * weights.y > 0.0) sum += fetch(source, texel, level) * (weights.x * weights.y);
    }
    return sum;
}

uvec2 wraps_of(Source source) {
    return FILLS || MATERIALS ? uvec2(source.wrap, source.wrap >> 2) & 3 : uvec2(0);
}

// Brings a position into the image on each axis that is not clamped.
vec2 wrapped(Source source, vec2 at) {
    vec2 size = source.rect.zw;
    if (wraps_of(source) == uvec2(0)) return at;
    at = mix(at, mod(at, size), equal(wraps_of(source), uvec2(WRAP_REPEAT)));
    return mix(at, size - abs(mod(at, 2.0 * size) - size), equal(wraps_of(source), uvec2(WRAP_MIRROR)));
}

// The premultiplied sRGB colour that a filtered value of the texture stands for.
vec4 decoded(Source source, vec4 value, mat2 texels_per_pixel) {
    if (DISTANCES && (source.texture & TEXTURE_DISTANCES) != 0) {
        // The outline lies where the median of the three distances is a half, and fades over one pixel.
        float inside = clamp(value.b, min(value.r, value.g), max(value.r, value.g)) - 0.5;
        float texels = 0.5 * (length(texels_per_pixel[0]) + length(texels_per_pixel[1]));
        return vec4(clamp(inside * max(source.distance_range / max(texels, 1e-6), 1.0) + 0.5, 0.0, 1.0));
    }
    if (SRGB_TEXTURES && is_srgb(source.texture)) return to_srgb(premultiplied(value));
    return ODD_TEXTURES && (source.texture & TEXTURE_LINEAR) != 0 ? to_srgb(value) : value;
}

// The premultiplied sRGB colour at `at`, in texels from the image's corner. Drivers copy this into every call of every
// material, so its loops are kept as loops.
vec4 sample_image(Source source, vec2 at, mat2 texels_per_pixel) {
    uint placement = source.wrap >> PLACEMENT_SHIFT;
    if (MASTERS && placement != 0) return sample_master(placement, at, texels_per_pixel);
    at = wrapped(source, at);
    bvec2 repeats = equal(wraps_of(source), uvec2(WRAP_REPEAT));
    float level = sampled_level(source.texture, texels_per_pixel);
    // Each level has its own limits, so the two are sampled apart.
    vec4 color = vec4(0.0);
    [[dont_unroll]] for (uint i = 0; i == 0 || MIPS && i == 1 && fract(level) > 0.0; i++) {
        color = between(color, sample_level(source, at, uint(whole_number(floor(level))) + i, repeats), i == 0 ? 1.0 : fract(level));
    }
    return decoded(source, color, texels_per_pixel);
}

#endif
