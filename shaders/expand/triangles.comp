#version 460
// Writes the piece and sets the bit of each triangle of a window that may cover a pixel.
#define ARGS ExpandArgs
#extension GL_EXT_control_flow_attributes : require
#include "expand/parts.glsl"

// How far, in pixels, a rasteriser's idea of an edge may stray from ours.
const float SLACK = 1.0 / 32.0;

// Narrows the first and last column and row of a triangle's pixels to the centres that it may cover, if it is a few rows
// tall. False if it is sure to cover none in view, as half of those in a crowd of small figures are.
bool narrow(Quad quad, out uvec4 pixels) {
    const float ROWS = 8.0, LARGEST = 4096.0;
    vec4 box = bounds_of(quad);
    vec2 first = max(ceil(box.xy - (0.5 + SLACK)), 0.0), last = min(floor(box.zw - (0.5 - SLACK)), pass.size - 1.0);
    if (last.y - first.y < ROWS && all(lessThan(box.zw - box.xy, vec2(LARGEST)))) {
        vec4 x = quad.x.xyzx - (first.x + 0.5), y = quad.y.xyzx - (first.y + 0.5);
        float side = determinant(edges_of(quad)) < 0.0 ? -1.0 : 1.0;
        // In the row `row` after the first, an edge lies `start + slope * row` columns after the first.
        vec3 across = (x.yzw - x.xyz) * side, down = (y.yzw - y.xyz) * side;
        vec3 per_row = 1.0 / mix(down, vec3(1.0), equal(down, vec3(0.0))), slope = across * per_row;
        vec3 start = x.xyz - slope * y.xyz + SLACK * (abs(across) + abs(down)) * per_row;
        vec4 covered = vec4(LARGEST, LARGEST, -1.0, -1.0);
        [[unroll]] for (int i = 0; i < int(ROWS); i++) {
            float row = float(i);
            vec3 lefts = mix(vec3(0.0), start + slope * row, lessThan(down, vec3(0.0)));
            vec3 rights = mix(vec3(LARGEST), start + slope * row, greaterThan(down, vec3(0.0)));
            float left = ceil(max(max(lefts.x, lefts.y), max(lefts.z, 0.0)));
            float right = floor(min(min(rights.x, rights.y), min(rights.z, last.x - first.x)));
            vec4 wider = vec4(min(covered.xy, vec2(left, row)), max(covered.zw, vec2(right, row)));
            covered = left <= right && row <= last.y - first.y ? wider : covered;
        }
        last = first + covered.zw;
        first += covered.xy;
    }
    pixels = uvec4(whole_number(first), whole_number(last));
    return all(lessThanEqual(first, last));
}

void main() {
    uint part_index, first;
    if (!take_span(part_index, first)) return;
    Part part = pass.parts.at[part_index];
    Window window = args.window.at[0];
    // A blocker counts even if it covers no pixel's centre.
    bool culls = (pass.flags & (PASS_CULL | PASS_BLOCKERS)) == PASS_CULL && (args.flags & EXPAND_FOR_PICK) == 0
        && (part.image & QUAD_PROJECTIVE) == 0;
    // A span at the window's start may begin before it, so this number may have wrapped.
    uint first_piece = part.first_piece + first - window.first, showing = 0;
    for (uint i = 0; i < SPAN && first + i < part.triangle_count; i++) {
        if (first_piece + i >= window.end - window.first) continue;
        uint source = SLOT_TRIANGLE | part_index, number = part.first_triangle + first + i;
        Quad quad = triangle_quad(part, source, number);
        uvec4 pixels;
        if (!all_finite(quad.x + quad.y + quad.w)) continue;
        if (!culls) covers_any(quad, vec2(0.0), pass.size, pixels);
        else if (!narrow(quad, pixels)) continue;
        pass.pieces.at[first_piece + i] = piece_at(pixels, source, number);
        showing |= 1u << i;
    }
    // The bits lie in one word or two.
    uint low = showing << first_piece % 32, high = showing >> 1 >> 31 - first_piece % 32;
    if (low != 0) atomicOr(pass.piece_mask.at[first_piece / 32], low);
    if (high != 0) atomicOr(pass.piece_mask.at[(first_piece + 32) / 32], high);
}
