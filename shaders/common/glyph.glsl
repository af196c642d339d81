// What projecting and shading must agree on about the glyphs of texts.
#ifndef GLYPH_GLSL
#define GLYPH_GLSL
#include "common/shape.glsl"

// A tint, with the sprite's own colour in place of its red, green and blue if it has one.
vec4 inked(GroupRecord group, uint slot, uint state, vec4 tint) {
    return (state & STATE_INK) != 0 ? unpackUnorm4x8(group.inks.at[slot]) * vec4(1.0, 1.0, 1.0, tint.a) : tint;
}

// Whether a sprite shows the whole of a glyph that has a master.
bool has_master(ImageRecord image, uint state) {
    return image.master != 0 && (state & (STATE_CROP | STATE_SLICED | STATE_TILED)) == 0;
}

vec2 edge_lengths(Quad quad) {
    mat2 edges = edges_of(quad);
    return vec2(length(edges[0]), length(edges[1]));
}

// Whether each of the quad's texels is a pixel. The glyph's own picture is then exact, and quicker than its master.
bool is_life_size(Quad quad, vec2 texels) {
    return !has(quad, QUAD_PROJECTIVE) && is_upright(quad)
        && all(lessThan(abs(edge_lengths(quad) - texels), vec2(1.0 / 32.0)));
}

// Gives the quad's edges these lengths, around its middle.
void resize(inout Quad quad, vec2 lengths) {
    mat2 edges = edges_of(quad);
    vec2 growth = 0.5 * (lengths / max(edge_lengths(quad), 1e-6) - 1.0);
    const vec4 RIGHT = vec4(-1.0, 1.0, -1.0, 1.0), BOTTOM = vec4(-1.0, -1.0, 1.0, 1.0);
    quad.x += RIGHT * (edges[0].x * growth.x) + BOTTOM * (edges[1].x * growth.y);
    quad.y += RIGHT * (edges[0].y * growth.x) + BOTTOM * (edges[1].y * growth.y);
}

// A glyph's clear border is one texel. Where that is under half a pixel, the quad grows until it is half a pixel, so
// that it has the centre of every pixel that the glyph touches.
void add_border(inout Quad quad, vec2 texels) {
    vec2 lengths = edge_lengths(quad);
    resize(quad, lengths + max(1.0 - 2.0 * lengths / texels, 0.0));
}

// Undoes `add_border`.
void remove_border(inout Quad quad, vec2 texels) {
    vec2 lengths = edge_lengths(quad);
    resize(quad, min(lengths, max((lengths - 1.0) * texels / (texels - 2.0), 1.0 / 64.0)));
}

#endif
