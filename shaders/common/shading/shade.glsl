// What a sprite does to a pixel.
#ifndef SHADING_SHADE_GLSL
#define SHADING_SHADE_GLSL
#include "materials/first.glsl"
#include "common/clip.glsl"
#include "common/shading/detail.glsl"
#include "common/shading/light.glsl"
#include "common/shading/sample.glsl"
#include "common/shading/surface.glsl"

// The pixel becomes `add` plus itself times `keep`. Unless a sprite modulates, `keep` is one less `add`'s alpha.
struct Paint {
    vec4 add;
    vec4 keep;
};

// Each level has its own limits, so the two are sampled apart.
vec4 mipped_color(Surface surface, vec2 uv) {
    float finer = surface.start.z, share = surface.start.w;
    vec4 sampled = bilinear(surface.texture, min(max(uv, surface.rect.xy), surface.rect.zw), finer);
    if (share > 0.0) {
        vec2 inside = min(max(uv, surface.slant.xy), surface.slant.zw);
        sampled = between(sampled, bilinear(surface.texture, inside, finer + 1.0), share);
    }
    return (SRGB_TEXTURES && is_srgb(surface.texture) ? premultiplied(sampled) : sampled) * surface.tint;
}

// The texel follows from the pixel's position and not by interpolation, so that it is the same to the bit whatever
// triangle the quad is drawn with.
vec4 plain_color(Surface surface, vec2 pixel, inout MapSamples maps) {
    vec2 uv = surface.per_pixel.xy * pixel.x + surface.per_pixel.zw * pixel.y + surface.start.xy;
    if (PLAIN_MIPS && top_level(surface.texture) != 0) return mipped_color(surface, uv);
    // Nearest filtering is linear filtering at a texel's centre, so one sampler serves both.
    vec2 texture_size = surface.start.zw;
    if (NEAREST && (surface.texture & TEXTURE_NEAREST) != 0) uv = (floor(uv * texture_size) + 0.5) / texture_size;
    vec2 inside = PARTS ? min(max(uv, surface.rect.xy), surface.rect.zw) : uv;
    vec4 sampled = bilinear(surface.texture, inside, 0.0);
    if (SRGB_TEXTURES && is_srgb(surface.texture)) sampled = premultiplied(sampled);
    vec4 color = sampled * surface.tint;
    if (IMAGE_MAPS) maps = plain_maps(surface, inside, sampled.a);
    // A trimmed quad may reach past its image, where it must draw exactly nothing.
    return PARTS && (surface.texture & TEXTURE_CLEAR_BORDER) != 0 && inside != uv ? vec4(0.0) : color;
}

// Whether a pixel's centre is inside the polygon that starts at this point, by the even-odd rule.
bool in_polygon(uint polygon, vec2 pixel) {
    uint corners = uint(pass.points.at[polygon].x);
    vec2 from = pass.points.at[polygon + corners] - pixel;
    bool inside = false;
    // Each turn takes several edges, because lavapipe limits a thread's turns. Spare ones have no length.
    [[dont_unroll]] for (uint first = 1; first <= corners; first += POLYGON_STRIDE) {
        [[unroll]] for (uint i = 0; i < POLYGON_STRIDE; i++) {
            vec2 to = pass.points.at[polygon + min(first + i, corners)] - pixel;
            inside = inside != (from.y > 0.0 != to.y > 0.0 && from.x * to.y > from.y * to.x == to.y > 0.0);
            from = to;
        }
    }
    return inside;
}

bool is_clipped(Surface surface, vec2 pixel) {
    uint details = surface.details.x, polygon = surface.details.z >> PLACEMENT_SHIFT;
    if (MESH_CLIPS && (details & SURFACE_TRIANGLE) != 0 && polygon != 0 && !in_polygon(polygon, pixel)) return true;
    return CLIPS && (details & QUAD_CLIPPED) != 0 && !in_clip(pixel, surface.clip, (details & SURFACE_SCREEN) != 0);
}

// Light and dark stripes, of which one shows on any colour. Alpha stays, since occlusion relies on it.
vec4 hatched(vec4 color, vec2 pixel) {
    uint stripe = uint(pixel.x + pixel.y) % 8;
    vec4 ink = stripe < 2 ? vec4(0.35, 0.85, 1.0, 0.9) : vec4(0.0, 0.15, 0.5, stripe < 4 ? 0.75 : 0.1);
    return vec4(mix(color.rgb, ink.rgb * color.a, ink.a), color.a);
}

Paint shade(Surface surface, vec2 pixel) {
    if (OVERDRAW) return Paint(vec4(HEAT_RED, HEAT_GREEN, HEAT_BLUE, 0.0) / 255.0, vec4(1.0));
    uint details = surface.details.x;
    if (is_clipped(surface, pixel) || SUN_MASK && is_below_foot(surface, pixel)) return Paint(vec4(0.0), vec4(1.0));
    vec4 color;
    MapSamples maps = no_maps();
#ifdef ONLY_PLAIN
    color = plain_color(surface, pixel, maps);
#else
    if (DETAILED && (details & SURFACE_DETAILED) != 0) {
        color = detailed_color(surface, pixel, maps);
        maps.emission *= color.a;
    } else {
        color = plain_color(surface, pixel, maps);
    }
#endif
    // A plain sprite of an sRGB texture is in linear light already, and stays so unless something needs it encoded.
    bool is_linear = SRGB_TEXTURES && is_srgb(surface.texture) && (details & SURFACE_DETAILED) == 0;
    if (is_linear && (!LINEAR_TARGET || LIT || HIGHLIGHT)) {
        color = to_srgb(color);
        is_linear = false;
    }
    if (LIT && (surface.texture & SURFACE_LIT) != 0) color.rgb = lit_color(surface, pixel, color, maps);
    if (HIGHLIGHT && (details & STATE_SELECTED) != 0) color = hatched(color, pixel);
    if (LINEAR_TARGET && !is_linear) color = to_linear(color);

    uint blend = details & STATE_BLEND;
    if (MODULATES && blend == BLEND_MULTIPLY) return Paint(vec4(0.0), vec4(color.rgb + (1.0 - color.a), 1.0));
    if (MODULATES && blend == BLEND_SCREEN) return Paint(color, 1.0 - color);
    if (BLENDS_LATE && blend == BLEND_ADDITIVE) color.a = 0.0;
    if ((surface.texture & SURFACE_OPAQUE) != 0) color.a = 1.0;
    return Paint(color, vec4(1.0 - color.a));
}

#endif
