// The outline of a turned quad, for the fragment shader to test once occlusion has trimmed the quad to an upright
// rectangle, or one triangle stands for it. The rule is the rasteriser's own, as in `edges.glsl`, so the same pixels are drawn either way.
#ifndef OUTLINE_GLSL
#define OUTLINE_GLSL
#include "common/shape.glsl"

// Whether an outline can hold the quad. It keeps 16 bits of each coordinate in 1/256 pixel, which is enough for the
// differences between points less than 128 pixels apart.
bool fits_outline(Quad quad) {
    vec4 box = bounds_of(quad);
    return max(box.z - box.x, box.w - box.y) < 120.0;
}

// The corners in clockwise order, with x in each low half and y in each high one. No two are equal.
uvec4 outline_of(Quad quad) {
    uvec4 corners = uvec4(ivec4(quad.x * 256.0) & 0xffff | ivec4(quad.y * 256.0) << 16);
    return determinant(edges_of(quad)) > 0.0 ? corners.xywz : corners.xzwy;
}

bool in_outline(uvec4 outline, vec2 pixel) {
    ivec2 point = ivec2(pixel * 256.0);
    ivec4 x = point.x - ivec4(outline) << 16 >> 16, y = point.y - ivec4(outline >> 16) << 16 >> 16;
    ivec4 along_x = x - x.yzwx, along_y = y - y.yzwx;
    // A pixel centre on an edge is inside only if that is a left edge, which runs up, or a top one, which runs right.
    ivec4 is_top_or_left = ivec4(lessThan(along_y * 2 - sign(along_x), ivec4(0)));
    return all(greaterThan(along_x * y - along_y * x + is_top_or_left, ivec4(0)));
}

#endif
