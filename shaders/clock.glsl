// The scene's clock. It is reduced by a period while it is still an integer, so that it never loses precision. Needs
// `args.pass`.
#ifndef CLOCK_GLSL
#define CLOCK_GLSL
#include "pass.glsl"

// The remainder of 64-bit ticks, low word first. `period` is from 1 to 2^31.
uint ticks_into(uvec2 ticks, uint period) {
    if (ticks.y == 0) return ticks.x % period;
    uint rest = ticks.y % period;
    for (int bit = 31; bit >= 0; bit--) {
        rest = rest * 2 + (ticks.x >> bit & 1);
        rest -= rest >= period ? period : 0;
    }
    return rest;
}

// How far the clock is into a cycle of this many seconds, from 0 to 1.
float cycle(float seconds) {
    uint period = uint(clamp(round(seconds * float(TICKS_PER_SECOND)), 1.0, 2147483648.0));
    return float(ticks_into(pass.clock, max(period, 1))) / float(period);
}

#endif
