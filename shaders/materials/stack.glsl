// Several materials on one sprite. Its own are at the first STACK_PLACES places, and its group's at as many after those.
// A lone material counts as a stack of one.
#ifndef MATERIALS_STACK_GLSL
#define MATERIALS_STACK_GLSL
#include "common/pass.glsl"
#include "materials/data.glsl"

// What a quad's pixels need in order to find its materials and their data.
struct MaterialStack {
    uint places;   // a bit for each place whose material has anything to do
    uint group;
    uvec2 members; // the `members` of the sprite's material and of its group's
    uint slot;
    float margin;  // the greatest of theirs
};

// A stack travels in the two fields of a surface that otherwise hold a lone material's branch and data. This bit,
// which no branch has, tells the two apart.
const uint PACKED_STACK = 1u << 15;

void pack_stack(MaterialStack stack, out uint branch, out uvec4 data) {
    branch = stack.places | PACKED_STACK | stack.group << 16;
    data = uvec4(stack.members, stack.slot, floatBitsToUint(stack.margin));
}

MaterialStack unpack_stack(uint branch, uvec4 data) {
    return MaterialStack(branch & PACKED_STACK - 1, branch >> 16, data.xy, data.z, uintBitsToFloat(data.w));
}

// The index in the material table of the material at a place.
uint member_at(MaterialStack stack, uint place) {
    return (place < STACK_PLACES ? stack.members.x : stack.members.y) >> place % STACK_PLACES * 8 & 255;
}

// A surface's flags, with this index in the material table in place of the one that they have.
uint with_material(uint details, uint index) {
    return bitfieldInsert(details, index, int(QUAD_MATERIAL_SHIFT), 8);
}

// A material of the group reads the group's data for its place if there is any, and otherwise the sprite's first.
vec4 data_at(MaterialStack stack, uint place) {
    GroupRecord group = pass.groups.at[stack.group];
    bool is_groups = place >= STACK_PLACES;
    place %= STACK_PLACES;
    if (is_groups && (group.material >> GROUP_DATA_SHIFT + place & 1) != 0)
        return finite_or_zero(pass.group_data.at[stack.group * STACK_PLACES + place]);
    return finite_or_zero(sprite_data(group, stack.slot, is_groups ? 0 : place));
}

// The stack of a sprite that is known to be valid.
MaterialStack stack_of(Quad quad) {
    MaterialStack stack = MaterialStack(0, quad.state_group >> 16, uvec2(0), quad.slot, 0.0);
    GroupRecord group = pass.groups.at[stack.group];
    bool selected = (quad.state_group & STATE_SELECTED) != 0;
    uvec2 ids = uvec2((group.streams & HAS_MATERIALS) != 0 ? group.materials.at[quad.slot] : 0, group.material);
    uint flashes = 0;
    for (uint i = 0; i < 2; i++) {
        if (ids[i] == 0) continue;
        MaterialRecord material = pass.materials.at[ids[i] & 255];
        stack.members[i] = material.members;
        stack.places |= (selected ? material.places.y : material.places.x) << i * STACK_PLACES;
        stack.margin = max(stack.margin, selected ? material.margins.y : material.margins.x);
        flashes |= material.flashes << i * STACK_PLACES;
    }
    // Few of a crowd are flashing at any time, and this spares the pixels of all the others.
    for (; flashes != 0; flashes &= flashes - 1) {
        uint place = findLSB(flashes);
        if (data_at(stack, place).a <= 0.0) stack.places &= ~(1u << place);
    }
    return stack;
}

#endif
