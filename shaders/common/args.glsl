// The shader's push constants, as `args`. The shader names their struct, from `src/abi/args.rs`, by defining ARGS.
#ifndef ARGS_GLSL
#define ARGS_GLSL
#include "common/abi.glsl"

#ifndef ARGS
#error Define ARGS before any include, as in `#define ARGS CullArgs`.
#endif

layout(push_constant) uniform Push { ARGS args; };

#endif
