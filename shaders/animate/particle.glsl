// A particle, from its emitter, its place in the emitter's batch, and the clock.
#ifndef ANIMATE_PARTICLE_GLSL
#define ANIMATE_PARTICLE_GLSL
#include "animate/motion.glsl"
#include "common/random.glsl"

// Up to four evenly spaced stops: the index of the one before `t`, and the way to the next.
uint stop_at(float t, uint count, out float onward) {
    float at = t * float(count - 1);
    uint stop = min(uint(at), max(count, 2) - 2);
    onward = at - float(stop);
    return stop;
}

// The batch holds the latest releases, oldest first, so that a younger particle is always in front.
void live_as_particle(EmitterRecord emitter, uint index, inout Live live) {
    Phase phase = phase_of(emitter.timing, args.clock);
    uvec2 scaled;
    uint latest, back = emitter.kept - 1 - index / emitter.burst;
    umulExtended(phase.within, emitter.kept, scaled.y, scaled.x);
    uint since_latest = ticks_into(scaled, emitter.timing.period, latest);
    uint releases_before = phase.leg * emitter.kept + latest;
    bool few = (emitter.flags & EMITTER_FEW) != 0;
    if (few) back = releases_before - index / emitter.burst;
    float age = (float(since_latest) + float(back) * float(emitter.timing.period))
        / (float(emitter.kept) * float(TICKS_PER_SECOND));
    uint release = releases_before - back, number = release * emitter.burst + index % emitter.burst;
    bool released = phase.begun && !phase.ended && (!few && phase.leg > 0 || releases_before >= back)
        && (emitter.releases == 0 || release < emitter.releases);

#define ROLL(field) random_of(emitter.seed, number, field)
#define WITHIN(range, field) mix(emitter.range.x, emitter.range.y, ROLL(field))
    float through = age / WITHIN(life, 0);
    if (!released || !(through < 1.0)) {
        live.state |= STATE_HIDDEN;
        return;
    }
    vec2 spot = vec2(ROLL(1), ROLL(2));
    if ((emitter.flags & SPAWN_RECT) != 0) spot = (spot - 0.5) * emitter.extent;
    else spot = cos_sin(spot.x * 6.28318531)
        * sqrt(mix(emitter.extent.x * emitter.extent.x, emitter.extent.y * emitter.extent.y, spot.y));
    live.position += spot + cos_sin(WITHIN(direction, 3)) * (WITHIN(speed, 4) * age)
        + emitter.gravity * (0.5 * age * age);
    live.pose.z += WITHIN(rotation, 5) + WITHIN(spin, 6) * age;

    float onward;
    uint stop = stop_at(through, emitter.size_count, onward);
    live.pose.xy *= WITHIN(scale, 7) * mix(emitter.sizes[stop], emitter.sizes[stop + 1], onward);
    stop = stop_at(through, emitter.color_count, onward);
    live.tint *= mix_colors(unpackUnorm4x8(emitter.colors[stop]), unpackUnorm4x8(emitter.colors[stop + 1]), onward);
    if (has_flipbook(emitter)) {
        ClipRecord clip = args.clips.at[emitter.clip - 1];
        live.image = frame_at(clip, uint(through * float(clip.period)));
    }
}

#endif
