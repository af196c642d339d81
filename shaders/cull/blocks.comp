#version 460
// Decides on a whole word of the culling mask from its block's bounds, or failing that from its sprites' positions
// alone. The sprites that remain in doubt, and those of groups without blocks, are listed for `cull.comp`.
// A pick runs it again for its own rectangle, and takes only a mask of the sprites that may reach into that.
#define ARGS CullArgs
#include "common/sprite.glsl"
#include "common/workgroup.glsl"

// The error that rounding may add to a corner, as a fraction of the numbers that go into it.
const float ROUNDING = 4e-6;

// How far a position of one group lies inside the view's left, right, top and bottom, in pixels times `w`. The view is
// `args.rect`, enlarged by CORNER_SLACK.
struct Sides {
    vec4 per_x, per_y, at_origin;
    vec4 margin;         // the most that a sprite's corner can differ from its position
    vec4 error_per_unit; // rounding grows by this for each unit that a position lies from the group's origin
    bool may_accept;     // whether a sprite that lies inside all four is sure to be visible
};

// What a step of (x, y, w) adds to the four sides.
vec4 sides_of(vec3 step) {
    // The device fits the view of the blockers' plan.
    vec4 rect = in_blockers_plan() ? vec4(0.0, 0.0, pass.size) : args.rect;
    const vec4 INWARD = vec4(1.0, -1.0, 1.0, -1.0);
    return step.xxyy * INWARD + (CORNER_SLACK - rect.xzyw * INWARD) * step.z;
}

// The same with no cancelling, which bounds the size of the terms.
vec4 terms_of(vec3 step) {
    return abs(step.xxyy) + (pass.size.xxyy + CORNER_SLACK) * abs(step.z);
}

// False if the numbers are too large to trust.
bool find_sides(GroupRecord group, uint group_index, Block block, out Sides sides) {
    // The columns are the steps along x, y and height, and the camera's centre.
    float hud_zoom = pass.view.hud_zoom;
    mat4x3 view = on_screen(group) ? mat4x3(hud_zoom, 0, 0, 0, hud_zoom, 0, 0, -hud_zoom, 0, 0, 0, 1)
        : transpose(mat3x4(pass.view.to_x, pass.view.to_y, pass.view.to_w));
    vec4 anchor = anchor_of(group, group_index), world_x = sides_of(view[0]), world_y = sides_of(view[1]);
    vec2 offset = group.translation + anchor.xy + anchor.zw;
    sides.per_x = world_x * group.linear.x + world_y * group.linear.y;
    sides.per_y = world_x * group.linear.z + world_y * group.linear.w;
    sides.at_origin = world_x * offset.x + world_y * offset.y + sides_of(view[3]);

    vec4 across = sides_of(pass.view.across.xyw);
    vec4 down = max(abs(sides_of(pass.view.down.xyw)), abs(sides_of(pass.view.upright_down.xyw)));
    vec4 lying = sqrt(sides.per_x * sides.per_x + sides.per_y * sides.per_y);
    vec4 standing = on_screen(group) ? vec4(0.0) : sqrt(across * across + down * down) * billboard_scale(group);
    // A footprint is no farther from its position along either axis, but may be along both at once.
    if (in_blockers_plan()) standing *= 1.5;
    if (in_sun_plan()) {
        // `lay_down` may move a foot by as much as the reach, which then adds to the body's height above that foot.
        SunRecord sun = pass.sun;
        float stretch = max(length(sun.across), length(sun.flat_across)) + 2.0 * length(sun.down)
            + max(length(sun.sinking), 1.0);
        standing = sqrt(world_x * world_x + world_y * world_y) * stretch * length(group.linear);
    }
    float reach = uintBitsToFloat(block.reach), height = uintBitsToFloat(block.height);
    vec4 per_world_unit = terms_of(view[0]) + terms_of(view[1]);
    sides.error_per_unit = per_world_unit * (ROUNDING * dot(abs(group.linear), vec4(1.0)));
    sides.margin = (max(lying, standing) * reach + terms_of(view[2]) * height) * 1.001 + sides.error_per_unit * reach
        + ROUNDING * (per_world_unit * dot(abs(vec4(group.translation, anchor.xy)), vec4(1.0)) + terms_of(view[3]));
    if ((group.flags & GROUP_IN_PIXELS) != 0) {
        // The reach may be in either unit. With perspective, a pixel is not the same part of a side everywhere.
        if ((pass.flags & PASS_PERSPECTIVE) != 0 && !on_screen(group)) return false;
        sides.margin += reach * hud_zoom * 1.001;
    }

    // A light of a HUD is foreshortened with the ground under it.
    const uint FORESHORTENED_LIGHTS = PASS_LIGHTS | PASS_PERSPECTIVE;
    if ((pass.flags & FORESHORTENED_LIGHTS) == FORESHORTENED_LIGHTS && on_screen(group)) return false;

    // Where depth varies, a clip applies, or some sprites cast no shadow, lying inside the sides is not enough.
    bool is_level = on_screen(group) || pass.view.to_w == vec4(0.0, 0.0, 0.0, 1.0) && pass.view.to_z.xyz == vec3(0.0)
        && pass.view.to_z.w == clamp(pass.view.to_z.w, 0.0, 1.0);
    sides.may_accept = is_level && !in_sun_plan() && (group.flags & (GROUP_CLIP | GROUP_ANIMATED)) == 0
        && determinant(mat2(sides.per_x.xz, sides.per_y.xz)) != 0.0;
    return is_moderate(group.linear) && is_moderate(per_world_unit) && all_finite(sides.at_origin)
        && all_finite(sides.margin);
}

float least(vec4 v) {
    return min(min(v.x, v.y), min(v.z, v.w));
}

// Whether every sprite with its position in a rectangle is outside the view, and whether every one is inside.
struct Verdict {
    bool outside, inside;
};

Verdict judge(Sides sides, vec2 center, vec2 half_size) {
    vec4 depth = sides.per_x * center.x + sides.per_y * center.y + sides.at_origin;
    vec4 margin = sides.margin + abs(sides.per_x) * half_size.x + abs(sides.per_y) * half_size.y
        + sides.error_per_unit * (abs(center.x) + abs(center.y) + half_size.x + half_size.y);
    return Verdict(least(depth + margin) < 0.0, sides.may_accept && least(depth - margin) > CORNER_SLACK);
}

// Sorts the bounded sprites of a block into those that are visible and those that are in doubt.
void sift(GroupRecord group, uint group_index, uint first_slot, Block block, inout uint visible, inout uint doubtful) {
    Sides sides;
    if ((pass.flags & PASS_CULL) == 0 || !find_sides(group, group_index, block, sides)) {
        doubtful |= block.bounded;
        return;
    }
    if ((group.flags & GROUP_MOVING) == 0) {
        vec2 low = vec2(from_ordered(block.left), from_ordered(block.top));
        vec2 high = vec2(from_ordered(block.right), from_ordered(block.bottom));
        Verdict whole = judge(sides, (low + high) * 0.5, (high - low) * 0.5);
        if (whole.inside) visible = block.bounded;
        if (whole.inside || whole.outside) return;
    }
    if ((group.flags & GROUP_ANIMATED) != 0) {
        // Reaches are measured from the own positions. The live ones are not even written yet.
        SourceRecord source = args.sources.at[group_index];
        group.positions = source.positions;
    }
    for (uint i = 0, end = findMSB(block.bounded) + 1; i < end; i++) {
        vec2 position = group.positions.at[first_slot + i];
        Verdict own = judge(sides, position, vec2(0.0));
        bool is_trusted = is_moderate(position.xyxy);
        visible |= uint(is_trusted && own.inside) << i;
        doubtful |= uint(!is_trusted || !own.inside && !own.outside) << i;
    }
    visible &= block.bounded;
    doubtful &= block.bounded | block.unbounded;
}

void main() {
    uint word = thread_index(), first = word * BLOCK_SLOTS;
    if (first >= pass.draw_index_count) return;
    GroupRange range = range_of(first);
    GroupRecord group = pass.groups.at[range.group];
    uint first_slot = first - range.first, visible = 0, doubtful = 0, to_animate = 0;
    if ((group.flags & GROUP_BLOCKS) == 0) {
        doubtful = ~0u >> (BLOCK_SLOTS - min(pass.draw_index_count - first, BLOCK_SLOTS));
    } else if (first_slot < group.len) {
        uint at = first_slot / BLOCK_SLOTS;
        Block block = group.blocks.at[at];
        uint taken = (pass.flags & PASS_LIGHTS) != 0 ? block.lights : ~block.lights;
        block.bounded &= taken;
        block.unbounded &= taken;
        if (block.bounded != 0) sift(group, range.group, first_slot, block, visible, doubtful);
        doubtful |= block.unbounded;
        if ((group.flags & GROUP_ANIMATED) != 0 && doubtful != 0 && args.for_pick == 0) {
            // An earlier pass of this frame may have animated some of them. A mask can be listed twice in one pass, and
            // its other thread may then be halfway through writing these two words, so a layer's are not trusted.
            uint animated = block.animated_in == args.frame && (group.flags & GROUP_LAYER) == 0 ? block.animated : 0;
            to_animate = doubtful & ~animated;
            group.blocks.at[at].animated = animated | doubtful;
            group.blocks.at[at].animated_in = args.frame;
        }
    }
    if (args.for_pick != 0) {
        args.mask.at[word] = visible | doubtful;
        return;
    }
    args.mask.at[word] = args.frozen != 0 ? visible & args.frozen_mask.at[word] : visible;
    if (doubtful == 0) return;
    for (uint to = append(args.candidate_length, bitCount(doubtful), 1); doubtful != 0; doubtful &= doubtful - 1) {
        uint bit = findLSB(doubtful);
        args.candidates.at[to++] = first + bit | (to_animate >> bit & 1) * CANDIDATE_ANIMATE;
    }
}
