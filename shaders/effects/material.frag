#version 460
// Runs a material on each pixel of the picture, as on a sprite that fills the viewport and shows that picture.
#define ARGS MaterialEffectArgs
#include "materials/first.glsl"
#include "common/pixel_to_ground.glsl"
#include "materials/branches.glsl"

layout(location = 0) out vec4 color;

// The point of the ground that a pixel shows, in world units. Above the horizon it is the camera's centre.
vec3 ground_at(vec2 pixel) {
    vec2 ground;
    vec4 world_origin = pass.anchors.at[0];
    return vec3((find_ground(pixel, ground) ? ground : vec2(0.0)) - world_origin.zw - world_origin.xy, 0.0);
}

void main() {
    uint texture = args.source | (LINEAR_TARGET ? TEXTURE_LINEAR : 0);
    Source source = Source(texture, args.viewport, args.texture_size, 0, args.stored, 0.0);
    vec4 stored = min(texelFetch(sampler2D(textures[args.source], linear), ivec2(gl_FragCoord.xy), 0), 65000.0);
    vec4 before = LINEAR_TARGET ? to_srgb(stored) : stored;
    // Tiles without a wrap are clamped, so `image` goes on past the picture's edges.
    shading = Shading(source, mat2(1.0), STATE_TILED | args.material << QUAD_MATERIAL_SHIFT, 0, vec2(0.0), before,
                      vec3(0.0));
    vec2 pixel = gl_FragCoord.xy - args.viewport.xy, size = args.viewport.zw;
    mat3 frame = mat3(1.0, 0.0, 0.0, 0.0, -pass.view.y_sign, 0.0, 0.0, 0.0, 1.0);
    Fragment fragment = Fragment(before, vec4(1.0), pixel / size, uv_per_pixel(), size, pixel, ground_at(pixel), frame,
        args.data, seconds_into_hour(), false, false);
    vec4 after = drawable(run_material(MATERIAL.branch, fragment));
    // The way to sRGB and back is not exact, so a pixel that the material leaves alone does not take it.
    color = !LINEAR_TARGET ? after : after == before ? stored : to_linear(after);
}
