#version 460
// Fades what a target has kept. It subtracts, because multiplying never reaches zero in a format that rounds.
#define ARGS TrailArgs
#include "common/settle.glsl"
#include "effects/picture.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = texel_of(args.source, ivec2(gl_FragCoord.xy));
    // All channels shrink in proportion to the greatest, which keeps the hue.
    float greatest = max(max(max(color.r, color.g), color.b), color.a);
    float left = greatest - args.amount * max(greatest, 1.0);
    color = left < 0.5 / 255.0 ? vec4(0.0) : color * (left / greatest);
    if (HALF_TARGET) return;

    // Eight-bit channels that change by under half a level would stall. They are rounded up in some frames and down in
    // others instead.
    color = from_levels(floor(to_levels(color) + args.dither));
}
