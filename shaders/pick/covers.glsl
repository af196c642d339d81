// Whether a quad covers a pixel, by the rule that draws it.
#ifndef PICK_COVERS_GLSL
#define PICK_COVERS_GLSL
#include "common/edges.glsl"
#include "common/shading/setup.glsl"

// If it does, `surface` is the quad's.
bool covers(Quad quad, vec2 pixel, out Surface surface) {
    vec4 box = bounds_of(quad);
    Edges edges;
    if (any(lessThan(vec4(pixel, box.zw), vec4(box.xy, pixel) - 1.0)) || !edges_in_tile(quad, pixel, edges))
        return false;
    if (any(lessThan(edges.start, ivec4(0)))) return false;
    surface = surface_of(quad);
    return !is_too_near(surface, pixel, reach_of(quad));
}

#endif
