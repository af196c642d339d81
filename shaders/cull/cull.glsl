// Sets one bit for each draw index whose sprite is in view. After `blocks.comp`, it tests only the candidates which that
// has listed. The shader names the function that makes a quad of a draw index by defining PROJECT.
#ifndef CULL_CULL_GLSL
#define CULL_CULL_GLSL
#include "common/sprite.glsl"
#include "common/workgroup.glsl"

// Whether each side of the view, enlarged by `slack` pixels, has a corner inside it. This holds for corners behind the
// eye too.
bool reaches_past_sides(Quad quad, float slack) {
    vec4 least = -slack * quad.w, right = (pass.size.x + slack) * quad.w, bottom = (pass.size.y + slack) * quad.w;
    return any(greaterThan(quad.x, least)) && any(lessThan(quad.x, right))
        && any(greaterThan(quad.y, least)) && any(lessThan(quad.y, bottom));
}

bool in_view(Quad quad) {
    // Behind the eye, the enlarged view is the smaller one. Blocks go by it, and this must find what they do.
    if (has(quad, QUAD_PROJECTIVE)) return reaches_past_sides(quad, 0.0) && reaches_past_sides(quad, CORNER_SLACK);
    vec4 box = bounds_of(quad);
    return all(lessThan(max(box.xy, 0.0), min(box.zw, pass.size)));
}

void main() {
    uint draw_index = thread_index();
    if (args.listed != 0) {
        bool is_work = draw_index < args.candidate_length.at[0].len;
        draw_index = is_work ? args.candidates.at[draw_index] & ~CANDIDATE_ANIMATE : ~0u;
    }
    Quad quad;
    uint found = draw_index < pass.draw_index_count ? PROJECT(draw_index, quad) : SPRITE_ABSENT;
    if (found == SPRITE_INVALID) atomicAdd(pass.counts.at[0].invalid, 1);
    bool visible = found == SPRITE_PRESENT && ((pass.flags & PASS_CULL) == 0 || in_view(quad));
    if (visible && args.frozen != 0) visible = (args.frozen_mask.at[draw_index / 32] >> draw_index % 32 & 1) != 0;
    if (args.listed == 0) write_mask(args.mask, pass.draw_index_count, visible);
    else if (visible) atomicOr(args.mask.at[draw_index / 32], 1u << draw_index % 32);
}

#endif
