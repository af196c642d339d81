#version 460
// Moves the quads of a run that cannot show out of view, and marks the tiles where the others may.
#define ARGS RunArgs
#include "layers/run.glsl"

uvec4 intersection(uvec4 one, uvec4 other) {
    return uvec4(max(one.xy, other.xy), min(one.zw, other.zw));
}

// The first and last pixel that a layer's masks may let through.
uvec4 unmasked_pixels(uint number) {
    uvec4 pixels = uvec4(args.first_pixel, args.last_pixel);
    while (number != NO_LAYER) {
        LayerRecord layer = layer_of(number);
        if (layer.opacity == 0.0) return uvec4(1, 1, 0, 0);
        if (layer.mask == NO_LAYER || (layer.flags & LAYER_INVERTED) != 0) break;
        number = layer.mask;
        LayerExtent mask = pass.layer_extents.at[number - 1];
        pixels = intersection(pixels, uvec4(mask.left, mask.top, mask.right, mask.bottom));
    }
    return pixels;
}

void mark_tiles(uvec4 tiles) {
    for (uint word = tiles.x / 32; word <= tiles.z / 32; word++) {
        uint bits = ~0u << max(tiles.x, word * 32) % 32 & ~0u >> 31 - min(tiles.z, word * 32 + 31) % 32;
        for (uint y = tiles.y; y <= tiles.w; y++) {
            uint at = y * args.row_words + word;
            if ((args.touched.at[at] & bits) != bits) atomicOr(args.touched.at[at], bits);
        }
    }
}

void main() {
    uint index;
    if (!take_sprite(index)) return;
    uint layer = layer_at(index);
    uvec4 pixels = uvec4(0);
    bool shows = pixels_at(index, pixels);
    pixels = intersection(pixels, unmasked_pixels(layer));
    if (!shows || any(greaterThan(pixels.xy, pixels.zw))) {
        pass.quads.at[index].x = vec4(-1.0);
        pass.quads.at[index].image = 0;
    } else if (args.row_words != 0 && !is_mask(layer)) {
        mark_tiles((pixels - args.first_pixel.xyxy) / TILE_SIDE);
    }
}
