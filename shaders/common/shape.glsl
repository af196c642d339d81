// The shape of a quad, and of the part of its image that it shows.
#ifndef SHAPE_GLSL
#define SHAPE_GLSL
#include "common/features.glsl"

vec2 unpack_pair(uint bits) {
    return vec2(bits & 0xffff, bits >> 16);
}

// The part of an image that a crop keeps: left, top, width and height in texels, from the image's own corner.
// Rounding to 1/256 texel makes a fraction such as 1/3 land on the texel edge that was meant.
vec4 crop_rect(vec4 crop, vec2 size) {
    vec4 edges = round(clamp(crop, 0.0, 1.0) * size.xyxy * 256.0) / 256.0;
    return vec4(edges.xy, max(edges.zw - edges.xy, 0.0));
}

// The left, top, right and bottom of what is stored of an image, from its own corner.
vec4 stored_edges(ImageRecord image) {
    return vec4(unpack_pair(image.trim.x), image.rect.zw - unpack_pair(image.trim.y));
}

// The part of a rectangle of the image that is stored.
vec4 stored_part(vec4 rect, ImageRecord image) {
    vec4 stored = stored_edges(image), edges = clamp(vec4(rect.xy, rect.xy + rect.zw), stored.xyxy, stored.zwzw);
    return vec4(edges.xy, edges.zw - edges.xy);
}

// The part of its image that a quad shows.
vec4 shown_rect(Ref_GroupRecord groups, uint state_group, uint slot, ImageRecord image) {
    vec4 rect = vec4(0.0, 0.0, image.rect.zw);
    if ((state_group & STATE_CROP) != 0) {
        GroupRecord group = groups.at[state_group >> 16];
        rect = crop_rect(group.crops.at[slot], rect.zw);
    }
    return PACKED && (state_group & STATE_TIGHT) != 0 ? stored_part(rect, image) : rect;
}

bool has(Quad quad, uint flags) {
    return RICH && (quad.image & flags) != 0;
}

// Whether a piece is a mesh's triangle. Its `tint` is then its index in the triangle table.
bool is_triangle(Quad piece) {
    return MESHES && (piece.slot & SLOT_TRIANGLE) != 0;
}

// Left, top, right and bottom, in pixels.
vec4 bounds_of(Quad quad) {
    if (has(quad, QUAD_PROJECTIVE)) {
        if (any(lessThanEqual(quad.w, vec4(0.0)))) return vec4(-1e9, -1e9, 1e9, 1e9);
        quad.x = clamp(quad.x / quad.w, -1e9, 1e9);
        quad.y = clamp(quad.y / quad.w, -1e9, 1e9);
    }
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

// `ImageRecord::texture`, with the flag that depends on the device.
uint texture_of(ImageRecord image, float max_side) {
    bool split = ODD_TEXTURES && max(image.texture_size.x, image.texture_size.y) > max_side;
    return image.texture | (split ? TEXTURE_SPLIT : 0);
}

// Whether a texture's samples are linear light with straight alpha. Without SRGB_TEXTURES, only their alpha is right.
bool is_srgb(uint texture) {
    return (texture & TEXTURE_SRGB) == TEXTURE_SRGB;
}

// Whether the quad needs more than one sample of its image, times a tint.
bool is_detailed(Quad quad, uint texture) {
    const uint TEXTURES = TEXTURE_DISC | TEXTURE_LINE | TEXTURE_LINEAR | TEXTURE_STRAIGHT | TEXTURE_SHARED
        | TEXTURE_TOP_LEVEL | TEXTURE_SPLIT | TEXTURE_DISTANCES;
    uint details = quad.image & ~IMAGE_INDEX | quad.state_group & (STATE_SLICED | STATE_TILED | STATE_CORNERS);
    if (is_srgb(texture)) texture &= ~TEXTURE_SRGB;
    return DETAILED && (details | texture & TEXTURES) != 0;
}

uint top_level(uint texture) {
    return MIPS ? (texture & TEXTURE_TOP_LEVEL) >> findLSB(TEXTURE_TOP_LEVEL) : 0;
}

// The mip level for this many texels a pixel, before it is kept to the image's.
float level_of(mat2 texels_per_pixel) {
    vec2 squares = vec2(dot(texels_per_pixel[0], texels_per_pixel[0]), dot(texels_per_pixel[1], texels_per_pixel[1]));
    return 0.5 * log2(max(max(squares.x, squares.y), 0.25));
}

// Levels this near to a whole one count as that, so that rounding never blurs an image drawn at its own size.
const float LEVEL_SLACK = 1.0 / 64.0;

// The mip level that a texture is sampled at. Its fraction is the share of the next coarser one.
float sampled_level(uint texture, mat2 texels_per_pixel) {
    uint top = top_level(texture);
    float level = top == 0 ? 0.0 : clamp(level_of(texels_per_pixel), 0.0, float(int(top)));
    return abs(level - round(level)) < LEVEL_SLACK ? round(level) : level;
}

// The first and last column and row of texels that a rectangle touches, which is given as left, top, width and height.
vec4 texels_within(vec4 rect) {
    const float ROUNDING = 1.0 / 512.0;
    vec2 first = floor(rect.xy + ROUNDING);
    return vec4(first, max(ceil(rect.xy + rect.zw - ROUNDING), first + 1.0) - 1.0);
}

vec2 level_size(vec2 size, uint level) {
    // This multiplies by a power of two, since lavapipe is slow to convert between floats and unsigned integers.
    return max(floor(size * uintBitsToFloat(127 - level << 23)), 1.0);
}

#endif
