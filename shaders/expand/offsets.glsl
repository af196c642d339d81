// The numbering of a pass's pieces, once `sum.comp` has run.
#ifndef EXPAND_OFFSETS_GLSL
#define EXPAND_OFFSETS_GLSL
#include "common/pass.glsl"
#include "common/workgroup.glsl"

uint visible_count = args.visible.at[0].len;

// How many pieces lie behind the visible sprite at this index, which may be past the list's end.
uint pieces_before(uint index) {
    if (index >= visible_count) return args.bases.at[div_ceil(visible_count, WORKGROUP)];
    return args.bases.at[index / WORKGROUP] + args.offsets.at[index];
}

#endif
