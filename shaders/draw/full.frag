#version 460
// The fragment shader that goes with `full.vert`.
#define ARGS DrawArgs
#define FIELDS SURFACE_FIELDS
#include "draw/fragment.glsl"
