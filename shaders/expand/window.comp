#version 460
// One workgroup finds a window's pieces and the sprites that they belong to, and clears the pieces' bits.
#define ARGS ExpandArgs
#include "expand/offsets.glsl"

// The first and the end of the stretch's range of the visible list.
uvec2 stretch_sprites() {
    if (args.stretch == STRETCH_ALL) return uvec2(0, visible_count);
    if (args.stretch == STRETCH_RUN) return args.runs.at[args.run].first + uvec2(0, args.runs.at[args.run].len);
    return uvec2(args.run == 0 ? 0 : args.runs.at[args.run - 1].first + args.runs.at[args.run - 1].len,
                 args.run == args.run_count ? visible_count : args.runs.at[args.run].first);
}

// The index in the visible list of the sprite that has this piece.
uint sprite_of(uint piece) {
    uint low = 0;
    for (uint left = visible_count; left > 1; left -= left / 2) {
        if (pieces_before(low + left / 2) <= piece) low += left / 2;
    }
    return low;
}

Length length_of(uint first, uint end) {
    return Length(dispatch_of(div_ceil(end - first, WORKGROUP)), dispatch_of(0), end - first, first);
}

shared bool is_new;

void main() {
    uvec2 sprites = stretch_sprites(), stretch = uvec2(pieces_before(sprites.x), pieces_before(sprites.y));
    uint len = stretch.y - stretch.x, skip = min(args.skip, len), take = min(args.take, len - skip);
    if ((args.flags & EXPAND_IF_ASKED) != 0 && args.asked.at[0].x == 0) take = 0;
    uint first = (args.flags & EXPAND_FROM_FRONT) != 0 ? stretch.y - skip - take : stretch.x + skip, end = first + take;

    if (gl_LocalInvocationIndex == 0) {
        Window window = args.window.at[0];
        is_new = take != 0 && (first != window.first || end != window.end);
        window.sprites = is_new ? length_of(sprite_of(first), sprite_of(end - 1) + 1) : length_of(0, 0);
        if (is_new) {
            window.first = first;
            window.end = end;
            window.has_quads = 0;
        }
        window.spans = length_of(0, 0);
        window.room = 0;
        window.stretch = length_of(stretch.x, stretch.y);
        window.pieces = length_of(0, take);
        window.showing = length_of(0, 0);
        args.window.at[0] = window;
    }
    barrier();
    if (!is_new) return;
    for (uint word = gl_LocalInvocationIndex; word * 32 < take; word += WORKGROUP) pass.piece_mask.at[word] = 0;
    if ((args.flags & EXPAND_FOR_PICK) != 0) return;
    for (uint layer = gl_LocalInvocationIndex; layer < pass.layer_count; layer += WORKGROUP) {
        pass.layer_extents.at[layer].first_piece = pieces_before(pass.layer_extents.at[layer].first);
        pass.layer_extents.at[layer].end_piece = pieces_before(pass.layer_extents.at[layer].end);
    }
}
