#version 460
// Pairs each draw index with its sprite's sort key. With `by_group`, which runs after that sort, it replaces each key
// with the position of the sprite's group.
#define ARGS SortArgs
#include "common/sprite.glsl"
#include "sort/keys.glsl"

void main() {
    uint i = thread_index();
    if (i >= KEY_COUNT) return;
    if (args.by_group != 0) {
        args.source.at[i].x = range_of(args.source.at[i].y).sorted_before;
        return;
    }
    uint draw_index = args.draw_indices.at[member(i)];
    GroupRange range = range_of(draw_index);
    GroupRecord group = pass.groups.at[range.group];
    uint slot = draw_index - range.first;
    precise float key = (group.streams & HAS_DEPTHS) != 0 ? group.depths.at[slot] : 0.0;
    bool screen = (group.flags & GROUP_SCREEN) != 0;
    bool linked = RICH && (group.streams & HAS_LINKS) != 0;
    if ((group.flags & GROUP_KEY_Y) != 0) {
        vec2 position = (linked ? group.sort_positions.at[slot].xy : group.positions.at[slot])
            * vec2(1.0, screen ? 1.0 : pass.view.y_sign);
        key += (group.flags & GROUP_KEY_X) != 0 ? position.x + position.y : position.y;
    } else if (RICH && (group.flags & (GROUP_KEY_VIEW | GROUP_KEY_DISTANCE)) != 0) {
        vec3 axis = screen ? vec3(0.0, 1.0, 0.0) : vec3(pass.view.toward, 0.0);
        if ((group.flags & GROUP_KEY_DISTANCE) != 0) axis = screen ? vec3(0.0, 0.0, 1.0) : pass.view.nearer.xyz;
        vec3 at = linked ? group.sort_positions.at[slot].xyz : vec3(group.positions.at[slot], group.poses.at[slot].w);
        key += dot(axis, vec3(mat2(group.linear) * at.xy, at.z));
    }
    args.source.at[i] = uvec2(ordered(key), draw_index);
}
