// What the shaders of blur and bloom share. Each reads one level of a pyramid, and writes the same or a neighbouring one.
#ifndef EFFECTS_FILTER_GLSL
#define EFFECTS_FILTER_GLSL
#include "effects/picture.glsl"

// A filtered sample of the source, in texels from the corner of its area. The area is mirrored at its edges, which
// neither loses light there nor gains any.
vec4 tap(vec2 at) {
    at = args.extent - abs(args.extent - abs(at));
    at = min(max(at + args.corner, args.limits.xy), args.limits.zw);
    return bounded(textureLod(sampler2D(textures[args.source], linear), at * args.texel_size, 0.0));
}

// The mean of four samples, each this far from `at` along both axes.
vec4 four_taps(vec2 at, float reach) {
    vec4 upper = tap(at + vec2(-reach, -reach)) + tap(at + vec2(reach, -reach));
    vec4 lower = tap(at + vec2(-reach, reach)) + tap(at + vec2(reach, reach));
    return (upper + lower) * 0.25;
}

// Bloom adds light, so it takes an encoded picture's squares for that. They are close to sRGB's curve, and far cheaper.
vec3 to_light(vec3 color) {
    return LINEAR_TARGET ? color : color * color;
}

vec3 from_light(vec3 light) {
    return LINEAR_TARGET ? light : sqrt(light);
}

#endif
