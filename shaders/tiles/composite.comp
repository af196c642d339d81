#version 460
// Composites one tile from the front, 2x2 pixels a thread, until nothing behind can show or the chunk ends.
#define ARGS TileArgs
#extension GL_EXT_control_flow_attributes : require
#include "materials/first.glsl"
#include "common/shading/shade.glsl"
#include "tiles/batch.glsl"
#include "tiles/layers.glsl"
#include "tiles/reader.glsl"
#include "tiles/stack.glsl"

// `args.cursors` holds the rank of each tile's next quad, or this for a tile that is done.
const uint FINISHED = ~0u;

// The number of the last batch after which a pixel was open.
shared uint open_after;
// The same, not counting the pixels that are open only behind the layer in which the batch ended.
shared uint layer_open_after;

Stack stacks[4];

uvec2 quarter(uint i) {
    return uvec2(i & 1, i >> 1);
}

bool any_open() {
    return is_open(stacks[0]) || is_open(stacks[1]) || is_open(stacks[2]) || is_open(stacks[3]);
}

// Puts a staged quad behind this thread's pixels, the first of which is `own` in the tile and `pixel` in the viewport.
void paint(uint index, ivec2 own, vec2 pixel) {
    Edges edges = batch_edges[index];
    ivec4 first = edges.start + edges.per_x * own.x + edges.per_y * own.y;
    uint wanted = 0;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        ivec4 sides = first + edges.per_x * int(i & 1) + edges.per_y * int(i >> 1);
        wanted |= uint((sides.x | sides.y | sides.z | sides.w) >= 0 && is_open(stacks[i])) << i;
    }
    if (wanted == 0) return;

    Surface surface = staged_surface(index);
    if (!DETAILED) {
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if ((wanted >> i & 1) != 0) put_behind(stacks[i], shade(surface, pixel + vec2(quarter(i)), vec2(0.0)));
        }
        return;
    }
    // This loop is not unrolled, since each copy of its body would hold every material.
    [[dont_unroll]] for (; wanted != 0; wanted &= wanted - 1) {
        uint next = findLSB(wanted);
        vec2 at = pixel + vec2(quarter(next));
        if (PROJECTIVE && dot(surface.slant.zw, at - surface.start.xy) > batch_reach[index]) continue;
        Paint color = shade(surface, at, vec2(0.0));
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (i == next) put_behind(stacks[i], color);
        }
    }
}

void main() {
    uint t = gl_LocalInvocationIndex, tile_index = RUN ? args.tiles.at[workgroup_index()].index : workgroup_index();
    uvec2 tile = uvec2(tile_index % tile_counts().x, tile_index / tile_counts().x);
    // A patch has eight threads in a row, and four patches in a row are a 16x8 block.
    uvec2 own = uvec2(t & 3 | t >> 1 & 4 | t >> 2 & 8, t >> 2 & 1 | t >> 3 & 2 | t >> 4 & 12) * 2;
    uvec2 in_region = tile * TILE_SIDE + own;
    vec2 corner = vec2(args.corner + tile * TILE_SIDE);
    if (!RUN && tile_index == 0 && t == 0) {
        pass.counts.at[0].visible = visible_count;
        pass.counts.at[0].drawn = visible_count;
    }

    bool fresh = (args.flags & TILE_FRESH) != 0;
    uint cursor = fresh ? 0 : args.cursors.at[tile_index];
    if (!fresh && cursor >= chunk_end()) return;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        stacks[i] = fresh ? empty_stack(all(lessThan(in_region + quarter(i), args.size)))
            : restore((tile_index * 4 + i) * WORKGROUP + t);
        if (LAYERS && !fresh) restore_layer((tile_index * 4 + i) * WORKGROUP + t, i);
    }
    if (t == 0) open_after = 0;
    if (LAYERS && t == 0) layer_open_after = 0;
    Reader reader = start_reading(cursor);
    barrier();
    for (uint batch = 1; cursor < chunk_end(); batch++) {
        uint count = read_batch(reader, tile);
        if (count == 0) {
            cursor = chunk_end();
            break;
        }
        stage_batch(count, corner);
        cursor = count < BATCH ? chunk_end() : batch_ranks[BATCH - 1] + 1;
        for (uint word = 0; word * 32 < count; word++) {
            for (uint bits = staged_at(own, word); bits != 0 && (any_open() || is_in_layer()); bits &= bits - 1) {
                if (LAYERS) enter_layer(stacks, batch_layers[word * 32 + findLSB(bits)]);
                paint(word * 32 + findLSB(bits), ivec2(own), corner + vec2(own) + 0.5);
            }
        }
        // A thread has met only the quads near it. From here on all are in the same layer.
        if (LAYERS) enter_layer(stacks, batch_layers[count - 1]);
        if (any_open() || is_open_behind_layer()) open_after = batch;
        if (LAYERS && any_open()) layer_open_after = batch;
        barrier();
        if (open_after != batch) {
            cursor = FINISHED;
        } else if (LAYERS && layer_open_after != batch) {
            // The rest of the layer is hidden or masked, so the tile goes on behind it.
            cursor = clamp(front_index + 1 - pass.layer_extents.at[open_layer - 1].first, cursor, chunk_end());
            reader = start_reading(cursor);
            barrier();
        }
        if (batch * BATCH >= args.lap_quads) break;
    }

    if (cursor >= visible_count) cursor = FINISHED;
    if (LAYERS && cursor == FINISHED) enter_layer(stacks, NO_LAYER);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uvec2 at = in_region + quarter(i);
        if (cursor != FINISHED) {
            save((tile_index * 4 + i) * WORKGROUP + t, stacks[i]);
            if (LAYERS) save_layer((tile_index * 4 + i) * WORKGROUP + t, i);
        } else if (all(lessThan(at, args.size))) {
            if (RUN) finish_run(at.y * args.size.x + at.x, stacks[i], workgroup_index());
            else finish(at.y * args.size.x + at.x, stacks[i]);
        }
    }
    if (t != 0) return;
    args.cursors.at[tile_index] = cursor;
    // A later dispatch runs only if a tile asks for it.
    DispatchCommand all_tiles = DispatchCommand(gl_NumWorkGroups.x, gl_NumWorkGroups.y, 1);
    if (cursor < chunk_end()) {
        args.next_lap.at[0] = all_tiles;
    } else if (cursor != FINISHED) {
        args.next_chunk.at[0] =
            dispatch_of(div_ceil(min(visible_count - cursor, args.chunk_quads), WORKGROUP));
        args.next_chunk.at[1] = all_tiles;
    }
}
