#version 460
// As `cull/cull.comp`, for lights.
#define ARGS CullArgs
#include "lights/light.glsl"

uint project_light(uint draw_index, out Quad quad) {
    PlacedLight unused;
    return place_light(draw_index, unused, quad);
}

#define PROJECT project_light
#include "cull/cull.glsl"
