#version 460
// Writes the live streams of each animated group, as a function of the group's own streams and the clock. The later
// stages read the live streams instead. An earlier dispatch of this shader animates the nodes. In a group with
// blocks, only the sprites that a pass may see are animated, during that pass's cull.
#define ARGS AnimateArgs
#include "animate/particle.glsl"
#include "animate/tween.glsl"

// `own` is where the tween leaves the field, and the record holds its other end.
vec2 tweened(vec2 own, TweenRecord tween) {
    float t;
    if (!tween_progress(tween, t)) return own;
    vec2 other = uintBitsToFloat(tween.other);
    return (tween.flags & TWEEN_FROM_OWN) != 0 ? own + (other - own) * t : other + (own - other) * t;
}

vec4 tweened_tint(vec4 own, TweenRecord tween) {
    float t;
    if (!tween_progress(tween, t)) return own;
    vec4 other = unpackUnorm4x8(tween.other.x);
    return (tween.flags & TWEEN_FROM_OWN) != 0 ? mix_colors(own, other, t) : mix_colors(other, own, t);
}

void attach(SourceRecord source, uint slot, inout Live live) {
    uvec2 link = source.links.at[slot];
    mat2 linear = mat2(1.0);
    vec3 sorted_at = vec3(live.position, live.pose.w);
    uint foot_node = 0;
    if (link.x != 0) {
        SourceRecord nodes = args.sources.at[args.nodes];
        WorldRecord world = nodes.worlds.at[link.x - 1];
        Transform socket = inside(Transform(mat2(world.linear), world.position), socket_of(nodes, link));
        if ((link.y & LINK_POSITION_ONLY) == 0) {
            linear = socket.linear;
            live.tint *= unpack_fine(world.tint);
        }
        live.position = linear * live.position + socket.position;
        live.pose.w += world.height;
        live.state |= world.state & ((link.y & LINK_SORTED) != 0 ? ~0u : ~STATE_ON_FIGURE);
        sorted_at = vec3(live.position, live.pose.w);
        if ((link.y & LINK_SORTED) != 0)
            sorted_at = vec3(nodes.worlds.at[world.sorts_as].position, nodes.worlds.at[world.sorts_as].height);
        // The parts of a rig or figure, and whatever else sorts as one thing, cast their sun shadows from one foot.
        if ((link.y & (LINK_SORTED | LINK_BONE)) != 0 || (world.state & STATE_ON_FIGURE) != 0) foot_node = world.sorts_as + 1;
    }
    source.linears.at[slot] = vec4(linear);
    source.sort_positions.at[slot] = vec4(sorted_at, foot_node);
}

void main() {
    uint group, slot;
    if (!find_slot(group, slot)) return;
    bool is_node = args.range_count == 0;
    SourceRecord source = args.sources.at[group];
    if (slot >= source.len) return;
    Live live;
    live.state = source.states.at[slot];
    if ((live.state & STATE_ALIVE) == 0) {
        source.live.states.at[slot] = 0;
        return;
    }
    live.position = source.positions.at[slot];
    live.pose = source.poses.at[slot];
    live.image = source.images.at[slot];
    live.tint = unpackUnorm4x8(source.tints.at[slot]);

    if ((source.streams & HAS_MOVES) != 0) live.position = tweened(live.position, source.moves.at[slot]);
    if ((source.streams & HAS_GROWS) != 0) live.pose.xy = tweened(live.pose.xy, source.grows.at[slot]);
    if ((source.streams & HAS_TURNS) != 0) live.pose.z = tweened(live.pose.zz, source.turns.at[slot]).x;
    if ((source.streams & HAS_FADES) != 0) live.tint = tweened_tint(live.tint, source.fades.at[slot]);
    if ((source.streams & HAS_FLIGHTS) != 0) {
        FlightRecord flight = source.flights.at[slot];
        uvec2 ticks;
        ticks_since(args.clock, flight.start, ticks);
        float seconds = (float(ticks.y) * 4294967296.0 + float(ticks.x)) / float(TICKS_PER_SECOND);
        live.position += (flight.velocity + flight.gravity * (0.5 * seconds)) * seconds;
    }
    if ((source.streams & HAS_PLAYS) != 0 && !is_node) {
        PlayRecord play = source.plays.at[slot];
        if (is_playing(play)) {
            ClipRecord clip = args.clips.at[play.clip];
            live.image = frame_at(clip, clip_tick(play.timing, clip.period, args.clock));
        }
    }
    if ((source.streams & HAS_PARTICLES) != 0) {
        uvec2 particle = source.particles.at[slot];
        if (particle.x != 0) live_as_particle(args.emitters.at[particle.x - 1], particle.y, live);
    }
    if ((source.streams & HAS_LINKS) != 0 && !is_node) attach(source, slot, live);

    source.live.positions.at[slot] = live.position;
    source.live.poses.at[slot] = live.pose;
    source.live.images.at[slot] = live.image;
    uint coarse_tint = packUnorm4x8(live.tint);
    source.live.tints.at[slot] = coarse_tint;
    if ((source.streams & STREAMS_MIXING_TINTS) != 0) {
        // Occlusion goes by the eight-bit alpha, so a sprite that it takes for opaque must be drawn so.
        source.fine_tints.at[slot] = pack_fine(vec4(live.tint.rgb, coarse_tint >> 24 == 255 ? 1.0 : live.tint.a));
    }
    source.live.states.at[slot] = live.state;
}
