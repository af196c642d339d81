// Colours a fragment from those fields of its surface that the shader names by defining FIELDS. The colour is
// premultiplied, so that one blend state serves alpha, additive and opaque sprites. Multiply and screen need
// dual-source blending, which is far slower; the shader asks for its second output by defining DUAL.
#ifndef DRAW_FRAGMENT_GLSL
#define DRAW_FRAGMENT_GLSL
#include "materials/first.glsl"
#include "common/outline.glsl"
#include "common/shading/shade.glsl"

layout(location = 15) flat in uvec4 outline;
#define VARYING(number, type, name, used) layout(location = number) flat in type flat_##name;
FIELDS(VARYING)

layout(location = 0) out vec4 add;
#ifdef DUAL
layout(location = 0, index = 1) out vec4 keep;
#endif

// Reads what each lit pixel needs of the pass's record from the push constants instead.
void take_pushed_lighting() {
    pass.lighting.map = args.light_planes & 0xffff;
    pass.lighting.directions = args.light_planes >> 16;
    pass.lighting.ambient = args.ambient;
    pass.lighting.distant_color = args.distant_color;
    pass.lighting.distant_direction = args.distant_direction;
    pass.lighting.map_size = args.light_map_size;
    pass.view.to_x.z = args.rise.x;
    pass.view.to_y.z = args.rise.y;
}

void main() {
    if (LIT) take_pushed_lighting();
    Surface surface = blank_surface();
#define RECEIVE(number, type, name, used) if (used) surface.name = flat_##name;
    FIELDS(RECEIVE)
    Paint paint = shade(surface, gl_FragCoord.xy - args.origin);
    if (OUTLINES && outline.x != outline.y && !in_outline(outline, gl_FragCoord.xy - args.origin)) {
        paint = Paint(vec4(0.0), vec4(1.0));
    }
    add = paint.add;
#ifdef DUAL
    keep = paint.keep;
#endif
}

#endif
