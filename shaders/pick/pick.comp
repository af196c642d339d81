#version 460
// Finds the top sprite at a pixel, or all in a rectangle, among a pass's visible ones, with the coverage and shading
// that draw them. A last dispatch of one thread writes the count.
#define ARGS PickArgs
// A sprite's bounds do not depend on how its image was packed.
#define WHOLE_IMAGES
#include "materials/first.glsl"
#include "common/shading/shade.glsl"
#include "common/sprite.glsl"
#include "common/workgroup.glsl"
#include "pick/covers.glsl"
#include "pick/mask_grid.glsl"

// Whether the quad covers at least this much of the pixel.
bool shows_at(Quad quad, vec2 pixel, float alpha) {
    Surface surface;
    if (!covers(quad, pixel, surface)) return false;
    if (alpha == 0.0) return !is_clipped(surface, pixel);
    Paint paint = shade(surface, pixel, vec2(0.0));
    vec4 effect = max(paint.add, 1.0 - paint.keep);
    return max(max(effect.r, effect.g), max(effect.b, effect.a)) >= alpha;
}

// Two convex shapes are apart exactly if an edge of one has all of the other outside it.
bool touches(Quad quad, vec4 rect) {
    vec4 box = bounds_of(quad);
    box = vec4(max(box.xy, rect.xy), min(box.zw, rect.zw));
    if (any(greaterThanEqual(box.xy, box.zw))) return false;
    vec3 corners[4];
    for (int i = 0; i < 4; i++) corners[i] = vec3(vec2(quad.x[i], quad.y[i]) - box.xy * quad.w[i], quad.w[i]);
    float side = sign(determinant(mat3(corners[1] - corners[0], corners[2] - corners[0], corners[0])));
    for (int i = 0; i < 4; i++) {
        vec3 line = cross(corners[i], corners[ivec4(1, 3, 0, 2)[i]]) * side;
        if (line.z + dot(max(line.xy, 0.0), box.zw - box.xy) <= 0.0) return false;
    }
    if (!has(quad, QUAD_CLIPPED)) return true;
    GroupRecord group = pass.groups.at[quad.state_group >> 16];
    return side_of_clip(box, clip_of(group, anchor_of(group, quad.state_group >> 16)),
        on_screen(group)) != CLIP_OUTSIDE;
}

// Whether the sprite is one that picks never find: one for a single frame, or a post effect that they look through.
bool is_passed_over(Quad quad, GroupRecord group) {
    bool shows_screen = (pass.images.at[quad.image & IMAGE_INDEX].texture & TEXTURE_SCREEN_TARGET) != 0;
    return (group.states.at[quad.slot] & STATE_ONCE) != 0
        || shows_screen && (args.flags & (on_screen(group) ? PICK_THROUGH_HUD : PICK_THROUGH_WORLD)) != 0;
}

// False for a sprite of a mask, and for one that its masks hide. `alpha` is how much of a pixel the sprite must cover
// before its group is faded and masked.
bool is_unmasked(uint index, Quad quad, out float alpha) {
    alpha = args.alpha;
    uint number = pass.layer_count == 0 ? NO_LAYER : layer_at(index);
    if (number == NO_LAYER) return true;
    if (is_mask(number)) return false;
    LayerRecord layer = layer_of(number);
    float share = unmasked_share(layer, quad);
    alpha /= max(share * layer.opacity, 1e-20);
    return share > 0.0 && share >= args.alpha;
}

void main() {
    bool last = (args.flags & PICK_LAST) != 0, all_of_them = (args.flags & PICK_ALL) != 0;
    uint index = thread_index();
    if (last) {
        if (index != 0) return;
        uint found = args.counter.at[0];
        args.results.at[0] = uvec2(all_of_them ? found : min(found, 1), 0);
        if (all_of_them || found == 0) return;
        index = found - 1;
    }
    if (index >= args.visible.at[0].len) return;
    Quad quad;
    project(args.draw_indices.at[index], quad);
    uvec2 hit = uvec2(quad.state_group >> 16, quad.slot);
    GroupRecord group = pass.groups.at[hit.x];
    float alpha;
    if (last) args.results.at[1] = hit;
    else if (is_passed_over(quad, group) || !is_unmasked(index, quad, alpha)) return;
    else if (all_of_them && touches(quad, args.rect)) args.results.at[1 + atomicAdd(args.counter.at[0], 1)] = hit;
    else if (!all_of_them && shows_at(quad, args.rect.xy + 0.5, alpha)) atomicMax(args.counter.at[0], index + 1);
}
