//! The memory that a pass works in, sized for the worst case, since the CPU never learns a count in time.

use super::heap::size_class;
use super::kernels::Size;
use super::payoff::{MAX_ROUNDS, Rounds};
use super::spans::Sorting;
use super::store::Store;
use super::{Culling, Frame};
use crate::gpu::{Buffer, Gpu, Location};
use crate::{Camera, Result, Scene, abi, limits, profile};
use bytemuck::{Pod, Zeroable};
use std::mem::offset_of;

/// The pass's record, counters and list lengths. Each frame starts by writing it whole.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Control {
    pass: abi::Pass,
    counts: abi::Counts,
    lengths: [abi::Length; 3 + MAX_ROUNDS],
}

/// Where the counts lie in the control buffer.
pub const COUNTS: u64 = offset_of!(Control, counts) as u64;

/// A list whose length the GPU decides.
#[derive(Clone, Copy)]
pub enum List {
    Visible,
    Sorted,
    Drawn,
    Work(usize),
}

/// The most finest cells on a side of the occlusion grid. Larger targets get larger cells, which bounds both the
/// grid's memory and the walk over a sprite that fills it.
const GRID_SIDE: u32 = 2048;

/// A buffer that follows its need, with enough slack that it seldom has to.
struct Elastic {
    buffer: Buffer,
    what: &'static str,
}

impl Elastic {
    fn new(gpu: &Gpu, what: &'static str) -> Result<Self> {
        Ok(Self { buffer: Buffer::new(gpu, what, 4096, Location::GpuOnly)?, what })
    }

    fn fit(&mut self, frame: &mut Frame<'_>, bytes: u64) -> Result<&Buffer> {
        let (gpu, room) = (frame.commands.gpu(), self.buffer.size());
        if bytes > room || (bytes * 4 < room && room > 1 << 20) {
            let grown = if bytes > room { room + room / 4 } else { 4096 };
            let size = size_class(bytes.max(grown)).min(gpu.info().max_buffer).max(bytes);
            profile::message(format_args!("resizing {} to {size} bytes", self.what));
            let old = std::mem::replace(&mut self.buffer, Buffer::new(gpu, self.what, size, Location::GpuOnly)?);
            frame.retire(old);
        }
        Ok(&self.buffer)
    }
}

/// The buffers and sizes of one pass.
pub struct Pass<'a> {
    pub record: abi::Pass,
    pub sorting: Sorting,
    /// No list is longer than this.
    pub most: u32,
    pub occluded: bool,
    pub control: &'a Buffer,
    /// One bit an item, for whichever list is being compacted.
    pub mask: &'a Buffer,
    pub tallies: &'a Buffer,
    /// The visible places; after occlusion, the drawn quads.
    pub list: &'a Buffer,
    /// The sort's members, and then occlusion's work lists.
    pub side_list: &'a Buffer,
    /// Two halves, between which the sort's pairs go back and forth.
    pub pairs: &'a Buffer,
    pub histogram: &'a Buffer,
    pub quads: &'a Buffer,
    pub commands: &'a Buffer,
}

impl<'a> Pass<'a> {
    fn offset(list: List) -> u64 {
        let index = match list {
            List::Visible => 0,
            List::Sorted => 1,
            List::Drawn => 2,
            List::Work(round) => 3 + round,
        };
        (offset_of!(Control, lengths) + index * size_of::<abi::Length>()) as u64
    }

    pub fn address(&self) -> abi::Ref<abi::Pass> {
        self.control.at(offset_of!(Control, pass) as u64)
    }

    pub fn place_count(&self) -> abi::Ref<u32> {
        self.control.at(offset_of!(Control, pass.place_count) as u64)
    }

    /// The address of a list's `Length`.
    pub fn length<P: From<u64>>(&self, list: List) -> P {
        self.control.at(Self::offset(list))
    }

    pub fn len(&self, list: List) -> abi::Ref<u32> {
        self.control.at(Self::offset(list) + offset_of!(abi::Length, len) as u64)
    }

    pub fn each(&self, list: List) -> Size<'a> {
        Size::Indirect(self.control, Self::offset(list) + offset_of!(abi::Length, each) as u64)
    }

    pub fn tiles(&self, list: List) -> Size<'a> {
        Size::Indirect(self.control, Self::offset(list) + offset_of!(abi::Length, tiles) as u64)
    }

    pub fn command_capacity(&self) -> u32 {
        self.most.div_ceil(abi::COMMAND_QUADS).max(1)
    }
}

pub struct Scratch {
    control: Buffer,
    buffers: [Elastic; 9],
}

impl Scratch {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let new = |what| Elastic::new(gpu, what);
        Ok(Self {
            control: Buffer::new(gpu, "the pass record", size_of::<Control>() as u64, Location::GpuOnly)?,
            buffers: [
                new("the culling mask")?,
                new("the culling tallies")?,
                new("the visible list")?,
                new("the work list")?,
                new("the sort keys")?,
                new("the sort histogram")?,
                new("the quads")?,
                new("the occlusion grid")?,
                new("the draw commands")?,
            ],
        })
    }

    pub fn bytes(&self) -> u64 {
        self.control.size() + self.buffers.iter().map(|elastic| elastic.buffer.size()).sum::<u64>()
    }

    /// Sizes the buffers for this frame, and records their clearing.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, store: &Store, scene: &Scene, view: View<'_>) -> Result<Pass<'_>> {
        let View { camera, culling, rounds } = view;
        let size = camera.size;
        let mut record = store.pass(scene);
        let sorting = store.spans().sorting;
        let most = record.place_count.min(scene.len() as u32);
        let room = scene.len().max(store.reserved().min(limits::SPRITES)) as u64;
        let mask_words = u64::from(record.place_count).max(room).div_ceil(32);
        let keys = u64::from(sorting.places).min(room);

        let cell_shift = size[0].max(size[1]).div_ceil(GRID_SIDE).next_power_of_two().ilog2().max(1);
        let grid = size.map(|side| side.div_ceil(1 << cell_shift).next_multiple_of(1 << (abi::CELL_LEVELS - 1)));
        let may_occlude = matches!(culling, Culling::Auto | Culling::Occlusion);
        let cell_bytes = if may_occlude { u64::from(grid[0] * grid[1]) * 4 / 3 * 4 } else { 0 };

        let [mask, tallies, list, side_list, pairs, histogram, quads, cells, commands] = &mut self.buffers;
        let (quads, cells) = (quads.fit(frame, room * size_of::<abi::Quad>() as u64)?, cells.fit(frame, cell_bytes)?);
        record = abi::Pass {
            linear: camera.pixels_from_units().as_mat2().to_cols_array(),
            size: size.map(|side| side as f32),
            lift: camera.zoom,
            flags: u32::from(culling != Culling::Off) * abi::PASS_CULL
                + u32::from(camera.snap) * abi::PASS_SNAP
                + u32::from(sorting.groups > 0) * abi::PASS_TRIM,
            grid,
            cell_shift,
            quads: quads.at(0),
            cells: cells.at(0),
            counts: self.control.at(COUNTS),
            ..record
        };
        let pass = Pass {
            record,
            sorting,
            most,
            occluded: rounds.is_some(),
            control: &self.control,
            mask: mask.fit(frame, mask_words * 4)?,
            tallies: tallies.fit(frame, mask_words.div_ceil(abi::WORKGROUP.into()) * 4)?,
            list: list.fit(frame, room * 4)?,
            side_list: side_list.fit(frame, room * 4)?,
            pairs: pairs.fit(frame, (keys + 1) * 16)?,
            histogram: histogram.fit(frame, (keys.div_ceil(abi::SORT_TILE.into()) + 1) * 256 * 4)?,
            commands: commands
                .fit(frame, (room / u64::from(abi::COMMAND_QUADS) + 1) * size_of::<abi::DrawCommand>() as u64)?,
            quads,
        };
        frame.commands.update(pass.control, 0, &Control { pass: record, ..Control::default() });
        if pass.occluded {
            frame.commands.zero(cells, 0, cell_bytes);
        }
        Ok(pass)
    }
}

/// How a pass looks at the scene.
pub struct View<'a> {
    /// Its size is the target's.
    pub camera: &'a Camera,
    pub culling: Culling,
    pub rounds: Option<Rounds>,
}
