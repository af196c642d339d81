// Composites one tile from the front, four pixels a thread, until nothing behind can show or the chunk ends. The shader
// that includes this defines the two functions that are declared here.
#ifndef TILES_COMPOSITE_GLSL
#define TILES_COMPOSITE_GLSL
#include "materials/first.glsl"
#include "common/shading/shade.glsl"
#include "tiles/batch.glsl"
#include "tiles/layers.glsl"
#include "tiles/reader.glsl"
#include "tiles/stack.glsl"

// Runs `list_batch` on the readers, and gives its result to all threads after a barrier.
uint read_batch(inout Reader reader, uvec2 tile);
// Paints the staged quads that have a bit in `bits`, until this thread's pixels are closed.
void paint_staged(uvec4 bits, ivec2 own, vec2 pixel);

// `args.cursors` holds the rank of each tile's next quad, or this for a tile that is done.
const uint FINISHED = ~0u;

// The number of the last batch after which a pixel was open.
shared uint open_after;
// The same, not counting the pixels that are open only behind the layer in which the batch ended.
shared uint layer_open_after;
// The number of the first batch after which a patch has had all the quads that one lap allows it.
shared uint tired_after;

Stack stacks[4];

// This thread's first pixel in the tile. A patch has eight threads in a row, and four patches in a row are a 16x8 block.
uvec2 own_pixel() {
    uint t = tile_thread();
    return uvec2(t & 3 | t & 8 | t >> 1 & 16, t >> 2 & 1 | t >> 2 & 4 | t >> 3 & 24);
}

// A thread has one pixel in each quarter of its patch, so a quad that misses a quarter costs no thread a sample there.
uvec2 quarter(uint i) {
    return uvec2(i & 1, i >> 1) * (PATCH / 2);
}

bool any_open() {
    return is_open(stacks[0]) || is_open(stacks[1]) || is_open(stacks[2]) || is_open(stacks[3]);
}

bool wants_more() {
    return any_open() || is_in_layer();
}

// A bit for each of this thread's pixels that is open and within the edges. The first pixel is `own` in the tile.
uint wanted_pixels(Edges edges, ivec2 own) {
    ivec4 first = edges.start + edges.per_x * own.x + edges.per_y * own.y;
    uint wanted = 0;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        ivec4 sides = first + edges.per_x * int(quarter(i).x) + edges.per_y * int(quarter(i).y);
        wanted |= uint((sides.x | sides.y | sides.z | sides.w) >= 0 && is_open(stacks[i])) << i;
    }
    return wanted;
}

// Puts a quad behind the wanted pixels of this thread, whose first is `pixel` in the viewport.
void paint(Surface surface, float reach, uint wanted, vec2 pixel) {
    if (!DETAILED) {
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if ((wanted >> i & 1) != 0) put_behind(stacks[i], shade(surface, pixel + vec2(quarter(i))));
        }
        return;
    }
    // This loop is not unrolled, since each copy of its body would hold every material.
    [[dont_unroll]] for (; wanted != 0; wanted &= wanted - 1) {
        uint next = findLSB(wanted);
        vec2 at = pixel + vec2(quarter(next));
        if (is_too_near(surface, at, reach)) continue;
        Paint color = shade(surface, at);
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (i == next) put_behind(stacks[i], color);
        }
    }
}

// How many quads a thread has met in this lap: those of its tile, and those of them that reach its patch.
struct Effort {
    uint in_tile, plain, detailed;
};

// Whether another batch could take a thread past its lap's limit. That limit is for quads of the pass's costliest kind
// which cover the whole tile. Most triangles are plain, and miss most patches, whose threads then only help to read them.
bool is_tired(Effort effort) {
    const uint PLAIN_IN_LAP = 2048, READ_FOR_PLAIN = 8;
    uint light = (effort.plain + effort.in_tile / READ_FOR_PLAIN) * args.lap_quads / PLAIN_IN_LAP;
    // A subgroup may hold two patches, whose turns add up.
    return 2 * (effort.detailed + light) + BATCH > args.lap_quads || effort.in_tile >= MOST_LAP_TRIANGLES;
}

// A software device gives each core one run of workgroups, and a window of a sorted crowd lies in a few rows of tiles.
// So the rows are dealt out by a stride, which is a prime over REGION_ROWS.
uint shuffled_row(uint row) {
    const int STRIDE = 47;
    int rows = int(tile_counts().y), far = int(row) * STRIDE;
    // lavapipe would repeat an integer division after each barrier.
    return far - rows * whole_number(floor((float(far) + 0.5) / float(rows)));
}

void composite() {
    uint t = tile_thread(), tile_index = RUN ? args.tiles.at[workgroup_index()].index : workgroup_index();
    uvec2 tile = RUN ? uvec2(tile_index % tile_counts().x, tile_index / tile_counts().x) : gl_WorkGroupID.xy;
    if (MESHES && !RUN) tile.y = shuffled_row(tile.y);
    uvec2 own = own_pixel(), in_region = tile * TILE_SIDE + own;
    vec2 corner = vec2(args.corner + tile * TILE_SIDE);
    if (!RUN && !has_pieces && tile_index == 0 && t == 0) {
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
    if (MESHES && t == 0) tired_after = ~0u;
    Effort effort = Effort(0, 0, 0);
    if (LAYERS && t == 0) layer_open_after = 0;
    Reader reader = reader_at(cursor, 0, 0);
    for (uint batch = 1; cursor < chunk_end(); batch++) {
        clear_patches();
        uint count = read_batch(reader, tile);
        if (count == 0) {
            cursor = chunk_end();
            break;
        }
        stage_batch(count, corner);
        cursor = count < BATCH ? chunk_end() : batch_ranks[BATCH - 1] + 1;
        uvec4 staged = staged_at(own);
        paint_staged(staged, ivec2(own), corner + vec2(own) + 0.5);
        if (cursor >= visible_count) break;
        // A thread has met only the quads near it. From here on all are in the same layer.
        if (LAYERS) enter_layer(stacks, batch_layers[count - 1]);
        if (any_open() || is_open_behind_layer()) open_after = batch;
        if (LAYERS && any_open()) layer_open_after = batch;
        effort.in_tile = batch * BATCH + reader.hidden;
        if (MESHES) {
            uvec4 detailed = DETAILED ? bits_of_line(DETAILED_LINE) : uvec4(0);
            effort.plain += count_bits(staged & ~detailed);
            effort.detailed += count_bits(staged & detailed);
            if (is_tired(effort) && tired_after > batch) atomicMin(tired_after, batch);
        }
        barrier();
        if (open_after != batch) {
            cursor = FINISHED;
        } else if (LAYERS && layer_open_after != batch) {
            // The rest of the layer is hidden or masked, so the tile goes on behind it.
            cursor = clamp(front_index + 1 - pass.layer_extents.at[open_layer - 1].first_piece, cursor, chunk_end());
            reader = reader_at(cursor, reader.rounds, reader.hidden);
        }
        if (effort.in_tile >= args.lap_quads && (!MESHES || tired_after <= batch)) break;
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
    if (MESHES && args.lap != 0) atomicMax(pass.counts.at[0].last_lap, args.lap);
    if (cursor < chunk_end()) {
        args.next_lap.at[0] = all_tiles;
    } else if (cursor != FINISHED) {
        args.next_chunk.at[0] =
            dispatch_of(div_ceil(min(visible_count - cursor, args.chunk_quads), WORKGROUP));
        args.next_chunk.at[1] = all_tiles;
    }
}

#endif
