// The smooth edges of the built-in shapes.
#ifndef SHADING_COVERAGE_GLSL
#define SHADING_COVERAGE_GLSL
#include "common/shading/surface.glsl"

bool is_smooth(uint texture) {
    return SHAPES && (texture & (TEXTURE_DISC | TEXTURE_LINE)) != 0;
}

// The share of its width and height that a ring's or frame's border takes, or zero for any other sprite. `hollow` in
// shapes.rs puts it in the offset of a tiling that clamps.
vec2 border_of(Surface surface) {
    bool hollow = FILLS && is_smooth(surface.texture) && (surface.details.x & STATE_TILED) != 0 && surface.details.z == 0;
    return hollow ? uintBitsToFloat(surface.extent.zw) : vec2(0.0);
}

// How much of a pixel a rectangle covers. The pixel's centre lies `at` across a span of this many `pixels`, and the
// rectangle's edges begin to fade in `inset` pixels inside that.
float rect_coverage(vec2 at, vec2 pixels, vec2 inset) {
    vec2 covered = max(clamp(at * pixels - inset, 0.0, 1.0) + clamp((1.0 - at) * pixels - inset, 0.0, 1.0) - 1.0, 0.0);
    return covered.x * covered.y;
}

// How much of a pixel the image covers. `at` runs from 0 to 1 across it, and changes by `per_pixel`.
float coverage(uint texture, uint details, vec2 border, vec2 at, mat2 per_pixel) {
    if (!is_smooth(texture)) return 1.0;
    // Most quads were widened by the half pixel over which the edge fades out.
    float beyond = (details & (QUAD_PROJECTIVE | SURFACE_MARGIN)) != 0 ? 0.5 : 0.0, widening = 1.0 - 2.0 * beyond;
    bool has_hole = FILLS && min(border.x, border.y) > 0.0 && max(border.x, border.y) < 0.5;
    if ((texture & TEXTURE_DISC) != 0) {
        vec2 radial = at * 2.0 - 1.0;
        float radius = length(radial);
        vec2 outward = radius > 1e-3 ? radial / radius : vec2(1.0, 0.0);
        float per_diameter = length(outward * per_pixel), depth = (1.0 - radius) / (2.0 * per_diameter) + beyond;
        float hole = has_hole ? clamp(depth - border.x * (1.0 / per_diameter - widening), 0.0, 1.0) : 0.0;
        return max(clamp(depth, 0.0, 1.0) - hole, 0.0);
    }
    // A line with no room to fade in keeps its width by keeping hard edges.
    bool is_hard = (details & (QUAD_PROJECTIVE | SURFACE_MARGIN)) == QUAD_PROJECTIVE;
    vec2 pixels = inversesqrt(per_pixel[0] * per_pixel[0] + per_pixel[1] * per_pixel[1]);
    float hole = has_hole ? rect_coverage(at, pixels, border * (pixels - widening) - beyond) : 0.0;
    return max((is_hard ? 1.0 : rect_coverage(at, pixels, vec2(-beyond))) - hole, 0.0);
}

#endif
