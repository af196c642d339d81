// The shape of a quad, and of the part of its image that it shows.
#ifndef SHAPE_GLSL
#define SHAPE_GLSL

// The part of an image that a crop keeps: left, top, width and height in texels, from the image's own corner.
// Rounding to 1/256 texel makes a fraction such as 1/3 land on the texel edge that was meant.
vec4 crop_rect(vec4 crop, vec2 size) {
    vec4 edges = round(clamp(crop, 0.0, 1.0) * size.xyxy * 256.0) / 256.0;
    return vec4(edges.xy, max(edges.zw - edges.xy, 0.0));
}

// The part of its image that a sprite shows.
vec4 shown_rect(Ref_GroupRecord groups, uint state_group, uint slot, vec2 size) {
    if ((state_group & STATE_CROP) == 0) return vec4(0.0, 0.0, size);
    GroupRecord group = groups.at[state_group >> 16];
    return crop_rect(group.crops.at[slot], size);
}

// Left, top, right and bottom, in pixels.
vec4 bounds_of(Quad quad) {
    vec4 low = min(vec4(quad.x.xy, quad.y.xy), vec4(quad.x.zw, quad.y.zw));
    vec4 high = max(vec4(quad.x.xy, quad.y.xy), vec4(quad.x.zw, quad.y.zw));
    return vec4(min(low.xz, low.yw), max(high.xz, high.yw));
}

// Whether its edges run along the pixel grid.
bool is_upright(Quad quad) {
    return quad.x.xy == quad.x.zw && quad.y.xz == quad.y.yw || quad.x.xz == quad.x.yw && quad.y.xy == quad.y.zw;
}

// The image's top and left edges, in pixels.
mat2 edges_of(Quad quad) {
    return mat2(quad.x[1] - quad.x[0], quad.y[1] - quad.y[0], quad.x[2] - quad.x[0], quad.y[2] - quad.y[0]);
}

// From pixels to a space in which the quad is a rectangle of this size.
mat2 from_pixels(Quad quad, vec2 size) {
    mat2 edges = edges_of(quad);
    vec2 scale = size / determinant(edges);
    return mat2(vec2(edges[1].y, -edges[0].y) * scale, vec2(-edges[1].x, edges[0].x) * scale);
}

#endif
