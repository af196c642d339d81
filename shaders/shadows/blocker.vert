#version 460
// Gives a blocker's quad or triangle a rectangle that has the centre of every texel which it touches, in one level of
// the mask.
#define ARGS BlockerArgs
#define FINEST_LEVEL_ONLY
#include "common/pieces.glsl"
#include "common/shading/coverage.glsl"
#include "common/shading/setup.glsl"
#include "shadows/opaque.glsl"

// The columns of the matrix from pixels to shares of the two edges at the first corner.
layout(location = 15) flat out vec4 to_edges;
#define VARYING(number, type, name, used) layout(location = number) flat out type flat_##name;
SURFACE_FIELDS(VARYING)

bool blocks_light(Quad quad) {
    if (is_triangle(quad)) unpack_triangle(quad);
    GroupRecord group = pass.groups.at[quad.state_group >> 16];
    return stops_light(quad.state_group) && (group.states.at[quad.slot] & STATE_PASSES_LIGHT) == 0;
}

// Keeps the built-in shapes from fading or breaking up where they are thinner than a texel of this many pixels.
void thicken_shape(Quad quad, float texel, inout Surface surface) {
    vec2 border = border_of(surface);
    if (border.x > 0.0) surface.extent.zw = floatBitsToUint(max(border, 1.5 * texel / edge_lengths(quad)));
    else surface.texture &= ~TEXTURE_LINE;
}

// A corner of the rectangle that lies along the quad's longest edge, and reaches `beyond` past it along x and y.
vec2 corner_around(Quad quad, uint corner, float beyond) {
    mat2 edges = edges_of(quad);
    vec2 along = normalize(dot(edges[0], edges[0]) > dot(edges[1], edges[1]) ? edges[0] : edges[1]);
    vec4 x = quad.x - quad.x[0], y = quad.y - quad.y[0];
    vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    vec4 ahead = (x * along.x + y * along.y) * side.x, aside = (y * along.x - x * along.y) * side.y;
    vec4 pairs = max(vec4(ahead.xy, aside.xy), vec4(ahead.zw, aside.zw));
    vec2 own = (max(pairs.xz, pairs.yw) + beyond * (abs(along.x) + abs(along.y))) * side;
    return vec2(quad.x[0], quad.y[0]) + along * own.x + vec2(-along.y, along.x) * own.y;
}

void main() {
    uint index = uint(gl_VertexIndex) / 6, corner = 0x312210 >> uint(gl_VertexIndex) % 6 * 4 & 3;
    pass.quads = Mut_Quad(args.quads);
    Quad quad = drawn_quad(args.listed != 0 ? args.list.at[index] : index);
    vec2 shift = args.demand.at[0].shift;
    vec4 box = bounds_of(quad) / BLOCKER_PIXELS + shift.xyxy;
    bool is_in_finer = all(greaterThan(vec4(box.xy, args.finer.zw), vec4(args.finer.xy, box.zw)));
    bool is_outside = any(greaterThan(vec4(box.xy, args.rect.xy), vec4(args.rect.zw, box.zw)));
    gl_Position = vec4(-2.0, -2.0, 0.0, 1.0);
    if (is_in_finer || is_outside || !blocks_light(quad) || abs(determinant(edges_of(quad))) < 1e-6) return;

    float texel = args.scale * BLOCKER_PIXELS;
    Surface surface = surface_of(quad);
    if (SHAPES) thicken_shape(quad, texel, surface);
    surface.texture &= ~TEXTURE_TOP_LEVEL;
    GroupRecord group = pass.groups.at[quad.state_group >> 16];
    surface.tint *= group.opacity;
#define SEND(number, type, name, used) if (used) flat_##name = surface.name;
    SURFACE_FIELDS(SEND)
    // Nothing is foreshortened here, which leaves half of this field for the first corner.
    flat_slant = vec4(surface.slant.xy, quad.x[0], quad.y[0]);
    flat_details = surface.details | uvec4(is_triangle(quad) ? SURFACE_TRIANGLE : 0, 0, 0, 0);
    to_edges = vec4(from_pixels(quad, vec2(1.0)));

    vec2 point = corner_around(quad, corner, 0.5625 * texel) / BLOCKER_PIXELS + (shift - args.rect.xy);
    gl_Position = vec4(point / (args.rect.zw - args.rect.xy) * 2.0 - 1.0, 0.0, 1.0);
}
