// A binary search of a list of indices.
#ifndef LAYERS_SEARCH_GLSL
#define LAYERS_SEARCH_GLSL
#include "common/abi.glsl"

// How many of the list's values are below `bound`. Those must come first, in any order.
uint count_below(Ref_uint list, uint len, uint bound) {
    uint low = 0;
    while (low < len) {
        uint middle = (low + len) / 2;
        if (list.at[middle] < bound) low = middle + 1;
        else len = middle;
    }
    return low;
}

#endif
