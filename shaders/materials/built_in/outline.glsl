// Draws a line around what is opaque. Parameters: its colour; its width in texels, and whether it is only for
// selected sprites.
#ifndef MATERIALS_OUTLINE_GLSL
#define MATERIALS_OUTLINE_GLSL
#include "materials/inputs.glsl"

vec4 outline_material(Fragment f) {
    // The line goes around the image, and does not fill what an earlier material of a stack has cut out of it.
    float covered = max(f.color.a, shading.color.a);
    if (covered >= f.tint.a || param(1).y != 0.0 && !f.selected) return f.color;
    // Rings of eight samples, about a texel apart. Pixel art gets square rings, so that its line has whole texels.
    float width = param(1).x, rings = clamp(ceil(width), 1.0, 8.0), near = 0.0;
    for (int i = 0; i < int(rings) * 8 && near < 1.0; i++) {
        float ring = float(i / 8), angle = (float(i) + (f.nearest ? 0.0 : ring * 0.5)) * 0.78539816;
        vec2 direction = vec2(cos(angle), sin(angle));
        direction = f.nearest ? round(direction) : direction;
        near = max(near, image(f.uv + direction * (width - ring * width / rings) / f.size).a);
    }
    vec4 line = premultiplied(param(0)) * (near * (f.tint.a - covered));
    // A selection is a mark for the player, and must show at night too.
    if (param(1).y != 0.0) shading.unlit += line.rgb;
    return f.color + line;
}

#endif
