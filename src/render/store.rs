//! The sprite buffer: one range for each column of each group, and for each table.

use super::Frame;
use super::heap::{Heap, Range};
use super::plan::{self, Plan};
use super::spans::{self, Shapes, Spans};
use super::upload::Upload;
use crate::gpu::{Buffer, Location};
use crate::scene::column::{AnyColumn, Column, Words};
use crate::scene::columns::STREAMS;
use crate::scene::groups::Entry;
use crate::scene::materials::Materials;
use crate::scene::survivors::Survivors;
use crate::{Error, Order, Result, Scene, abi, profile};

/// The smallest buffer, in words.
const SMALLEST: u64 = 64 << 10;

/// Where a column lies on the device, and where this frame puts it.
#[derive(Clone, Copy, Default)]
struct Mirror {
    now: Range,
    next: Range,
}

/// Columns that have the same slots, with their mirrors. A column that does not exist is `None`.
struct Family<'a, 'c> {
    mirrors: &'a mut [Mirror],
    columns: &'a mut [Option<&'c mut dyn AnyColumn>],
    reserved: usize,
    squeezed: Option<&'a Survivors>,
}

/// The CPU's side of the tables that the renderer derives, and the mirrors of all columns.
#[derive(Default)]
struct Tables {
    shapes: Shapes,
    /// By pass, with the mirrors of its spans and anchors.
    passes: Vec<(Spans, [Mirror; 2])>,
    groups: Column<abi::GroupRecord>,
    /// Groups, images, fields, materials, their parameters and their maps.
    table_mirrors: [Mirror; 6],
    /// By group index.
    mirrors: Vec<[Mirror; STREAMS]>,
}

impl Tables {
    /// Visits the tables, and the columns of each changed group.
    fn each_changed(&mut self, scene: &mut Scene, mut visit: impl FnMut(Family<'_, '_>)) {
        for (Spans { spans, anchors, .. }, mirrors) in &mut self.passes {
            visit(Family { mirrors, columns: &mut [Some(spans), Some(anchors)], reserved: 0, squeezed: None });
        }
        let (images, Materials { records, params, maps, .. }) = (&mut scene.images, &mut scene.materials);
        let tables: [&mut dyn AnyColumn; 6] =
            [&mut self.groups, &mut images.records, &mut images.fields, records, params, maps];
        visit(Family { mirrors: &mut self.table_mirrors, columns: &mut tables.map(Some), reserved: 0, squeezed: None });
        scene.groups.each_changed(|index, entry| {
            let reserved = entry.columns.reserved;
            let (mut columns, squeezed) = entry.columns.streams();
            visit(Family { mirrors: &mut self.mirrors[index], columns: &mut columns, reserved, squeezed });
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
        let address = |mirror: Mirror| self.buffer.as_ref().map_or(0, |buffer| buffer.at(mirror.now.start * 4));
        let [groups, images, fields, materials, params, maps] = self.tables.table_mirrors.map(address);
        let [spans, anchors] = self.tables.passes[pass].1.map(address);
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

    /// Makes the device's copy equal to the scene.
    pub fn upload(&mut self, frame: &mut Frame<'_>, scene: &mut Scene, plans: &[Plan]) -> Result<()> {
        let Self { heap, tables, upload, reserved, .. } = self;
        let group_count = scene.groups.slab.extent();
        tables.mirrors.resize(group_count, Default::default());
        tables.groups.extend((tables.groups.len()..group_count).map(|_| Default::default()));
        tables.shapes.update(&mut scene.groups);
        tables.passes.resize_with(tables.passes.len().max(plans.len()), Default::default);
        let mut drawn = plan::passes(&scene.passes).iter().zip(plans);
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
            tables.groups.put(index, group_record(entry, &tables.mirrors[index], buffer));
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
    for (mirror, column) in family.mirrors.iter_mut().zip(family.columns) {
        let words = column.as_mut().map(|column| column.words());
        let needed = words.map_or(0, |column| column.words.len().max(family.reserved * column.width)) as u64;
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

fn group_record(
    Entry { group, columns, .. }: &Entry,
    mirrors: &[Mirror; STREAMS],
    buffer: &Buffer,
) -> abi::GroupRecord {
    let [positions, poses, images, tints, states, depths, pivots, crops, extents, corners, data] =
        mirrors.map(|mirror| mirror.next.start * 4);
    let key = match group.order {
        Order::Creation => 0,
        Order::Depth => abi::GROUP_SORTED,
        Order::Y => abi::GROUP_SORTED | abi::GROUP_KEY_Y,
        Order::Iso => abi::GROUP_SORTED | abi::GROUP_KEY_X | abi::GROUP_KEY_Y,
        Order::View => abi::GROUP_SORTED | abi::GROUP_KEY_VIEW,
        Order::Distance => abi::GROUP_SORTED | abi::GROUP_KEY_DISTANCE,
    };
    abi::GroupRecord {
        linear: group.transform.matrix2.to_cols_array(),
        translation: group.transform.translation.into(),
        tint: bytemuck::cast(group.tint),
        // Clamped so that an edge at infinity works. One that is not a number leaves nothing.
        clip: group
            .clip
            .filter(|clip| !clip.iter().any(|edge| edge.is_nan()))
            .unwrap_or_default()
            .map(|edge| edge.clamp(-1e18, 1e18)),
        flags: key
            | abi::when(columns.depths.exists(), abi::GROUP_DEPTHS)
            | abi::when(columns.data.exists(), abi::GROUP_DATA)
            | abi::when(spans::is_anchored(group), abi::GROUP_ANCHORED)
            | abi::when(group.screen.is_some(), abi::GROUP_SCREEN)
            | abi::when(group.clip.is_some(), abi::GROUP_CLIP),
        positions: buffer.at(positions),
        poses: buffer.at(poses),
        images: buffer.at(images),
        tints: buffer.at(tints),
        states: buffer.at(states),
        depths: buffer.at(depths),
        pivots: buffer.at(pivots),
        crops: buffer.at(crops),
        extents: buffer.at(extents),
        corners: buffer.at(corners),
        data: buffer.at(data),
        len: columns.len() as u32,
        ..Default::default()
    }
}
