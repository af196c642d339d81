// How a mesh sprite divides its scratch memory among its parts.
#ifndef EXPAND_PARTS_GLSL
#define EXPAND_PARTS_GLSL
#include "common/pieces.glsl"
#include "common/workgroup.glsl"

// As the function of this name in `src/abi/expand.rs`.
uint pieces_for(uint triangles, uint points, uint parts, uint bones) {
    uint for_points = div_ceil(PLACEMENT_POINTS + bones * BONE_POINTS + points, POINTS_PER_PIECE);
    return max(triangles, max(for_points, parts * PIECES_PER_PART));
}

// A sprite whose parts are being listed.
struct Assembly {
    Quad box;         // its quad, with its own state bits
    uint sprite;      // its index in the visible list
    uint placement;   // where that lies among the points
    uint next_part, next_point, next_piece;
    uint spans;       // of its parts so far
};

// How a part departs from its sprite.
struct PartLook {
    uint image;   // an index into the image table
    uint blend;   // one of the BLEND_ values; BLEND_ALPHA leaves the sprite's
    uint color;   // these four are as in a `Part`
    uint dark;
    uint polygon;
    uint skinning;
};

// Takes this many of the sprite's points, and returns the index of the first.
uint take_points(inout Assembly assembly, uint count) {
    assembly.next_point += count;
    return assembly.next_point - count;
}

uint spans_of(uint vertex_count, uint triangle_count) {
    return div_ceil(max(vertex_count, triangle_count), SPAN);
}

// Puts a part in front of the sprite's earlier ones, and returns its index.
uint add_part(inout Assembly assembly, MeshRecord mesh, PartLook look) {
    Quad box = assembly.box;
    uint state_group = box.state_group;
    if (look.blend != BLEND_ALPHA) state_group = state_group & ~STATE_BLEND | look.blend;
    if ((mesh.flags & MESH_COLORS) != 0 || look.dark != 0) state_group |= STATE_CORNERS;
    // A triangle needs no opacity field, so that flag is free to make one with a polygon detailed.
    uint image = box.image & ~(IMAGE_INDEX | QUAD_NO_FIELD) | look.image | (look.polygon != 0 ? QUAD_NO_FIELD : 0);
    uint tint = packUnorm4x8(unpackUnorm4x8(box.tint) * unpackUnorm4x8(look.color));
    pass.parts.at[assembly.next_part] = Part(mesh.first_vertex, mesh.vertex_count, mesh.first_triangle,
        mesh.triangle_count, assembly.next_piece, take_points(assembly, mesh.vertex_count), assembly.placement,
        look.polygon, image, tint, state_group, box.slot, look.color, look.dark, assembly.sprite, look.skinning);
    assembly.next_piece += mesh.triangle_count;
    assembly.spans += spans_of(mesh.vertex_count, mesh.triangle_count);
    return assembly.next_part++;
}

// A placement is kept as its columns' x and y, and then their w.
void store_placement(uint at, mat3 placement) {
    for (uint column = 0; column < 3; column++) pass.points.at[at + column] = placement[column].xy;
    pass.points.at[at + 3] = vec2(placement[0].z, placement[1].z);
    pass.points.at[at + 4] = vec2(placement[2].z, 0.0);
}

// This thread's part, and the first of the vertices or triangles of that which it takes. False if it has none.
bool take_span(out uint part_index, out uint first) {
    if (thread_index() >= args.window.at[0].spans.len) return false;
    uvec2 span = args.spans.at[thread_index()];
    part_index = span.x;
    first = span.y * SPAN;
    return true;
}

#endif
