// A stand-in. For a scene with materials in users' GLSL, `src/glsl` replaces this file with their code, and with a
// function of this name that has a branch for each.
#include "materials/api.glsl"

vec4 run_users_material(uint branch, Fragment f) {
    return f.color;
}
