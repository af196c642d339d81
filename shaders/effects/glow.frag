#version 460
// Adds the gathered glow to the picture, as light: it leaves alpha as it is.
#define ARGS FilterArgs
#include "effects/filter.glsl"

layout(location = 0) out vec4 color;

void main() {
    vec4 pixel = texel_of(args.base, ivec2(gl_FragCoord.xy));
    vec3 glow = tap((gl_FragCoord.xy - args.origin) * 0.5).rgb * args.weights.x;
    color = bounded(vec4(from_light(to_light(pixel.rgb) + glow), pixel.a));
}
