// Which point of the ground each pixel of a sprite takes its light from: the one that lies under it.
//
// In homogeneous pixels, that point is the pixel less its *drop* times a step up in the world, and the drop is its
// height over its w. `Surface::ground` holds the bits of:
// - for a foreshortened quad, how the drop changes with a pixel's x and y, and the drop at pixel (0, 0);
// - for any other, the drop of its pivot, the row of its foot, and `ImageRecord::map_textures`.
#ifndef SHADING_GROUND_GLSL
#define SHADING_GROUND_GLSL
#include "common/shading/surface.glsl"
#include "common/view.glsl"
#include "sun/roles.glsl"

// The foot of a sprite that lies flat, which no pixel is above.
const float NO_FOOT = -1e30;
// A foot on the edge between two rows of pixels takes the lower one, whichever way rounding fell.
const float FOOT_NUDGE = 1.0 / 64.0;

vec2 dropped(vec2 pixel, float drop) {
    vec3 under = vec3(pixel, 1.0) - drop * vec3(pass.view.to_x.z, pass.view.to_y.z, pass.view.to_w.z);
    return PROJECTIVE ? under.xy / max(under.z, 1e-6) : under.xy;
}

// What steps along the axes of a plane with this facing add to a homogeneous pixel.
mat2x3 plane_steps(uint facing) {
    View view = pass.view;
    if (facing == FACING_GROUND) return transpose(mat3x2(view.to_x.xy, view.to_y.xy, view.to_w.xy));
    return mat2x3(view.across.xyw, facing == FACING_UPRIGHT ? view.upright_down.xyw : view.down.xyw);
}

// The directions of those axes in the world.
mat2x3 plane_axes(uint facing) {
    if (facing == FACING_GROUND) return mat2x3(1.0);
    vec4 down = facing == FACING_UPRIGHT ? pass.view.world_upright_down : pass.view.world_down;
    return mat2x3(pass.view.world_across.xyz, down.xyz);
}

// The `FACING_` value of a surface that is lit.
uint lit_facing(Surface surface) {
    uint bits = surface.texture & SURFACE_LIT;
    return bits == LIT_GROUND ? FACING_GROUND : bits == LIT_CAMERA ? FACING_CAMERA : FACING_UPRIGHT;
}

// Marks the surface as lit if it is, and notes where its light comes from. The quad's `slot` must be its sprite's.
void set_up_ground(Quad quad, ImageRecord image, inout Surface surface) {
    surface.texture &= ~SURFACE_LIT;
    uint group_index = quad.state_group >> 16;
    GroupRecord group = pass.groups.at[group_index];
    // A screen target holds a picture that has been lit already.
    if ((group.flags & GROUP_LIT) == 0 || (image.texture & TEXTURE_SCREEN_TARGET) != 0) return;
    uint state = group.states.at[quad.slot];
    // What multiplies has been lit with the pixel behind it.
    if ((state & STATE_UNLIT) != 0 || (quad.state_group & STATE_BLEND) == BLEND_MULTIPLY) return;

    uint facing = (state & STATE_FACING) != 0 ? state & STATE_FACING : pass.facing;
    if ((state & STATE_IN_PIXELS) != 0) facing = FACING_CAMERA;
    surface.texture |= facing == FACING_GROUND ? LIT_GROUND : facing == FACING_CAMERA ? LIT_CAMERA : LIT_UPRIGHT;
    float own_height = group.poses.at[quad.slot].w, height = max(own_height, 0.0);
    if (SUN_SHADOWS) surface.texture &= ~SURFACE_SHADOWED;
    if (SUN_SHADOWS && takes_sun_shadows(group, group_index, state, own_height)) surface.texture |= SURFACE_SHADOWED;
    surface.ground = uvec3(floatBitsToUint(vec2(height, NO_FOOT)), IMAGE_MAPS ? image.map_textures : 0);
    if (facing == FACING_GROUND && !PROJECTIVE) return;

    bool on_figure = (group.streams & HAS_LINKS) != 0 && (state & STATE_ON_FIGURE) != 0;
    vec2 position = on_figure ? group.sort_positions.at[quad.slot].xy : group.positions.at[quad.slot];
    vec4 anchor = anchor_of(group, quad.state_group >> 16);
    Corners at = to_view(group, anchor, position.xxxx, position.yyyy, own_height);
    vec3 pivot = vec3(at.x[0], at.y[0], at.w[0]);
    if (PROJECTIVE && has(quad, QUAD_PROJECTIVE)) {
        // The inverse takes a pixel to its place in the plane, over its w.
        mat2x3 steps = plane_steps(facing), axes = plane_axes(facing);
        surface.ground = floatBitsToUint(vec3(axes[0].z, axes[1].z, height) * inverse(mat3(steps[0], steps[1], pivot)));
        return;
    }
    float drop = height / pivot.z;
    surface.ground.x = floatBitsToUint(drop);
    if (facing != FACING_GROUND) surface.ground.y = floatBitsToUint(dropped(pivot.xy / pivot.z, drop).y + FOOT_NUDGE);
}

// The pixel position of the ground under a pixel of a lit sprite. What a standing sprite shows below its foot is taken
// to lie on the ground, as the art of an isometric floor does.
vec2 ground_under(Surface surface, vec2 pixel) {
    vec3 ground = uintBitsToFloat(surface.ground);
    if (PROJECTIVE && (surface.details.x & QUAD_PROJECTIVE) != 0)
        return dropped(pixel, max(dot(ground, vec3(pixel, 1.0)), 0.0));
    vec2 under = dropped(pixel, ground.x);
    return vec2(under.x, max(under.y, ground.y));
}

#endif
