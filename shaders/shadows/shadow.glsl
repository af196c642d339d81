// How much of a light a point on the ground sees, from the light's rays.
//
// Each blocker that the point's ray crosses or just misses hides the part of the light between its two edges. Parts
// that are hidden twice must count once, so the light is cut into four strips of equal brightness, each of which keeps
// the sum and the bounds of what hides it.
#ifndef SHADOWS_SHADOW_GLSL
#define SHADOWS_SHADOW_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "shadows/fan.glsl"

// A point as its light sees it: how far away, and its angle in rays from the fan's first.
struct Polar {
    float distance, rays;
};

// `offset` is from the light's centre, in texels.
Polar polar_of(Fan fan, vec2 offset) {
    float rays = angle_of(offset) * fan.per_radian - float(fan.start);
    rays += rays < 0.0 ? float(fan.around) : 0.0;
    return Polar(length(offset), min(rays, float(fan.count) - 0.125));
}

// The share of the light that is seen if it is all or nothing, and otherwise a negative number. Most points need no more.
float plain_share(Fan fan, Polar point) {
    uint ray = fan.first + whole_number(floor(point.rays));
    if (point.distance <= uintBitsToFloat(shadows.rays.at[ray].lit_until)) return 1.0;
    return point.distance >= shadows.rays.at[ray].dark_from ? 0.0 : -1.0;
}

// The share of the light that lies at a lesser angle than an edge, which is `rays` from the point.
float share_before(Fan fan, Polar point, Crossing crossing, uint edge, float rays) {
    float spread = spread_of(fan, crossing.enter + unpackHalf2x16(edge).x, point.distance);
    return smoothstep(-1.0, 1.0, rays / spread);
}

// A blocker's opacity, blurred as far as its penumbra has spread at the point.
float opacity_at(Fan fan, Polar point, Crossing crossing) {
    vec4 opacities = unpackUnorm4x8(crossing.opacities);
    float depth = crossing.enter + 0.5 * unpackHalf2x16(crossing.span).x;
    float blur = spread_of(fan, depth, point.distance) / widest_spread(fan, depth);
    vec3 steps = clamp((blur - vec3(0.0, 1.0, 3.0) / 9.0) * vec3(9.0, 4.5, 1.5), 0.0, 1.0);
    return opacities.x + dot(steps, opacities.yzw - opacities.xyz);
}

// How far a blocker counts as a solid, and not as glass or smoke.
float solidity(float opacity) {
    return clamp(opacity * 5.0 - 4.0, 0.0, 1.0);
}

// How far a blocker has closed in front of a point that lies in it. Light fades as it goes in, and is gone by the far
// side of a solid, unless that is small: a figure would be streaked by its own outline. Glass and smoke close evenly.
float closed_within(Fan fan, Crossing crossing, float distance, float opacity) {
    vec2 faces = vec2(crossing.enter, crossing.behind) + unpackHalf2x16(crossing.evening);
    float depth = distance - faces.x, thickness = max(faces.y - faces.x, 0.5);
    float in_solid = smoothstep(0.35, 1.0, depth / max(thickness + 2.0, 0.25 * skin_of(fan)));
    float across = mix(smoothstep(0.0, 1.0, depth / thickness), in_solid, solidity(opacity));
    return max(across, smoothstep(0.0, 1.0, depth / skin_of(fan)));
}

struct Strips {
    vec4 solid;       // the sum of the shares that solids hide
    vec4 first, last; // the bounds of those, within the strip
    vec4 clear;       // what glass and smoke let through
};

// Hides the light from the share `part.x` to `part.y`, as far as the blocker has `closed` in front of the point.
void hide(inout Strips strips, vec2 part, float opacity, float closed) {
    const vec4 STARTS = vec4(0.0, 1.0, 2.0, 3.0);
    vec4 first = clamp(4.0 * part.x - STARTS, 0.0, 1.0), last = clamp(4.0 * part.y - STARTS, 0.0, 1.0);
    vec4 covered = max(last - first, 0.0);
    float solid = opacity * solidity(opacity) * closed;
    bvec4 counts = greaterThan(covered * solid, vec4(0.0));
    strips.solid += covered * solid;
    strips.first = mix(strips.first, min(strips.first, first), counts);
    strips.last = mix(strips.last, max(strips.last, last), counts);
    strips.clear *= 1.0 - covered * (opacity * closed - solid) / max(1.0 - solid, 1e-4);
}

// The share of the light that any point sees.
float soft_share(Fan fan, Polar point) {
    uint number = whole_number(floor(point.rays)), ray = fan.first + number, count = kept_crossings(ray);
    Strips strips = Strips(vec4(0.0), vec4(1.0), vec4(0.0), vec4(1.0));
    [[dont_unroll]] for (uint i = 0; i < count + RAY_MISSES; i++) {
        uint at = ray * RAY_CROSSINGS + i;
        int offset = 0;
        if (i >= count) {
            uint miss = shadows.misses.at[ray * RAY_MISSES + i - count];
            if (miss == NO_MISS) break;
            offset = offset_of_miss(miss);
            at = ray_beside(fan, number, offset) * RAY_CROSSINGS + crossing_of_miss(miss);
        }
        Crossing crossing = shadows.crossings.at[at];
        float opacity = opacity_at(fan, point, crossing);
        float closed = clamp(2.0 * (point.distance - crossing.behind) + 0.7, 0.0, 1.0);
        if (offset == 0) closed = max(closed, closed_within(fan, crossing, point.distance, opacity));

        float start = float(offset) - fract(point.rays);
        vec2 part = vec2(
            crossing.before == 0 ? 0.0
                : share_before(fan, point, crossing, crossing.before, start + 1.0 - float(int(crossing.before >> 16))),
            crossing.after == 0 ? 1.0
                : share_before(fan, point, crossing, crossing.after, start + float(int(crossing.after >> 16))));
        hide(strips, part, opacity, closed);
    }
    // Solids that overlap hide no more than their bounds, and those that lie apart no more than their sum.
    return dot(1.0 - min(strips.solid, max(strips.last - strips.first, 0.0)), strips.clear) / 4.0;
}

#endif
