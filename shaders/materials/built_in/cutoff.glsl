// Makes each pixel wholly there or not at all. Parameter: the least alpha that is kept.
#ifndef MATERIALS_CUTOFF_GLSL
#define MATERIALS_CUTOFF_GLSL
#include "materials/api.glsl"

vec4 cutoff_material(Fragment f) {
    bool kept = f.color.a > 0.0 && f.color.a >= param(0).x * f.tint.a;
    return kept ? f.color * (f.tint.a / f.color.a) : vec4(0.0);
}

#endif
