// How a composited run reaches the indirect rasteriser: as planes of four half floats for each pixel of a region.
//
// A run turns what is behind it into `min(add + behind * keep, ceiling)`, and one blend has no ceiling. The target's own
// clamp at white gives one: a first quad adds a *lift*, and a second blends with `add - lift * keep`. Only added light
// that lies under something translucent of the same run needs that.
#ifndef LAYERS_PLANES_GLSL
#define LAYERS_PLANES_GLSL

// The premultiplied colour.
const uint PLANE_COLOR = 0;
// The lift, if colours may add up to more than white.
const uint PLANE_LIFT = 1;
// How much each channel hides of what is behind, if sprites may multiply or screen.
const uint PLANE_HIDES = 2;

uvec2 pack_halves(vec4 value) {
    const float GREATEST_HALF = 65504.0;
    value = min(value, GREATEST_HALF);
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

vec4 unpack_halves(uvec2 bits) {
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

#endif
