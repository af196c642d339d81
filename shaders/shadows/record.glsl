// The record of a pass's shadows, for shaders whose push constants have a `shadow_record`.
#ifndef SHADOWS_RECORD_GLSL
#define SHADOWS_RECORD_GLSL
#include "common/args.glsl"
#include "common/numbers.glsl"

// As with the pass's record, it is loaded whole. That happens where it is used, since a pass without shadows has none.
ShadowRecord load_shadow_record() {
    return args.shadow_record.at[0];
}
#define shadows load_shadow_record()

// From world units around the camera's centre to texels.
vec2 to_texels(vec2 ground) {
    return clamp((ground - shadows.origin) * shadows.per_unit, -MASK_RANGE, MASK_RANGE);
}

#endif
