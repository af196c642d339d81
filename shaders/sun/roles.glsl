// Which sprites cast the sun's shadows, and which those fall on.
#ifndef SUN_ROLES_GLSL
#define SUN_ROLES_GLSL
#include "common/pass.glsl"
#include "shadows/opaque.glsl"

// Whether a sprite rises from the ground into the sun, by its own settings and its group's.
bool rises_into_sun(GroupRecord group, uint state, float height) {
    uint facing = state & STATE_FACING;
    bool stands = facing == FACING_CAMERA || facing == FACING_UPRIGHT;
    return (group.flags & (stands ? GROUP_SUN_STANDING : GROUP_SUN_ALL)) != 0 && (state & STATE_NO_SUN_SHADOW) == 0
        && (facing != FACING_GROUND || height > 0.0);
}

bool casts_sun_shadow(GroupRecord group, uint state, float height) {
    return rises_into_sun(group, state, height) && stops_light(state);
}

// The shadows lie on the ground, so they miss what rises from it or floats, and groups in front of all casters, such as
// roofs.
bool takes_sun_shadows(GroupRecord group, uint group_index, uint state, float height) {
    uvec2 own = pass.group_orders.at[group_index], last = pass.sun.last_casters;
    bool is_overhead = own.x > last.x || own.x == last.x && own.y > last.y;
    bool floats = height > 0.0 || (state & STATE_IN_PIXELS) != 0;
    return pass.sun.mask != 0 && !is_overhead && !floats && !rises_into_sun(group, state, height);
}

#endif
