// The scene's clock.
#ifndef CLOCK_GLSL
#define CLOCK_GLSL
#include "common/pass.glsl"
#include "common/ticks.glsl"

// How far the clock is into a cycle of this many seconds, from 0 to 1.
float cycle(float seconds) {
    uint period = uint(clamp(round(seconds * float(TICKS_PER_SECOND)), 1.0, 2147483648.0));
    return float(ticks_into(pass.clock, max(period, 1))) / float(period);
}

// The clock in seconds, as materials see it. It starts again each hour.
float seconds_into_hour() {
    return float(ticks_into(pass.clock, 3600 * TICKS_PER_SECOND)) / float(TICKS_PER_SECOND);
}

#endif
