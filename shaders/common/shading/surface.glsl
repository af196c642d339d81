// All that shading needs to know of a quad, worked out once for its pixels.
#ifndef SHADING_SURFACE_GLSL
#define SHADING_SURFACE_GLSL
#include "common/features.glsl"

// A flag in `Surface::texture`: the sprite has the opaque blend.
const uint SURFACE_OPAQUE = 1u << 31;
// With LIT, two flags there that shading has no use for tell whether the sprite takes the light, and which way it faces.
const uint SURFACE_LIT = TEXTURE_TARGET | TEXTURE_SCREEN_TARGET;
const uint LIT_GROUND = TEXTURE_TARGET, LIT_CAMERA = TEXTURE_SCREEN_TARGET, LIT_UPRIGHT = SURFACE_LIT;
// With SUN_SHADOWS, a third tells that those fall on it.
const uint SURFACE_SHADOWED = TEXTURE_SHAPE;
// Flags in `Surface::details`, beside the quad's state bits and QUAD_ flags.
const uint SURFACE_DETAILED = 1u << 16;
const uint SURFACE_SCREEN = 1u << 17;
const uint SURFACE_MARGIN = 1u << 18;
const uint SURFACE_TRIANGLE = 1u << 19;

// Whether the blend is applied to the finished colour. Otherwise the tint and SURFACE_OPAQUE carry it.
const bool BLENDS_LATE = (FEATURES & FEATURES_BLENDING_LATE) != 0;

// These are named, because glslang writes invalid SPIR-V for such conditions in the size of an array.
const bool HAS_SLANT = (FEATURES & (FEATURE_PROJECTIVE | FEATURE_MATERIALS | FEATURE_MESHES)) != 0 && DETAILED;
const bool HAS_GROUND = (FEATURES & (FEATURE_LIT | FEATURE_SUN)) != 0;
// A triangle may have mip levels and still be plain.
const bool PLAIN_MIPS = MESHES && MIPS;
const bool VERTEX_COLORS = MESHES && CORNERS;

// A location of which the first component is taken.
#define REST_OF(number) number, component = 1

// Each field's location as a varying (the draw has 15), its type of at most 16 bytes, its name, and when it is used. Some mean one thing for
// a plain sprite and another for a detailed one, whose "points" are texels from the corner of what it covers.
#define PLAIN_FIELDS(FIELD) \
    /* Premultiplied. That of a plain sprite of an sRGB texture is in linear light. */ \
    FIELD(1, vec4, tint, true) \
    /* As in the image's record, with SURFACE_OPAQUE. */ \
    FIELD(2, uint, texture, true) \
    /* Where its light comes from, as `ground.glsl` tells; or with SUN_MASK, where its shadow starts. */ \
    FIELD(REST_OF(2), uvec3, ground, HAS_GROUND) \
    /* Plain: the outermost texel centres that may be read. Detailed: the part of the texture that is shown. */ \
    FIELD(3, vec4, rect, PARTS || DETAILED) \
    /* xy, plain: the uv at pixel (0, 0). xy, detailed: the pixel position of a corner. zw: the texture's size. */ \
    /* A plain triangle with mip levels has its finer level in z, and the share of the coarser one in w. */ \
    FIELD(4, vec4, start, true) \
    /* The columns of the matrix from pixels to uv if plain, or to points if detailed. */ \
    FIELD(5, vec4, per_pixel, true)
#define SURFACE_FIELDS(FIELD) \
    PLAIN_FIELDS(FIELD) \
    /* Flags, the image's index, its WRAP_ bits and its placement or clipping polygon, and the material's branch. */ \
    FIELD(6, uvec4, details, BLENDS_LATE) \
    /* The point at that corner, and how the divisor of a foreshortened quad changes with each pixel. */ \
    /* A plain triangle with mip levels has the `rect` of its coarser level here. */ \
    FIELD(7, vec4, slant, HAS_SLANT) \
    /* The size that it covers, and the offset of its tiles or the bits of its nine-slice borders. */ \
    FIELD(8, uvec4, extent, FILLS) \
    /* The corners' colours. A triangle has its dark colour last. */ \
    FIELD(9, uvec4, corners, CORNERS) \
    /* The columns of the matrix from pixels to the weights of a triangle's second and third corners. */ \
    FIELD(0, vec4, weights, VERTEX_COLORS) \
    FIELD(10, vec4, clip, CLIPS) \
    /* The bits of the material's data. With STACKS, this and the branch may hold a `MaterialStack` instead. */ \
    FIELD(11, uvec4, data, MATERIALS) \
    /* Where point (0, 0) is around the group's origin, and the clock. */ \
    FIELD(12, vec4, place, MATERIALS) \
    /* How that moves with a point's x, and with its y; each with the size that a material sees. */ \
    FIELD(13, vec4, across, MATERIALS) \
    FIELD(14, vec4, down, MATERIALS)

#define MEMBER(number, type, name, used) type name;
struct Surface {
    SURFACE_FIELDS(MEMBER)
};

// Whether the near plane cuts a pixel off a surface. `reach` is from `reach_of`.
bool is_too_near(Surface surface, vec2 pixel, float reach) {
    bool foreshortened = PROJECTIVE && (surface.details.x & QUAD_PROJECTIVE) != 0;
    return foreshortened && dot(surface.slant.zw, pixel - surface.start.xy) > reach;
}

#define BLANK(number, type, name, used) surface.name = type(0);
Surface blank_surface() {
    Surface surface;
    SURFACE_FIELDS(BLANK)
    return surface;
}

#endif
