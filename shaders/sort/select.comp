#version 460
// Sets one bit for each visible draw index whose group is sorted, so that the others stay out of the sort.
#define ARGS SortArgs
#include "common/sprite.glsl"
#include "sort/keys.glsl"

void main() {
    uint i = thread_index();
    bool sorted = i < KEY_COUNT && (pass.groups.at[range_of(args.draw_indices.at[i]).group].flags & GROUP_SORTED) != 0;
    write_mask(args.mask, KEY_COUNT, sorted);
}
