#version 460
// Resolves a pass into an eight-bit target that builds on earlier frames.
#define ARGS SettleArgs
#include "common/settle.glsl"
#include "effects/picture.glsl"

layout(location = 0) out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    color = settled(texel_of(args.before, at), texel_of(args.after, at));
}
