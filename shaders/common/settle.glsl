// Rounding for an eight-bit target that builds on earlier frames. Rounding to the nearest level would undo each frame's
// small change, and a picture that fades would stop short of its end. Such a change therefore takes a whole level.
#ifndef SETTLE_GLSL
#define SETTLE_GLSL
#include "common/color.glsl"
#include "common/features.glsl"

// A colour as the target stores it, from 0 to 255. An sRGB target encodes each channel as it is, whatever the alpha.
vec4 to_levels(vec4 color) {
    return vec4(LINEAR_TARGET ? to_srgb(vec4(color.rgb, 1.0)).rgb : color.rgb, color.a) * 255.0;
}

vec4 from_levels(vec4 levels) {
    vec4 color = levels / 255.0;
    return vec4(LINEAR_TARGET ? to_linear(vec4(color.rgb, 1.0)).rgb : color.rgb, color.a);
}

// The value to store for a pixel that a pass has changed from `before` to `after`.
vec4 settled(vec4 before, vec4 after) {
    vec4 old = to_levels(before), change = to_levels(after) - old;
    // Less than this is noise from blending in 16 bits.
    const float NOISE = 1.5 / 257.0;
    vec4 stepped = from_levels(clamp(round(old) + sign(change), 0.0, 255.0));
    return mix(after, stepped, equal(step(NOISE, abs(change)) * step(abs(change), vec4(1.0)), vec4(1.0)));
}

#endif
