#version 460
// Sums a light map in square patches, whose sums fit a GPU's registers.
#define ARGS LightArgs
#define PIXELS 8
#include "lights/sum.glsl"
