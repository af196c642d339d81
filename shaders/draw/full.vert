#version 460
// The vertex shader of passes that need all fields of a surface.
#define ARGS DrawArgs
#define FIELDS SURFACE_FIELDS
#include "draw/vertex.glsl"
