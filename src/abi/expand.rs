//! What the shaders that expand meshes see.
//!
//! In a pass with meshes, the rasterisers draw *pieces*: a plain sprite's quad, or one triangle of a mesh. Pieces are
//! numbered from the back, and are made one *window* of that numbering at a time, which bounds their memory.

use super::structs::Length;

super::reflect::shared_constants! {
    /// Set in `Quad::slot` if the quad is a triangle. The other bits are then the index of its [`Part`].
    const SLOT_TRIANGLE: u32 = 1 << 31;
    /// Set in `Part::skinning` if the part's vertices have weights.
    const PART_WEIGHTED: u32 = 1 << 31;
    /// Vertices and triangles of a part that one thread takes, so that it reads the part once for all of them.
    const SPAN: u32 = 8;
    /// A mesh sprite may use one part for this many of its pieces, and this many points for each piece.
    const PIECES_PER_PART: u32 = 2;
    const POINTS_PER_PIECE: u32 = 4;
    /// No sprite has more pieces than this.
    const MOST_SPRITE_PIECES: u32 = 1 << 17;
    /// Points that hold a sprite's placement, and one bone's matrix.
    const PLACEMENT_POINTS: u32 = 5;
    const BONE_POINTS: u32 = 3;

    /// Edges of a clipping polygon that a pixel tests in one turn of its loop, and the most corners that one may have.
    const POLYGON_STRIDE: u32 = 4;
    const MOST_POLYGON_CORNERS: u32 = 256;
    /// However few of them each patch has, a tile that has taken this many pieces may end its lap.
    const MOST_LAP_TRIANGLES: u32 = 8192;

    /// Expand flag: only the chosen sprites have pieces.
    const EXPAND_CHOSEN: u32 = 1;
    /// Expand flag: the pieces are for a pick, so none is dropped or counted.
    const EXPAND_FOR_PICK: u32 = 1 << 1;
    /// Expand flag: windows are counted from the front.
    const EXPAND_FROM_FRONT: u32 = 1 << 2;
    /// Expand flag: the window is made only if a tile has asked for it.
    const EXPAND_IF_ASKED: u32 = 1 << 3;

    /// A window covers the whole visible list, a run of layers, or the gap behind a run.
    const STRETCH_ALL: u32 = 0;
    const STRETCH_RUN: u32 = 1;
    const STRETCH_GAP: u32 = 2;
}

/// How many pieces a mesh sprite takes: its triangles, and empty ones if it needs more scratch memory than those earn.
/// `points` counts its vertices, and whatever else it keeps among them. `expand/parts.glsl` has the same sum.
#[allow(dead_code, reason = "the shader compiler includes this module without its users")]
pub const fn pieces_for(triangles: u32, points: u32, parts: u32, bones: u32) -> u32 {
    let for_points = (PLACEMENT_POINTS + bones * BONE_POINTS + points).div_ceil(POINTS_PER_PIECE);
    let for_parts = parts * PIECES_PER_PART;
    let for_scratch = if for_points > for_parts { for_points } else { for_parts };
    if triangles > for_scratch { triangles } else { for_scratch }
}

super::reflect::shared_structs! {
    /// A plain mesh, or one slot of a figure, as it shows in this frame.
    struct Part {
        /// Its ranges of the vertex and triangle tables.
        first_vertex: u32,
        vertex_count: u32,
        first_triangle: u32,
        triangle_count: u32,
        /// The number of its first triangle among the pass's pieces.
        first_piece: u32,
        /// Where its vertices start in `PassRecord::points`.
        first_point: u32,
        /// Where its sprite's placement starts there.
        placement: u32,
        /// Where the polygon that clips it starts there, with its number of corners as the first x. Zero is none.
        polygon: u32,
        /// As in a quad.
        image: u32,
        tint: u32,
        state_group: u32,
        slot: u32,
        /// Its own straight-alpha RGBA8 colour, which `tint` includes.
        color: u32,
        /// The RGB8 colour that its image's black becomes.
        dark: u32,
        /// Its sprite's index in the visible list.
        sprite: u32,
        /// Zero for a plain mesh. For a figure, its one bone's index plus one, or `PART_WEIGHTED` and how many morph
        /// targets follow its vertices.
        skinning: u32,
    }

    /// What is kept of a piece. Most triangles are never shaded, so `quad_of` makes its quad only when that is needed.
    struct Piece {
        /// The first and the last pixel that it may cover, each as x and, from bit 16 on, y.
        first_pixel: u32,
        last_pixel: u32,
        /// A plain sprite's index in the visible list, or `SLOT_TRIANGLE` and the index of a triangle's [`Part`].
        source: u32,
        /// A triangle's index in the triangle table.
        triangle: u32,
    }

    /// The pieces that the scratch memory holds.
    struct Window {
        /// The range of the visible list whose pieces are still to be made. It is empty if the last window was the same.
        sprites: Length,
        /// The spans of those sprites' parts.
        spans: Length,
        /// The stretch of pieces that the window is a part of.
        stretch: Length,
        /// How many pieces the window has. A window past the stretch's end has none, and leaves the memory as it is.
        pieces: Length,
        /// Those of them that may show.
        showing: Length,
        /// The range of the pieces that the memory holds.
        first: u32,
        end: u32,
        /// How many pieces' worth of parts and points the sprites have taken.
        room: u32,
        /// How many indirect commands draw the pieces.
        commands: u32,
        /// 1 if any piece is a plain sprite, and otherwise 0.
        has_quads: u32,
    }
}
