#version 460
#define FIELDS SURFACE_FIELDS
#define DUAL
#include "fragment.glsl"
