// Finds the layer that a visible sprite belongs to. A layer's number is its index plus one.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL
#include "common/pass.glsl"

const uint NO_LAYER = 0;

// The number of the layer that holds this index of the visible list. The pass must have layers.
uint layer_at(uint index) {
    // A binary search for the front layer that starts at or before the index.
    uint low = 0;
    for (uint left = pass.layer_count; left > 1; left -= left / 2) {
        if (pass.layer_extents.at[low + left / 2 - 1].first > index) low += left / 2;
    }
    bool holds = pass.layer_extents.at[low].first <= index && index < pass.layer_extents.at[low].end;
    return holds ? low + 1 : NO_LAYER;
}

LayerRecord layer_of(uint number) {
    return pass.layers.at[number - 1];
}

bool is_mask(uint number) {
    return number != NO_LAYER && (layer_of(number).flags & LAYER_IS_MASK) != 0;
}

#endif
