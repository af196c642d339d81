// What a standing sprite blocks: its own picture, laid on the ground around its position, and squeezed until it is no
// deeper than it is wide. Its shadow is then about as wide as it is, from whichever side the light comes.
#ifndef SHADOWS_FOOTPRINT_GLSL
#define SHADOWS_FOOTPRINT_GLSL
#include "common/body.glsl"

bool in_blockers_plan() {
    return (pass.flags & PASS_BLOCKERS) != 0;
}

bool needs_footprint(Body body) {
    return RICH && in_blockers_plan() && body.facing != FACING_GROUND;
}

// `x` and `y` are the corners that bound the body's picture.
void make_footprint(inout Body body, vec4 x, vec4 y) {
    vec4 low = min(vec4(x.xy, y.xy), vec4(x.zw, y.zw)), high = max(vec4(x.xy, y.xy), vec4(x.zw, y.zw));
    vec2 first = min(low.xz, low.yw), last = max(high.xz, high.yw), size = last - first;
    body.y = (body.y - 0.5 * (first.y + last.y)) * min(size.x / max(size.y, 1e-20), 1.0);
}

#endif
