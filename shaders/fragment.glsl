// Colours a fragment from the FIELDS of its surface. It is premultiplied, so that one blend state serves alpha,
// additive and opaque sprites. Multiply and screen need DUAL-source blending, which is far slower.
#include "materials.glsl"
#include "abi.glsl"

layout(push_constant) uniform Push { DrawArgs args; };

#include "shade.glsl"

layout(location = 0) in vec2 corner_uv;
#define VARYING(number, type, name, used) layout(location = number) flat in type flat_##name;
FIELDS(VARYING)

layout(location = 0) out vec4 add;
#ifdef DUAL
layout(location = 0, index = 1) out vec4 keep;
#endif

void main() {
    Surface surface = blank_surface();
#define RECEIVE(number, type, name, used) if (used) surface.name = flat_##name;
    FIELDS(RECEIVE)
    Paint paint = shade(surface, gl_FragCoord.xy - args.origin, TRIMMABLE ? vec2(0.0) : corner_uv);
    add = paint.add;
#ifdef DUAL
    keep = paint.keep;
#endif
}
