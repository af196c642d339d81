#version 460
// The fragment shader that goes with `plain.vert`.
#define ARGS DrawArgs
#define ONLY_PLAIN
#define FIELDS PLAIN_FIELDS
#include "draw/fragment.glsl"
