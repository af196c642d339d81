// What rigs and skeletons share: the time in a clip, and the transforms of bones.
#ifndef BONES_GLSL
#define BONES_GLSL
#include "common/numbers.glsl"
#include "common/ticks.glsl"

// The tick that is playing of a clip with this period, which is that period once it has ended. The timing's own period
// has the playing speed in it.
uint clip_tick(Timing timing, uint period, uvec2 now) {
    Phase phase = phase_of(timing, now);
    if (phase.ended || timing.period == period) return phase.ended ? period : phase.within;
    uvec2 scaled;
    uint tick;
    umulExtended(phase.within, period, scaled.y, scaled.x);
    ticks_into(scaled, timing.period, tick);
    return tick;
}

struct Transform {
    mat2 linear;
    vec2 position;
};

Transform transform_of(vec2 position, vec2 scale, float rotation) {
    vec2 turn = cos_sin(rotation);
    return Transform(mat2(turn * scale.x, vec2(-turn.y, turn.x) * scale.y), position);
}

Transform inside(Transform outer, Transform inner) {
    return Transform(outer.linear * inner.linear, outer.linear * inner.position + outer.position);
}

#endif
