// The quads that a pass draws. In a pass with meshes, they are made from the pieces of a window.
#ifndef PIECES_GLSL
#define PIECES_GLSL
#include "common/numbers.glsl"
#include "common/placement.glsl"

bool has_pieces = MESHES && (pass.flags & PASS_MESHES) != 0;

// The first and last column and row of pixel centres that the quad may cover, in a rectangle of this corner and size.
bool covers_any(Quad quad, vec2 corner, vec2 size, out uvec4 pixels) {
    vec4 box = bounds_of(quad) - corner.xyxy;
    // Foreshortened corners are not on the grid yet.
    float slack = has(quad, QUAD_PROJECTIVE) ? 1.0 / 64.0 : 0.0;
    vec2 first = max(ceil(box.xy - (0.5 + slack)), 0.0), last = min(floor(box.zw - (0.5 - slack)), size - 1.0);
    pixels = uvec4(whole_number(min(first, size)), whole_number(max(last, 0.0)));
    return all(lessThanEqual(first, last));
}

// A piece with this first and last column and row of pixels.
Piece piece_at(uvec4 pixels, uint source, uint triangle) {
    return Piece(pixels.x | pixels.y << 16, pixels.z | pixels.w << 16, source, triangle);
}

uvec4 pixels_of(Piece piece) {
    return uvec2(piece.first_pixel, piece.last_pixel).xxyy >> uvec4(0, 16, 0, 16) & 0xffff;
}

// The placement of a part that is not foreshortened.
mat3x2 flat_placement(Part part) {
    return mat3x2(pass.points.at[part.placement], pass.points.at[part.placement + 1], pass.points.at[part.placement + 2]);
}

mat3 whole_placement(Part part) {
    mat3x2 xy = flat_placement(part);
    vec3 w = vec3(pass.points.at[part.placement + 3], pass.points.at[part.placement + 4].x);
    return mat3(vec3(xy[0], w.x), vec3(xy[1], w.y), vec3(xy[2], w.z));
}

// The quad of a part's triangle, whose last two corners are the same. `source` and `number` are as in a `Piece`.
Quad triangle_quad(Part part, uint source, uint number) {
    MeshTriangle triangle = pass.mesh_triangles.at[number];
    uint to_point = part.first_point - part.first_vertex;
    vec2 a = pass.points.at[triangle.a + to_point], b = pass.points.at[triangle.b + to_point];
    vec2 c = pass.points.at[triangle.c + to_point];
    Quad quad = Quad(vec4(a.x, b.x, c.xx), vec4(a.y, b.y, c.yy), vec4(1.0), part.image, number, part.state_group, source);
    if (PROJECTIVE && has(quad, QUAD_PROJECTIVE)) place_points(whole_placement(part), quad);
    return quad;
}

Quad quad_of(Piece piece) {
    if ((piece.source & SLOT_TRIANGLE) == 0) return pass.quads.at[piece.source];
    return triangle_quad(pass.parts.at[piece.source & ~SLOT_TRIANGLE], piece.source, piece.triangle);
}

// The quad at an index of the window, or of the visible list in a pass without meshes.
Quad drawn_quad(uint index) {
    return has_pieces ? quad_of(pass.pieces.at[index]) : pass.quads.at[index];
}

#endif
