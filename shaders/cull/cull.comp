#version 460
// Finds the sprites in view.
#define ARGS CullArgs
#define PROJECT project
#include "cull/cull.glsl"
