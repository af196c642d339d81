// What the two shaders of the tiled rasteriser share. They work on one region of the target and one chunk of the
// quads, which are counted from the front. Each column and each row of the region's tiles has one bit for each quad.
#ifndef TILES_REGION_GLSL
#define TILES_REGION_GLSL
#include "common/pieces.glsl"
#include "common/workgroup.glsl"

// These are read once, before any branch, where a software driver can do that for all lanes together.
uint visible_count = args.visible.at[0].len;
// The index of the quad of rank 0. The quads are those of the whole visible list, or of one run of layers.
uint front_index = args.visible.at[0].first + visible_count - 1;

uvec2 tile_counts() {
    return (args.size + TILE_SIDE - 1) / TILE_SIDE;
}

// After the masks come the *presence* bits, which tell whether a tile has any of 128 quads. A line of them is for 32
// tiles of a row, and has a word for each 128 quads. This gives the index in `args.masks` at which a line starts.
uint presence_line(uint line) {
    return ((tile_counts().x + tile_counts().y) * 4 + line) * (args.chunk_quads / PRESENCE_QUADS);
}

// How many quads lie before the chunk's end.
uint chunk_end() {
    return min(visible_count, args.chunk + args.chunk_quads);
}

// In a pass with meshes the quads are pieces, and each chunk is one window of those.
uint last_quad = has_pieces ? chunk_end() - 1 : front_index;

Quad quad_from_front(uint rank) {
    return drawn_quad(last_quad - rank);
}

// False for a piece that covers nothing, and so was never written.
bool is_written(uint rank) {
    return !has_pieces || (pass.piece_mask.at[(last_quad - rank) / 32] >> (last_quad - rank) % 32 & 1) != 0;
}

// As `covers_any`, for the quad of this rank. A piece's pixels are read without making its quad, and may be too many.
bool may_cover(uint rank, uvec2 corner, uvec2 size, out uvec4 pixels) {
    if (!has_pieces) return covers_any(quad_from_front(rank), vec2(corner), vec2(size), pixels);
    ivec4 box = ivec4(pixels_of(pass.pieces.at[last_quad - rank]) - corner.xyxy);
    pixels = uvec4(max(box.xy, 0), min(box.zw, ivec2(size) - 1));
    return all(lessThanEqual(ivec2(pixels.xy), ivec2(pixels.zw)));
}

#endif
