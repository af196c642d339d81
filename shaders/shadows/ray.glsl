// A thread's ray, and how its crossings go on in the rays beside it.
#ifndef SHADOWS_RAY_GLSL
#define SHADOWS_RAY_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "common/workgroup.glsl"
#include "shadows/fan.glsl"

// The ray's index among all, its fan, and its number within that.
uint ray = thread_index();
Fan fan;
uint number;

// False if the thread has no ray.
bool take_ray() {
    load_shadows();
    if (ray / BUNDLE_RAYS >= args.bundles.at[0].len) return false;
    fan = shadows.fans.at[shadows.owners.at[ray / BUNDLE_RAYS]];
    number = ray - fan.first;
    return true;
}

// Where one ray is within a blocker.
struct Chord {
    float enter, leave, opacity;
};

Chord chord_of(uint ray, uint crossing) {
    uint at = ray * RAY_CROSSINGS + crossing;
    float enter = shadows.crossings.at[at].enter;
    vec2 span = unpackHalf2x16(shadows.crossings.at[at].span);
    return Chord(enter, enter + span.x, span.y);
}

float depth_of(Chord chord) {
    return 0.5 * (chord.enter + chord.leave);
}

// A blocker whose opacity changes by more than this from one ray to the next is taken for two.
const float MOST_CHANGE = 0.4;

// The same blocker's chord in the ray `other`, which is the next. It has no opacity if the blocker ends before that ray.
// Of several that meet it, such as a pane and the smoke before that, those with the most similar opacity count.
Chord follow(Chord chord, uint other) {
    // A thin wall that is seen at a slant moves on by several times the gap between two rays.
    float slack = 2.5 + 5.0 * chord.leave / fan.per_radian, least = NEVER;
    Chord found = Chord(0.0, 0.0, 0.0);
    uint count = kept_crossings(other);
    for (uint i = 0; i < count; i++) {
        Chord next = chord_of(other, i);
        float difference = abs(next.opacity - chord.opacity);
        bool meets = next.enter <= chord.leave + slack && next.leave >= chord.enter - slack;
        if (!meets || difference > min(least + 0.125, MOST_CHANGE)) continue;
        found = Chord(difference < least - 0.125 ? next.enter : found.enter, next.leave,
                      difference < least ? next.opacity : found.opacity);
        least = min(least, difference);
    }
    return found;
}

// Whether a chord may go on in a crossing for which the ray `other` had no room. It is then
// taken to have no edge, so that no wall opens.
bool may_be_lost(Chord chord, uint other) {
    return shadows.rays.at[other].crossings > RAY_CROSSINGS && chord.leave > chord_of(other, RAY_CROSSINGS - 1).enter;
}

#endif
