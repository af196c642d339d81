// The pass's record, for shaders whose push constants have a `pass`.
#ifndef PASS_GLSL
#define PASS_GLSL
#include "common/args.glsl"

// Records that hold addresses are always loaded whole, and drivers drop the fields that go unused. glslang labels the
// load of a lone address with the alignment of what it points to, which is invalid or untrue.
PassRecord pass = args.pass.at[0];

#endif
