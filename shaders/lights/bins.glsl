// Which lights each cell of the light map takes.
//
// Each column and each row of cells has a bit for each light, so a cell's list is `column & row`, which is in order and
// cannot overflow. Each tile of cells has a *summary*, with a bit for each word of those that is worth reading. A *page*
// holds all that for 1,024 lights, so only as much memory is touched as there are lights in view.
#ifndef LIGHTS_BINS_GLSL
#define LIGHTS_BINS_GLSL
#include "common/pass.glsl"

const uvec2 CELL = uvec2(LIGHT_CELL_WIDTH, LIGHT_CELL_HEIGHT);

uint light_count = args.visible.at[0].len;
uvec2 cell_counts = args.tiles * (TILE_SIDE / CELL);

uint page_words() {
    return (cell_counts.x + cell_counts.y) * 32 + args.tiles.x * args.tiles.y;
}

// These give the index in `args.bins` of the word that has a light's bit.
uint column_word(uint light, uint column) {
    return light / PAGE_LIGHTS * page_words() + column * 32 + light / 32 % 32;
}

uint row_word(uint light, uint row) {
    return column_word(light, cell_counts.x + row);
}

uint summary_word(uint light, uvec2 tile) {
    return light / PAGE_LIGHTS * page_words() + (cell_counts.x + cell_counts.y) * 32 + tile.y * args.tiles.x + tile.x;
}

#endif
