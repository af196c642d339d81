#version 460
// Puts each visible light on the ground, and empties the pages of the bins that those lights will use.
#define ARGS LightArgs
#include "common/workgroup.glsl"
#include "lights/bins.glsl"
#include "lights/light.glsl"

void main() {
    if (workgroup_index() * WORKGROUP >= light_count) return;
    uint threads = div_ceil(light_count, WORKGROUP) * WORKGROUP, words = div_ceil(light_count, PAGE_LIGHTS) * page_words();
    for (uint i = thread_index(); i < words; i += threads) args.bins.at[i] = 0;
    if (thread_index() >= light_count) return;
    PlacedLight light;
    Quad unused;
    place_light(args.draw_indices.at[thread_index()], light, unused);
    args.lights.at[thread_index()] = light;
}
