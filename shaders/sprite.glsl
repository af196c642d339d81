// From a place to its sprite, and from the sprite to its quad. Needs `args.pass`.
#include "pass.glsl"
#include "shape.glsl"

const uint SPRITE_ABSENT = 0;  // a hole, or hidden
const uint SPRITE_INVALID = 1; // a non-finite value or an unknown image
const uint SPRITE_PRESENT = 2;

Span span_of(uint place) {
    uint low = 0;
    for (uint left = pass.span_count; left > 1; left -= left / 2) {
        if (pass.spans.at[low + left / 2].first <= place) low += left / 2;
    }
    return pass.spans.at[low];
}

// Tests the bits, because a driver may assume that floats are finite.
bool all_finite(vec4 v) {
    return all(notEqual(floatBitsToUint(v) & 0x7f800000u, uvec4(0x7f800000u)));
}

// Vulkan allows its own sine an error of 2^-11, which is pixels on a large sprite. This one is good to 1e-7, and
// exact at quarter turns, so that turned tiles still abut.
vec2 cos_sin(float angle) {
    precise float turns = angle * 0.63661977;
    precise float quarter = round(turns);
    precise float r = turns - quarter;
    r = abs(r) <= abs(quarter) * 2.4e-7 ? 0.0 : r * 1.57079633;
    precise float r2 = r * r;
    precise float s = r * fma(r2, fma(r2, fma(r2, -1.9515296e-4, 8.3321609e-3), -0.16666655), 1.0);
    precise float c = fma(r2, fma(r2, fma(r2, fma(r2, 2.4433157e-5, -1.3887316e-3), 4.1666646e-2), -0.5), 1.0);
    int q = int(clamp(quarter, -1e9, 1e9));
    vec2 v = (q & 1) != 0 ? vec2(-s, c) : vec2(c, s);
    return (q & 2) != 0 ? -v : v;
}

// Fills in the quad of the sprite at `place`, and returns one of the SPRITE_ values.
uint project(uint place, out Quad quad) {
    Span span = span_of(place);
    GroupRecord group = pass.groups.at[span.group];
    uint slot = place - span.first;
    if (slot >= group.len) return SPRITE_ABSENT;
    uint state = group.states.at[slot];
    if ((state & (STATE_ALIVE | STATE_HIDDEN)) != STATE_ALIVE) return SPRITE_ABSENT;

    uint id = group.images.at[slot];
    uint index = id & IMAGE_INDEX;
    if (index >= pass.image_count) return SPRITE_INVALID;
    ImageRecord image = pass.images.at[index];
    vec2 position = group.positions.at[slot];
    vec4 pose = group.poses.at[slot];
    vec2 size = image.rect.zw;
    vec2 pivot = (state & STATE_PIVOT) != 0 ? group.pivots.at[slot] : image.pivot;
    bool valid = image.id == id && all_finite(pose) && all_finite(vec4(position, pivot));
    if ((state & STATE_CROP) != 0) {
        vec4 crop = group.crops.at[slot];
        valid = valid && all_finite(crop);
        size = crop_rect(crop, size).zw;
    }
    if ((group.flags & GROUP_DEPTHS) != 0) valid = valid && all_finite(vec4(group.depths.at[slot]));

    // Each corner is found in the group's space first and then goes its own way, so that two sprites which share a
    // corner there share it on screen to the bit.
    vec2 flip = vec2((state & STATE_FLIP_X) != 0 ? -1.0 : 1.0, (state & STATE_FLIP_Y) != 0 ? -1.0 : 1.0);
    precise vec2 before = pivot * size;
    precise vec4 edges = vec4(-before, size - before) * (pose.xy * flip).xyxy;
    vec2 turn = cos_sin(pose.z);
    precise vec4 x = position.x + (turn.x * edges.xzxz - turn.y * edges.yyww);
    precise vec4 y = position.y + (turn.y * edges.xzxz + turn.x * edges.yyww);

    vec4 anchor = pass.anchors.at[span.anchor];
    precise vec4 world_x = (group.linear.x * x + group.linear.z * y + group.translation.x + anchor.x) + anchor.z;
    precise vec4 world_y = (group.linear.y * x + group.linear.w * y + group.translation.y + anchor.y) + anchor.w;
    vec4 view = pass.linear;
    precise vec4 screen_x = view.x * world_x + view.z * world_y + pass.size.x * 0.5;
    precise vec4 screen_y = view.y * world_x + view.w * world_y + (pass.size.y * 0.5 - pose.w * pass.lift);

    // The rasteriser's own grid of 1/256 pixel, so that later stages reason about the corners that it will see.
    quad.x = round(screen_x * 256.0) / 256.0;
    quad.y = round(screen_y * 256.0) / 256.0;
    valid = valid && all_finite(quad.x) && all_finite(quad.y);
    if ((pass.flags & PASS_SNAP) != 0 && is_upright(quad)) {
        quad.x = ceil(quad.x - 0.5);
        quad.y = ceil(quad.y - 0.5);
    }
    quad.w = vec4(1.0);
    quad.image = index;
    quad.tint = packUnorm4x8(unpackUnorm4x8(group.tints.at[slot]) * unpackUnorm4x8(group.tint));
    quad.state_group = state | span.group << 16;
    quad.slot = slot;
    return valid ? SPRITE_PRESENT : SPRITE_INVALID;
}
