#version 460
// Shows a pass's light map or its blockers' mask, in place of its picture.
#define ARGS LightViewArgs
#include "common/color.glsl"
#include "common/features.glsl"
#include "common/pixel_to_ground.glsl"
#include "shadows/mask.glsl"
#include "sun/shadow.glsl"

layout(location = 0) out vec4 color;

vec3 light_at(vec2 pixel) {
    LightingRecord lighting = pass.lighting;
    float sunny = pass.sun.mask != 0 ? 1.0 - sun_shadow_at(pixel) : 1.0;
    vec3 from_sky = lighting.ambient.rgb + lighting.distant_color.rgb + lighting.sun_color.rgb * sunny;
    if (lighting.map == 0) return from_sky;
    return from_sky + texelFetch(textures[lighting.map], ivec2(pixel), 0).rgb;
}

float blocker_at(vec2 pixel) {
    vec2 ground;
    if (args.has_shadows == 0 || !find_ground(pixel, ground)) return 0.0;
    load_shadows();
    vec2 point = to_texels(ground);
    for (uint i = 0; i < MASK_LEVELS; i++) {
        MaskLevel level = shadows.levels.at[i];
        if (all(lessThan(vec4(level.rect.xy, point), vec4(point, level.rect.zw))))
            return alpha_in(mask_at(level, floor((point - level.rect.xy) / level.scale)));
    }
    return 0.0;
}

void main() {
    vec2 pixel = gl_FragCoord.xy - args.origin;
    color = vec4(clamp(args.shown == SHOW_LIGHT_MAP ? light_at(pixel) : vec3(blocker_at(pixel)), 0.0, 1.0), 1.0);
    if (LINEAR_TARGET) color = to_linear(color);
}
