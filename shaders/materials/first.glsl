// The first include of a shader that holds users' materials. Their code stands before all of throng's, so that it can
// reach nothing but `api.glsl`, and so that none of throng's macros can change its names.
#ifndef MATERIALS_FIRST_GLSL
#define MATERIALS_FIRST_GLSL
#ifdef ABI_GLSL
#error Include materials/first.glsl before any other file.
#endif
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#include "materials/users_code.glsl"

#endif
