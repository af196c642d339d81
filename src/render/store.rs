//! The sprite buffer: one range for each column of each group, and for each table.

use super::Frame;
use super::heap::{Heap, Range};
use super::plan::{self, Plan};
use super::records::{self, Animated, DERIVED};
use super::spans::{Shapes, Spans};
use super::upload::Upload;
use crate::gpu::{Buffer, Location};
use crate::scene::TABLES;
use crate::scene::column::{AnyColumn, Column, Words};
use crate::scene::columns::{STREAMS, Streams};
use crate::scene::motion::{self, MOTION_STREAMS};
use crate::scene::survivors::Survivors;
use crate::{Error, Result, Scene, abi, profile};

/// The smallest buffer, in words.
const SMALLEST: u64 = 64 << 10;

/// Where a column lies on the device, and where this frame puts it.
#[derive(Clone, Copy, Default)]
struct Mirror {
    now: Range,
    next: Range,
}

/// Columns that have the same slots, with their mirrors. A column that does not exist is `None`.
#[derive(Default)]
struct Family<'a, 'c> {
    mirrors: &'a mut [Mirror],
    columns: &'a mut [Option<&'c mut dyn AnyColumn>],
    /// The words of further columns, which the device alone has, and writes anew in each frame.
    derived: &'a [u64],
    reserved: usize,
    squeezed: Option<&'a Survivors>,
}

#[derive(Default)]
struct GroupMirrors {
    own: [Mirror; STREAMS],
    /// Once a group at this index has been animated: those of its animations, and then the derived ones.
    animated: Option<Box<[Mirror; MOTION_STREAMS + DERIVED]>>,
}

fn addresses<const N: usize>(buffer: Option<&Buffer>, mirrors: &[Mirror]) -> [u64; N] {
    std::array::from_fn(|index| buffer.map_or(0, |buffer| buffer.at(mirrors[index].next.start * 4)))
}

/// The CPU's side of the tables that the renderer derives, and the mirrors of all columns.
#[derive(Default)]
struct Tables {
    shapes: Shapes,
    /// By pass, with the mirrors of its spans and anchors.
    passes: Vec<(Spans, [Mirror; 2])>,
    groups: Column<abi::GroupRecord>,
    sources: Column<abi::SourceRecord>,
    /// Empty until something is animated.
    curves: Column<f32>,
    /// Of those three, and of the animated groups' spans.
    own_mirrors: [Mirror; 4],
    scene_mirrors: [Mirror; TABLES],
    /// By group index.
    mirrors: Vec<GroupMirrors>,
}

impl Tables {
    /// Visits the tables, and the columns of each changed group.
    fn each_changed(&mut self, scene: &mut Scene, mut visit: impl FnMut(Family<'_, '_>)) {
        for (Spans { spans, anchors, .. }, mirrors) in &mut self.passes {
            visit(Family { mirrors, columns: &mut [Some(spans), Some(anchors)], ..Family::default() });
        }
        let own: [&mut dyn AnyColumn; 4] =
            [&mut self.groups, &mut self.sources, &mut self.curves, &mut self.shapes.animated];
        visit(Family { mirrors: &mut self.own_mirrors, columns: &mut own.map(Some), ..Family::default() });
        visit(Family { mirrors: &mut self.scene_mirrors, columns: &mut scene.tables().map(Some), ..Family::default() });
        let nodes = scene.nodes.group.map(|group| group.0.index as usize);
        scene.groups.each_changed(|index, entry| {
            let (mirrors, reserved) = (&mut self.mirrors[index], entry.columns.reserved);
            let derived = &records::derived_words(entry, nodes == Some(index));
            let Streams { mut own, motions, squeezed } = entry.columns.streams();
            visit(Family { mirrors: &mut mirrors.own, columns: &mut own, derived: &[], reserved, squeezed });
            if motions.is_some() || mirrors.animated.is_some() {
                let mirrors = &mut mirrors.animated.get_or_insert_default()[..];
                visit(Family { mirrors, columns: &mut motions.unwrap_or_default(), derived, reserved, squeezed });
            }
        });
    }
}

#[derive(Default)]
pub struct Store {
    buffer: Option<Buffer>,
    heap: Heap,
    tables: Tables,
    upload: Upload,
    /// Sprites that the scene's groups have reserved room for, by group index and in all.
    reserved: (Vec<usize>, usize),
}

impl Store {
    /// Drops the device's copy.
    pub fn forget(&mut self, frame: &mut Frame<'_>) {
        frame.retire(std::mem::take(self).buffer);
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.as_ref().map_or(0, Buffer::size)
    }

    pub fn spans(&self, pass: usize) -> &Spans {
        &self.tables.passes[pass].0
    }

    /// How many sprites room is reserved for.
    pub fn reserved(&self) -> usize {
        self.reserved.1
    }

    /// A pass record with the store's part filled in.
    pub fn pass(&self, pass: usize, scene: &Scene) -> abi::Pass {
        let [groups] = addresses(self.buffer.as_ref(), &self.tables.own_mirrors);
        let [images, fields, materials, params, maps] = addresses(self.buffer.as_ref(), &self.tables.scene_mirrors);
        let [spans, anchors] = addresses(self.buffer.as_ref(), &self.tables.passes[pass].1);
        abi::Pass {
            place_count: self.spans(pass).place_count,
            span_count: self.spans(pass).spans.len() as u32,
            image_count: scene.images.records.len() as u32,
            spans: spans.into(),
            groups: groups.into(),
            anchors: anchors.into(),
            images: images.into(),
            fields: fields.into(),
            material_count: scene.materials.records.len() as u32,
            materials: materials.into(),
            params: params.into(),
            maps: maps.into(),
            ..Default::default()
        }
    }

    /// The addresses of a group's own columns.
    pub fn columns(&self, group: u32) -> [u64; STREAMS] {
        addresses(self.buffer.as_ref(), &self.tables.mirrors[group as usize].own)
    }

    pub fn animated_places(&self) -> u32 {
        self.tables.shapes.animated_places
    }

    /// The animation shaders' arguments, but for the nodes.
    pub fn animation(&self, scene: &Scene) -> abi::AnimateArgs {
        let [_, sources, curves, spans] = addresses(self.buffer.as_ref(), &self.tables.own_mirrors);
        let [.., clips, frames, bones, keys, emitters] =
            addresses::<TABLES>(self.buffer.as_ref(), &self.tables.scene_mirrors);
        abi::AnimateArgs {
            sources: sources.into(),
            spans: spans.into(),
            clips: clips.into(),
            frames: frames.into(),
            bones: bones.into(),
            keys: keys.into(),
            emitters: emitters.into(),
            curves: curves.into(),
            clock: motion::words(scene.ticks()),
            span_count: self.tables.shapes.animated.len() as u32,
            nodes: 0,
        }
    }

    /// Makes the device's copy equal to the scene.
    pub fn upload(&mut self, frame: &mut Frame<'_>, scene: &mut Scene, plans: &[Plan]) -> Result<()> {
        let Self { heap, tables, upload, reserved, .. } = self;
        let group_count = scene.groups.slab.extent();
        tables.mirrors.resize_with(group_count, Default::default);
        tables.groups.extend((tables.groups.len()..group_count).map(|_| Default::default()));
        tables.shapes.update(&mut scene.groups);
        scene.groups.each_changed(|index, entry| {
            if entry.columns.motions.is_some() {
                tables.sources.extend((tables.sources.len()..=index).map(|_| Default::default()));
            }
        });
        if tables.curves.is_empty() && !tables.sources.is_empty() {
            tables.curves.extend(motion::ease::table());
        }
        tables.passes.resize_with(tables.passes.len().max(plans.len()), Default::default);
        let mut drawn = plans.iter().map(|plan| (&plan::passes(&scene.passes)[plan.pass], plan));
        for (spans, _) in &mut tables.passes {
            match drawn.next() {
                Some((pass, plan)) => spans.update(&mut tables.shapes, &scene.groups, &pass.groups, plan),
                None => spans.clear(),
            }
        }
        reserved.0.resize(group_count, 0);

        tables.each_changed(scene, |family| find_ranges(heap, family));
        let fits = |buffer: &Buffer| (heap.end..=(heap.live * 4).max(SMALLEST)).contains(&(buffer.size() / 4));
        let (buffer, old) = match &mut self.buffer {
            Some(buffer) if fits(buffer) => (&*buffer, None),
            place => {
                let (new, old) = (repack(frame, heap, tables, scene)?, place.take());
                (&*place.insert(new), old)
            }
        };
        scene.groups.each_changed(|index, entry| {
            let GroupMirrors { own, animated } = &tables.mirrors[index];
            let animated = animated.as_ref().filter(|_| entry.columns.motions.is_some()).map(|mirrors| Animated {
                motions: addresses(Some(buffer), &mirrors[..]),
                derived: addresses(Some(buffer), &mirrors[MOTION_STREAMS..]),
            });
            let own = addresses(Some(buffer), own);
            tables.groups.put(index, records::group(entry, own, animated));
            if let Some(animated) = animated {
                tables.sources.put(index, records::source(entry, own, animated));
            }
            reserved.1 =
                reserved.1 + entry.columns.reserved - std::mem::replace(&mut reserved.0[index], entry.columns.reserved);
        });

        let buffers = [old.as_ref().unwrap_or(buffer), buffer];
        let mut result = Ok(());
        tables.each_changed(scene, |family| {
            if result.is_ok() {
                result = transfer(frame, upload, buffers, family);
            }
        });
        let result = result.and_then(|()| upload.record(frame, buffers[0], buffer));
        if let Some(old) = old {
            frame.retire(old);
        }
        heap.settle();
        scene.groups.clear_changes();
        result
    }
}

/// Finds a new range for each column that has outgrown its own, has shrunk far, or is to be squeezed.
fn find_ranges(heap: &mut Heap, family: Family<'_, '_>) {
    let need = |column: &mut Option<&mut dyn AnyColumn>| {
        let words = column.as_mut().map(|column| column.words());
        words.map_or(0, |column| column.words.len().max(family.reserved * column.width)) as u64
    };
    for (mirror, needed) in
        family.mirrors.iter_mut().zip(family.columns.iter_mut().map(need).chain(family.derived.iter().copied()))
    {
        let room = mirror.now.words;
        let size = match () {
            () if needed > room => needed.max(room + room / 4),
            () if needed * 4 < room => needed * 2,
            () if family.squeezed.is_some() => room,
            () => continue,
        };
        heap.give(mirror.now);
        mirror.next = heap.take(size);
    }
}

/// Plans all columns anew, side by side, and returns a buffer for them.
fn repack(frame: &Frame<'_>, heap: &mut Heap, tables: &mut Tables, scene: &mut Scene) -> Result<Buffer> {
    // Squeezing and growth need a second range for a while. A heap that has shown that need keeps the room.
    let wanted = heap.end.min(heap.live * 2) * 9 / 8;
    let gpu = frame.commands.gpu();
    let words = wanted.min(gpu.info().max_buffer / 4).max(heap.live).max(SMALLEST);
    Error::check_limit("words in the sprite buffer", words as usize, u32::MAX as usize)?;
    profile::message(format_args!("resizing the sprite buffer to {} bytes", words * 4));

    *heap = Heap::default();
    scene.groups.touch_all();
    tables.each_changed(scene, |family| {
        family.mirrors.iter_mut().for_each(|mirror| mirror.next = heap.take(mirror.next.words))
    });
    Buffer::new(gpu, "the sprite buffer", words * 4, Location::GpuOnly)
}

/// Carries each column to its next range, and sends what the device lacks of it.
fn transfer(
    frame: &mut Frame<'_>,
    upload: &mut Upload,
    [old, new]: [&Buffer; 2],
    family: Family<'_, '_>,
) -> Result<()> {
    let squeeze = family.squeezed.map(|survivors| Upload::stage_squeeze(frame, survivors)).transpose()?;
    let mut result = Ok(());
    family.mirrors[family.columns.len()..].iter_mut().for_each(|mirror| mirror.now = mirror.next);
    for (mirror, column) in family.mirrors.iter_mut().zip(family.columns) {
        let (from, to) = (std::mem::replace(&mut mirror.now, mirror.next), mirror.next);
        let Some(Words { words, width, dirty }) = column.as_mut().map(|column| column.words()) else { continue };
        match squeeze {
            _ if dirty.synced() == 0 => {}
            Some(args) => {
                let (source, target) = (old.at(from.start * 4), new.at(to.start * 4));
                upload.squeeze(abi::SqueezeArgs { source, target, width: width as u32, ..args });
            }
            None if from == to && old.raw() == new.raw() => {}
            None => upload.carry(from.start, to.start, (dirty.synced() * width) as u64),
        }
        dirty.drain(words.len() / width, |slots| {
            if result.is_ok() {
                result = upload.write(
                    frame,
                    to.start + (slots.start * width) as u64,
                    &words[slots.start * width..slots.end * width],
                );
            }
        });
    }
    result
}
