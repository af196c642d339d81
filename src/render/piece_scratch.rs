//! The scratch memory that only passes with meshes need.

use super::context::FrameContext;
use super::growable::GrowableBuffer;
use super::work::PassWork;
use crate::gpu::{Buffer, Gpu};
use crate::named::named_set;
use crate::{Result, abi};

named_set! {
    /// A value for each buffer that only passes with meshes need.
    pub struct PieceBuffers {
        /// An `abi::Window`.
        window,
        /// Each visible sprite's first piece, as `abi::ExpandArgs` describes.
        offsets,
        bases,
        /// One bit for each visible sprite: whether it is a mesh near a pick.
        near_pick,
        /// The window's parts, their spans, and their placements, bones and vertices.
        parts,
        spans,
        points,
        /// The window's pieces, and one bit for each that tells whether it may show.
        pieces,
        mask,
        /// The indices of those that may show, and the compaction's counts.
        list,
        tallies,
        /// The indirect commands that draw them.
        commands,
    }
}

/// The memory of the expand stage. A renderer has none until it draws a mesh.
pub struct Pieces(PieceBuffers<GrowableBuffer>);

impl Pieces {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let names = PieceBuffers {
            window: "the window of pieces",
            offsets: "the sprites' first pieces",
            bases: "the sums of pieces",
            near_pick: "the meshes near a pick",
            parts: "the meshes' parts",
            spans: "the parts' spans",
            points: "the meshes' points",
            pieces: "the pieces",
            mask: "the pieces' mask",
            list: "the list of pieces",
            tallies: "the pieces' tallies",
            commands: "the pieces' commands",
        };
        names.try_map(|name| GrowableBuffer::new(gpu, name)).map(Self)
    }

    pub fn buffers(&self) -> PieceBuffers<&Buffer> {
        self.0.each_ref().map(|growable| &growable.buffer)
    }

    /// Sizes the buffers for this frame's passes.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, passes: &[PassWork]) -> Result<()> {
        let needs = passes.iter().filter(|work| work.has_meshes()).map(buffer_needs);
        let needs = needs.fold(PieceBuffers::default(), |most, own| most.zip(own).map(|(most, own)| own.max(most)));
        self.0.each_mut().zip(needs).values().try_for_each(|(growable, bytes)| growable.fit(frame, bytes))
    }
}

fn buffer_needs(work: &PassWork) -> PieceBuffers<u64> {
    let (sprites, pieces) = (u64::from(work.list_capacity), u64::from(work.window_capacity()));
    // A sprite that lies across an end of the window is posed whole.
    let room = u64::from(work.mesh_pieces).min(pieces + 2 * u64::from(abi::MOST_SPRITE_PIECES));
    let (parts, points) = (room / u64::from(abi::PIECES_PER_PART), room * u64::from(abi::POINTS_PER_PIECE));
    PieceBuffers {
        window: size_of::<abi::Window>() as u64,
        offsets: sprites * 4,
        bases: (sprites.div_ceil(abi::WORKGROUP.into()) + 1) * 4,
        near_pick: sprites.div_ceil(32) * 4,
        parts: parts * size_of::<abi::Part>() as u64,
        spans: (parts + (room + points) / u64::from(abi::SPAN)) * 8,
        points: points * 8,
        pieces: pieces * size_of::<abi::Piece>() as u64,
        mask: pieces.div_ceil(32) * 4,
        list: pieces * 4,
        tallies: pieces.div_ceil(32 * u64::from(abi::WORKGROUP)) * 4,
        commands: u64::from(work.window_commands()) * size_of::<abi::DrawCommand>() as u64,
    }
}
