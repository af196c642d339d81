#version 460
// Halves a level with the weights 1, 3, 3, 1 along each axis, under which moving detail does not shimmer.
#define ARGS FilterArgs
#include "effects/filter.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = four_taps(gl_FragCoord.xy * 2.0, 0.75);
}
