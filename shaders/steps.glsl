// How a shader that holds a user's step starts. It comes first, so that it can reach nothing else.
#extension GL_EXT_buffer_reference : require
#include "step_api.glsl"
#include "step_code.glsl"
