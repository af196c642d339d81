// Which sprites can have a shadow, from the sun or from any other light.
#ifndef SHADOWS_OPAQUE_GLSL
#define SHADOWS_OPAQUE_GLSL
#include "common/abi.glsl"

// Labels are no part of the world, and the other blends only change the light behind them.
bool stops_light(uint state) {
    uint blend = state & STATE_BLEND;
    return (blend == BLEND_ALPHA || blend == BLEND_OPAQUE) && (state & STATE_IN_PIXELS) == 0;
}

#endif
