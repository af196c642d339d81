// What a pass uses. Pipelines are specialised to leave out the rest: each value that the vertex shader hands on costs
// fill rate, and each branch costs registers.
#ifndef FEATURES_GLSL
#define FEATURES_GLSL
#include "common/abi.glsl"

layout(constant_id = 0) const uint FEATURES = 0;

// Sprites read different textures.
const bool MANY_TEXTURES = (FEATURES & FEATURE_MANY_TEXTURES) != 0;
// Some sprites show part of a texture, and must not read beyond it.
const bool PARTS = (FEATURES & FEATURE_PARTS) != 0;
// Some sprites are filtered by nearest texel.
const bool NEAREST = (FEATURES & FEATURE_NEAREST) != 0;
// Turned quads may be cut down even if their images have no clear border, as those of sheets seldom have.
const bool OUTLINES = PARTS;
// Some sprites multiply or screen.
const bool MODULATES = (FEATURES & FEATURE_MODULATES) != 0;
// The target blends in linear light.
const bool LINEAR_TARGET = (FEATURES & FEATURE_LINEAR_TARGET) != 0;
// The target holds floats, of 16 bits or 32. Only the tiled rasteriser, trails and lighting need to know.
const bool HALF_TARGET = (FEATURES & FEATURE_HALF_TARGET) != 0;
// The target has eight bits a channel, and builds on earlier frames. Only the tiled rasteriser needs to know.
const bool SETTLES = (FEATURES & FEATURE_SETTLES) != 0;
// Some colours may add up to more than white. Only the tiled rasteriser needs to know.
const bool OVERFLOWS = (FEATURES & FEATURES_OVERFLOWING) != 0;
// The camera has perspective.
const bool PROJECTIVE = (FEATURES & FEATURE_PROJECTIVE) != 0;
// Some groups have a clip.
const bool CLIPS = (FEATURES & FEATURE_CLIPS) != 0;
// Some sprites are nine-sliced or tiled.
const bool FILLS = (FEATURES & FEATURE_FILLS) != 0;
// Some sprites have a colour for each corner.
const bool CORNERS = (FEATURES & FEATURE_CORNERS) != 0;
// Some sprites are meshes.
const bool MESHES = (FEATURES & FEATURE_MESHES) != 0;
// Some meshes are clipped by polygons.
const bool MESH_CLIPS = (FEATURES & FEATURE_MESH_CLIPS) != 0;
// Some sprites have a material.
const bool MATERIALS = (FEATURES & FEATURE_MATERIALS) != 0;
// Some sprites may have several materials, or their group's.
const bool STACKS = (~FEATURES & (FEATURE_MATERIALS | FEATURE_STACKS)) == 0;
// The scene has the built-in shapes.
const bool SHAPES = (FEATURES & FEATURE_SHAPES) != 0;
// Some textures have mip levels.
const bool MIPS = (FEATURES & FEATURE_MIPS) != 0;
// Some textures are split or shared, or hold straight alpha or linear light.
const bool ODD_TEXTURES = (FEATURES & FEATURE_ODD_TEXTURES) != 0;
// Some textures are filtered and tinted in linear light.
const bool SRGB_TEXTURES = (FEATURES & SHADER_FEATURE_SRGB_TEXTURES) != 0;
// Some images are distance fields. They count as odd textures too.
const bool DISTANCES = (FEATURES & FEATURE_DISTANCES) != 0;
// Some glyphs have masters, from which they are drawn at any size but their own.
const bool MASTERS = (FEATURES & FEATURE_MASTERS) != 0;

// Some images were trimmed or scaled as they were packed.
const bool PACKED = (FEATURES & FEATURE_PACKED) != 0;
// Some sprites' tints are multiplied or mixed with another: a group's, a parent's, a particle's or a fade's.
const bool MIXED_TINTS = (FEATURES & FEATURE_MIXED_TINTS) != 0;
// Fragments are counted instead of coloured.
const bool OVERDRAW = (FEATURES & FEATURE_OVERDRAW) != 0;
// Selected sprites are hatched.
const bool HIGHLIGHT = (FEATURES & FEATURE_HIGHLIGHT) != 0;

// The pass has lighting.
const bool LIT = (FEATURES & FEATURE_LIT) != 0;
// It has, and some images have a normal map or an emission map.
const bool IMAGE_MAPS = (~FEATURES & (FEATURE_LIT | FEATURE_IMAGE_MAPS)) == 0;
// It has, and a directional light casts shadows.
const bool SUN_SHADOWS = (~FEATURES & (FEATURE_LIT | FEATURE_SUN)) == 0;
// The plan draws those shadows into a mask.
const bool SUN_MASK = (FEATURES & (FEATURE_LIT | FEATURE_SUN)) == FEATURE_SUN;

// Some groups are faded as one picture, or masked. Only the tiled rasteriser needs to know.
const bool LAYERS = (FEATURES & FEATURE_LAYERS) != 0;
// The tiled rasteriser composites one run of layers, for the indirect one to draw.
const bool RUN = (FEATURES & FEATURE_RUN) != 0;

// Some sprites need `shading/detail.glsl`. A shader that is never used with them may define ONLY_PLAIN, which spares the
// driver reading that code.
const bool DETAILED = (FEATURES & FEATURES_DETAILED) != 0;
// Some sprites are detailed or packed, or are placed otherwise than flat under a plain 2D camera. Kernels have two
// pipelines, with all of these features on and with none.
const bool RICH = (FEATURES & FEATURES_RICH) != 0;

#endif
