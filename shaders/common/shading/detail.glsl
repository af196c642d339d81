// Colours the sprites that need more than one sample times a tint. Everything follows from the pixel's position.
#ifndef SHADING_DETAIL_GLSL
#define SHADING_DETAIL_GLSL
#include "materials/first.glsl"
#include "common/shading/coverage.glsl"
#include "common/shading/maps.glsl"
#include "common/shading/normal.glsl"
#include "common/shading/sample.glsl"
#include "common/shading/surface.glsl"
#include "materials/branches.glsl"
#include "materials/inputs.glsl"
#include "materials/stack.glsl"

// From a point of what a nine-sliced sprite covers to the texel that it shows, and how fast that changes.
vec2 slice(vec2 point, vec2 size, vec2 image_size, uvec2 bits, bool nearest, out vec2 rate) {
    vec2 before = unpack_pair(bits.x), after = unpack_pair(bits.y);
    // The middle is stretched between its outermost texel centres, so that filtering does not smear the borders.
    vec2 keep = nearest ? vec2(0.0) : clamp((image_size - before - after) * 0.5, 0.0, 0.5);
    before += keep * sign(before);
    after += keep * sign(after);
    // Borders that do not fit shrink.
    vec2 shrink = min(size / max(before + after, 1e-6), 1.0);
    vec2 start = before * shrink, end = size - after * shrink;
    vec2 stretch = max(image_size - before - after, 0.0) / max(end - start, 1e-6);
    bvec2 first = lessThan(point, start), last = greaterThanEqual(point, end);
    rate = mix(mix(stretch, 1.0 / shrink, first), 1.0 / shrink, last);
    return mix(mix(before + (point - start) * stretch, point * rate, first), image_size - (size - point) * rate, last);
}

vec4 corner_tint(uvec4 corners, vec2 at) {
    vec4 top = between(premultiplied(unpackUnorm4x8(corners.x)), premultiplied(unpackUnorm4x8(corners.y)), at.x);
    vec4 bottom = between(premultiplied(unpackUnorm4x8(corners.z)), premultiplied(unpackUnorm4x8(corners.w)), at.x);
    return between(top, bottom, at.y);
}

// The colour between a triangle's corners, from the weights of its second and third.
vec4 triangle_tint(uvec4 corners, vec2 weights) {
    weights = max(weights, 0.0) / max(weights.x + weights.y, 1.0);
    vec4 first = premultiplied(unpackUnorm4x8(corners.x));
    return first + (premultiplied(unpackUnorm4x8(corners.y)) - first) * weights.x
        + (premultiplied(unpackUnorm4x8(corners.z)) - first) * weights.y;
}

mat3 frame_of(Surface surface) {
    // The quad is seen from behind when it is mirrored on screen, and the world is mirrored when y is up.
    float side = determinant(mat2(surface.per_pixel));
    side *= (surface.details.x & SURFACE_SCREEN) != 0 ? 1.0 : pass.view.y_sign;
    return frame_from(surface.across.xyz, surface.down.xyz, side);
}

// Runs a surface's materials in turn, on a fragment that lies `beyond` texels outside the image. There is one call of
// `run_material` for both lone materials and stacks, because each call holds the code of all materials.
vec4 run_materials(Surface surface, Fragment fragment, float beyond) {
    MaterialStack stack = unpack_stack(surface.details.w, surface.data);
    bool is_stack = STACKS && (surface.details.w & PACKED_STACK) != 0;
    while (!is_stack || stack.places != 0) {
        uint branch = surface.details.w;
        bool applies = true;
        if (is_stack) {
            uint place = findLSB(stack.places);
            stack.places &= stack.places - 1;
            shading.details = with_material(shading.details, member_at(stack, place));
            branch = MATERIAL.branch;
            fragment.data = data_at(stack, place);
            // The quad has the widest margin of all. Past its own, a material colours only what others have drawn.
            float margin = MATERIAL.margins.y;
            applies = margin >= stack.margin || beyond <= margin || fragment.color != vec4(0.0);
        }
        if (applies) fragment.color = drawable(run_material(branch, fragment));
        if (!is_stack) break;
    }
    return fragment.color;
}

vec4 detailed_color(Surface surface, vec2 pixel, inout MapSamples maps) {
    uint details = surface.details.x;
    vec2 from_corner = pixel - surface.start.xy;
    mat2 per_pixel = mat2(surface.per_pixel);
    vec2 point = per_pixel * from_corner;
    float shrink = PROJECTIVE ? 1.0 / (1.0 + dot(surface.slant.zw, from_corner)) : 1.0;
    if (PROJECTIVE) {
        point *= shrink;
        per_pixel = (per_pixel - outerProduct(point, surface.slant.zw)) * shrink;
    }
    point += surface.slant.xy;
    vec2 size = FILLS ? uintBitsToFloat(surface.extent.xy) : surface.rect.zw;

    Source source = Source(surface.texture, surface.rect, surface.start.zw, surface.details.z, vec4(0.0), 0.0);
    bool of_mesh = MESHES && (details & SURFACE_TRIANGLE) != 0;
    if (of_mesh) source.wrap &= (1u << PLACEMENT_SHIFT) - 1;
    if (PACKED) source.stored = stored_texels(pass.images.at[surface.details.y]);
    if (DISTANCES) source.distance_range = pass.images.at[surface.details.y].distance_range;
    bool nearest = (surface.texture & TEXTURE_NEAREST) != 0;
    vec2 at = point;
    mat2 texels_per_pixel = per_pixel;
    vec2 border = border_of(surface);
    if (FILLS && (details & STATE_TILED) != 0) at -= uintBitsToFloat(surface.extent.zw) - border;
    if (FILLS && (details & STATE_SLICED) != 0) {
        vec2 rate;
        at = slice(point, size, source.rect.zw, surface.extent.zw, nearest, rate);
        texels_per_pixel = mat2(per_pixel[0] * rate, per_pixel[1] * rate);
    }

    vec4 tint = surface.tint;
    bool has_colors = CORNERS && (details & STATE_CORNERS) != 0;
    if (has_colors) {
        tint *= of_mesh ? triangle_tint(surface.corners, mat2(surface.weights) * from_corner * shrink)
            : corner_tint(surface.corners, clamp(point / size, 0.0, 1.0));
    }
    vec4 sampled = sample_image(source, at, texels_per_pixel), color = sampled * tint;
    if (SRGB_TEXTURES && is_srgb(surface.texture)) color = to_srgb(to_linear(sampled) * to_linear(tint));
    // The dark colour fills in as far as the image falls short of white.
    if (has_colors && of_mesh) color.rgb += (sampled.a - sampled.rgb) * unpackUnorm4x8(surface.corners.w).rgb * tint.a;
    color *= coverage(surface.texture, details, border, point / size, mat2(per_pixel[0] / size, per_pixel[1] / size));
    // In the margin there is no image.
    bool in_margin = (details & SURFACE_MARGIN) != 0 && point != clamp(point, vec2(0.0), size);
    if (map_textures_of(surface) != 0 && !in_margin)
        maps = detailed_maps(surface, source, at, texels_per_pixel, sampled.a, tint);
    if (!MATERIALS || (details & QUAD_MATERIAL) == 0) return color;

    if (in_margin && !is_smooth(surface.texture)) color = vec4(0.0);
    shading = Shading(source, texels_per_pixel, details, surface.details.y, border, color, vec3(0.0));
    vec3 position = surface.place.xyz + surface.across.xyz * point.x + surface.down.xyz * point.y;
    vec2 uv = at / source.rect.zw;
    // Rounding can put a pixel on the quad's edge just outside it.
    if ((details & (SURFACE_MARGIN | STATE_TILED)) == 0) uv = clamp(uv, 0.0, 1.0);
    vec2 texels = vec2(surface.across.w, surface.down.w), beyond = max(-point, point - size) * texels / source.rect.zw;
    Fragment fragment = Fragment(color, tint, uv, uv_per_pixel(), texels, pixel, position, frame_of(surface),
                                 uintBitsToFloat(surface.data), surface.place.w, nearest, (details & STATE_SELECTED) != 0);
    color = run_materials(surface, fragment, max(beyond.x, beyond.y));
    // A later material of a stack may have taken some of it away.
    maps.unlit = min(shading.unlit, color.rgb);
    return color;
}

#endif
