// A sprite's rectangle, before its group and the camera move it.
#ifndef BODY_GLSL
#define BODY_GLSL
#include "common/numbers.glsl"
#include "common/pass.glsl"
#include "common/shape.glsl"

struct Body {
    vec2 position;
    float height;
    vec4 x, y;   // its corners, from its pivot
    vec2 texels; // the texels that a material sees in each texel of the image
    uint facing; // one of the FACING_ values
    float below_pivot; // how far its bottom is below its image's own pivot, if that is too high to be a foot
    bool in_pixels;
    bool finite;
};

bool on_screen(GroupRecord group) {
    return RICH && (group.flags & GROUP_SCREEN) != 0;
}

// Where the group's origin lies from the camera's centre: a coarse (x, y), and the remainder.
vec4 anchor_of(GroupRecord group, uint index) {
    return pass.anchors.at[(group.flags & GROUP_ANCHORED) != 0 ? index + 1 : 0];
}

// Billboards take their group's scale, and not its rotation.
float billboard_scale(GroupRecord group) {
    return sqrt(abs(determinant(mat2(group.linear))));
}

// A nine-sliced or tiled sprite's extent, in the image's texels.
Extent extent_of(GroupRecord group, uint slot, ImageRecord image) {
    Extent extent = group.extents.at[slot];
    if (!PACKED) return extent;
    return Extent(extent.size / image.unit, extent.offset / image.unit, extent.velocity / image.unit, extent.wrap, 0);
}

// `margin` is how many texels it reaches past its image.
Body body_of(GroupRecord group, uint slot, uint state, vec4 pose, ImageRecord image, float margin) {
    Body body;
    body.position = group.positions.at[slot];
    body.height = pose.w;
    vec4 shown = vec4(0.0, 0.0, image.rect.zw);
    vec2 pivot = (state & STATE_PIVOT) != 0 ? group.pivots.at[slot] : image.pivot;
    body.finite = all_finite(pose) && all_finite(vec4(body.position, pivot));
    if ((state & STATE_CROP) != 0) {
        vec4 crop = group.crops.at[slot];
        body.finite = body.finite && all_finite(crop);
        shown = crop_rect(crop, shown.zw);
    }
    vec2 size = shown.zw;
    if (RICH && (state & (STATE_SLICED | STATE_TILED)) != 0) {
        Extent extent = extent_of(group, slot, image);
        body.finite = body.finite && all_finite(vec4(extent.size, extent.offset)) && all_finite(extent.velocity.xyxy);
        size = min(size.x, size.y) > 0.0 ? max(extent.size, 0.0) : vec2(0.0);
    }

    vec2 flip = vec2((state & STATE_FLIP_X) != 0 ? -1.0 : 1.0, (state & STATE_FLIP_Y) != 0 ? -1.0 : 1.0);
    body.facing = FACING_GROUND;
    if (RICH && !on_screen(group)) {
        flip.y *= pass.view.y_sign;
        body.facing = (state & STATE_FACING) != 0 ? state & STATE_FACING : pass.facing;
    }
    body.in_pixels = RICH && (state & STATE_IN_PIXELS) != 0;
    if (body.in_pixels) body.facing = FACING_CAMERA;
    float lower_part = (pose.y < 0.0) == ((state & STATE_FLIP_Y) != 0) ? 1.0 - pivot.y : pivot.y;
    bool hangs = lower_part >= 0.5 && (state & (STATE_PIVOT | STATE_MESH)) == 0;
    body.below_pivot = hangs ? lower_part * size.y * abs(pose.y) * (PACKED ? image.unit : 1.0) : 0.0;
    precise vec2 before = pivot * size;
    precise vec4 edges = vec4(-before, size - before);
    if (PACKED && (state & STATE_TIGHT) != 0) {
        vec4 part = stored_part(shown, image) - vec4(shown.xy, 0.0, 0.0);
        edges = vec4(part.xy, part.xy + part.zw) - before.xyxy;
    }
    body.texels = RICH && (image.texture & TEXTURE_SHAPE) != 0 ? max(abs(pose.xy), 1e-6) : vec2(1.0);
    if (RICH && min(size.x, size.y) > 0.0) edges += vec2(-margin, margin).xxyy / body.texels.xyxy;
    edges *= (pose.xy * flip * (PACKED ? image.unit : 1.0)).xyxy;
    vec2 turn = cos_sin(pose.z);
    precise vec4 x = turn.x * edges.xzxz - turn.y * edges.yyww;
    precise vec4 y = turn.y * edges.xzxz + turn.x * edges.yyww;
    body.x = x;
    body.y = y;
    if (RICH && (group.streams & HAS_LINKS) != 0) {
        vec4 parent = group.linears.at[slot];
        precise vec4 shaped_x = parent.x * x + parent.z * y, shaped_y = parent.y * x + parent.w * y;
        body.x = shaped_x;
        body.y = shaped_y;
        if ((state & STATE_ON_FIGURE) != 0 && body.facing != FACING_GROUND && !body.in_pixels) {
            // A billboard on a figure's bone lies in the figure's plane, and not on the ground beside it.
            vec2 figure = group.sort_positions.at[slot].xy;
            body.x += body.position.x - figure.x;
            body.y += body.position.y - figure.y;
            body.position = figure;
        }
    }
    return body;
}

#endif
