// What a pick decides from a sprite's quad alone.
#ifndef PICK_QUADS_GLSL
#define PICK_QUADS_GLSL
#include "common/pieces.glsl"
#include "common/sprite.glsl"
#include "common/workgroup.glsl"

// Two convex shapes are apart exactly if an edge of one has all of the other outside it.
bool touches(Quad quad, vec4 rect) {
    vec4 box = bounds_of(quad);
    box = vec4(max(box.xy, rect.xy), min(box.zw, rect.zw));
    if (any(greaterThanEqual(box.xy, box.zw))) return false;
    vec3 corners[4];
    for (int i = 0; i < 4; i++) corners[i] = vec3(vec2(quad.x[i], quad.y[i]) - box.xy * quad.w[i], quad.w[i]);
    float side = sign(determinant(mat3(corners[1] - corners[0], corners[2] - corners[0], corners[0])));
    // The last edge of a triangle has no length.
    for (int i = 0; i < (is_triangle(quad) ? 3 : 4); i++) {
        vec3 line = cross(corners[i], corners[ivec4(1, 3, 0, 2)[i]]) * side;
        if (line.z + dot(max(line.xy, 0.0), box.zw - box.xy) <= 0.0) return false;
    }
    if (!has(quad, QUAD_CLIPPED)) return true;
    GroupRecord group = pass.groups.at[quad.state_group >> 16];
    return side_of_clip(box, clip_of(group, anchor_of(group, quad.state_group >> 16)),
        on_screen(group)) != CLIP_OUTSIDE;
}

// The slot of a quad's sprite.
uint slot_of(Quad quad) {
    return is_triangle(quad) ? pass.parts.at[quad.slot & ~SLOT_TRIANGLE].slot : quad.slot;
}

// The quad that this thread tests, and its sprite's index in the visible list. False if it has none.
bool take_found(out uint index, out Quad quad) {
    if (thread_index() >= args.found_length.at[0].len) return false;
    index = args.found.at[thread_index()];
    if (MESHES && (args.flags & PICK_TRIANGLES) != 0) {
        quad = quad_of(pass.pieces.at[index]);
        index = pass.parts.at[quad.slot & ~SLOT_TRIANGLE].sprite;
    } else {
        project(args.draw_indices.at[index], quad);
    }
    return true;
}

// Whether the pick never finds the sprite: it is in a group that the pick leaves out, lasts a single frame, or is a post
// effect that the pick looks through.
bool is_passed_over(Quad quad) {
    uint index = quad.state_group >> 16;
    GroupRecord group = pass.groups.at[index];
    bool shows_screen = (pass.images.at[quad.image & IMAGE_INDEX].texture & TEXTURE_SCREEN_TARGET) != 0;
    return (args.groups.at[index / 32] >> index % 32 & 1) == 0
        || (group.states.at[slot_of(quad)] & STATE_ONCE) != 0
        || shows_screen && (args.flags & (on_screen(group) ? PICK_THROUGH_HUD : PICK_THROUGH_WORLD)) != 0;
}

// Adds the sprite at this index of the visible list to the answer for a rectangle.
void add_hit(uint index, Quad quad) {
    // Only the first of a mesh's triangles to get here finds its bit still set.
    uint bit = 1u << index % 32;
    if (is_triangle(quad) && (atomicAnd(args.near_meshes.at[index / 32], ~bit) & bit) == 0) return;
    args.results.at[1 + atomicAdd(args.counter.at[0], 1)] = uvec2(quad.state_group >> 16, slot_of(quad));
}

#endif
