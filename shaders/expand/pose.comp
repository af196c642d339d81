#version 460
// Takes each sprite of a window. A plain one gets its piece. A mesh sprite's parts are listed, and then
// their spans.
#define ARGS ExpandArgs
#include "expand/offsets.glsl"
#include "expand/parts.glsl"
#include "skeletons/assemble.glsl"

Window window = args.window.at[0];

// Gives a mesh sprite its scratch memory, and stores its placement there.
Assembly start_assembly(mat3 placement, Quad box, uint state, uint index, uint first_piece, uint pieces) {
    uint room = atomicAdd(args.window.at[0].room, pieces);
    // A mesh has colours and a shape of its own.
    box.state_group = box.state_group & ~STATES_IN_QUAD | state & STATES_IN_QUAD & ~(STATE_CORNERS | STATE_SLICED);
    Assembly assembly = Assembly(box, index, 0, room / PIECES_PER_PART, room * POINTS_PER_PIECE, first_piece, 0);
    assembly.placement = take_points(assembly, PLACEMENT_POINTS);
    store_placement(assembly.placement, placement);
    return assembly;
}

void list_spans(Assembly assembly, uint first_part) {
    uint to = append(args.span_length, assembly.spans, 1);
    for (uint part = first_part; part < assembly.next_part; part++) {
        uint spans = spans_of(pass.parts.at[part].vertex_count, pass.parts.at[part].triangle_count);
        for (uint span = 0; span < spans; span++) args.spans.at[to++] = uvec2(part, span);
    }
}

void main() {
    if (thread_index() >= window.sprites.len) return;
    uint index = window.sprites.first + thread_index();
    uint first_piece = pieces_before(index), pieces = pieces_before(index + 1) - first_piece;
    if (pieces == 0) return;
    Quad box = pass.quads.at[index];
    // `layers/cover.comp` has moved a masked sprite out of view.
    if (box.x == vec4(-1.0) && box.image == 0) return;
    // Only a plain sprite has one piece, since a mesh needs two for its placement alone.
    if (pieces == 1) {
        uint piece = first_piece - window.first;
        uvec4 pixels;
        covers_any(box, vec2(0.0), pass.size, pixels);
        pass.pieces.at[piece] = piece_at(pixels, index, 0);
        atomicOr(pass.piece_mask.at[piece / 32], 1u << piece % 32);
        if (window.has_quads == 0) atomicOr(args.window.at[0].has_quads, 1);
        return;
    }

    GroupRecord group = pass.groups.at[box.state_group >> 16];
    MeshRecord mesh;
    find_mesh(group, box.slot, mesh);
    uint state = group.states.at[box.slot];
    mat3 placement = placement_of(group, box.state_group >> 16, box.slot, state).to_pixels;
    Assembly assembly = start_assembly(placement, box, state, index, first_piece, pieces);
    uint first_part = assembly.next_part;
    if (mesh.skin == 0) {
        add_part(assembly, mesh, PartLook(box.image & IMAGE_INDEX, BLEND_ALPHA, ~0u, 0, 0, 0));
    } else if (!assemble_figure(assembly, group, mesh.skin, placement)) {
        if ((args.flags & EXPAND_FOR_PICK) == 0 && first_piece >= window.first) atomicAdd(pass.counts.at[0].invalid, 1);
    }
    list_spans(assembly, first_part);
}
