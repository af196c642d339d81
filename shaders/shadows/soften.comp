#version 460
// Follows each blocker that a ray crosses to its edges on both sides, if any is near enough to let light past.
// It also evens out the blocker's two faces.
#define ARGS ShadowArgs
#include "shadows/ray.glsl"

// The sums from which a blocker's mean opacities follow, and their weights.
vec3 sums, weights;

// Follows a chord for at most `search` rays, and returns its edge as a `Crossing` has it.
uint find_edge(Chord own, int side, float search, float spread) {
    Chord chord = own;
    for (int apart = 1; float(apart) <= search; apart++) {
        uint other = ray_beside(fan, number, side * apart);
        if (other == NO_RAY || may_be_lost(chord, other)) break;
        Chord next = follow(chord, other);
        if (next.opacity == 0.0)
            return apart << 16 | packHalf2x16(vec2(clamp(depth_of(chord) - own.enter, -60000.0, 60000.0), 0.0));
        // Where a wall runs out of the rays' range, what is left of it nearer by is no edge.
        if (next.leave > shadows.rays.at[other].end - 2.0) break;
        chord = next;
        vec3 weight = max(1.0 - float(apart) * vec3(9.0, 3.0, 1.0) / spread, 0.0);
        sums += weight * chord.opacity;
        weights += weight;
    }
    return 0;
}

// The `enter` and `behind` of the crossing of a ray nearby that is most like these.
vec2 faces_beside(vec2 faces, int offset) {
    uint other = ray_beside(fan, number, offset), count = other == NO_RAY ? 0 : kept_crossings(other);
    vec2 found = vec2(NEVER);
    for (uint at = other * RAY_CROSSINGS; count != 0; at++, count--) {
        vec2 next = vec2(shadows.crossings.at[at].enter, shadows.crossings.at[at].behind);
        if (abs(next.x - faces.x) < abs(found.x - faces.x)) found = next;
    }
    return found;
}

// How far a crossing's faces lie from their means over a few texels. Rays count in pairs, one on each side, which leaves
// a slanted face where it is, and not across a corner.
vec2 evening_of(vec2 faces) {
    float rays_per_texel = min(fan.per_radian / max(0.5 * (faces.x + faces.y), 1.0), WIDEST_RAYS / 4.0);
    vec2 sum = vec2(0.0), weight = vec2(1.0);
    [[dont_unroll]] for (float texels = 0.45; texels < 2.5; texels += 0.62) {
        int apart = int(ceil(min(texels * rays_per_texel, 0.25 * fan.per_radian)));
        vec2 bend = faces_beside(faces, -apart) + faces_beside(faces, apart) - 2.0 * faces;
        vec2 share = clamp(3.0 - 0.5 * abs(bend), 0.0, 1.0);
        sum += bend * share;
        weight += 2.0 * share;
    }
    return sum / weight;
}

void main() {
    if (!take_ray()) return;
    Ray own = shadows.rays.at[ray];
    [[dont_unroll]] for (uint i = 0; i < min(own.crossings, RAY_CROSSINGS); i++) {
        uint at = ray * RAY_CROSSINGS + i;
        Chord chord = chord_of(ray, i);
        vec2 faces = vec2(chord.enter, shadows.crossings.at[at].behind);
        if (faces.y - faces.x > 3.0) shadows.crossings.at[at].evening = packHalf2x16(evening_of(faces));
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
        if (opacities == ~0u && edges == uvec2(0)) own.dark_from = min(own.dark_from, faces.y + 0.15);
    }
    shadows.rays.at[ray].dark_from = own.dark_from;
}
