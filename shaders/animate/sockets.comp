#version 460
// Gives each socket the transform of its bone, within the figure that its parent stands for.
#define ARGS AnimateArgs
#define SKELETONS args.skeletons
#define FIGURE_CLOCK args.clock
#include "common/args.glsl"
#include "common/workgroup.glsl"
#include "skeletons/posing.glsl"

// A socket whose figure has lost its skeleton, or has one without that bone, stays at the figure itself.
Transform bone_of(GroupRecord nodes, uint proxy, uint bone) {
    Transform socket = Transform(mat2(1.0), vec2(0.0));
    uint state = nodes.states.at[proxy];
    if ((state & STATE_PROXY) == 0) return socket;
    uint id = nodes.meshes.at[proxy];
    MeshRecord mesh = args.meshes.at[id & MESH_INDEX];
    if (mesh.id != id || mesh.skin == 0) return socket;

    Posing posing = posing_of(nodes, proxy, mesh.skin);
    while (bone != 0 && bone <= posing.playing.clip.bone_count) {
        BoneTrack track = track_of(posing.playing, bone - 1);
        socket = inside(local_transform(posing, bone - 1, track), socket);
        bone = track.flags & TRACK_PARENT;
    }
    const Transform MIRROR = Transform(mat2(1.0, 0.0, 0.0, -1.0), vec2(0.0));
    return (state & STATE_Y_UP) != 0 ? inside(MIRROR, inside(socket, MIRROR)) : socket;
}

void main() {
    SourceRecord nodes = args.sources.at[args.nodes];
    uint node = thread_index();
    if (node >= nodes.len || (nodes.states.at[node] & STATE_SOCKET) == 0) return;
    uvec2 link = nodes.links.at[node];
    Transform socket = bone_of(args.groups.at[args.nodes], max(link.x, 1) - 1, link.x != 0 ? link.y & LINK_BONE : 0);
    nodes.live.positions.at[node] = socket.position;
    nodes.linears.at[node] = vec4(socket.linear);
}
