// Runs a sprite's material: one of the built-in ones, or a user's.
#ifndef MATERIALS_BRANCHES_GLSL
#define MATERIALS_BRANCHES_GLSL
#include "materials/first.glsl"
#include "common/abi.glsl"
#include "materials/built_in/cutoff.glsl"
#include "materials/built_in/dissolve.glsl"
#include "materials/built_in/flash.glsl"
#include "materials/built_in/lit.glsl"
#include "materials/built_in/outline.glsl"
#include "materials/built_in/palette.glsl"
#include "materials/inputs.glsl"

// Bit n is set if the scene has the built-in material of branch n. The pipeline leaves out the code of the others.
layout(constant_id = 1) const uint BUILT_IN_MATERIALS = 0;

#define TAKES(built_in) ((BUILT_IN_MATERIALS >> built_in & 1) != 0 && branch == built_in)

vec4 run_material(uint branch, Fragment f) {
    if (TAKES(BRANCH_CUTOFF)) return cutoff_material(f);
    if (TAKES(BRANCH_DISSOLVE)) return dissolve_material(f);
    if (TAKES(BRANCH_FLASH)) return flash_material(f);
    if (TAKES(BRANCH_LIT)) return lit_material(f);
    if (TAKES(BRANCH_OUTLINE)) return outline_material(f);
    if (TAKES(BRANCH_PALETTE)) return palette_material(f);
    return run_users_material(branch, f);
}

#endif
