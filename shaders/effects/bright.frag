#version 460
// Keeps the light that glows, at half the picture's size. Each pixel is judged before any is averaged, so that a spark
// glows alike wherever it lies.
#define ARGS FilterArgs
#include "effects/filter.glsl"

layout(location = 0) out vec4 color;

vec3 glowing(vec2 at) {
    vec3 pixel = texel_of(args.source, ivec2(min(at + args.corner, args.limits.zw))).rgb;
    float brightest = max(max(pixel.r, pixel.g), pixel.b);
    if (LINEAR_TARGET) brightest = to_srgb(vec4(vec3(brightest), 1.0)).r;
    float threshold = args.weights.x, knee = args.weights.y;
    return to_light(pixel) * smoothstep(0.0, 1.0, (brightest - threshold) / knee);
}

void main() {
    vec2 at = gl_FragCoord.xy * 2.0;
    vec3 upper = glowing(at + vec2(-0.5, -0.5)) + glowing(at + vec2(0.5, -0.5));
    vec3 lower = glowing(at + vec2(-0.5, 0.5)) + glowing(at + vec2(0.5, 0.5));
    color = vec4((upper + lower) * 0.25, 0.0);
}
