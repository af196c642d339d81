// Lights the sprite through the normal map in its first texture, or as a flat one without. Parameters: the ambient
// light; then for each light its colour, and either its position and radius, or the way to it and zero.
#ifndef MATERIALS_LIT_GLSL
#define MATERIALS_LIT_GLSL
#include "materials/api.glsl"

vec4 lit_material(Fragment f) {
    if (f.color.a == 0.0) return f.color;
    vec4 bump = map(0, f.uv);
    // The third part follows from the first two, so two-channel maps work too.
    vec2 tilt = bump.a > 0.0 ? (bump.rg / bump.a * 255.0 - 128.0) / 127.0 : vec2(0.0);
    vec3 normal = normalize(f.frame * vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0))));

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
