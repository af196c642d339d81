#version 460
// Finds each layer's and each run's part of the visible list. The sort keeps groups together, so a search serves.
#define ARGS LocateArgs
#include "common/pass.glsl"
#include "common/workgroup.glsl"
#include "layers/search.glsl"

uint visible_before(uint draw_index) {
    return count_below(args.draw_indices, args.visible.at[0].len, draw_index);
}

void main() {
    uint i = thread_index();
    if (i < pass.layer_count) {
        LayerRecord layer = pass.layers.at[i];
        uint first = visible_before(layer.first), end = visible_before(layer.end);
        pass.layer_extents.at[i] = LayerExtent(first, end, first, end, ~0u, ~0u, 0, 0);
    }
    if (i < MOST_RUNS) {
        uint first = visible_before(args.run_firsts[i]), len = visible_before(args.run_ends[i]) - first;
        args.runs.at[i] = Length(dispatch_of(div_ceil(len, WORKGROUP)), dispatch_of(0), len, first);
    }
}
