#version 460
// Goes with draw_plain.vert.
#define FIELDS PLAIN_FIELDS
#include "fragment.glsl"
