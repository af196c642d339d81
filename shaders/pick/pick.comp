#version 460
// Finds the top sprite at a pixel, or all in a rectangle, among those that `search.comp` has listed, with the coverage
// and shading that draw them. For a pixel, a last dispatch of one thread writes the result.
#define ARGS PickArgs
// A sprite's bounds do not depend on how its image was packed.
#define WHOLE_IMAGES
#include "materials/first.glsl"
#include "common/shading/shade.glsl"
#include "common/sprite.glsl"
#include "common/workgroup.glsl"
#include "pick/covers.glsl"
#include "pick/mask_grid.glsl"
#include "pick/quads.glsl"

// Whether the quad covers at least this much of the pixel.
bool shows_at(Quad quad, vec2 pixel, float alpha) {
    Surface surface;
    if (!covers(quad, pixel, surface)) return false;
    if (alpha == 0.0) return !is_clipped(surface, pixel);
    Paint paint = shade(surface, pixel);
    vec4 effect = max(paint.add, 1.0 - paint.keep);
    return max(max(effect.r, effect.g), max(effect.b, effect.a)) >= alpha;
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

// Writes the answer for a pixel.
void finish() {
    args.results.at[0] = uvec2(min(args.counter.at[0], 1), 0);
    if (args.counter.at[0] == 0) return;
    uint draw_index = args.draw_indices.at[args.counter.at[0] - 1];
    GroupRange range = range_of(draw_index);
    args.results.at[1] = uvec2(range.group, draw_index - range.first);
}

void main() {
    bool all_of_them = (args.flags & PICK_ALL) != 0;
    if ((args.flags & PICK_LAST) != 0) {
        if (thread_index() == 0) finish();
        return;
    }
    uint index;
    Quad quad;
    float alpha;
    if (!take_found(index, quad) || is_passed_over(quad) || !is_unmasked(index, quad, alpha)) return;
    if (all_of_them && touches(quad, args.rect)) add_hit(index, quad);
    else if (!all_of_them && shows_at(quad, args.rect.xy + 0.5, alpha)) atomicMax(args.counter.at[0], index + 1);
}
