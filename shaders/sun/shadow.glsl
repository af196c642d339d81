// Draws the mask of sun shadows, and reads it.
#ifndef SUN_SHADOW_GLSL
#define SUN_SHADOW_GLSL
#include "common/shading/surface.glsl"
#include "common/textures.glsl"
#include "common/view.glsl"
#include "sun/caster.glsl"

// Readies a caster's surface for the mask. Its `ground` is the line past which its shadow is cut off, since what it
// shows below its foot would throw that towards the sun. The line is a pixel late, so that it spares a mere edge.
void set_up_caster(Quad quad, ImageRecord image, inout Surface surface) {
    GroupRecord group = pass.groups.at[quad.state_group >> 16];
    surface.tint *= group.opacity;
    surface.ground = floatBitsToUint(vec3(0.0, 0.0, 1.0));
    uint state = group.states.at[quad.slot];
    if ((state & STATE_FACING) == FACING_GROUND || !has(quad, QUAD_NO_FIELD) && (state & STATE_MESH) == 0) return;

    Body body = body_of(group, quad.slot, state, group.poses.at[quad.slot], image, 0.0);
    step_to_foot(group, quad.state_group >> 16, quad.slot, body);
    Corners at = to_view(group, anchor_of(group, quad.state_group >> 16), body.position.xxxx, body.position.yyyy, body.height);
    mat2x3 to_pixels = transpose(mat3x2(pass.view.to_x.xy, pass.view.to_y.xy, pass.view.to_w.xy));
    vec3 up = to_pixels * pass.sun.down * -pass.view.y_sign;
    vec3 line = cross(vec3(at.x[0], at.y[0], at.w[0]) - up * body.height, to_pixels * across_of(body));
    line *= sign(dot(line, up)) / max(length(line.xy), 1e-20);
    surface.ground = floatBitsToUint(line + vec3(0.0, 0.0, 1.0));
}

bool is_below_foot(Surface surface, vec2 pixel) {
    return dot(uintBitsToFloat(surface.ground), vec3(pixel, 1.0)) < 0.0;
}

float sun_mask_at(vec2 uv) {
    return textureLod(sampler2D(textures[pass.sun.mask], linear), uv, 0.0).a;
}

// How much of the sun the casters keep from the ground at a pixel.
float sun_shadow_at(vec2 pixel) {
    SunRecord sun = pass.sun;
    vec2 uv = (pixel + float(SUN_MASK_BORDER)) * sun.mask_texel;
    if (sun.is_soft == 0) return sun_mask_at(uv);
    // These four samples weigh the nine texels around the pixel equally.
    vec2 apart = sun.mask_texel * (2.0 / 3.0), crossed = vec2(apart.x, -apart.y);
    return 0.25 * (sun_mask_at(uv - apart) + sun_mask_at(uv + apart)
        + sun_mask_at(uv - crossed) + sun_mask_at(uv + crossed));
}

#endif
