//! The memory that a pass works in, sized for the worst case, since the CPU never learns a count in time.

use super::heap::size_class;
use super::kernels::Size;
use super::payoff::{MAX_ROUNDS, Rounds};
use super::plan::Plan;
use super::spans::Sorting;
use super::store::Store;
use super::{Culling, Frame};
use crate::gpu::{Buffer, Gpu, Location};
use crate::{Result, Scene, abi, profile};
use bytemuck::{Pod, Zeroable};
use std::mem::offset_of;

/// A pass's record, counters and list lengths. Each frame starts by writing it whole.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Control {
    pass: abi::Pass,
    counts: abi::Counts,
    lengths: [abi::Length; 3 + MAX_ROUNDS],
}

/// Where a pass's counts lie in the control buffer.
pub fn counts_of(pass: usize) -> u64 {
    (pass * size_of::<Control>() + offset_of!(Control, counts)) as u64
}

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
pub struct Elastic {
    pub buffer: Buffer,
    what: &'static str,
}

impl Elastic {
    pub fn new(gpu: &Gpu, what: &'static str) -> Result<Self> {
        Ok(Self { buffer: Buffer::new(gpu, what, 4096, Location::GpuOnly)?, what })
    }

    pub fn fit(&mut self, frame: &mut Frame<'_>, bytes: u64) -> Result<()> {
        let (gpu, room) = (frame.commands.gpu(), self.buffer.size());
        if bytes > room || (bytes * 4 < room && room > 1 << 20) {
            let grown = if bytes > room { room + room / 4 } else { 4096 };
            let size = size_class(bytes.max(grown)).min(gpu.info().max_buffer).max(bytes);
            profile::message(format_args!("resizing {} to {size} bytes", self.what));
            let old = std::mem::replace(&mut self.buffer, Buffer::new(gpu, self.what, size, Location::GpuOnly)?);
            frame.retire(old);
        }
        Ok(())
    }
}

/// What one pass does in this frame.
#[derive(Clone, Copy)]
pub struct Work {
    pub index: usize,
    pub record: abi::Pass,
    pub sorting: Sorting,
    /// No list is longer than this.
    pub most: u32,
    /// Those of occlusion, if it runs.
    pub rounds: Option<Rounds>,
    /// `FEATURE_` bits.
    pub features: u32,
    /// Its pipeline among the programs.
    pub program: usize,
}

impl Work {
    /// `features` are those that the pass's sprites, the scene's textures and the camera need.
    pub fn new(index: usize, plan: &Plan, store: &Store, scene: &Scene, culling: Culling, features: u32) -> Self {
        let (spans, size, ticks) = (store.spans(index), plan.lens.canvas.size, scene.ticks());
        let cell_shift = size[0].max(size[1]).div_ceil(GRID_SIDE).next_power_of_two().ilog2().max(1);
        let trim = spans.sorting.groups > 0 && !plan.tiled;
        let grid = size.map(|side| side.div_ceil(1 << cell_shift).next_multiple_of(1 << (abi::CELL_LEVELS - 1)));
        let may_occlude = matches!(culling, Culling::Auto | Culling::Occlusion) && !plan.tiled;
        let record = abi::Pass {
            view: plan.lens.view(),
            size: size.map(|side| side as f32),
            facing: plan.lens.facing(),
            flags: abi::when(culling != Culling::Off, abi::PASS_CULL)
                | abi::when(plan.camera.snap, abi::PASS_SNAP)
                | abi::when(trim, abi::PASS_TRIM)
                | abi::when(plan.lens.perspective, abi::PASS_PERSPECTIVE),
            grid: if may_occlude { grid } else { [0; 2] },
            cell_shift,
            clock: crate::scene::motion::words(ticks),

            ..store.pass(index, scene)
        };
        let features = features & !abi::FEATURE_FAINT
            | abi::when(trim, abi::FEATURE_TRIMMABLE)
            | abi::when(super::textures::is_linear(plan.format), abi::FEATURE_LINEAR_TARGET);
        let most = record.place_count.min(scene.len() as u32);
        Self { index, record, sorting: spans.sorting, most, rounds: None, features, program: 0 }
    }

    pub fn occluded(&self) -> bool {
        self.rounds.is_some()
    }

    pub fn cell_bytes(&self) -> u64 {
        u64::from(self.record.grid[0] * self.record.grid[1]) * 4 / 3 * 4
    }
}

/// A pass's work, with the buffers that it is done in.
pub struct Pass<'a> {
    work: &'a Work,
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
    pub cells: &'a Buffer,
    pub commands: &'a Buffer,
    /// One bit a place, while culling is frozen.
    pub kept: &'a Buffer,
}

impl std::ops::Deref for Pass<'_> {
    type Target = Work;

    fn deref(&self) -> &Work {
        self.work
    }
}

impl<'a> Pass<'a> {
    fn at(&self, offset: usize) -> u64 {
        (self.index * size_of::<Control>() + offset) as u64
    }

    fn offset(&self, list: List) -> u64 {
        let index = match list {
            List::Visible => 0,
            List::Sorted => 1,
            List::Drawn => 2,
            List::Work(round) => 3 + round,
        };
        self.at(offset_of!(Control, lengths) + index * size_of::<abi::Length>())
    }

    pub fn address(&self) -> abi::Ref<abi::Pass> {
        self.control.at(self.at(offset_of!(Control, pass)))
    }

    pub fn place_count(&self) -> abi::Ref<u32> {
        self.control.at(self.at(offset_of!(Control, pass.place_count)))
    }

    /// The address of a list's `Length`.
    pub fn length<P: From<u64>>(&self, list: List) -> P {
        self.control.at(self.offset(list))
    }

    pub fn len(&self, list: List) -> abi::Ref<u32> {
        self.control.at(self.offset(list) + offset_of!(abi::Length, len) as u64)
    }

    pub fn each(&self, list: List) -> Size<'a> {
        Size::Indirect(self.control, self.offset(list) + offset_of!(abi::Length, each) as u64)
    }

    pub fn tiles(&self, list: List) -> Size<'a> {
        Size::Indirect(self.control, self.offset(list) + offset_of!(abi::Length, tiles) as u64)
    }

    pub fn command_capacity(&self) -> u32 {
        self.most.div_ceil(abi::COMMAND_QUADS).max(1)
    }
}

/// Passes run one after another, and share it.
pub struct Scratch([Elastic; 11]);

impl Scratch {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let new = |what| Elastic::new(gpu, what);
        Ok(Self([
            new("the pass records")?,
            new("the culling mask")?,
            new("the culling tallies")?,
            new("the visible list")?,
            new("the work list")?,
            new("the sort keys")?,
            new("the sort histogram")?,
            new("the quads")?,
            new("the occlusion grid")?,
            new("the draw commands")?,
            new("the frozen mask")?,
        ]))
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|elastic| elastic.buffer.size()).sum()
    }

    pub fn control(&self) -> &Buffer {
        &self.0[0].buffer
    }

    /// Sizes the buffers for this frame, and records the writing of each pass's record. `room` is how many sprites
    /// there may be.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, passes: &[Work], room: u64, frozen: bool) -> Result<()> {
        let most = |need: fn(&Work) -> u64| passes.iter().map(need).max().unwrap_or(0);
        let mask_words = most(|work| work.record.place_count.into()).max(room).div_ceil(32);
        let keys = most(|work| work.sorting.places.into()).min(room);
        let needs = [
            (passes.len() * size_of::<Control>()) as u64,
            mask_words * 4,
            mask_words.div_ceil(abi::WORKGROUP.into()) * 4,
            room * 4,
            room * 4,
            (keys + 1) * 16,
            (keys.div_ceil(abi::SORT_TILE.into()) + 1) * 256 * 4,
            room * size_of::<abi::Quad>() as u64,
            most(Work::cell_bytes),
            (room / u64::from(abi::COMMAND_QUADS) + 1) * size_of::<abi::DrawCommand>() as u64,
            if frozen { mask_words * 4 } else { 0 },
        ];
        self.0.iter_mut().zip(needs).try_for_each(|(elastic, bytes)| elastic.fit(frame, bytes))?;

        let [control, .., quads, cells, _, _] = self.0.each_ref().map(|elastic| &elastic.buffer);
        let max_side = frame.commands.gpu().info().max_image as f32;
        for work in passes {
            let counts = control.at(counts_of(work.index));
            let pass = abi::Pass { quads: quads.at(0), cells: cells.at(0), counts, max_side, ..work.record };
            frame.commands.update(
                control,
                (work.index * size_of::<Control>()) as u64,
                &Control { pass, ..Control::default() },
            );
        }
        Ok(())
    }

    pub fn pass<'a>(&'a self, work: &'a Work) -> Pass<'a> {
        let [control, mask, tallies, list, side_list, pairs, histogram, quads, cells, commands, kept] =
            self.0.each_ref().map(|elastic| &elastic.buffer);
        Pass { work, control, mask, tallies, list, side_list, pairs, histogram, quads, cells, commands, kept }
    }
}
