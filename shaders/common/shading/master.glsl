// Draws a glyph from its master, which is sharp at any size. `src/font/glyph/master.rs` makes these words.
//
// A placement has the scale and offset from a glyph's image to its master's texels, and where the master starts.
// A master starts with its width and height in 12 bits each, and the value `full` in 8. What follows depends on that:
// - An outline has a summed-area table, with two neighbouring sums a word, in which a covered texel counts `full`.
//   Then each cell has a word, with its first curve in 16 bits, its number of curves in 8, and its backdrop. Last come
//   the curves, which are quadratic and monotonic, with a word for each point.
// - A picture has `full` zero, then where each of its mip levels starts, and then their premultiplied texels.
#ifndef SHADING_MASTER_GLSL
#define SHADING_MASTER_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "common/numbers.glsl"
#include "common/pass.glsl"
#include "common/shape.glsl"

// All coverage above and left of a point.
float sum_before(uint table, vec2 size, vec2 at) {
    at = clamp(at, vec2(0.0), size);
    vec2 texel = min(floor(at), size - 1.0), within = at - texel;
    uint word = table + uint(texel.y * size.x + texel.x);
    vec2 sums = mix(unpack_pair(pass.masters.at[word]), unpack_pair(pass.masters.at[word + uint(size.x)]), within.y);
    return mix(sums.x, sums.y, within.x);
}

// The parameters at which a monotonic coordinate of a curve passes 0 and 1, or else comes nearest to them.
vec2 crossings(float from, float control, float to) {
    float side = to < from ? -1.0 : 1.0;
    vec2 rise = (vec2(0.0, 1.0) - from) * side;
    float slope = (control - from) * side, bend = (from - 2.0 * control + to) * side;
    vec2 t = rise / max(slope + sqrt(max(slope * slope + bend * rise, 0.0)), 1e-20);
    t = mix(t, vec2(1.0), greaterThanEqual(rise, vec2(abs(to - from))));
    return mix(t, vec2(0.0), lessThanEqual(rise, vec2(0.0)));
}

// The area of the unit square that lies to the right of a curve, which is negative if the curve rises.
float area_right_of(vec2 from, vec2 control, vec2 to) {
    bool reversed = to.x < from.x;
    vec2 left = reversed ? to : from, right = reversed ? from : to;
    vec2 in_column = crossings(left.x, control.x, right.x), in_row = crossings(left.y, control.y, right.y);
    vec2 t = clamp(right.y < left.y ? in_row.yx : in_row, in_column.x, in_column.y);
    vec2 weight_left = (1.0 - t) * (1.0 - t), weight_control = 2.0 * t * (1.0 - t), weight_right = t * t;
    vec2 x = clamp(weight_left * left.x + weight_control * control.x + weight_right * right.x, 0.0, 1.0);
    vec2 y = clamp(weight_left * left.y + weight_control * control.y + weight_right * right.y, 0.0, 1.0);
    float area = y[0] - clamp(left.y, 0.0, 1.0) + (y[1] - y[0]) * (1.0 - 0.5 * (x[0] + x[1]));
    // That counts the part within the square as straight. It bulges by two thirds of its control triangle.
    vec2 to_control = control - left, chord = right - left;
    float span = t[1] - t[0];
    area -= span * span * span * (to_control.x * chord.y - to_control.y * chord.x) / 3.0;
    return reversed ? -area : area;
}

// How much of a box of at most two texels the curves enclose, by the non-zero rule.
float enclosed(uint cells, vec2 size, vec2 center, vec2 box) {
    if (any(lessThan(center, vec2(0.0))) || !all(lessThan(center, size))) return 0.0;
    vec2 grid = ceil(size / MASTER_CELL), at = floor(center / MASTER_CELL);
    uint cell = pass.masters.at[cells + uint(at.y * grid.x + at.x)];
    uint word = cells + uint(grid.x * grid.y) + 3 * (cell & 0xffff);
    float winding = float(int(cell) >> 24);
    vec2 origin = center * MASTER_STEPS, scale = 1.0 / (box * MASTER_STEPS);
    [[dont_unroll]] for (uint end = word + 3 * (cell >> 16 & 255); word < end; word += 3) {
        winding += area_right_of((unpack_pair(pass.masters.at[word]) - origin) * scale + 0.5,
                                 (unpack_pair(pass.masters.at[word + 1]) - origin) * scale + 0.5,
                                 (unpack_pair(pass.masters.at[word + 2]) - origin) * scale + 0.5);
    }
    return abs(winding);
}

vec4 sample_picture(uint master, vec2 size, vec2 at, vec2 box) {
    // The bias prefers the finer of two levels, which is the sharper.
    uint level = uint(clamp(log2(max(box.x, box.y)) + 0.25, 0.0, float(MASTER_LEVELS - 1)));
    uint texels = master + pass.masters.at[master + 1 + level];
    size = ceil(size / float(1u << level));
    at = at / float(1u << level) - 0.5;
    vec4 color = vec4(0.0);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        vec2 texel = floor(at) + vec2(i & 1, i >> 1), weights = 1.0 - abs(texel - at);
        if (all(greaterThanEqual(texel, vec2(0.0))) && all(lessThan(texel, size)))
            color += unpackUnorm4x8(pass.masters.at[texels + uint(texel.y * size.x + texel.x)]) * weights.x * weights.y;
    }
    return color;
}

// The premultiplied colour of a pixel around `at`, which is in texels from the corner of the glyph's image.
vec4 sample_master(uint placement, vec2 at, mat2 texels_per_pixel) {
    float scale = uintBitsToFloat(pass.masters.at[placement]);
    at = at * scale + uintBitsToFloat(uvec2(pass.masters.at[placement + 1], pass.masters.at[placement + 2]));
    uint master = pass.masters.at[placement + 3], header = pass.masters.at[master];
    vec2 size = vec2(header & 0xfff, header >> 12 & 0xfff);
    // The pixel counts as a box along the glyph's own axes.
    vec2 box = scale * sqrt(texels_per_pixel[0] * texels_per_pixel[0] + texels_per_pixel[1] * texels_per_pixel[1]);
    // A material may ask for any point, and no address may follow from one that is not a number.
    if (!all_finite(vec4(at, box))) return vec4(0.0);
    if (header >> 24 == 0) return sample_picture(master, size, at, max(box, 1.0));

    uint table = master + 1;
    if (max(box.x, box.y) <= 2.0) {
        return vec4(min(enclosed(table + uint(size.x * (size.y + 1.0)), size, at, max(box, 1e-6)), 1.0));
    }
    box = max(box, 1.0);
    vec4 edges = vec4(at - 0.5 * box, at + 0.5 * box);
    float sum = sum_before(table, size, edges.zw) - sum_before(table, size, edges.xw)
        - (sum_before(table, size, edges.zy) - sum_before(table, size, edges.xy));
    return vec4(clamp(sum / (box.x * box.y * float(header >> 24)), 0.0, 1.0));
}

#endif
