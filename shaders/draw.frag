#version 460
#define FIELDS SURFACE_FIELDS
#include "fragment.glsl"
