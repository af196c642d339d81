// Turns a sprite's body into its shadow, in a sun plan. That plan's view moves whatever is raised along the sun's rays.
#ifndef SUN_CASTER_GLSL
#define SUN_CASTER_GLSL
#include "common/pixel_to_ground.glsl"
#include "common/view.glsl"
#include "sun/roles.glsl"

bool in_sun_plan() {
    return RICH && (pass.flags & PASS_SUN) != 0;
}

// Under perspective, the step from a billboard's position to the ground that shows `drop` units lower on it. It is no
// longer than the record's own, by which blocks go.
vec2 foreshortened_sinking(GroupRecord group, uint group_index, Body body, float drop) {
    View view = pass.view;
    Corners at = to_view(group, anchor_of(group, group_index), body.position.xxxx, body.position.yyyy, 0.0);
    vec3 pivot = vec3(at.x[0], at.y[0], at.w[0]), down = body.facing == FACING_UPRIGHT ? view.upright_down.xyw : view.down.xyw;
    vec3 from = to_ground(pivot), to = to_ground(pivot + down * (drop * view.y_sign));
    vec2 step = to.xy / to.z - from.xy / from.z, longest = pass.sun.sinking * drop;
    return length(step) < length(longest) ? step : longest;
}

// Moves a body's position to its foot, and returns where the old position lies from there in the body's upright plane.
vec2 step_to_foot(GroupRecord group, uint group_index, uint slot, inout Body body) {
    mat2 linear = mat2(group.linear);
    vec2 position = body.position;
    float drop = body.below_pivot * billboard_scale(group);
    if ((group.streams & HAS_LINKS) != 0) {
        uint foot_node = uint(group.sort_positions.at[slot].w);
        // Only under a flat camera do their positions put the parts of one thing above each other.
        if (foot_node != 0 && pass.facing == FACING_GROUND) {
            GroupRecord nodes = pass.groups.at[pass.sun.node_group];
            body.position = nodes.worlds.at[foot_node - 1].position;
            return linear * (position - body.position);
        }
        if ((group.states.at[slot] & STATE_ON_FIGURE) != 0) return vec2(0.0);
        drop *= length(group.linears.at[slot].zw);
    }
    vec2 down = vec2(0.0, pass.view.y_sign), step = (body.facing == FACING_GROUND ? down : pass.sun.sinking) * drop;
    if ((pass.flags & PASS_PERSPECTIVE) != 0 && body.facing != FACING_GROUND) {
        // Perspective is true to heights, so there a raised sprite may hang down to the ground.
        drop = max(drop - body.height, 0.0);
        step = drop > 0.0 ? foreshortened_sinking(group, group_index, body, drop) : vec2(0.0);
    }
    body.position += inverse(linear) * step;
    return -down * drop;
}

// Where a step along a body's x axis takes its shadow.
vec2 across_of(Body body) {
    return body.facing == FACING_GROUND ? pass.sun.flat_across : pass.sun.across;
}

// Lays a body on the ground as its shadow, which starts at its foot. Returns whether any of it lay below the ground.
// A body that is told to face the ground is level already.
bool lay_down(GroupRecord group, uint group_index, uint slot, uint state, inout Body body) {
    float scale = billboard_scale(group);
    if ((state & STATE_FACING) == FACING_GROUND || !(scale > 0.0)) return false;
    vec2 offset = step_to_foot(group, group_index, slot, body);
    // What is drawn flat takes its group's whole transform, and a billboard only the scale.
    mat2 linear = mat2(group.linear), shape = body.facing == FACING_GROUND ? linear : mat2(scale);
    precise vec4 x = shape[0].x * body.x + shape[1].x * body.y + offset.x;
    precise vec4 y = shape[0].y * body.x + shape[1].y * body.y + offset.y;
    mat2 laid = inverse(linear) * mat2(across_of(body), pass.sun.down);
    precise vec4 laid_x = laid[0].x * x + laid[1].x * y, laid_y = laid[0].y * x + laid[1].y * y;
    body.x = laid_x;
    body.y = laid_y;
    body.facing = FACING_GROUND;
    return any(greaterThan(y * pass.view.y_sign, vec4(body.height + 1e-4)));
}

#endif
