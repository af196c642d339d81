// From a draw index to its light.
#ifndef LIGHTS_LIGHT_GLSL
#define LIGHTS_LIGHT_GLSL
#include "common/pixel_to_ground.glsl"
#include "common/sprite.glsl"
#include "lights/extent.glsl"

// Moves a light from its group's space to the ground. False if it has no place there.
bool put_on_ground(GroupRecord group, vec4 anchor, inout vec2 center, inout mat2 axes) {
    Corners at = to_view(group, anchor, center.xxxx, center.yyyy, 0.0);
    axes = mat2(group.linear) * axes;
    vec2 pixel = vec2(at.x[0], at.y[0]);
    if (on_screen(group)) {
        // A light of a HUD lies under its pixel, and is as large as it appears there.
        if (!find_ground(pixel, center)) return false;
        axes = ground_per_pixel(center) * axes * pass.view.hud_zoom;
        return true;
    }
    if ((pass.flags & (PASS_SNAP | PASS_PERSPECTIVE)) == PASS_SNAP) {
        // It moves by whole pixels, as the sprite that carries it does.
        vec2 shift = shift_of(group);
        pixel.x = snapped(pixel.xxxx, pixel.x, shift.x, false, false).x;
        pixel.y = snapped(pixel.yyyy, pixel.y, shift.y, false, false).x;
        return find_ground(pixel, center);
    }
    precise vec2 world = (mat2(group.linear) * center + group.translation + anchor.xy) + anchor.zw;
    center = world;
    return true;
}

// A quad around a rectangle of a light's own space.
Quad quad_around(vec4 edges, vec2 center, mat2 axes) {
    vec4 x = center.x + axes[0].x * edges.xzxz + axes[1].x * edges.yyww;
    vec4 y = center.y + axes[0].y * edges.xzxz + axes[1].y * edges.yyww;
    uint flags = (pass.flags & PASS_PERSPECTIVE) != 0 ? QUAD_PROJECTIVE : 0;
    return Quad(along(pass.view.to_x, x, y, 0.0), along(pass.view.to_y, x, y, 0.0), along(pass.view.to_w, x, y, 0.0),
                flags, 0, 0, 0);
}

// The cosine from a spot's axis becomes its fade by this factor and offset.
vec2 cone_of(LightRecord record) {
    float half_angle = clamp(record.angle * 0.5, 0.0, 3.14159265);
    float outer = cos_sin(half_angle).x, inner = cos_sin(half_angle * (1.0 - clamp(record.softness, 0.0, 1.0))).x;
    return vec2(1.0, -outer) / max(inner - outer, 1e-6);
}

// The most that a matrix stretches any vector.
float greatest_stretch(mat2 m) {
    return 0.5 * (length(vec2(m[0].x + m[1].y, m[0].y - m[1].x)) + length(vec2(m[0].x - m[1].y, m[0].y + m[1].x)));
}

// Fills in the light at `draw_index` and a quad around it, and returns one of the SPRITE_ values. A light that is not
// present reaches no pixel.
uint place_light(uint draw_index, out PlacedLight light, out Quad quad) {
    light.bounds = vec4(0.0);
    light.flags = 0;
    GroupRange range = range_of(draw_index);
    GroupRecord group = pass.groups.at[range.group];
    uint slot = draw_index - range.first;
    if (slot >= group.len) return SPRITE_ABSENT;
    uint state = group.states.at[slot];
    if ((state & (STATE_ALIVE | STATE_HIDDEN | STATE_LIGHT)) != (STATE_ALIVE | STATE_LIGHT)) return SPRITE_ABSENT;

    LightRecord record = group.lights.at[slot];
    vec4 pose = group.poses.at[slot];
    vec2 center = group.positions.at[slot];
    LightExtent extent;
    if (!find_light_extent(group, slot, state, group.images.at[slot], extent) || !is_moderate(pose)
        || !all_finite(center.xyxy))
        return SPRITE_INVALID;

    vec2 turn = cos_sin(pose.z);
    vec2 scale = pose.xy * vec2((state & STATE_FLIP_X) != 0 ? -1.0 : 1.0, (state & STATE_FLIP_Y) != 0 ? -1.0 : 1.0);
    if (!on_screen(group)) scale.y *= pass.view.y_sign;
    mat2 axes = mat2(turn * scale.x, vec2(-turn.y, turn.x) * scale.y);
    if ((group.streams & HAS_LINKS) != 0) axes = mat2(group.linears.at[slot]) * axes;
    if (!put_on_ground(group, anchor_of(group, range.group), center, axes)) return SPRITE_ABSENT;
    float unit = sqrt(abs(determinant(axes)));
    axes *= record.radius;
    quad = quad_around(extent.edges, center, axes);
    if (!all_finite(quad.x) || !all_finite(quad.y) || !all_finite(quad.w)) return SPRITE_INVALID;

    bool is_fine = (group.streams & STREAMS_MIXING_TINTS) != 0;
    vec4 tint = is_fine ? unpack_fine(group.fine_tints.at[slot]) : unpackUnorm4x8(group.tints.at[slot]);
    tint *= unpackUnorm4x8(group.tint);
    vec3 color = tint.rgb * (tint.a * group.opacity * record.strength);
    light.color = vec4(color, (color.r + color.g + color.b) / 3.0);
    light.to_own = vec4(inverse(axes));
    if (!(record.radius > 0.0 && light.color.a > 0.0 && unit > 0.0 && is_moderate(light.to_own))) return SPRITE_ABSENT;

    light.bounds = bounds_of(quad);
    light.shown = extent.shown;
    light.center = center;
    light.shape = (state & STATE_LIGHT_SPOT) != 0 ? cone_of(record) : extent.pivot;
    light.reach = greatest_stretch(axes) * extent.reach;
    light.height = pose.w + record.height * unit;
    light.size = max(record.size, 0.0) * unit;
    light.flags = state & STATES_OF_LIGHT | group.images.at[slot] & IMAGE_INDEX;
    return SPRITE_PRESENT;
}

#endif
