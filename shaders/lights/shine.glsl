// What one light gives to one point on the ground.
#ifndef LIGHTS_SHINE_GLSL
#define LIGHTS_SHINE_GLSL
#include "common/pixel_to_ground.glsl"
#include "common/shading/sample.glsl"

// Some lights have the shape of an image.
const bool LIGHT_IMAGES = (FEATURES & SUM_IMAGES) != 0;
// Some lights cast shadows.
const bool LIGHT_SHADOWS = (FEATURES & SUM_SHADOWS) != 0;

// The colour of a light's image at a point of its own space.
vec3 image_at(PlacedLight light, vec2 own) {
    ImageRecord image = pass.images.at[light.flags & IMAGE_INDEX];
    vec2 farthest = max(light.shape, light.shown.zw - light.shape);
    float radius = max(farthest.x, farthest.y);
    vec2 at = own * radius + light.shape;
    if (any(lessThan(at, vec2(0.0))) || any(greaterThanEqual(at, light.shown.zw))) return vec3(0.0);
    Source source = Source(texture_of(image, pass.max_side), light.shown, image.texture_size, 0, stored_texels(image),
                           image.distance_range);
    // Under perspective, the mip level is that of the light's centre.
    return sample_image(source, at, mat2(light.to_own) * ground_per_pixel(light.center) * radius).rgb;
}

// The red, green and blue that a light adds at a point on the ground, and their mean.
vec4 light_at(PlacedLight light, vec2 ground) {
    vec2 own = mat2(light.to_own) * (ground - light.center);
    float square = dot(own, own), left = max(1.0 - square, 0.0), share = left * left;
    if ((light.flags & STATE_LIGHT_SPOT) != 0) {
        share *= smoothstep(0.0, 1.0, own.x * inversesqrt(max(square, 1e-20)) * light.shape.x + light.shape.y);
    }
    vec4 color = light.color * share;
    if (LIGHT_IMAGES && (light.flags & STATE_LIGHT_IMAGE) != 0) {
        color.rgb = light.color.rgb * image_at(light, own);
        color.a = (color.r + color.g + color.b) / 3.0;
    }
    return color;
}

#endif
