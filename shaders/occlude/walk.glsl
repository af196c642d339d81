// What LANES threads need to walk the cells under one quad of a work list, and to ask what the quad shows in each. They
// go down the rows together, and take turns along each.
#ifndef OCCLUDE_WALK_GLSL
#define OCCLUDE_WALK_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "common/numbers.glsl"
#include "common/workgroup.glsl"
#include "occlude/cells.glsl"

// A quad walks the finest level at which it has at most about this many cells.
const uint WALK_CELLS = 1024;

// What a cell's pixels sample, in texels after `shown.xy`.
struct Footprint {
    vec2 center;
    vec2 reach;
    float radius;
};

struct Walk {
    uint level;
    uint first_row;   // the index in `pass.cells` of the level's first cell
    uint stride;
    uvec4 cells;      // first and last column and row
    float cell_size;  // in pixels
    bool shaped;      // false for a sliver, or a vast, bent or foreshortened quad: only its bounds are trusted
    vec2 origin;      // the first corner, in pixels
    mat2 to_texels;   // from pixels after `origin` to texels after `shown.xy`
    vec4 shown;
    uint texture;     // as in the image's record
    bool has_field;
    float blur;       // how much farther than at the finest level a sample reaches, in texels
    uint field;
    vec2 block;
    vec2 blocks;
    Footprint whole;  // that of a cell which lies wholly on the target, but for its centre
};

bool take_work(out uint index) {
    if (thread_index() / LANES >= args.work_length.at[0].len) return false;
    index = args.work.at[args.skip + thread_index() / LANES];
    return true;
}

int walk_lane() {
    return int(gl_LocalInvocationIndex % LANES);
}

// The footprint of pixel centres that lie this far each way from their middle. Its own centre is left at zero.
Footprint footprint_around(Walk walk, vec2 half_size) {
    vec2 right = walk.to_texels[0] * (half_size.x + SLACK);
    vec2 down = walk.to_texels[1] * (half_size.y + SLACK);
    float radius = sqrt(dot(right, right) + dot(down, down) + 2.0 * abs(dot(right, down)));
    return Footprint(vec2(0.0), abs(right) + abs(down), radius);
}

float blur_of(ImageRecord image, mat2 texels_per_pixel) {
    uint top = top_level(image.texture);
    if (top == 0) return 0.0;
    uint level = uint(clamp(ceil(level_of(texels_per_pixel) - LEVEL_SLACK / 2.0), 0.0, float(top)));
    vec2 texel = image.texture_size / level_size(image.texture_size, level);
    // Where a level's texels straddle those of the one before, each also holds a little of its neighbours.
    bool halved = (uvec2(image.texture_size) & ((1u << level) - 1)) == uvec2(0);
    return level == 0 ? 0.0 : length(texel) * (halved ? 1.5 : 2.5);
}

bool start_walk(Quad quad, out Walk walk) {
    uvec4 pixels;
    if (!pixels_of(quad, pixels)) return false;
    uvec2 finest = ((pixels.zw - pixels.xy) >> pass.cell_shift) + 1;
    uint level = min((findMSB((finest.x * finest.y - 1) / WALK_CELLS) + 2) / 2, CELL_LEVELS - 1);
    walk.level = level;
    walk.first_row = level_start(level);
    walk.stride = pass.grid.x >> level;
    walk.cells = pixels >> (pass.cell_shift + level);
    walk.cell_size = float(1u << (pass.cell_shift + level));

    ImageRecord image = pass.images.at[quad.image & IMAGE_INDEX];
    walk.shown = shown_rect(pass.groups, quad.state_group, quad.slot, image);
    walk.texture = texture_of(image, pass.max_side);
    walk.has_field = !has(quad, QUAD_NO_FIELD);
    walk.field = image.field;
    walk.block = unpack_pair(image.field_block);
    walk.blocks = ceil((image.rect.zw - 0.5) / walk.block);

    mat2 edges = edges_of(quad);
    vec2 bend = vec2(quad.x[3] - quad.x[2], quad.y[3] - quad.y[2]) - edges[0];
    walk.shaped = !has(quad, QUAD_PROJECTIVE) && all(lessThan(abs(bend), vec2(SLACK / 4.0)))
        && abs(determinant(edges)) > 0.5 * max(length(edges[0]), length(edges[1]))
        && all(lessThan(abs(bounds_of(quad)), vec4(32768.0)));
    walk.origin = vec2(quad.x[0], quad.y[0]);
    walk.to_texels = from_pixels(quad, walk.shown.zw);
    walk.blur = blur_of(image, walk.to_texels);
    walk.whole = footprint_around(walk, vec2(walk.cell_size - 1.0) * 0.5);
    return true;
}

// Leaves out the outer rows and columns that a coarser level shows to be hidden, and returns whether any cell is left.
// The levels must have been made to agree.
bool narrow(inout Walk walk, uint rank) {
    const uint UP = 2;
    if (walk.level + UP >= CELL_LEVELS) return true;
    uvec4 coarse = walk.cells >> UP, open = uvec4(~0u, ~0u, 0, 0);
    uint row = cell_index(walk.level + UP, uvec2(0, coarse.y));
    for (uint y = coarse.y; y <= coarse.w; y++, row += walk.stride >> UP) {
        for (uint x = coarse.x; x <= coarse.z; x++) {
            if (pass.cells.at[row + x] <= rank) open = uvec4(min(open.xy, uvec2(x, y)), max(open.zw, uvec2(x, y)));
        }
    }
    walk.cells = uvec4(max(walk.cells.xy, open.xy << UP), min(walk.cells.zw, (open.zw + 1 << UP) - 1));
    return open.x <= open.z;
}

Footprint footprint_of(Walk walk, ivec2 cell) {
    // Only pixel centres matter, and only those on the target.
    vec2 first = vec2(cell) * walk.cell_size + 0.5;
    vec2 last = min(first + walk.cell_size, pass.size + 0.5) - 1.0;
    Footprint footprint = walk.whole;
    [[dont_flatten]] if (any(lessThan(last - first, vec2(walk.cell_size - 1.0)))) {
        footprint = footprint_around(walk, (last - first) * 0.5);
    }
    footprint.center = walk.to_texels * ((first + last) * 0.5 - walk.origin);
    return footprint;
}

// The first and last column of row `y` that may touch the quad. The first is the greater if none does.
ivec2 columns_of(Walk walk, uint y) {
    if (!walk.shaped) return ivec2(walk.cells.xz);
    // Along the row each texel coordinate is a line, which must come within reach of the range that is shown.
    vec2 slope = walk.to_texels[0] * walk.cell_size;
    vec2 start = walk.to_texels * ((vec2(ivec2(walk.cells.x, y)) + 0.5) * walk.cell_size - walk.origin);
    vec2 reach = (abs(walk.to_texels[0]) + abs(walk.to_texels[1])) * (walk.cell_size * 0.5 - 0.25);
    bvec2 level = lessThan(abs(slope), vec2(1e-9));
    slope = mix(slope, vec2(1.0), level);
    vec2 one_end = (-reach - start) / slope, other_end = (walk.shown.zw + reach - start) / slope;
    float width = float(int(walk.cells.z - walk.cells.x));
    vec2 first = mix(min(one_end, other_end), vec2(0.0), level), last =
        mix(max(one_end, other_end), vec2(width), level);
    vec2 range =
        vec2(ceil(clamp(max(first.x, first.y), 0.0, width + 1.0)), floor(clamp(min(last.x, last.y), -1.0, width)));
    return int(walk.cells.x) + ivec2(whole_number(range.x), whole_number(range.y));
}

// Whether every sample in the footprint is wholly opaque (side 1) or wholly clear (side -1).
bool field_says(Walk walk, Footprint footprint, int side) {
    if (!walk.has_field) return false;
    vec2 at = walk.shown.xy + footprint.center;
    vec2 block = clamp(floor(at / walk.block), vec2(0.0), walk.blocks - 1.0);
    uint entry = whole_number(block.y * walk.blocks.x + block.x);
    int steps = side * bitfieldExtract(int(pass.fields.at[walk.field + entry / 4]), int(entry % 4) * 8, 8);
    float room = float(steps) * max(walk.block.x, walk.block.y) / FIELD_STEPS - footprint.radius - walk.blur;
    vec2 offset = at - (block + 0.5) * walk.block;
    return steps == int(FIELD_FAR) || room > 0.0 && room * room > dot(offset, offset);
}

#endif
