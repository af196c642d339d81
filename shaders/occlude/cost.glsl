// Estimates of what drawing costs, from which the host learns whether occlusion pays.
#ifndef OCCLUDE_COST_GLSL
#define OCCLUDE_COST_GLSL
#include "common/pass.glsl"
#include "common/shape.glsl"

const uint COST_VISIBLE = 0;
const uint COST_DRAWN = 1;

// About how many of the target's pixels the quad covers.
float area_of(Quad quad) {
    vec4 box = clamp(bounds_of(quad), vec4(0.0), pass.size.xyxy);
    float boxed = (box.z - box.x) * (box.w - box.y);
    float whole = abs(determinant(edges_of(quad)));
    return whole < boxed && !has(quad, QUAD_PROJECTIVE) ? whole : boxed;
}

// Adds to a WideSum in memory, and carries into its high word.
#define ADD_WIDE(wide, amount) { if (atomicAdd(wide.low, amount) > ~amount) atomicAdd(wide.high, 1); }

// Adds a quad of this area to one of the pass's two 64-bit sums. Small quads are sampled, one in 64, to spare the
// atomic.
void add_cost(uint sum, float area, uint index) {
    const float PER_QUAD = 64.0; // setting a quad up costs about as much as this many pixels
    uint cost = uint(area + PER_QUAD);
    if (cost < 16384) {
        if (index * 0x9e3779b9u >> 26 != 0) return;
        cost *= 64;
    }
    if (sum == COST_VISIBLE) ADD_WIDE(pass.counts.at[0].visible_cost, cost)
    else ADD_WIDE(pass.counts.at[0].drawn_cost, cost)
}

#endif
