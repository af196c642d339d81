#version 460
// Sets one bit for each visible place whose group is sorted, so that the others stay out of the sort.
#include "sort.glsl"
#include "sprite.glsl"

void main() {
    uint i = thread_index();
    bool sorted = i < KEY_COUNT && (pass.groups.at[span_of(args.places.at[i]).group].flags & GROUP_SORTED) != 0;
    write_mask(args.mask, KEY_COUNT, sorted);
}
