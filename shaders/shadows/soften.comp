#version 460
// Follows each blocker that a ray crosses to its edges on both sides, if any is near enough to let light past.
#define ARGS ShadowArgs
#include "shadows/ray.glsl"

// The sums from which a blocker's mean opacities follow, and their weights.
vec3 sums, weights;

// Follows a chord for at most `search` rays, and returns its edge as a `Crossing` has it.
uint find_edge(Chord own, int side, float search, float spread) {
    Chord chord = own;
    for (int apart = 1; float(apart) <= search; apart++) {
        uint other = ray_beside(fan, number, side * apart);
        if (other == NO_RAY) break;
        Chord next = follow(chord, other);
        if (next.opacity == 0.0)
            return apart << 16 | packHalf2x16(vec2(clamp(depth_of(chord) - own.enter, -60000.0, 60000.0), 0.0));
        chord = next;
        vec3 weight = max(1.0 - float(apart) * vec3(9.0, 3.0, 1.0) / spread, 0.0);
        sums += weight * chord.opacity;
        weights += weight;
    }
    return 0;
}

void main() {
    if (!take_ray()) return;
    Ray own = shadows.rays.at[ray];
    [[dont_unroll]] for (uint i = 0; i < own.crossings; i++) {
        uint at = ray * RAY_CROSSINGS + i;
        Chord chord = chord_of(ray, i);
        uint opacities = packUnorm4x8(vec4(chord.opacity));
        uvec2 edges = uvec2(0);
        if (own.search != 0) {
            float spread = widest_spread(fan, depth_of(chord)), search = max(float(own.search), ceil(spread));
            sums = vec3(chord.opacity);
            weights = vec3(1.0);
            edges = uvec2(find_edge(chord, -1, search, spread), find_edge(chord, 1, search, spread));
            opacities = packUnorm4x8(vec4(chord.opacity, sums / weights));
            shadows.crossings.at[at].opacities = opacities;
            shadows.crossings.at[at].before = edges.x;
            shadows.crossings.at[at].after = edges.y;
        }
        if (opacities == ~0u && edges == uvec2(0)) own.dark_from = min(own.dark_from, shadows.crossings.at[at].behind + 0.15);
    }
    shadows.rays.at[ray].dark_from = own.dark_from;
}
