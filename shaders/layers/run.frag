#version 460
// The fragment shader that goes with `run.vert`.
#define ARGS RunDrawArgs
#include "layers/fragment.glsl"
