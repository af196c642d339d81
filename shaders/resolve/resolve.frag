#version 460
// Hands each pixel of a working image to the pass's target, which rounds it once.
#define ARGS ResolveArgs
#extension GL_EXT_samplerless_texture_functions : require
#include "common/args.glsl"

layout(set = 0, binding = 2) uniform texture2D working_images[2];

layout(location = 0) out vec4 color;

void main() {
    color = texelFetch(working_images[args.image], ivec2(gl_FragCoord.xy), 0);
}
