#version 460
// Sums a light map in tall patches, for a software device. That loads each light lane by lane, and does so half as often.
#define ARGS LightArgs
#define PIXELS 16
#include "lights/sum.glsl"
