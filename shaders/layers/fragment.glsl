// Lays a composited run's pixel over the target. The shader asks for a second output by defining DUAL.
#ifndef LAYERS_FRAGMENT_GLSL
#define LAYERS_FRAGMENT_GLSL
#include "common/args.glsl"
#include "layers/planes.glsl"

layout(location = 0) flat in uint plane;

layout(location = 0) out vec4 add;
#ifdef DUAL
layout(location = 0, index = 1) out vec4 keep;
#endif

void main() {
    // Helper invocations may lie just outside the region.
    uvec2 pixel = min(uvec2(gl_FragCoord.xy) - args.corner, args.size - 1);
    uint at = pixel.y * args.size.x + pixel.x;
    add = unpack_halves(args.pixels.at[plane * args.plane + at]);
#ifdef DUAL
    keep = plane == PLANE_LIFT ? vec4(1.0) : 1.0 - unpack_halves(args.pixels.at[PLANE_HIDES * args.plane + at]);
#endif
}

#endif
