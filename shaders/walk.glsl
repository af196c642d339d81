// What WALK_LANES threads need to walk the cells under one quad of a work list, and to ask what it shows in each.
#include "workgroup.glsl"

layout(push_constant) uniform Push { RoundArgs args; };

#include "crop.glsl"
#include "quad.glsl"
#include "cells.glsl"

// A quad walks the finest level at which it has at most about this many cells.
const uint WALK_CELLS = 1024;

struct Walk {
    uint level;
    uvec4 cells;      // first and last column and row
    float cell_size;  // in pixels
    bool shaped;      // false for a sliver or a vast quad, of which only the bounds are trusted
    vec2 origin;      // the first corner, in pixels
    mat2 to_texels;   // from pixels after `origin` to texels after `shown.xy`
    vec4 shown;
    uint field;
    vec2 block;
    vec2 blocks;
};

// What a cell's pixels sample, in texels after `shown.xy`.
struct Footprint {
    vec2 center;
    vec2 reach;
    float radius;
};

bool take_work(out uint index) {
    uint item = thread_index() / WALK_LANES;
    if (item >= args.work_length.at[0].len) return false;
    index = args.work.at[args.skip + item];
    return true;
}

bool start_walk(Quad quad, out Walk walk) {
    uvec4 pixels;
    if (!pixels_of(quad, pixels)) return false;
    uvec2 finest = ((pixels.zw - pixels.xy) >> PASS.cell_shift) + 1;
    walk.level = min((findMSB((finest.x * finest.y - 1) / WALK_CELLS) + 2) / 2, CELL_LEVELS - 1);
    walk.cells = pixels >> (PASS.cell_shift + walk.level);
    walk.cell_size = float(1u << (PASS.cell_shift + walk.level));

    ImageRecord image = PASS.images.at[quad.image];
    walk.shown = shown_rect(Ref_GroupRecord(PASS.groups), quad.state_group, quad.slot, image.rect.zw);
    walk.field = image.field;
    walk.block = vec2(image.field_block & 0xffff, image.field_block >> 16);
    walk.blocks = ceil((image.rect.zw - 0.5) / walk.block);

    walk.origin = vec2(quad.x[0], quad.y[0]);
    vec2 across = vec2(quad.x[1], quad.y[1]) - walk.origin;
    vec2 down = vec2(quad.x[2], quad.y[2]) - walk.origin;
    float area = across.x * down.y - across.y * down.x;
    walk.shaped = abs(area) > 0.5 * max(length(across), length(down))
        && all(lessThan(abs(bounds_of(quad)), vec4(32768.0)));
    vec2 scale = walk.shown.zw / area;
    walk.to_texels = mat2(vec2(down.y, -across.y) * scale, vec2(-down.x, across.x) * scale);
    return true;
}

Footprint footprint_of(Walk walk, uvec2 cell) {
    // Only pixel centres matter, and only those on the target.
    vec2 first = vec2(cell) * walk.cell_size + 0.5;
    vec2 last = min(first + walk.cell_size, PASS.size + 0.5) - 1.0;
    vec2 half_size = (last - first) * 0.5 + SLACK;
    vec2 right = walk.to_texels[0] * half_size.x;
    vec2 down = walk.to_texels[1] * half_size.y;
    float radius = sqrt(dot(right, right) + dot(down, down) + 2.0 * abs(dot(right, down)));
    return Footprint(walk.to_texels * ((first + last) * 0.5 - walk.origin), abs(right) + abs(down), radius);
}

// Whether every sample in the footprint is wholly opaque (side 1) or wholly clear (side -1).
bool field_says(Walk walk, Footprint footprint, int side) {
    vec2 at = walk.shown.xy + footprint.center;
    vec2 block = clamp(floor(at / walk.block), vec2(0.0), walk.blocks - 1.0);
    uint entry = uint(block.y * walk.blocks.x + block.x);
    int steps = side * bitfieldExtract(int(PASS.fields.at[walk.field + entry / 4]), int(entry % 4) * 8, 8);
    float room = float(steps) * max(walk.block.x, walk.block.y) / FIELD_STEPS - footprint.radius;
    vec2 offset = at - (block + 0.5) * walk.block;
    return steps == int(FIELD_FAR) || room > 0.0 && room * room > dot(offset, offset);
}
