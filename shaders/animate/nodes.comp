#version 460
// Finds each node's place in the world, by walking up from it. No thread needs another's result, so one dispatch serves
// any depth, in any order of nodes.
#define ARGS AnimateArgs
#include "animate/motion.glsl"
#include "common/workgroup.glsl"

void main() {
    SourceRecord nodes = args.sources.at[args.nodes];
    uint node = thread_index();
    if (node >= nodes.len || (nodes.states.at[node] & STATE_ALIVE) == 0) return;

    // Once a link passes on the position only, the shape is final, and what was gathered so far no longer turns.
    Transform moving = Transform(mat2(1.0), vec2(0.0)), settled = moving;
    bool shaped = false, sorts_higher = true;
    vec4 tint = vec4(1.0);
    WorldRecord world = WorldRecord(vec4(0.0), vec2(0.0), uvec2(0), 0.0, node, 0, 0);
    for (uint at = node;;) {
        vec4 pose = nodes.live.poses.at[at];
        uint state = nodes.live.states.at[at];
        vec2 flip = vec2((state & STATE_FLIP_X) != 0 ? -1.0 : 1.0, (state & STATE_FLIP_Y) != 0 ? -1.0 : 1.0);
        Transform own = transform_of(nodes.live.positions.at[at], pose.xy * flip, pose.z);
        if ((state & STATE_SOCKET) != 0) own.linear = mat2(nodes.linears.at[at]);
        moving = inside(own, moving);
        if (sorts_higher) world.state = world.state & ~STATE_ON_FIGURE | state & STATE_PROXY;
        world.height += pose.w;
        world.state |= state & STATE_HIDDEN;
        bool is_fine = (nodes.streams & STREAMS_MIXING_TINTS) != 0;
        if (!shaped) tint *= is_fine ? unpack_fine(nodes.fine_tints.at[at]) : unpackUnorm4x8(nodes.live.tints.at[at]);

        uvec2 link = (nodes.streams & HAS_LINKS) != 0 ? nodes.links.at[at] : uvec2(0);
        if (link.x == 0) break;
        if ((link.y & LINK_POSITION_ONLY) != 0) {
            settled = Transform(shaped ? settled.linear : moving.linear, settled.position + moving.position);
            moving.position = vec2(0.0);
            shaped = true;
        }
        moving = inside(socket_of(nodes, link), moving);
        at = link.x - 1;
        sorts_higher = sorts_higher && (link.y & LINK_SORTED) != 0;
        if (sorts_higher) world.sorts_as = at;
    }
    world.linear = vec4(shaped ? settled.linear : moving.linear);
    world.position = settled.position + moving.position;
    world.tint = pack_fine(tint);
    nodes.worlds.at[node] = world;
}
