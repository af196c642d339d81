// From a group's space to the camera's pixels.
#ifndef VIEW_GLSL
#define VIEW_GLSL
#include "common/body.glsl"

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

// The group's translation, in pixels.
vec2 shift_of(GroupRecord group) {
    if (on_screen(group)) return group.translation * pass.view.hud_zoom;
    return vec2(dot(pass.view.to_x.xy, group.translation), dot(pass.view.to_y.xy, group.translation));
}

// Whether any of a quad may lie within the camera's range of depths.
bool is_in_range(GroupRecord group, Corners at) {
    if (all(lessThan(at.z, vec4(0.0))) || all(greaterThan(at.z, at.w))) return false;
    return on_screen(group) || !all(lessThan(at.w, vec4(pass.view.near)));
}

#endif
