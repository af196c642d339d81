// The smooth edges of the built-in shapes.
#ifndef SHADING_COVERAGE_GLSL
#define SHADING_COVERAGE_GLSL
#include "common/shading/surface.glsl"

bool is_smooth(uint texture) {
    return SHAPES && (texture & (TEXTURE_DISC | TEXTURE_LINE)) != 0;
}

// How much of a pixel the image covers. `at` runs from 0 to 1 across it, and changes by `per_pixel`.
float coverage(uint texture, uint details, vec2 at, mat2 per_pixel) {
    if (!is_smooth(texture)) return 1.0;
    // Most quads were widened by the half pixel over which the edge fades out.
    float beyond = (details & (QUAD_PROJECTIVE | SURFACE_MARGIN)) != 0 ? 0.5 : 0.0;
    if ((texture & TEXTURE_DISC) != 0) {
        vec2 radial = at * 2.0 - 1.0;
        float radius = length(radial);
        vec2 outward = radius > 1e-3 ? radial / radius : vec2(1.0, 0.0);
        return clamp((1.0 - radius) / (2.0 * length(outward * per_pixel)) + beyond, 0.0, 1.0);
    }
    // A line with no room to fade in keeps its width by keeping hard edges.
    if ((details & (QUAD_PROJECTIVE | SURFACE_MARGIN)) == QUAD_PROJECTIVE) return 1.0;
    vec2 pixels = inversesqrt(per_pixel[0] * per_pixel[0] + per_pixel[1] * per_pixel[1]);
    vec2 covered =
        max(clamp(at * pixels + beyond, 0.0, 1.0) + clamp((1.0 - at) * pixels + beyond, 0.0, 1.0) - 1.0, 0.0);
    return covered.x * covered.y;
}

#endif
