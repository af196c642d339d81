#version 460
// A Gaussian of up to 13 texels along one axis. Each sample lies between two texels, and so weighs both.
#define ARGS FilterArgs
#include "effects/filter.glsl"

layout(location = 0) out vec4 color;

void main() {
    vec2 at = gl_FragCoord.xy - args.origin;
    vec4 middle = texel_of(args.source, ivec2(at + args.corner));
    // The weights end with a zero. Adding differences leaves an even colour exactly as it is.
    color = middle;
    for (int pair = 0; args.weights[pair] > 0.0; pair++) {
        vec2 offset = args.axis * args.offsets[pair];
        color += (tap(at - offset) + tap(at + offset) - 2.0 * middle) * args.weights[pair];
    }
    color = max(color, 0.0);
}
