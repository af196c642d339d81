#version 460
// Sets the bit of each quad that may change a pixel in a cell that nothing nearer covers. In a y-sorted crowd that is
// nearly every quad, each with a sliver, so a quad is also cut down to the cells that show.
#define ARGS RoundArgs
#include "common/outline.glsl"
#include "occlude/cost.glsl"
#include "occlude/walk.glsl"

// Whether an upright rectangle, drawn in the quad's stead, gives the same pixels where it is not hidden.
bool may_trim(Quad quad, Walk walk) {
    if (!walk.shaped) return false;
    if (is_upright(quad)) return true;
    // A rasteriser may cut a quad at the viewport and round its new corners, which moves its edges off the outline.
    vec4 box = bounds_of(quad);
    bool is_uncut = all(greaterThanEqual(vec4(box.xy, pass.size), vec4(0.0, 0.0, box.zw)));
    if ((pass.flags & PASS_OUTLINES) != 0 && fits_outline(quad) && is_uncut) return true;
    if (is_detailed(quad, walk.texture)) return false;
    // The rectangle reaches past a turned quad, so without an outline
    // the image must end in nothing, on a border wider than rounding.
    vec2 texels_per_pixel = abs(walk.to_texels[0]) + abs(walk.to_texels[1]);
    return (walk.texture & TEXTURE_CLEAR_BORDER) != 0 && (quad.state_group & STATE_CROP) == 0
        && (quad.state_group & STATE_BLEND) != BLEND_OPAQUE && all(lessThan(texels_per_pixel, vec2(16.0)));
}

const ivec4 NO_CELLS = ivec4(1 << 30, 1 << 30, -1, -1);

shared ivec4 lanes_found[LANES > 1 ? WORKGROUP : 1];

// The bounds of the cells that the lanes of one walk have found. Every thread of the workgroup must call it.
ivec4 join_lanes(ivec4 found) {
    if (LANES == 1) return found;
    lanes_found[gl_LocalInvocationIndex] = found;
    // This also puts the other lanes' reading of the quad before its trimming.
    memoryBarrierBuffer();
    barrier();
    for (uint lane = 0; lane < LANES; lane++) {
        ivec4 other = lanes_found[gl_LocalInvocationIndex ^ lane];
        found = ivec4(min(found.xy, other.xy), max(found.zw, other.zw));
    }
    return found;
}

// The first and last column and row in which this lane finds that the quad may show: all of them, or else just the
// first cell found.
ivec4 showing(Walk walk, uint rank, bool solid, bool all_of_them) {
    ivec4 found = NO_CELLS;
    for (uint y = walk.cells.y; y <= walk.cells.w; y++) {
        ivec2 columns = columns_of(walk, y);
        for (int x = columns.x + walk_lane(); x <= columns.y; x += int(LANES)) {
            if (pass.cells.at[walk.first_row + y * walk.stride + x] > rank) continue;
            if (walk.shaped && !solid && field_says(walk, footprint_of(walk, ivec2(x, y)), -1)) continue;
            found = ivec4(min(found.xy, ivec2(x, y)), max(found.zw, ivec2(x, y)));
            if (!all_of_them) return found;
        }
    }
    return found;
}

void main() {
    uint index;
    Quad quad;
    Walk walk;
    bool trim = false;
    ivec4 cells = NO_CELLS;
    if (take_work(index)) {
        quad = pass.quads.at[index];
        if (start_walk(quad, walk) && narrow(walk, rank_of(index))) {
            trim = may_trim(quad, walk);
            cells = showing(walk, rank_of(index), (quad.state_group & STATE_BLEND) == BLEND_OPAQUE, trim);
        }
    }
    cells = join_lanes(cells);
    if (cells.z < 0 || walk_lane() != 0) return;
    atomicOr(args.mask.at[index / 32], 1u << (index % 32));

    float area = area_of(quad);
    vec4 bounds = bounds_of(quad);
    vec4 rect = clamp(vec4(cells + ivec4(0, 0, 1, 1)) * walk.cell_size, bounds.xyxy, bounds.zwzw);
    float trimmed_area = (rect.z - rect.x) * (rect.w - rect.y);
    if (trim && trimmed_area < area) {
        pass.quads.at[index].w = rect.xzyw;
        pass.quads.at[index].state_group = quad.state_group | STATE_TRIMMED;
        area = trimmed_area;
    }
    add_cost(COST_DRAWN, area, index);
}
