// From a draw index to its sprite, and from the sprite to its quad.
#ifndef SPRITE_GLSL
#define SPRITE_GLSL
#include "common/body.glsl"
#include "common/clip.glsl"
#include "common/glyph.glsl"
#include "common/group_ranges.glsl"

const uint SPRITE_ABSENT = 0;  // a hole, hidden, or out of the camera's range
const uint SPRITE_INVALID = 1; // a non-finite value, or an unknown image or material
const uint SPRITE_PRESENT = 2;

GroupRange range_of(uint draw_index) {
    return range_of(pass.ranges, pass.range_count, draw_index);
}

// Four corners in pixels times `w`, and their depths.
struct Corners {
    vec4 x, y, z, w;
};

vec4 along(vec4 row, vec4 x, vec4 y, float height) {
    precise vec4 sum = row.x * x + row.y * y + (row.z * height + row.w);
    return sum;
}

// Each point is found in the group's space first and then goes its own way, so that two sprites which share a corner
// there share it on screen to the bit.
Corners to_view(GroupRecord group, vec4 anchor, vec4 x, vec4 y, float height) {
    precise vec4 world_x = (group.linear.x * x + group.linear.z * y + group.translation.x + anchor.x) + anchor.z;
    precise vec4 world_y = (group.linear.y * x + group.linear.w * y + group.translation.y + anchor.y) + anchor.w;
    if (on_screen(group)) {
        return Corners(world_x * pass.view.hud_zoom, (world_y - height) * pass.view.hud_zoom, vec4(0.5), vec4(1.0));
    }
    return Corners(along(pass.view.to_x, world_x, world_y, height), along(pass.view.to_y, world_x, world_y, height),
                   along(pass.view.to_z, world_x, world_y, height), along(pass.view.to_w, world_x, world_y, height));
}

// The rasteriser's own grid of 1/256 pixel, so that later stages reason about the corners that it will see.
vec4 to_grid(vec4 pixels) {
    return round(pixels * 256.0) / 256.0;
}

// Puts one axis of an upright quad on whole pixels. A whole number of pixels keeps its size and moves with its pivot,
// by the rule that the camera moves by, so that a sprite which the camera follows stands still. Other sizes round each
// edge, so that tiles still meet. `shift` is the group's translation, which moves by whole pixels itself.
// The glyphs of a text share their pivot and must keep their places around it, so of those only the pivot is rounded.
vec4 snapped(vec4 corners, float pivot, float shift, bool is_glyph, bool in_pixels) {
    shift = ceil(to_grid(vec4(shift)).x - 0.5) - shift;
    vec4 offsets = to_grid(corners - pivot);
    bool is_whole = fract(offsets[3] - offsets[0]) == 0.0;
    if (!is_whole && !is_glyph && !in_pixels) return ceil(to_grid(corners + shift) - 0.5);
    return ceil(to_grid(vec4(pivot + shift)) - 0.5) + (is_whole && !is_glyph ? floor(offsets + 0.5) : offsets);
}

// `widen` moves a corner along each edge by at most this many pixels, however sharp the corner is.
const float MOST_WIDENING = 16.0;
// Snapping and widening together move a corner by less than this many pixels.
const float CORNER_SLACK = 2.0 + 2.0 * MOST_WIDENING;

// Moves each edge out by half a pixel, to make room for a smooth one.
void widen(inout Quad quad) {
    mat2 edges = edges_of(quad);
    float twice_area = 2.0 * abs(determinant(edges));
    if (twice_area < 1e-6) return;
    twice_area = max(twice_area, length(edges[0]) * length(edges[1]) / MOST_WIDENING);
    vec2 across = edges[0] * (length(edges[1]) / twice_area), down = edges[1] * (length(edges[0]) / twice_area);
    const vec4 RIGHT = vec4(-1.0, 1.0, -1.0, 1.0), BOTTOM = vec4(-1.0, -1.0, 1.0, 1.0);
    quad.x = to_grid(quad.x + RIGHT * across.x + BOTTOM * down.x);
    quad.y = to_grid(quad.y + RIGHT * across.y + BOTTOM * down.y);
}

// Fills in the quad's corners. False if the camera's range leaves nothing of it.
bool place_corners(GroupRecord group, vec4 anchor, Body body, bool widened, bool is_glyph, inout Quad quad) {
    bool lies = body.facing == FACING_GROUND;
    precise vec4 x = body.position.x + (lies ? body.x : vec4(0.0));
    precise vec4 y = body.position.y + (lies ? body.y : vec4(0.0));
    precise Corners at = to_view(group, anchor, x, y, body.height);
    if (body.in_pixels) {
        at.x += body.x * pass.view.hud_zoom * at.w;
        at.y += body.y * pass.view.hud_zoom * at.w * (on_screen(group) ? 1.0 : pass.view.y_sign);
    } else if (!lies) {
        vec4 across = pass.view.across * billboard_scale(group);
        vec4 down = (body.facing == FACING_UPRIGHT ? pass.view.upright_down : pass.view.down) * billboard_scale(group);
        at.x += across.x * body.x + down.x * body.y;
        at.y += across.y * body.x + down.y * body.y;
        at.z += across.z * body.x + down.z * body.y;
        at.w += across.w * body.x + down.w * body.y;
    }
    quad.x = at.x;
    quad.y = at.y;
    quad.w = RICH ? at.w : vec4(1.0);
    if (RICH && (all(lessThan(at.z, vec4(0.0))) || all(greaterThan(at.z, at.w)))) return false;
    if (RICH && !on_screen(group) && all(lessThan(at.w, vec4(pass.view.near)))) return false;

    if (RICH && (pass.flags & PASS_PERSPECTIVE) != 0 && !on_screen(group)) {
        if (body.facing != FACING_CAMERA) {
            quad.image |= QUAD_PROJECTIVE;
            return true;
        }
        at.x /= at.w;
        at.y /= at.w;
        quad.w = vec4(1.0);
    }
    quad.x = to_grid(at.x);
    quad.y = to_grid(at.y);
    if (RICH && ((pass.flags & PASS_SNAP) != 0 || body.in_pixels) && is_upright(quad)) {
        Corners pivot = to_view(group, anchor, body.position.xxxx, body.position.yyyy, body.height);
        vec2 shift = group.translation;
        if (on_screen(group)) shift *= pass.view.hud_zoom;
        else shift = vec2(dot(pass.view.to_x.xy, shift), dot(pass.view.to_y.xy, shift));
        quad.x = snapped(at.x, pivot.x[0] / pivot.w[0], shift.x, is_glyph, body.in_pixels);
        quad.y = snapped(at.y, pivot.y[0] / pivot.w[0], shift.y, is_glyph, body.in_pixels);
    }
    if (widened) widen(quad);
    return true;
}

// A sprite's entries in the image and material tables.
struct Look {
    ImageRecord image;
    float margin; // the greatest of its materials'
    uint bits;    // as in `Quad::image`
    bool valid;   // whether the entries are still the sprite's, and its depth and data are finite
};

// Looks up a sprite that shows the image `id`. False if an index lies outside its table.
bool find_look(GroupRecord group, uint slot, uint state, uint id, out Look look) {
    look.bits = id & IMAGE_INDEX;
    if (look.bits >= pass.image_count) return false;
    look.image = pass.images.at[look.bits];
    look.valid = look.image.id == id;
    if ((group.streams & HAS_DEPTHS) != 0) look.valid = look.valid && all_finite(vec4(group.depths.at[slot]));

    look.margin = 0.0;
    if (!RICH) return true;
    // The ids of the sprite's material and then of its group's, with no gap for one that is missing.
    uint ids = group.material & 0xffff;
    if ((state & STATE_MATERIAL) != 0) ids = ids << 16 | group.materials.at[slot];
    if (ids != 0 && (group.streams & HAS_DATA) != 0) look.valid = look.valid && all_finite(group.data.at[slot]);
    if (ids != 0) look.bits |= QUAD_MATERIAL | (ids & 255) << QUAD_MATERIAL_SHIFT;
    bool selected = (state & STATE_SELECTED) != 0;
    for (; ids != 0; ids >>= 16) {
        if ((ids & 255) >= pass.material_count) return false;
        MaterialRecord material = pass.materials.at[ids & 255];
        look.valid = look.valid && material.id == (ids & 0xffff) && look.image.ordinal < material.matched_ordinals;
        look.margin = max(look.margin, selected ? material.margins.y : material.margins.x);
        bool keeps_alpha = (material.flags & (selected ? MATERIAL_KEEPS_ALPHA : MATERIAL_KEEPS_UNSELECTED_ALPHA)) != 0;
        if (!keeps_alpha || look.margin != 0.0) look.bits |= QUAD_NO_FIELD;
    }
    return true;
}

// Fills in the quad of the sprite at `draw_index`, and returns one of the SPRITE_ values.
uint project(uint draw_index, out Quad quad) {
    GroupRange range = range_of(draw_index);
    GroupRecord group = pass.groups.at[range.group];
    uint slot = draw_index - range.first;
    if (slot >= group.len) return SPRITE_ABSENT;
    uint state = group.states.at[slot];
    if ((state & (STATE_ALIVE | STATE_HIDDEN)) != STATE_ALIVE) return SPRITE_ABSENT;

    Look look;
    if (!find_look(group, slot, state, group.images.at[slot], look)) return SPRITE_INVALID;
    ImageRecord image = look.image;
    quad.image = look.bits;
    if (RICH && (state & (STATE_SLICED | STATE_TILED)) != 0) quad.image |= QUAD_NO_FIELD;
    if (RICH && (state & STATE_CORNERS) != 0 && group.corners.at[slot] >> 24 != uvec4(255)) quad.image |= QUAD_NO_FIELD;

#ifndef WHOLE_IMAGES
    // Trimmed margins are left out unless something may colour them, or depends on where the edges are.
    const uint NEED_MARGINS = STATE_SLICED | STATE_TILED | STATE_CORNERS;
    if (PACKED && (state & NEED_MARGINS) == 0 && (state & STATE_BLEND) != BLEND_OPAQUE && (pass.flags & PASS_SNAP) == 0
        && !has(quad, QUAD_MATERIAL) && image.trim != uvec2(0))
        state |= STATE_TIGHT;
#endif
    Body body = body_of(group, slot, state, group.poses.at[slot], image, look.margin);
    vec4 anchor = anchor_of(group, range.group);
    bool widened = RICH && (image.texture & (TEXTURE_DISC | TEXTURE_LINE)) != 0 && look.margin == 0.0;
    bool is_glyph = RICH && has_master(image, state);
    bool in_range = place_corners(group, anchor, body, widened, is_glyph, quad);
    if (is_glyph && !is_life_size(quad, image.rect.zw)) {
        quad.image |= QUAD_NO_FIELD;
        if (look.margin == 0.0 && !has(quad, QUAD_PROJECTIVE)) {
            add_border(quad, image.rect.zw);
            quad.x = to_grid(quad.x);
            quad.y = to_grid(quad.y);
        }
    }
    // These are filled in even for a sprite that is refused: a later stage may round differently from the cull,
    // and must then still find a whole quad.
    vec4 tint = unpackUnorm4x8(group.tints.at[slot]);
    quad.tint = packUnorm4x8((RICH ? inked(group, slot, state, tint) : tint) * unpackUnorm4x8(group.tint));
    quad.state_group = state & STATES_IN_QUAD | range.group << 16;
    quad.slot = slot;
    if (!(look.valid && body.finite && all_finite(quad.x) && all_finite(quad.y) && all_finite(quad.w)))
        return SPRITE_INVALID;
    if (!in_range) return SPRITE_ABSENT;

    if (RICH && (group.flags & GROUP_CLIP) != 0) {
        uint side = side_of_clip(bounds_of(quad), clip_of(group, anchor), on_screen(group));
        if (side == CLIP_OUTSIDE && (pass.flags & PASS_CULL) != 0) return SPRITE_ABSENT;
        if (side != CLIP_INSIDE) quad.image |= QUAD_CLIPPED;
    }
    return SPRITE_PRESENT;
}

#endif
