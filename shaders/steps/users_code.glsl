// A stand-in. `src/glsl` replaces this file with a user's step, and with a function of this name that calls it.
#include "steps/api.glsl"

void run_step(inout Agent self) {}
