// The record of a pass's shadows, for shaders whose push constants have a `shadow_record`.
#ifndef SHADOWS_RECORD_GLSL
#define SHADOWS_RECORD_GLSL
#include "common/args.glsl"
#include "common/numbers.glsl"

ShadowRecord shadows;

// A pass without shadows has no record, so each shader loads it itself. That is best done before any branch, where a
// software driver can do it for all lanes together.
void load_shadows() {
    shadows = args.shadow_record.at[0];
}

// From world units around the camera's centre to texels.
vec2 to_texels(vec2 ground) {
    return clamp((ground - shadows.origin) * shadows.per_unit, -MASK_RANGE, MASK_RANGE);
}

#endif
