#version 460
// Doubles and softens the glow of all coarser levels, and adds this level's share.
#define ARGS FilterArgs
#include "effects/filter.glsl"

layout(location = 0) out vec4 color;

void main() {
    vec4 coarser = four_taps(gl_FragCoord.xy * 0.5, 0.5);
    color = bounded(coarser * args.weights.x + texel_of(args.base, ivec2(gl_FragCoord.xy)) * args.weights.y);
}
