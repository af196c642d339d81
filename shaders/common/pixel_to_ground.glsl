// From the pass's pixels to the ground, in world units from the camera's centre.
#ifndef PIXEL_TO_GROUND_GLSL
#define PIXEL_TO_GROUND_GLSL
#include "common/pass.glsl"

// Both points are homogeneous. The result's `z` is positive below the horizon.
vec3 to_ground(vec3 pixel) {
    return vec3(dot(pass.view.ground_x.xyz, pixel), dot(pass.view.ground_y.xyz, pixel), dot(pass.view.ground_w.xyz, pixel));
}

// The point on the ground at a pixel position. False above the horizon.
bool find_ground(vec2 pixel, out vec2 ground) {
    vec3 at = to_ground(vec3(pixel, 1.0));
    ground = at.xy / at.z;
    return at.z > 0.0;
}

// The steps on the ground that one pixel right and one down take, at a point of it.
mat2 ground_per_pixel(vec2 ground) {
    mat2 steps = transpose(mat2(pass.view.ground_x.xy, pass.view.ground_y.xy)) - outerProduct(ground, pass.view.ground_w.xy);
    return steps * dot(pass.view.to_w.xyw, vec3(ground, 1.0));
}

#endif
