#version 460
// As `run.frag`, with the second output that multiply and screen blends need.
#define ARGS RunDrawArgs
#define DUAL
#include "layers/fragment.glsl"
