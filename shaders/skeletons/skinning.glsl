// Morphs and skins a figure's vertices, from the bones and targets that `assemble.glsl` keeps among its points.
#ifndef SKELETONS_SKINNING_GLSL
#define SKELETONS_SKINNING_GLSL
#include "common/bones.glsl"
#include "expand/parts.glsl"
#include "skeletons/state.glsl"

void store_bone(uint placement, uint bone, Transform transform) {
    uint at = placement + PLACEMENT_POINTS + bone * BONE_POINTS;
    pass.points.at[at] = transform.linear[0];
    pass.points.at[at + 1] = transform.linear[1];
    pass.points.at[at + 2] = transform.position;
}

Transform stored_bone(uint placement, uint bone) {
    uint at = placement + PLACEMENT_POINTS + bone * BONE_POINTS;
    return Transform(mat2(pass.points.at[at], pass.points.at[at + 1]), pass.points.at[at + 2]);
}

// A morph target with its weight.
struct Target {
    uint offsets; // added to a WeightRecord's index, it gives the index of that weight's offset
    float weight;
};

// It is kept as words, since a device may change the bits of a float that is not a normal number.
void store_target(uint at, Target target) {
    Mut_uvec2(pass.points).at[at] = uvec2(target.offsets, floatBitsToUint(target.weight));
}

Target stored_target(uint at) {
    uvec2 words = Mut_uvec2(pass.points).at[at];
    return Target(words.x, uintBitsToFloat(words.y));
}

vec2 moved_by(Transform transform, vec2 point) {
    precise vec2 moved = transform.linear[0] * point.x + transform.linear[1] * point.y + transform.position;
    return moved;
}

// The vertex of a weighted part whose first weight has this index. Moves that on to the next vertex's.
vec2 skinned(Part part, inout uint index) {
    uint targets = part.first_point + part.vertex_count, target_count = part.skinning & ~PART_WEIGHTED;
    precise vec2 sum = vec2(0.0);
    for (;;) {
        WeightRecord weight = RECORD(WeightRecord, index);
        for (uint i = 0; i < target_count; i++) {
            Target target = stored_target(targets + i);
            weight.position += RECORD(vec2, target.offsets + index) * target.weight;
        }
        sum += moved_by(stored_bone(part.placement, weight.bone & ~WEIGHT_LAST), weight.position) * weight.weight;
        index++;
        if ((weight.bone & WEIGHT_LAST) != 0) return sum;
    }
}

#endif
