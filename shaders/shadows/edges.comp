#version 460
// Finds where a blocker ends between two rays, and tells the rays that its penumbra reaches. Only minima and maxima are
// taken, so the threads' order does not matter.
#define ARGS ShadowArgs
#include "shadows/ray.glsl"

// Keeps the least misses of a ray, in order: each place keeps the lesser of two, and passes on the greater.
void add_miss(uint other, uint miss) {
    [[unroll]] for (uint i = 0; i < RAY_MISSES; i++) {
        if (miss != NO_MISS) miss = max(miss, atomicMin(shadows.misses.at[other * RAY_MISSES + i], miss));
    }
}

// The distance from which the penumbra of an edge covers the ray that lies this many whole rays away from it.
float shaded_from(float depth, float behind, float rays) {
    float angle = rays / fan.per_radian;
    float distance = depth / max(1.0 - angle / max(apparent_size(fan, depth), 1e-9), 1e-9);
    return max(angle < least_blur(fan, behind - 1.0) ? 0.0 : distance, max(behind - 1.0, 0.0));
}

// Spreads what changes between this ray's crossing and the next ray on one side.
void spread_change(uint crossing, Chord chord, int side, bool is_edge) {
    float depth = depth_of(chord), spread = widest_spread(fan, depth);
    float behind = shadows.crossings.at[ray * RAY_CROSSINGS + crossing].behind;
    for (int apart = 0; float(apart) < spread; apart++) {
        uint inner = ray_beside(fan, number, -side * apart), outer = ray_beside(fan, number, side * (apart + 1));
        if (inner != NO_RAY) atomicMax(shadows.rays.at[inner].search, is_edge ? apart + 1 : 1);
        if (outer == NO_RAY || !is_edge) continue;
        add_miss(outer, pack_miss(-side * (apart + 1), crossing, spread));
        atomicMin(shadows.rays.at[outer].lit_until, floatBitsToUint(shaded_from(depth, behind, float(apart))));
    }
}

void main() {
    if (!take_ray()) return;
    uint count = kept_crossings(ray);
    [[dont_unroll]] for (uint i = 0; i < 2 * count; i++) {
        int side = int(i % 2) * 2 - 1;
        uint other = ray_beside(fan, number, side);
        if (other == NO_RAY) continue;
        Chord chord = chord_of(ray, i / 2), next = follow(chord, other);
        if (may_be_lost(chord, other)) continue;
        if (next.opacity != chord.opacity) spread_change(i / 2, chord, side, next.opacity == 0.0);
    }
}
