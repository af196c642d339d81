// Measures of a projected quad. Needs `args.pass`.

#define PASS args.pass.at[0]

// Left, top, right and bottom, in pixels.
vec4 bounds_of(Quad quad) {
    vec4 low = min(vec4(quad.x.xy, quad.y.xy), vec4(quad.x.zw, quad.y.zw));
    vec4 high = max(vec4(quad.x.xy, quad.y.xy), vec4(quad.x.zw, quad.y.zw));
    return vec4(min(low.xz, low.yw), max(high.xz, high.yw));
}

const uint COST_VISIBLE = 0;
const uint COST_DRAWN = 2;

// Adds an estimate of what the quad costs to draw to one of the pass's two 64-bit sums. Small quads are sampled, one
// in 64, to spare the atomic.
void add_cost(uint sum, Quad quad, uint index) {
    const float PER_QUAD = 64.0; // setting a quad up costs about as much as this many pixels
    vec4 box = clamp(bounds_of(quad), vec4(0.0), PASS.size.xyxy);
    uint cost = uint((box.z - box.x) * (box.w - box.y) + PER_QUAD);
    if (cost < 16384) {
        if (index * 0x9e3779b9u >> 26 != 0) return;
        cost *= 64;
    }
    uint before = atomicAdd(PASS.counts.at[0].costs[sum], cost);
    if (before + cost < before) atomicAdd(PASS.counts.at[0].costs[sum + 1], 1);
}
