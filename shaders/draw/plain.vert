#version 460
// The vertex shader of passes without BLENDS_LATE. It declares fewer outputs than `full.vert`, because some drivers
// make room for each output, used or not.
#define ARGS DrawArgs
#define ONLY_PLAIN
#define FIELDS PLAIN_FIELDS
#include "draw/vertex.glsl"
