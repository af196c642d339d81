// Finds the layer that a visible sprite belongs to. A layer's number is its index plus one.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL
#include "common/pass.glsl"

const uint NO_LAYER = 0;

// The first and the end of a layer's range of the pieces, or else of the visible list.
uvec2 layer_range(uint layer, bool of_pieces) {
    LayerExtent extent = pass.layer_extents.at[layer];
    return of_pieces ? uvec2(extent.first_piece, extent.end_piece) : uvec2(extent.first, extent.end);
}

// The number of the layer that holds this piece, or else this index of the visible list. The pass must have layers.
uint find_layer(uint index, bool of_pieces) {
    // A binary search for the front layer that starts at or before the index.
    uint low = 0;
    for (uint left = pass.layer_count; left > 1; left -= left / 2) {
        if (layer_range(low + left / 2 - 1, of_pieces).x > index) low += left / 2;
    }
    uvec2 range = layer_range(low, of_pieces);
    return range.x <= index && index < range.y ? low + 1 : NO_LAYER;
}

uint layer_at(uint index) {
    return find_layer(index, false);
}

LayerRecord layer_of(uint number) {
    return pass.layers.at[number - 1];
}

bool is_mask(uint number) {
    return number != NO_LAYER && (layer_of(number).flags & LAYER_IS_MASK) != 0;
}

#endif
