// Which pixels of a tile a quad covers, by the hardware's rules: corners on a grid of 1/256 pixel, and a pixel centre
// on an edge inside only if that is a top or left one. Quads that share an edge find the same integers with opposite
// signs, so each pixel belongs to exactly one.
#ifndef EDGES_GLSL
#define EDGES_GLSL
#include "common/numbers.glsl"
#include "common/pass.glsl"
#include "common/shape.glsl"

// Pixel (x, y) of the tile is inside where all four of `per_x * x + per_y * y + start` are at least zero.
struct Edges {
    ivec4 per_x, per_y, start;
};

// Rates stay under this, so that no sum within a tile overflows.
const float STEEPEST = 8388608.0;
const int FAR = 1 << 30;

// (a * b - c * d) / 256, rounded down and kept within FAR, and whether nothing was rounded off.
int difference_of_products(int a, int b, int c, int d, out bool whole) {
    ivec2 first, second;
    imulExtended(a, b, first.y, first.x);
    imulExtended(c, d, second.y, second.x);
    uint borrow, low = usubBorrow(uint(first.x), uint(second.x), borrow);
    int high = first.y - second.y - int(borrow);
    whole = (low & 255) == 0;
    return high >= 64 ? FAR : high < -64 ? -FAR : high << 24 | int(low >> 8);
}

// If only one end of an edge is far off, brings that end nearer. The edge then still passes exactly through the other,
// so a pixel centre on a vertex where such edges meet belongs to one triangle.
vec4 shortened(vec4 ends) {
    vec2 sizes = max(abs(ends.xz), abs(ends.yw));
    if (min(sizes.x, sizes.y) >= STEEPEST / 4.0 || max(sizes.x, sizes.y) < STEEPEST / 2.0) return ends;
    bool from_is_near = sizes.x < sizes.y;
    vec2 near = from_is_near ? ends.xy : ends.zw;
    precise vec2 span = (from_is_near ? ends.zw : ends.xy) - near;
    precise vec2 far = near + round(span / max(abs(span.x), abs(span.y)) * (STEEPEST / 4.0));
    return from_is_near ? vec4(near, far) : vec4(far, near);
}

// One edge's three numbers. Corners are pixels times w, and `side` is the sign of the quad's area.
ivec3 edge(vec3 from, vec3 to, int side, vec2 first_pixel, bool foreshortened) {
    precise vec4 ends = vec4(from.xy, to.xy) * 256.0;
    if (foreshortened) ends = round(ends / vec4(from.zz, to.zz));
    if (MESHES) ends = shortened(ends);
    ivec3 numbers;
    bool whole = true;
    if (min(from.z, to.z) > 0.0 && all(lessThan(abs(ends), vec4(STEEPEST / 2.0)))) {
        ivec2 start = whole_number(ends.xy), along = (whole_number(ends.zw) - start) * side;
        ivec2 away = ivec2(first_pixel * 256.0) - start;
        numbers = ivec3(-along.y, along.x, difference_of_products(along.x, away.y, along.y, away.x, whole));
    } else {
        // An end is far off or behind the eye. Every step here only changes sign when the ends are swapped.
        precise vec3 a = vec3(from.xy - first_pixel * from.z, from.z), b = vec3(to.xy - first_pixel * to.z, to.z);
        precise vec3 line = a.yzx * b.zxy - a.zxy * b.yzx;
        line *= STEEPEST / max(max(abs(line.x), abs(line.y)), max(abs(line.z) / 128.0, 1e-30));
        numbers = ivec3(line) * side;
    }
    bool top_or_left = numbers.x > 0 || numbers.x == 0 && numbers.y > 0;
    // An edge of no length bounds nothing.
    bool point = numbers == ivec3(0);
    return numbers - ivec3(0, 0, whole && !top_or_left && !point);
}

// What the divisor of a quad's surface grows by at the near plane.
float reach_of(Quad quad) {
    return has(quad, QUAD_PROJECTIVE) ? max(max(quad.w.x, quad.w.y), max(quad.w.z, quad.w.w)) / pass.view.near - 1.0
        : 1.0;
}

// False if the quad covers nothing of the tile whose first pixel's centre is given.
bool edges_in_tile(Quad quad, vec2 first_pixel, out Edges edges) {
    bool foreshortened = PROJECTIVE && has(quad, QUAD_PROJECTIVE);
    vec4 w = foreshortened ? quad.w : vec4(1.0);
    vec3 corners[4];
    for (int i = 0; i < 4; i++) corners[i] = vec3(quad.x[i], quad.y[i], w[i]);
    float area = determinant(mat3(corners[3] - corners[0], corners[2] - corners[1], foreshortened ? corners[0]
        : vec3(0.0, 0.0, 1.0)));
    int side = area > 0.0 ? 1 : -1;

    ivec3 top = edge(corners[0], corners[1], side, first_pixel, foreshortened);
    ivec3 right = edge(corners[1], corners[3], side, first_pixel, foreshortened);
    ivec3 bottom = ivec3(0);
    if (!is_triangle(quad)) bottom = edge(corners[3], corners[2], side, first_pixel, foreshortened);
    ivec3 left = edge(corners[2], corners[0], side, first_pixel, foreshortened);
    edges = Edges(ivec4(top.x, right.x, bottom.x, left.x), ivec4(top.y, right.y, bottom.y, left.y),
                  ivec4(top.z, right.z, bottom.z, left.z));
    ivec4 most = edges.start + (max(edges.per_x, 0) + max(edges.per_y, 0)) * int(TILE_SIDE - 1);
    return area != 0.0 && all(greaterThanEqual(most, ivec4(0)));
}

#endif
