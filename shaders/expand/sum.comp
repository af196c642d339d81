#version 460
// Second half of numbering the pieces: one workgroup turns the sums of `count.comp` into first pieces.
#define ARGS ExpandArgs
#include "common/pass.glsl"
#include "common/scan.glsl"

void main() {
    uint visible = args.visible.at[0].len, sums = div_ceil(visible, WORKGROUP), share = div_ceil(sums, WORKGROUP);
    uint first = min(gl_LocalInvocationIndex * share, sums), end = min(first + share, sums), own = 0;
    for (uint i = first; i < end; i++) own += args.bases.at[i];
    uint base = sum_before(own);
    for (uint i = first; i < end; i++) {
        uint sum = args.bases.at[i];
        args.bases.at[i] = base;
        base += sum;
    }
    if (gl_LocalInvocationIndex != WORKGROUP - 1) return;
    args.bases.at[sums] = base;
    // The pieces that the scratch memory holds are those of another numbering.
    args.window.at[0].first = 0;
    args.window.at[0].end = 0;
    if ((args.flags & EXPAND_FOR_PICK) != 0) return;
    pass.counts.at[0].visible = visible;
    pass.counts.at[0].drawn = args.drawn.at[0].len;
}
