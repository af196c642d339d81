//! Decides which groups have *blocks*, and what the device must do in this frame to keep them true.
//!
//! A block bounds 32 consecutive slots of a large group, so that culling need not read them. Only the device computes
//! bounds. The CPU tells it which slots were edited, and gives a group's blocks up while too much of it changes.

use super::feeds::Feeds;
use crate::gpu::{Buffer, Location};
use crate::render::context::FrameContext;
use crate::render::growable::size_class;
use crate::scene::sync::{AnyColumn, ChangedGroup, DeviceColumns, SceneSync};
use crate::{MaterialId, Result, abi};
use std::collections::BTreeMap;
use std::ops::Range;

const BLOCK_SLOTS: usize = abi::BLOCK_SLOTS as usize;
/// A smaller group is culled sprite by sprite in less time than the further dispatch takes.
const LEAST_SLOTS: usize = 4096;
/// When more than one slot in this many is edited in a frame, following the edits costs more than the blocks save.
const SLOTS_PER_EDIT: usize = 16;
/// The frames that a group must go without such a change before it gets back what that took from it.
const PATIENCE: u64 = 8;
/// A change of shapes that comes this many frames after the last is taken to be a single one, such as a
/// defragmentation, and the blocks are made again at once.
const RARE: u64 = 64;
/// Edits only widen blocks, so for each edit one slot's block is made anew, in turn. That waits for this many slots, to
/// fill a workgroup.
const REFRESH_SLOTS: usize = BLOCK_SLOTS * abi::WORKGROUP as usize;

/// How much a group's blocks tell, from least to most.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Knowledge {
    /// The group has no blocks.
    #[default]
    Nothing,
    /// Which slots show, and how far their sprites reach.
    Shapes,
    /// Where the sprites are, too.
    Positions,
}

/// A group that is large enough for blocks.
#[derive(Default)]
struct LargeGroup {
    buffer: Option<Buffer>,
    knowledge: Knowledge,
    /// The first frame in which it may have blocks again.
    shapes_from: u64,
    /// The first frame in which its blocks may bound positions again.
    positions_from: u64,
    /// The last frame in which its blocks lost track of its shapes.
    reshaped_in: Option<u64>,
    slots: usize,
    /// The slots that its buffer must have room for.
    capacity: usize,
    /// The `HAS_` bits of its streams, or `None` before its first frame.
    streams: Option<u32>,
    is_animated: bool,
    material: Option<MaterialId>,
    /// This frame's edited slots, as a range of `Blocks::edited`.
    edited: Range<usize>,
    /// If slots have come or gone at its end in this frame, the first of those.
    tail: Option<usize>,
    /// The edits that no refresh has made up for yet.
    unrefreshed: usize,
    next_refresh: usize,
}

impl LargeGroup {
    /// Notes that any sprite may have changed in any way.
    fn reshape(&mut self, frame: u64) {
        let is_rare = self.reshaped_in.is_none_or(|last| frame >= last + RARE);
        if self.reshaped_in.replace(frame) != Some(frame) {
            self.shapes_from = if is_rare { frame } else { frame + PATIENCE };
        }
        self.knowledge = Knowledge::Nothing;
    }

    /// Notes that any sprite may have moved.
    fn scatter(&mut self, frame: u64) {
        self.positions_from = frame + PATIENCE;
    }

    /// Notes a changed group's edits, and lists its edited slots unless there are more than `most_edits`.
    fn follow(&mut self, group: &mut ChangedGroup<'_>, frame: u64, most_edits: usize, edited: &mut Vec<u32>) {
        let (slots, streams, is_animated) = (group.slots(), Some(group.stream_bits()), group.is_animated());
        let material = group.settings().material;
        let has_new_material = std::mem::replace(&mut self.material, material) != material;
        let has_reshaped_meshes = group.has_reshaped_meshes();
        self.capacity = slots.max(group.reserved());
        let DeviceColumns { mut own, mut motion, defragmented } = group.columns();
        if self.streams.is_none() {
            // A program that draws one picture would gain nothing from blocks.
            self.shapes_from = frame + 1;
        } else if defragmented.is_some()
            || streams != self.streams
            || is_animated != self.is_animated
            || has_new_material
            || has_reshaped_meshes
        {
            self.reshape(frame);
        }

        // Every stream counts but those that only shading reads, so a new one is followed without being named here.
        (own.data_1, own.data_2, own.data_3) = (None, None, None);
        (motion.data_tweens, motion.data_tweens_1, motion.data_tweens_2, motion.data_tweens_3) =
            (None, None, None, None);
        (own.tints, own.corners, motion.fades) = (None, None, None);
        // A skin's reach holds for all its clips.
        own.figure_plays = None;
        let positions = own.positions.take().map(|column| (column, true));
        let others = own.values().chain(motion.values()).flatten().map(|column| (column, false));
        let (first_edit, mut held) = (edited.len(), self.slots.min(slots));
        for (column, is_positions) in positions.into_iter().chain(others) {
            let dirty = column.words().dirty;
            held = held.min(dirty.synced());
            if dirty.marks() <= most_edits {
                let is_followed = self.knowledge > if is_positions { Knowledge::Shapes } else { Knowledge::Nothing };
                edited.extend(dirty.edited().take_while(|_| is_followed).map(|slot| slot as u32));
            } else if is_positions {
                self.scatter(frame);
            } else {
                self.reshape(frame);
            }
        }
        if self.streams.is_some() && slots - held > most_edits {
            self.reshape(frame);
        }
        self.edited = first_edit..edited.len();
        self.tail = (held < self.slots.max(slots)).then_some(held);
        (self.slots, self.streams, self.is_animated) = (slots, streams, is_animated);
    }

    /// The blocks whose turn it is to be made anew, if enough edits have come together.
    fn refresh(&mut self) -> Range<usize> {
        let blocks = self.slots.div_ceil(BLOCK_SLOTS);
        if self.unrefreshed < REFRESH_SLOTS.min(self.slots) {
            return 0..0;
        }
        let first = if self.next_refresh < blocks { self.next_refresh } else { 0 };
        self.next_refresh = blocks.min(first + std::mem::take(&mut self.unrefreshed).div_ceil(BLOCK_SLOTS));
        first..self.next_refresh
    }
}

/// The fields of a group's record that tell of its blocks. All are zero if it has none.
#[derive(Clone, Copy, Default)]
pub struct GroupBlocks {
    pub address: u64,
    /// `GROUP_BLOCKS` and `GROUP_MOVING`.
    pub flags: u32,
}

/// The blocks of all groups.
#[derive(Default)]
pub struct Blocks {
    /// By group index.
    groups: BTreeMap<u32, LargeGroup>,
    /// This frame's edited slots, of one group after another.
    edited: Vec<u32>,
    /// This frame's dispatches that widen blocks. They lack the addresses of the scene's tables.
    pub widenings: Vec<abi::BoundsArgs>,
    /// This frame's dispatches that make blocks anew, which must come after those.
    pub rebuilds: Vec<abi::BoundsArgs>,
}

impl Blocks {
    pub fn bytes(&self) -> u64 {
        self.groups.values().flat_map(|group| &group.buffer).map(Buffer::size).sum()
    }

    pub fn of(&self, group: usize) -> GroupBlocks {
        let Some(LargeGroup { buffer: Some(buffer), knowledge, .. }) = self.groups.get(&(group as u32)) else {
            return GroupBlocks::default();
        };
        let flags = match knowledge {
            Knowledge::Nothing => 0,
            Knowledge::Shapes => abi::GROUP_BLOCKS | abi::GROUP_MOVING,
            Knowledge::Positions => abi::GROUP_BLOCKS,
        };
        GroupBlocks { address: buffer.at(0), flags }
    }

    /// Plans this frame's dispatches. It reads the marks that the upload clears, so it must come before that.
    pub fn update(&mut self, frame: &mut FrameContext<'_>, scene: &mut SceneSync<'_>, feeds: &Feeds) -> Result<()> {
        self.edited.clear();
        self.widenings.clear();
        self.rebuilds.clear();
        let forced = frame.commands.gpu().adapter().overrides.force_blocks;
        let is_forced = |capacity: usize| forced == Some(true) && capacity < LEAST_SLOTS;
        scene.each_changed_group(|mut group| {
            let (index, capacity) = (group.index as u32, group.slots().max(group.reserved()));
            if forced.unwrap_or(capacity >= LEAST_SLOTS) && capacity > 0 && !group.holds_nodes {
                let most_edits = if is_forced(capacity) { usize::MAX } else { capacity / SLOTS_PER_EDIT };
                self.groups.entry(index).or_default().follow(&mut group, frame.number, most_edits, &mut self.edited);
            } else if let Some(gone) = self.groups.remove(&index) {
                frame.retire(gone.buffer);
            }
        });
        if self.groups.is_empty() {
            return Ok(());
        }
        self.follow_tables(scene, frame.number);
        self.groups.values_mut().filter(|group| is_forced(group.capacity)).for_each(|group| group.shapes_from = 0);
        self.follow_writers(scene, frame.number, feeds)?;
        self.plan(frame, scene)
    }

    /// A sprite's reach and validity depend on entries of the scene's tables. An entry that is appended changes no
    /// block, since a sprite that names a missing entry is unbounded.
    fn follow_tables(&mut self, scene: &mut SceneSync<'_>, frame: u64) {
        let is_edited = |table: &mut dyn AnyColumn| table.words().dirty.edited().next().is_some();
        let tables = scene.tables();
        let images_changed = is_edited(tables.images);
        let flipbooks_changed = is_edited(tables.clips) || is_edited(tables.frames);
        // An emitter's entry changes only when it stops, which lengthens no reach, or once its particles are gone.
        let materials_changed = is_edited(tables.materials);
        let affected_streams = abi::when(materials_changed, abi::Stream::materials.bit())
            | abi::when(flipbooks_changed, abi::Stream::plays.bit() | abi::Stream::particles.bit());
        for group in self.groups.values_mut() {
            let own_material_changed = materials_changed && group.material.is_some();
            if images_changed || own_material_changed || group.streams.unwrap_or(0) & affected_streams != 0 {
                group.reshape(frame);
            }
        }
    }

    /// Feeds and compute steps write streams on the device, after the blocks have been brought up to date.
    fn follow_writers(&mut self, scene: &SceneSync<'_>, frame: u64, feeds: &Feeds) -> Result<()> {
        let mut follow = |index: u32, owns: u32| {
            let Some(group) = self.groups.get_mut(&index) else { return };
            if owns & abi::OWNS_POSITION != 0 {
                group.scatter(frame);
            }
            if owns & !(abi::OWNS_POSITION | abi::OWNS_TINT) != 0 {
                group.reshape(frame);
                group.shapes_from = frame + PATIENCE;
            }
        };
        feeds.groups(scene).for_each(|index| follow(index, abi::OWNS_POSITION));
        (0..scene.compute_count()).try_for_each(|at| scene.compute(at).map(|job| follow(job.batch.group, job.owns)))
    }

    fn plan(&mut self, frame: &mut FrameContext<'_>, scene: &mut SceneSync<'_>) -> Result<()> {
        for (&index, group) in &mut self.groups {
            let (edited, tail) = (std::mem::take(&mut group.edited), group.tail.take());
            // A tween's reach is its distance from the sprite's position, so it does not outlast a move.
            let moves = group.streams.unwrap_or(0) & abi::Stream::moves.bit() != 0;
            let wanted = match frame.number {
                now if now < group.shapes_from => Knowledge::Nothing,
                now if now >= group.positions_from => Knowledge::Positions,
                _ if moves => Knowledge::Nothing,
                _ => Knowledge::Shapes,
            };
            let blocks = group.slots.div_ceil(BLOCK_SLOTS);
            let bytes = (group.capacity.div_ceil(BLOCK_SLOTS) * size_of::<abi::Block>()) as u64;
            let fits = |buffer: &Buffer| (bytes..bytes * 4).contains(&buffer.size());
            if !group.buffer.as_ref().is_some_and(fits) {
                let size = size_class(bytes + bytes / 4);
                let buffer = Buffer::new(frame.commands.gpu(), "a group's blocks", size, Location::GpuOnly)?;
                frame.retire(group.buffer.replace(buffer));
                group.knowledge = Knowledge::Nothing;
            }
            let known = std::mem::replace(&mut group.knowledge, wanted);
            if known != wanted || group.reshaped_in == Some(frame.number) {
                scene.include_group(index);
            }
            if wanted == Knowledge::Nothing {
                continue;
            }

            let args = abi::BoundsArgs { group: index, ..Default::default() };
            let mut rebuild = |blocks: Range<usize>| {
                let args = abi::BoundsArgs { first_block: blocks.start as u32, count: blocks.len() as u32, ..args };
                self.rebuilds.extend((!blocks.is_empty()).then_some(args));
            };
            if known < wanted {
                group.unrefreshed = 0;
                rebuild(0..blocks);
                continue;
            }
            group.unrefreshed += edited.len();
            let (refresh, first_new) = (group.refresh(), tail.map_or(blocks, |slot| slot / BLOCK_SLOTS));
            rebuild(refresh.start..refresh.end.min(first_new));
            rebuild(first_new..blocks);
            if !edited.is_empty() {
                let count = edited.len() as u32;
                let staged = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(&self.edited[edited]))?;
                self.widenings.push(abi::BoundsArgs { slots: staged.address.into(), listed: 1, count, ..args });
            }
        }
        Ok(())
    }
}
