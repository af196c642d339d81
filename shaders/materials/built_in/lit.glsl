// Lights the sprite through the normal map in its first texture, or as a flat one without. Parameters: the ambient
// light; then for each light its colour, and either its position and radius, or the way to it and zero.
#ifndef MATERIALS_LIT_GLSL
#define MATERIALS_LIT_GLSL
#include "common/shading/normal.glsl"
#include "materials/api.glsl"

vec4 lit_material(Fragment f) {
    if (f.color.a == 0.0) return f.color;
    vec3 normal = normal_from(map(0, f.uv), f.frame);

    vec3 light = param(0).rgb;
    for (int i = 1, end = param_count(); i + 1 < end; i += 2) {
        vec4 place = param(i + 1);
        vec3 way = place.xyz;
        float strength = 1.0;
        if (place.w > 0.0) {
            way -= f.position;
            strength = max(1.0 - dot(way, way) / (place.w * place.w), 0.0);
        }
        float facing = dot(normal, way) * inversesqrt(max(dot(way, way), 1e-12));
        if (strength > 0.0 && facing > 0.0) light += param(i).rgb * (strength * strength * facing);
    }
    return vec4(f.color.rgb * light, f.color.a);
}

#endif
