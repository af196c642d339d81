// What a sprite passes to its materials.
#ifndef MATERIALS_DATA_GLSL
#define MATERIALS_DATA_GLSL
#include "common/abi.glsl"
#include "common/numbers.glsl"

// The sprite's own data for a place of its stack, without any tween.
vec4 own_data(GroupRecord group, uint slot, uint place) {
    Ref_vec4 stream = group.data;
    if (place == 1) stream = group.data_1;
    if (place == 2) stream = group.data_2;
    if (place == 3) stream = group.data_3;
    uint bit = place < 2 ? (place == 0 ? HAS_DATA : HAS_DATA_1) : (place == 2 ? HAS_DATA_2 : HAS_DATA_3);
    return (group.streams & bit) != 0 ? stream.at[slot] : vec4(0.0);
}

// Whether any sprite of a group with these streams has tweened its data for this place.
bool has_data_tweens(uint streams, uint place) {
    uint bit = place < 2 ? (place == 0 ? HAS_DATA_TWEENS : HAS_DATA_TWEENS_1)
        : (place == 2 ? HAS_DATA_TWEENS_2 : HAS_DATA_TWEENS_3);
    return (streams & bit) != 0;
}

// The sprite's data for a place of its stack in this frame.
vec4 sprite_data(GroupRecord group, uint slot, uint place) {
    if (!has_data_tweens(group.streams, place)) return own_data(group, slot, place);
    return Ref_vec4(group.live_data).at[slot * STACK_PLACES + place];
}

vec4 finite_or_zero(vec4 data) {
    return all_finite(data) ? data : vec4(0.0);
}

#endif
