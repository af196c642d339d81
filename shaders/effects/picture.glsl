// What every effect's shader has: the images that effects read, and the colour that it writes.
#ifndef EFFECTS_PICTURE_GLSL
#define EFFECTS_PICTURE_GLSL
#include "common/args.glsl"
#include "common/color.glsl"
#include "common/features.glsl"
#include "common/textures.glsl"

// An infinity would spread over all that a filter reaches, so values are kept to what half floats hold.
vec4 bounded(vec4 value) {
    return min(value, 65000.0);
}

vec4 texel_of(uint image, ivec2 at) {
    return bounded(texelFetch(sampler2D(textures[image], linear), at, 0));
}

#endif
