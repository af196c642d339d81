// The geometry of a light's rays, which casting them and reading them share.
#ifndef SHADOWS_FAN_GLSL
#define SHADOWS_FAN_GLSL
#include "shadows/record.glsl"

const float TURN = 6.28318531;
const float NEVER = 1e30;
// No penumbra reaches farther to either side than this many radians, or rays.
const float WIDEST_ANGLE = 0.5;
const float WIDEST_RAYS = 1024.0;

// As `atan(v.y, v.x)`, but from 0 to a turn. Vulkan's own may be off by more than a ray is wide.
float angle_of(vec2 v) {
    vec2 size = abs(v);
    float t = min(size.x, size.y) / max(max(size.x, size.y), 1e-20), s = t * t;
    float series = 0.0796250 + s * (-0.0336057 + s * 0.0068123);
    float angle = t * (0.9999961 + s * (-0.3331737 + s * (0.1980787 - s * (0.1323350 - s * series))));
    angle = size.y > size.x ? TURN / 4.0 - angle : angle;
    angle = v.x < 0.0 ? TURN / 2.0 - angle : angle;
    return v.y < 0.0 ? TURN - angle : angle;
}

// How deep light gets into a blocker.
float skin_of(Fan fan) {
    return fan.reach / 5.0;
}

// The angle that half of the light takes up, seen from an edge this far from it.
float apparent_size(Fan fan, float depth) {
    return min(fan.size / max(depth, 1e-3), WIDEST_ANGLE);
}

// The angle over which even a point's shadow fades at this distance, so that its edge is smooth.
float least_blur(Fan fan, float distance) {
    return min(0.75 * fan.grain / max(distance, 1e-3), WIDEST_ANGLE);
}

// How many rays the penumbra of an edge at `depth` spreads to either side, at `distance` from the light.
float spread_of(Fan fan, float depth, float distance) {
    float soft = apparent_size(fan, depth) * (1.0 - depth / max(distance, 1e-3));
    return min(max(soft, least_blur(fan, distance)) * fan.per_radian, WIDEST_RAYS);
}

// The most that it spreads anywhere.
float widest_spread(Fan fan, float depth) {
    return max(spread_of(fan, depth, fan.reach), spread_of(fan, depth, depth));
}

// The index of the ray that lies `offset` from a fan's own ray of this number, or NO_RAY if that is not cast.
const uint NO_RAY = ~0u;
uint ray_beside(Fan fan, uint number, int offset) {
    int other = int(number) + offset, around = int(fan.around);
    other += other < 0 ? around : other >= around ? -around : 0;
    return uint(other) < fan.count ? fan.first + other : NO_RAY;
}

uint kept_crossings(uint ray) {
    return min(shadows.rays.at[ray].crossings, RAY_CROSSINGS);
}

// A *miss* names a crossing of a ray nearby, whose penumbra reaches this one. Those that matter most order first.
const uint NO_MISS = ~0u;
uint pack_miss(int offset, uint crossing, float spread) {
    return uint(abs(float(offset)) / (spread + 1.0) * 1024.0) << 16 | uint(offset + 2048) << 4 | crossing;
}

int offset_of_miss(uint miss) {
    return int(miss >> 4 & 4095) - 2048;
}

uint crossing_of_miss(uint miss) {
    return miss & 15;
}

#endif
