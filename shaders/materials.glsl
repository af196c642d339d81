// How a shader that holds the materials starts. They come first, so that they can reach nothing else.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#include "material_api.glsl"
#include "material_branches.glsl"
