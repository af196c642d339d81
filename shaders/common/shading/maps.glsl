// Images that are sampled beside a sprite's own: a material's textures, normal maps and emission maps.
#ifndef SHADING_MAPS_GLSL
#define SHADING_MAPS_GLSL
#include "common/pass.glsl"
#include "common/shading/sample.glsl"
#include "common/shading/surface.glsl"

// The part of its image that a source shows: left, top, width and height, from 0 to 1.
vec4 shown_part(Source source, ImageRecord image) {
    return (source.rect - vec4(image.rect.xy, 0.0, 0.0)) / image.rect.zwzw;
}

// Such a part of any image. `how` has `WRAP_` bits and `TEXTURE_NEAREST`.
Source part_source(ImageRecord image, vec4 part, uint how) {
    uint texture = texture_of(image, pass.max_side) & ~TEXTURE_NEAREST | how & TEXTURE_NEAREST;
    vec4 rect = vec4(image.rect.xy, 0.0, 0.0) + round(part * image.rect.zwzw * 256.0) / 256.0;
    return Source(texture, rect, image.texture_size, how & 15, stored_texels(image), image.distance_range);
}

// What an image's own maps hold at a pixel. Where it has none, all is zero.
struct MapSamples {
    vec4 bump;
    // Tinted and premultiplied, as the colour is.
    vec3 emission;
    // The part of the colour that the materials keep from the light.
    vec3 unlit;
    // From pixels to any coordinates that run along the image's axes.
    mat2 per_pixel;
};

MapSamples no_maps() {
    return MapSamples(vec4(0.0), vec3(0.0), vec3(0.0), mat2(0.0));
}

// As `ImageRecord::map_textures`, and zero for a sprite that is not lit.
uint map_textures_of(Surface surface) {
    if (!IMAGE_MAPS || (surface.texture & SURFACE_LIT) == 0) return 0;
    return PROJECTIVE && (surface.details.x & QUAD_PROJECTIVE) != 0 ? MAPS_LIE_APART : surface.ground.z;
}

// One more than the descriptor index of the map of this kind, or zero.
uint map_texture(uint map_textures, uint kind) {
    return map_textures >> 16 * kind & 0xffff;
}

// The straight colour that a sample of an emission map stands for, where the image has this alpha. The map may be
// opaque, have its image's outline, or be clear where nothing glows.
vec3 emitted(vec4 value, float alpha) {
    return value.rgb / max(max(value.a, alpha), 1e-6);
}

// The maps of a plain sprite lie as its image does, so its `uv` serves them too.
MapSamples plain_maps(Surface surface, vec2 uv, float alpha) {
    MapSamples maps = MapSamples(vec4(0.0), vec3(0.0), vec3(0.0), mat2(surface.per_pixel));
    uint normal = map_texture(map_textures_of(surface), NORMAL_MAP);
    uint emission = map_texture(map_textures_of(surface), EMISSION_MAP);
    if (normal != 0) maps.bump = bilinear(normal - 1, uv, 0.0);
    if (emission != 0) maps.emission = emitted(bilinear(emission - 1, uv, 0.0), alpha) * alpha * surface.tint.rgb;
    return maps;
}

// The maps of a detailed sprite, which shows the texel `at` of `own`. Its materials may change its alpha, so the caller
// premultiplies the emission.
MapSamples detailed_maps(Surface surface, Source own, vec2 at, mat2 texels_per_pixel, float alpha, vec4 tint) {
    // Every second tile of a mirrored image runs backwards.
    bvec2 is_odd = greaterThan(mod(at, 2.0 * own.rect.zw), own.rect.zw);
    vec2 mirror = 1.0 - 2.0 * vec2(is_odd) * vec2(equal(wraps_of(own), uvec2(WRAP_MIRROR)));
    MapSamples maps = no_maps();
    maps.per_pixel = mat2(texels_per_pixel[0] * mirror, texels_per_pixel[1] * mirror);
    uint map_textures = map_textures_of(surface);
    [[dont_unroll]] for (uint kind = 0; kind < 2; kind++) {
        if (map_texture(map_textures, kind) == 0) continue;
        Source source = own;
        source.texture = own.texture & ~TEXTURE_INDEX | map_texture(map_textures, kind) - 1;
        if (map_textures == MAPS_LIE_APART) {
            ImageRecord image = pass.images.at[surface.details.y];
            uint map = kind == NORMAL_MAP ? image.maps.x : image.maps.y;
            if (map == 0) continue;
            uint how = own.wrap & 15 | own.texture & TEXTURE_NEAREST;
            source = part_source(pass.images.at[map - 1], shown_part(own, image), how);
        }
        // Telling the compiler that this is no glyph spares it another copy of that code.
        source.wrap &= 15;
        vec2 scale = source.rect.zw / own.rect.zw;
        vec4 value = sample_image(source, at * scale, mat2(texels_per_pixel[0] * scale, texels_per_pixel[1] * scale));
        if (kind == NORMAL_MAP) maps.bump = value;
        else maps.emission = emitted(value, alpha) * tint.rgb / max(tint.a, 1e-6);
    }
    return maps;
}

#endif
