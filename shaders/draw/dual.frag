#version 460
// As `full.frag`, with the second output that multiply and screen blends need.
#define ARGS DrawArgs
#define FIELDS SURFACE_FIELDS
#define DUAL
#include "draw/fragment.glsl"
