// From a draw index to its sprite, and from the sprite to its quad.
#ifndef SPRITE_GLSL
#define SPRITE_GLSL
#include "common/clip.glsl"
#include "common/glyph.glsl"
#include "common/group_ranges.glsl"
#include "common/placement.glsl"
#include "skeletons/state.glsl"

const uint SPRITE_ABSENT = 0;  // a hole, hidden, a light, or out of the camera's range
const uint SPRITE_INVALID = 1; // a non-finite value, or an unknown image, material or mesh
const uint SPRITE_PRESENT = 2;

GroupRange range_of(uint draw_index) {
    return range_of(pass.ranges, pass.range_count, draw_index);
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
    if (RICH && !is_in_range(group, at)) return false;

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
    if (RICH && ((pass.flags & PASS_SNAP) != 0 || body.in_pixels) && (is_upright(quad) || in_sun_plan())) {
        Corners pivot = to_view(group, anchor, body.position.xxxx, body.position.yyyy, body.height);
        vec2 shift = shift_of(group);
        // A shadow moves with its foot, by whole pixels, and so keeps its outline.
        bool only_pivot = is_glyph || in_sun_plan();
        quad.x = snapped(at.x, pivot.x[0] / pivot.w[0], shift.x, only_pivot, body.in_pixels);
        quad.y = snapped(at.y, pivot.y[0] / pivot.w[0], shift.y, only_pivot, body.in_pixels);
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
    if ((state & (STATE_ALIVE | STATE_HIDDEN | STATE_LIGHT)) != STATE_ALIVE) return SPRITE_ABSENT;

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
    if (needs_footprint(body)) make_footprint(body, body.x, body.y);
    bool is_wanted = true;
    if (in_sun_plan()) {
        is_wanted = casts_sun_shadow(group, state, body.height);
        // Shadows go by alpha alone, and one that is cut off at its foot hides nothing.
        state &= ~STATE_BLEND;
        if (lay_down(group, range.group, slot, state, body)) quad.image |= QUAD_NO_FIELD;
    }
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
    if (MESHES && (state & STATE_MESH) != 0) {
        MeshRecord mesh;
        look.valid = find_mesh(group, slot, mesh) && look.valid;
        quad.image = look.bits | QUAD_NO_FIELD;
        if (look.valid && mesh.skin != 0) mesh.bounds = figure_bounds(group, slot, mesh.skin);
        in_range = look.valid && place_box(group, placement_of(group, range.group, slot, state), mesh.bounds, quad);
        // The quad only bounds the mesh, so it must hide nothing.
        state &= ~(STATE_BLEND | STATE_CROP | STATE_TIGHT);
    }
    // These are filled in even for a sprite that is refused: a later stage may round differently from the cull,
    // and must then still find a whole quad.
    vec4 tint = unpackUnorm4x8(group.tints.at[slot]);
    quad.tint = packUnorm4x8((RICH ? inked(group, slot, state, tint) : tint) * unpackUnorm4x8(group.tint));
    quad.state_group = state & STATES_IN_QUAD | range.group << 16;
    quad.slot = slot;
    if (!(look.valid && body.finite && all_finite(quad.x) && all_finite(quad.y) && all_finite(quad.w)))
        return SPRITE_INVALID;
    if (!in_range || !is_wanted) return SPRITE_ABSENT;

    if (RICH && (group.flags & GROUP_CLIP) != 0) {
        uint side = side_of_clip(bounds_of(quad), clip_of(group, anchor), on_screen(group));
        if (side == CLIP_OUTSIDE && (pass.flags & PASS_CULL) != 0) return SPRITE_ABSENT;
        if (side != CLIP_INSIDE) quad.image |= QUAD_CLIPPED;
    }
    return SPRITE_PRESENT;
}

#endif
