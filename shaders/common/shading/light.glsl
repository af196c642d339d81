// What the pass's lighting does to a lit sprite's colour. It multiplies encoded values, as a tint does.
#ifndef SHADING_LIGHT_GLSL
#define SHADING_LIGHT_GLSL
#include "common/shading/ground.glsl"
#include "common/shading/maps.glsl"
#include "common/shading/normal.glsl"
#include "sun/shadow.glsl"

// A texel of the light map or of its plane of directions, whose index is the same for the whole pass.
vec4 light_texel(uint plane, ivec2 texel) {
    return texelFetch(sampler2D(textures[plane], linear), texel, 0);
}

// How far a normal map turns the normal away from that of the sprite's plane, in the world. The image's axes are found
// from how it lies on screen, which takes in every rotation, flip and bend.
vec3 normal_shift(Surface surface, vec2 pixel, MapSamples maps) {
    uint facing = lit_facing(surface);
    mat2x3 steps = plane_steps(facing);
    if (PROJECTIVE) steps -= outerProduct(vec3(pixel, 0.0), vec2(steps[0].z, steps[1].z));
    mat2 to_image = maps.per_pixel * mat2(steps);
    float turn = determinant(to_image);
    // A triangle whose uvs lie on one line has no axes.
    if (!(abs(turn) > 0.0)) return vec3(0.0);
    mat2x3 axes = plane_axes(facing) * inverse(to_image);
    mat3 frame = frame_from(axes[0], axes[1], determinant(maps.per_pixel) * pass.view.y_sign);
    return normal_from(maps.bump, frame) - frame[2];
}

// What such a shift multiplies the light from a *direction* of `LightingRecord` by: one, plus how much more the normal
// now faces the light. A flat map therefore changes nothing, and many lights give the sum of what each would.
float relief(vec3 shift, vec4 direction) {
    return max(1.0 + dot(shift, direction.xyz) / max(direction.w, 1e-4), 0.0);
}

// The light that falls on a pixel of a lit sprite.
vec3 light_on(Surface surface, vec2 pixel, MapSamples maps) {
    LightingRecord lighting = pass.lighting;
    vec3 distant = lighting.distant_color.rgb, near = vec3(0.0);
    ivec2 texel = ivec2(0);
    if (lighting.map != 0) {
        texel = clamp(ivec2(ground_under(surface, pixel)), ivec2(0), ivec2(lighting.map_size) - 1);
        near = light_texel(lighting.map, texel).rgb;
    }
    vec3 sun = SUN_SHADOWS ? lighting.sun_color.rgb : vec3(0.0);
    if (SUN_SHADOWS && (surface.texture & SURFACE_SHADOWED) != 0) sun *= 1.0 - sun_shadow_at(pixel);
    // Ambient light has no direction, so where there is no other, the normal does not matter.
    if (IMAGE_MAPS && maps.bump.a > 0.0 && distant + sun + near != vec3(0.0)) {
        vec3 shift = normal_shift(surface, pixel, maps);
        distant *= relief(shift, lighting.distant_direction);
        if (SUN_SHADOWS) sun *= relief(shift, lighting.sun_direction);
        if (lighting.directions != 0) near *= relief(shift, light_texel(lighting.directions, texel));
    }
    return lighting.ambient.rgb + (SUN_SHADOWS ? distant + sun : distant) + near;
}

// The red, green and blue of a premultiplied colour in that light.
vec3 lit_color(Surface surface, vec2 pixel, vec4 color, MapSamples maps) {
    vec3 light = light_on(surface, pixel, maps), lit = color.rgb * light;
    if (MATERIALS) lit += maps.unlit * (1.0 - light);
    if (IMAGE_MAPS) lit = max(lit, maps.emission);
    if (HALF_TARGET) return min(lit, BRIGHTEST);
    // A soft edge stops at white just as the inside does, or it would show as a bright fringe.
    bool is_additive = BLENDS_LATE ? (surface.details.x & STATE_BLEND) == BLEND_ADDITIVE : surface.tint.a == 0.0;
    return min(lit, max(color.rgb, is_additive ? 1.0 : color.a));
}

#endif
