//! The memory that a pass works in, sized for the worst case, since the CPU never learns a count in time.

use super::context::{DispatchSize, FrameContext};
use super::growable::GrowableBuffer;
use super::heuristic::MAX_ROUNDS;
use super::piece_scratch::{PieceBuffers, Pieces};
use super::work::PassWork;
use crate::gpu::{Buffer, Gpu, InBuffer};
use crate::named::named_set;
use crate::{Result, abi};
use std::mem::offset_of;

/// A pass's record, counters and list lengths. Each frame starts by writing the record, and zeroing the rest.
#[repr(C)]
struct PassControl {
    pass: abi::PassRecord,
    counts: abi::Counts,
    candidates: abi::Length,
    visible: abi::Length,
    sorted: abi::Length,
    drawn: abi::Length,
    work: [abi::Length; MAX_ROUNDS],
}

/// Where the layers' extents start in their buffer, after the runs' lengths.
const LAYER_EXTENTS: u64 = abi::MOST_RUNS as u64 * size_of::<abi::Length>() as u64;

/// Where a pass's counts lie in the control buffer.
pub fn counts_of(pass: usize) -> u64 {
    (pass * size_of::<PassControl>() + offset_of!(PassControl, counts)) as u64
}

/// A list whose length the GPU decides.
#[derive(Clone, Copy)]
pub enum DeviceList {
    /// The sprites that blocks could not decide on.
    Candidates,
    /// The sprites in view.
    Visible,
    /// The visible sprites of sorted groups, in a pass that also has unsorted ones.
    Sorted,
    /// The quads that occlusion has left.
    Drawn,
    /// The quads that this round of occlusion must test cell by cell.
    Work(usize),
    /// The visible sprites of this run of layers.
    Run(usize),
    /// The pieces of the stretch that a window is a part of.
    Stretch,
    /// The sprites of a window, and the spans of their parts.
    WindowSprites,
    Spans,
    /// The pieces of a window, and those of them that may show.
    Pieces,
    ShowingPieces,
}

named_set! {
    /// A value for each scratch buffer.
    pub struct ScratchBuffers {
        /// A [`PassControl`] for each pass.
        control,
        /// One bit an item, for whichever list is being compacted.
        mask,
        /// The compaction's count of set bits for each workgroup.
        tallies,
        /// The visible draw indices; after occlusion, the drawn quads.
        list,
        /// The cull's candidates, then the sort's members, and then occlusion's work lists.
        side_list,
        /// Two halves, between which the sort's pairs go back and forth.
        pairs,
        /// The sort's count of each digit in each of its tiles.
        histogram,
        /// The projected sprites.
        quads,
        /// The occlusion grid.
        cells,
        /// The indirect draw commands.
        commands,
        /// One bit for each draw index, while culling is frozen.
        frozen_mask,
        /// The length of each run of layers, and then each layer's extent.
        layers,
    }
}

/// A pass's work, with the buffers that it is done in.
pub struct PassContext<'a> {
    work: &'a PassWork,
    pub scratch: ScratchBuffers<&'a Buffer>,
    pieces: Option<&'a Pieces>,
}

impl std::ops::Deref for PassContext<'_> {
    type Target = PassWork;

    fn deref(&self) -> &PassWork {
        self.work
    }
}

impl<'a> PassContext<'a> {
    /// Where a field of this pass's [`PassControl`] lies in the control buffer.
    fn at(&self, offset: usize) -> u64 {
        (self.index * size_of::<PassControl>() + offset) as u64
    }

    /// Where the field at this offset of a list's `Length` lies.
    fn field(&self, list: DeviceList, field: usize) -> InBuffer<'a> {
        let in_window = |list: usize| InBuffer { buffer: self.pieces().window, offset: (list + field) as u64 };
        let in_control = match list {
            DeviceList::Stretch => return in_window(offset_of!(abi::Window, stretch)),
            DeviceList::WindowSprites => return in_window(offset_of!(abi::Window, sprites)),
            DeviceList::Spans => return in_window(offset_of!(abi::Window, spans)),
            DeviceList::Pieces => return in_window(offset_of!(abi::Window, pieces)),
            DeviceList::ShowingPieces => return in_window(offset_of!(abi::Window, showing)),
            DeviceList::Candidates => offset_of!(PassControl, candidates),
            DeviceList::Visible => offset_of!(PassControl, visible),
            DeviceList::Sorted => offset_of!(PassControl, sorted),
            DeviceList::Drawn => offset_of!(PassControl, drawn),
            DeviceList::Work(round) => offset_of!(PassControl, work) + round * size_of::<abi::Length>(),
            DeviceList::Run(run) => {
                let offset = (run * size_of::<abi::Length>() + field) as u64;
                return InBuffer { buffer: self.scratch.layers, offset };
            }
        };
        InBuffer { buffer: self.scratch.control, offset: self.at(in_control + field) }
    }

    /// The buffers of the expand stage.
    ///
    /// # Panics
    /// If no pass of the frame has meshes.
    pub fn pieces(&self) -> PieceBuffers<&'a Buffer> {
        self.pieces.expect("a frame with meshes has memory for pieces").buffers()
    }

    /// The address of the pass's record.
    pub fn address<P: From<u64>>(&self) -> P {
        self.scratch.control.at(self.at(offset_of!(PassControl, pass)))
    }

    /// The address of the pass's number of draw indices.
    pub fn draw_index_count(&self) -> abi::Ref<u32> {
        self.scratch.control.at(self.at(offset_of!(PassControl, pass.draw_index_count)))
    }

    /// The address of a list's `Length`.
    pub fn length<P: From<u64>>(&self, list: DeviceList) -> P {
        let InBuffer { buffer, offset } = self.field(list, 0);
        buffer.at(offset)
    }

    /// The address of a list's number of items.
    pub fn item_count(&self, list: DeviceList) -> abi::Ref<u32> {
        let InBuffer { buffer, offset } = self.field(list, offset_of!(abi::Length, len));
        buffer.at(offset)
    }

    /// A dispatch of one thread for each item of a list.
    pub fn thread_per_item(&self, list: DeviceList) -> DispatchSize<'a> {
        DispatchSize::Indirect(self.field(list, offset_of!(abi::Length, each)))
    }

    /// A dispatch of one workgroup for each `SORT_TILE` items of a list.
    pub fn workgroup_per_sort_tile(&self, list: DeviceList) -> DispatchSize<'a> {
        DispatchSize::Indirect(self.field(list, offset_of!(abi::Length, tiles)))
    }

    /// The most indirect draw commands that the pass can need.
    pub fn command_capacity(&self) -> u32 {
        self.list_capacity.div_ceil(abi::COMMAND_QUADS).max(1)
    }
}

/// The scratch memory. Passes run one after another, and share it.
pub struct Scratch {
    buffers: ScratchBuffers<GrowableBuffer>,
    pieces: Option<Pieces>,
}

impl Scratch {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let names = ScratchBuffers {
            control: "the pass records",
            mask: "the culling mask",
            tallies: "the culling tallies",
            list: "the visible list",
            side_list: "the work list",
            pairs: "the sort keys",
            histogram: "the sort histogram",
            quads: "the quads",
            cells: "the occlusion grid",
            commands: "the draw commands",
            frozen_mask: "the frozen mask",
            layers: "the layers' extents",
        };
        names.try_map(|name| GrowableBuffer::new(gpu, name)).map(|buffers| Self { buffers, pieces: None })
    }

    fn buffers(&self) -> ScratchBuffers<&Buffer> {
        self.buffers.each_ref().map(|growable| &growable.buffer)
    }

    pub fn bytes(&self) -> u64 {
        let pieces = self.pieces.iter().flat_map(|pieces| pieces.buffers().values());
        self.buffers().values().chain(pieces).map(Buffer::size).sum()
    }

    pub fn control(&self) -> &Buffer {
        &self.buffers.control.buffer
    }

    /// Sizes the buffers for this frame, and records the writing of each pass's record. `frozen` tells whether
    /// culling is frozen.
    pub fn prepare(
        &mut self,
        frame: &mut FrameContext<'_>,
        passes: &[PassWork],
        sprite_capacity: u64,
        frozen: bool,
    ) -> Result<()> {
        let most = |need: fn(&PassWork) -> u64| passes.iter().map(need).max().unwrap_or(0);
        // A pass may list a mask's sprites several times.
        let sprite_capacity = sprite_capacity.max(most(|work| work.list_capacity.into()));
        let mask_words = most(|work| work.record.draw_index_count.into()).max(sprite_capacity).div_ceil(32);
        let keys = most(|work| work.sorting.draw_indices.into()).min(sprite_capacity);
        let more_candidates = most(|work| abi::when(work.blocks.any, work.blocks.indices_without).into());
        let needs = ScratchBuffers {
            control: (passes.len() * size_of::<PassControl>()) as u64,
            mask: mask_words * 4,
            tallies: mask_words.div_ceil(abi::WORKGROUP.into()) * 4,
            list: sprite_capacity * 4,
            side_list: (sprite_capacity + more_candidates) * 4,
            pairs: (keys + 1) * 16,
            histogram: (keys.div_ceil(abi::SORT_TILE.into()) + 1) * 256 * 4,
            quads: sprite_capacity * size_of::<abi::Quad>() as u64,
            cells: most(PassWork::cell_bytes),
            commands: (sprite_capacity / u64::from(abi::COMMAND_QUADS) + 1) * size_of::<abi::DrawCommand>() as u64,
            frozen_mask: if frozen { mask_words * 4 } else { 0 },
            layers: LAYER_EXTENTS + most(|work| work.record.layer_count.into()) * size_of::<abi::LayerExtent>() as u64,
        };
        self.buffers.each_mut().zip(needs).values().try_for_each(|(growable, bytes)| growable.fit(frame, bytes))?;
        if self.pieces.is_none() && passes.iter().any(PassWork::has_meshes) {
            self.pieces = Some(Pieces::new(frame.commands.gpu())?);
        }
        self.pieces.as_mut().map(|pieces| pieces.prepare(frame, passes)).transpose()?;

        let pieces =
            self.pieces.as_ref().map(|pieces| pieces.buffers().map(|buffer| buffer.at::<u64>(0))).unwrap_or_default();
        let ScratchBuffers { control, quads, cells, layers, .. } = self.buffers();
        let max_side = frame.commands.gpu().info().max_image as f32;
        for work in passes {
            let counts = control.at(counts_of(work.index));
            let pass = abi::PassRecord {
                quads: quads.at(0),
                cells: cells.at(0),
                pieces: pieces.pieces.into(),
                piece_mask: pieces.mask.into(),
                parts: pieces.parts.into(),
                points: pieces.points.into(),
                counts,
                max_side,
                layer_extents: layers.at(LAYER_EXTENTS),
                ..work.record
            };
            let offset = (work.index * size_of::<PassControl>()) as u64;
            let counted = offset_of!(PassControl, counts);
            frame.commands.update(control, offset, &pass);
            frame.commands.zero(control, offset + counted as u64, (size_of::<PassControl>() - counted) as u64);
        }
        Ok(())
    }

    pub fn pass<'a>(&'a self, work: &'a PassWork) -> PassContext<'a> {
        PassContext { work, scratch: self.buffers(), pieces: self.pieces.as_ref() }
    }
}
