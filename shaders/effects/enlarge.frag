#version 460
// Doubles a level. Doing so level by level gives a quadratic spline, which has no creases.
#define ARGS FilterArgs
#include "effects/filter.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = tap((gl_FragCoord.xy - args.origin) * 0.5);
}
