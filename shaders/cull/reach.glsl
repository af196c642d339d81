// How far a sprite of the group `args.group` can ever reach from its own position, whatever its animations do.
#ifndef CULL_REACH_GLSL
#define CULL_REACH_GLSL
#include "animate/clips.glsl"
#include "common/sprite.glsl"
#include "lights/extent.glsl"

// The reach of a sprite that must always be tested by itself. `is_moderate` refuses it.
const float UNBOUNDED = 1e10;
// A longer flipbook is not searched for its largest frame.
const uint MOST_FRAMES = 256;

// The group's record, with its own streams in place of any live ones.
GroupRecord unanimated_group() {
    GroupRecord group = pass.groups.at[args.group];
    if ((group.flags & GROUP_ANIMATED) == 0) return group;
    SourceRecord source = args.sources.at[args.group];
    group.positions = source.positions;
    group.poses = source.poses;
    group.images = source.images;
    group.states = source.states;
    group.streams &= ~HAS_LINKS;
    return group;
}

// All that a sprite's animations may make of it.
struct Range {
    float travel;    // the farthest that it moves
    vec2 scale;      // the greatest, without sign
    ClipRecord clip; // its flipbook, which may have no frames
};

// The farthest that a tween takes a value from its own.
vec2 swing_of(TweenRecord tween, vec2 own) {
    return tween.timing.period == 0 ? vec2(0.0) : abs(uintBitsToFloat(tween.other) - own) * (1.0 + EASE_OVERSHOOT);
}

float greatest(vec2 pair) {
    return max(abs(pair.x), abs(pair.y));
}

// Widens a range by the sprite's animations. False if they have no bound.
bool add_animations(uint slot, inout Range range) {
    SourceRecord source = args.sources.at[args.group];
    if ((source.streams & HAS_LINKS) != 0 && source.links.at[slot].x != 0) return false;
    if ((source.streams & HAS_FLIGHTS) != 0) {
        FlightRecord flight = source.flights.at[slot];
        if (floatBitsToUint(vec4(flight.velocity, flight.gravity)) != uvec4(0)) return false;
    }
    if ((source.streams & HAS_MOVES) != 0) {
        range.travel = length(swing_of(source.moves.at[slot], source.positions.at[slot]));
    }
    if ((source.streams & HAS_GROWS) != 0) range.scale += swing_of(source.grows.at[slot], source.poses.at[slot].xy);
    if ((source.streams & HAS_PLAYS) != 0) {
        PlayRecord play = source.plays.at[slot];
        if (is_playing(play)) range.clip = args.clips.at[play.clip];
    }
    if ((source.streams & HAS_PARTICLES) == 0 || source.particles.at[slot].x == 0) return true;

    EmitterRecord emitter = args.emitters.at[source.particles.at[slot].x - 1];
    float life = greatest(emitter.life);
    range.travel += length(emitter.extent) + (greatest(emitter.speed) + 0.5 * length(emitter.gravity) * life) * life;
    range.scale *= greatest(emitter.scale) * max(greatest(emitter.sizes.xy), greatest(emitter.sizes.zw));
    if (has_flipbook(emitter)) range.clip = args.clips.at[emitter.clip - 1];
    return true;
}

// In the group's units. A sprite that is invalid or has no area is UNBOUNDED, so that it is counted as ever.
float reach_of(GroupRecord group, uint slot) {
    uint state = group.states.at[slot];
    vec4 pose = group.poses.at[slot];
    Range range = Range(0.0, abs(pose.xy), ClipRecord(0, 0, 0, 0, 0));
    if ((group.flags & GROUP_ANIMATED) != 0 && !add_animations(slot, range)) return UNBOUNDED;
    if (range.clip.count > MOST_FRAMES) return UNBOUNDED;

    float farthest = 0.0;
    for (uint frame = 0; frame < max(range.clip.count, 1); frame++) {
        uint id = range.clip.count == 0 ? group.images.at[slot] : args.frames.at[range.clip.first + frame].x;
        if ((state & STATE_LIGHT) != 0) {
            LightExtent extent;
            if (!find_light_extent(group, slot, state, id, extent) || !is_moderate(pose)) return UNBOUNDED;
            // The cull goes by the corners of the rectangle around a light.
            vec2 corner = max(-extent.edges.xy, extent.edges.zw) * range.scale * group.lights.at[slot].radius;
            farthest = max(farthest, dot(corner, corner));
            continue;
        }
        Look look;
        if (!find_look(group, slot, state, id, look) || !look.valid) return UNBOUNDED;
        Body body = body_of(group, slot, state, vec4(range.scale, pose.zw), look.image, look.margin);
        if ((state & STATE_MESH) != 0) {
            MeshRecord mesh;
            if (!find_mesh(group, slot, mesh)) return UNBOUNDED;
            // A mesh reaches as far as its longer axis takes it, and a parent, which could shear it, has no bound.
            float reach = max(mesh.reach, figure_reach(group, slot)) * greatest(range.scale);
            body.x = vec4(0.0, reach, 0.0, 0.0);
            body.y = vec4(0.0, 0.0, reach * sign(range.scale.x * range.scale.y), 0.0);
        }
        vec4 squares = body.x * body.x + body.y * body.y;
        vec2 across = vec2(body.x[1] - body.x[0], body.y[1] - body.y[0]);
        vec2 down = vec2(body.x[2] - body.x[0], body.y[2] - body.y[0]);
        if (!body.finite || !all_finite(squares) || across == vec2(0.0) || down == vec2(0.0)) return UNBOUNDED;
        farthest = max(farthest, max(max(squares.x, squares.y), max(squares.z, squares.w)));
    }
    return sqrt(farthest) + range.travel;
}

#endif
