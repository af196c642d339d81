// The first include of a shader that holds a user's compute step. Their code stands before all of throng's, so that it can
// reach nothing but `api.glsl`, and so that none of throng's macros can change its names.
#ifndef STEPS_FIRST_GLSL
#define STEPS_FIRST_GLSL
#ifdef ABI_GLSL
#error Include steps/first.glsl before any other file.
#endif
#extension GL_EXT_buffer_reference : require
#include "steps/users_code.glsl"

#endif
