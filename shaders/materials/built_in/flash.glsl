// Lays a colour over the sprite. Data: its red, green and blue, and how strongly.
#ifndef MATERIALS_FLASH_GLSL
#define MATERIALS_FLASH_GLSL
#include "materials/api.glsl"

vec4 flash_material(Fragment f) {
    return vec4(mix(f.color.rgb, f.data.rgb * f.color.a, clamp(f.data.a, 0.0, 1.0)), f.color.a);
}

#endif
