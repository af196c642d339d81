// The texture table, and its one sampler.
#ifndef TEXTURES_GLSL
#define TEXTURES_GLSL
#extension GL_EXT_nonuniform_qualifier : require

// How many entries the table has on this device. An array without a size would need `runtimeDescriptorArray`, which wgpu
// never enables.
layout(constant_id = 2) const uint TEXTURE_ENTRIES = 1;

layout(set = 0, binding = 0) uniform sampler linear;
layout(set = 0, binding = 1) uniform texture2D textures[TEXTURE_ENTRIES];
// The same descriptors, for the textures that are split.
layout(set = 0, binding = 1) uniform texture2DArray split_textures[TEXTURE_ENTRIES];

#endif
