// Time as 64-bit ticks, low word first. It is reduced by a period while it is still an integer, so that it never loses
// precision.
#ifndef TICKS_GLSL
#define TICKS_GLSL
#include "common/abi.glsl"

// The remainder, and the low word of the quotient. `period` is from 1 to 2^31.
uint ticks_into(uvec2 ticks, uint period, out uint periods) {
    periods = ticks.x / period;
    if (ticks.y == 0) return ticks.x - periods * period;
    uint rest = ticks.y % period;
    for (int bit = 31; bit >= 0; bit--) {
        rest = rest * 2 + (ticks.x >> bit & 1);
        periods = periods * 2 + uint(rest >= period);
        rest -= rest >= period ? period : 0;
    }
    return rest;
}

uint ticks_into(uvec2 ticks, uint period) {
    uint periods;
    return ticks_into(ticks, period, periods);
}

// False, with no ticks, before `start`.
bool ticks_since(uvec2 now, uvec2 start, out uvec2 ticks) {
    uint borrow;
    ticks.x = usubBorrow(now.x, start.x, borrow);
    ticks.y = now.y - start.y - borrow;
    bool begun = int(ticks.y) >= 0;
    if (!begun) ticks = uvec2(0);
    return begun;
}

// Where a `Timing` stands. Before its start it waits at the beginning.
struct Phase {
    uint leg;
    uint within;
    bool begun;
    bool ended;
};

Phase phase_of(Timing timing, uvec2 now) {
    Phase phase;
    uvec2 ticks, end;
    phase.begun = ticks_since(now, timing.start, ticks);
    umulExtended(timing.period, timing.legs, end.y, end.x);
    phase.ended = timing.legs != 0 && (ticks.y > end.y || ticks.y == end.y && ticks.x >= end.x);
    phase.within = ticks_into(ticks, timing.period, phase.leg);
    return phase;
}

#endif
