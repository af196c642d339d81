//! The sprite buffer, which has one range for each stream of each group, and one for each table.

use super::AnimationWork;
use super::allocations::{Allocation, AllocationContent, AllocationSet};
use super::blocks::Blocks;
use super::draw_order::DrawOrder;
use super::heap::Heap;
use super::records::{self, AnimatedAddresses};
use super::summaries::GroupSummaries;
use super::upload::Upload;
use crate::gpu::{Buffer, Location};
use crate::named::named_set;
use crate::render::context::FrameContext;
use crate::render::plan::PassPlan;
use crate::scene::sync::{
    self, AnyColumn, Column, DerivedStreams, DeviceColumns, LiveStreams, MotionStreams, OwnStreams, SceneFacts,
    SceneSync, SceneTables,
};
use crate::{Error, Result, abi, limits, profile};

/// The size of the smallest buffer, in words.
const SMALLEST_BUFFER: u64 = 64 << 10;

named_set! {
    /// A value for each table that the mirror derives for the whole scene.
    struct MirrorTables { groups, group_orders, group_data, sources, curves, animated_ranges, }
}

named_set! {
    /// A value for each table that the mirror derives for one pass.
    struct PassTables { ranges, anchors, layers, }
}

/// The draw order of one plan, and where its tables lie.
#[derive(Default)]
struct MirroredPass {
    order: DrawOrder,
    allocations: PassTables<Allocation>,
}

#[derive(Default)]
struct AnimatedAllocations {
    motion: MotionStreams<Allocation>,
    live: LiveStreams<Allocation>,
    derived: DerivedStreams<Allocation>,
}

/// Where one group's streams lie.
#[derive(Default)]
struct MirroredGroup {
    own: OwnStreams<Allocation>,
    /// The further streams of an animated group. They exist once a group at this index has been animated.
    animated: Option<Box<AnimatedAllocations>>,
    /// How many slots the group had reserved at the last upload.
    reserved: usize,
}

/// The tables that the mirror derives, and the allocations of everything in the buffer.
#[derive(Default)]
struct Contents {
    summaries: GroupSummaries,
    /// One for each plan.
    passes: Vec<MirroredPass>,
    /// By group index.
    groups: Vec<MirroredGroup>,
    group_records: Column<abi::GroupRecord>,
    /// Each group's place in the drawing order.
    group_orders: Column<[u32; 2]>,
    /// What groups pass to their materials, up to the last group that passes anything.
    group_data: Column<glam::Vec4>,
    source_records: Column<abi::SourceRecord>,
    /// The easing curves. It stays empty until something is animated.
    curves: Column<f32>,
    mirror_tables: MirrorTables<Allocation>,
    scene_tables: SceneTables<Allocation>,
}

impl Contents {
    /// Visits the tables, and the streams of each changed group.
    fn each_changed(&mut self, scene: &mut SceneSync<'_>, mut visit: impl FnMut(AllocationSet<'_, '_>)) {
        fn table<'c>(
            (allocation, column): (&'c mut Allocation, &'c mut dyn AnyColumn),
        ) -> (&'c mut Allocation, AllocationContent<'c>) {
            (allocation, AllocationContent::Column(Some(column)))
        }
        let of_passes = self.passes.iter_mut().flat_map(|MirroredPass { order, allocations }| {
            let columns = PassTables::<&mut dyn AnyColumn> {
                ranges: &mut order.ranges,
                anchors: &mut order.anchors,
                layers: &mut order.layers.records,
            };
            allocations.each_mut().zip(columns).values()
        });
        let of_mirror = self.mirror_tables.each_mut().zip(MirrorTables::<&mut dyn AnyColumn> {
            groups: &mut self.group_records,
            group_orders: &mut self.group_orders,
            group_data: &mut self.group_data,
            sources: &mut self.source_records,
            curves: &mut self.curves,
            animated_ranges: &mut self.summaries.animated_ranges,
        });
        let of_scene = self.scene_tables.each_mut().zip(scene.tables());
        let mut tables = of_passes.chain(of_mirror.values()).chain(of_scene.values()).map(table);
        visit(AllocationSet { members: &mut tables, reserved: 0, defragmented: None });
        drop(tables);

        scene.each_changed_group(|mut group| {
            let MirroredGroup { own: own_allocations, animated, .. } = &mut self.groups[group.index];
            if group.is_animated() {
                animated.get_or_insert_default();
            }
            let (reserved, (live_widths, derived_widths)) = (group.reserved(), group.device_only_widths());
            let slots = group.slots().max(reserved) as u64;
            let device_only = |width: u64| AllocationContent::DeviceOnly(width * slots);
            let DeviceColumns { own, motion, defragmented } = group.columns();
            let members = &mut own_allocations.each_mut().zip(own.map(AllocationContent::Column)).values();
            visit(AllocationSet { members, reserved, defragmented });
            if let Some(animated) = animated {
                let members = &mut (animated.motion.each_mut().zip(motion.map(AllocationContent::Column)).values())
                    .chain(animated.live.each_mut().zip(live_widths.map(device_only)).values())
                    .chain(animated.derived.each_mut().zip(derived_widths.map(device_only)).values());
                visit(AllocationSet { members, reserved, defragmented });
            }
        });
    }

    /// Brings the derived tables up to date, all but the addresses in the groups' records.
    fn derive(&mut self, scene: &mut SceneSync<'_>, blocks: &Blocks, plans: &[PassPlan]) -> Result<()> {
        let group_extent = scene.facts().group_extent;
        self.groups.resize_with(group_extent, Default::default);
        self.group_records.extend((self.group_records.len()..group_extent).map(|_| Default::default()));
        self.summaries.update(scene, blocks, group_extent);
        scene.each_changed_group(|group| {
            self.group_orders.put(group.index, records::draw_order_words(group.draw_order()));
            for (place, data) in group.settings().material_data() {
                self.group_data.put(group.index * limits::STACK + place, data);
            }
            if group.is_animated() {
                self.source_records.extend((self.source_records.len()..=group.index).map(|_| Default::default()));
            }
        });
        if self.curves.is_empty() && !self.source_records.is_empty() {
            self.curves.extend(sync::easing_table());
        }
        self.passes.resize_with(self.passes.len().max(plans.len()), Default::default);
        for (index, MirroredPass { order, .. }) in self.passes.iter_mut().enumerate() {
            match plans.get(index) {
                Some(plan) => order.update(&mut self.summaries, scene, plan)?,
                None => order.clear(),
            }
        }
        Ok(())
    }
}

/// The one device buffer that holds all sprites and tables.
#[derive(Default)]
pub struct SpriteBuffer {
    buffer: Option<Buffer>,
    heap: Heap,
    contents: Contents,
    upload: Upload,
    /// How many slots all groups together have reserved.
    reserved: usize,
}

impl SpriteBuffer {
    /// Drops the device's copy.
    pub fn forget(&mut self, frame: &mut FrameContext<'_>) {
        frame.retire(std::mem::take(self).buffer);
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.as_ref().map_or(0, Buffer::size)
    }

    pub fn reserved(&self) -> usize {
        self.reserved
    }

    pub fn draw_order(&self, plan: usize) -> &DrawOrder {
        &self.contents.passes[plan].order
    }

    fn address<P: From<u64>>(&self, allocation: Allocation) -> P {
        allocation.address(self.buffer.as_ref()).into()
    }

    /// The addresses of a group's own streams.
    pub fn streams(&self, group: u32) -> OwnStreams<u64> {
        self.contents.groups[group as usize].own.map(|allocation| self.address(allocation))
    }

    /// A plan's record, with only the tables, their lengths and the clock filled in.
    pub fn pass_record(&self, plan: usize, facts: &SceneFacts) -> abi::PassRecord {
        let Contents { passes, mirror_tables, scene_tables, .. } = &self.contents;
        let MirroredPass { order, allocations } = &passes[plan];
        abi::PassRecord {
            clock: facts.clock,
            draw_index_count: order.draw_index_count,
            range_count: order.ranges.len() as u32,
            image_count: facts.image_count,
            material_count: facts.material_count,
            ranges: self.address(allocations.ranges),
            anchors: self.address(allocations.anchors),
            layers: self.address(allocations.layers),
            layer_count: order.layers.records.len() as u32,
            groups: self.address(mirror_tables.groups),
            group_orders: self.address(mirror_tables.group_orders),
            images: self.address(scene_tables.images),
            fields: self.address(scene_tables.fields),
            masters: self.address(scene_tables.masters),
            meshes: self.address(scene_tables.meshes),
            mesh_vertices: self.address(scene_tables.mesh_vertices),
            mesh_triangles: self.address(scene_tables.mesh_triangles),
            skeletons: self.address(scene_tables.skeletons),
            mesh_count: facts.mesh_count,
            materials: self.address(scene_tables.materials),
            params: self.address(scene_tables.params),
            maps: self.address(scene_tables.maps),
            group_data: self.address(mirror_tables.group_data),
            ..Default::default()
        }
    }

    /// A dispatch of the bounds kernel, with the addresses of the tables filled in.
    pub fn with_tables(&self, args: abi::BoundsArgs) -> abi::BoundsArgs {
        let Contents { mirror_tables, scene_tables, .. } = &self.contents;
        abi::BoundsArgs {
            sources: self.address(mirror_tables.sources),
            clips: self.address(scene_tables.clips),
            frames: self.address(scene_tables.frames),
            emitters: self.address(scene_tables.emitters),
            ..args
        }
    }

    /// `None` if no visible group is animated.
    pub fn animation(&self, facts: &SceneFacts) -> Option<AnimationWork> {
        let Contents { summaries, mirror_tables, scene_tables, .. } = &self.contents;
        let args = abi::AnimateArgs {
            sources: self.address(mirror_tables.sources),
            groups: self.address(mirror_tables.groups),
            ranges: self.address(mirror_tables.animated_ranges),
            curves: self.address(mirror_tables.curves),
            meshes: self.address(scene_tables.meshes),
            skeletons: self.address(scene_tables.skeletons),
            clips: self.address(scene_tables.clips),
            frames: self.address(scene_tables.frames),
            bones: self.address(scene_tables.bones),
            keys: self.address(scene_tables.keys),
            emitters: self.address(scene_tables.emitters),
            clock: facts.clock,
            range_count: summaries.animated_ranges.len() as u32,
            nodes: facts.nodes.map_or(0, |nodes| nodes.index),
            ..Default::default()
        };
        let node_slots = facts.nodes.map(|nodes| nodes.slots);
        let (sprite_slots, tweens_data) = (summaries.animated_slots, summaries.any_tweens_data);
        summaries.any_animated.then_some(AnimationWork {
            args,
            node_slots,
            sprite_slots,
            tweens_data,
            has_sockets: facts.has_sockets,
        })
    }

    /// Records the uploads that make the buffer equal to the scene.
    pub fn upload(
        &mut self,
        frame: &mut FrameContext<'_>,
        scene: &mut SceneSync<'_>,
        blocks: &Blocks,
        plans: &[PassPlan],
    ) -> Result<()> {
        let Self { heap, contents, upload, reserved, .. } = self;
        contents.derive(scene, blocks, plans)?;
        contents.each_changed(scene, |set| set.find_ranges(heap));

        // The buffer is replaced when it is full, or three quarters empty.
        let fits = |buffer: &Buffer| (heap.end..=(heap.live * 4).max(SMALLEST_BUFFER)).contains(&(buffer.size() / 4));
        let (buffer, old) = match &mut self.buffer {
            Some(buffer) if fits(buffer) => (&*buffer, None),
            current => {
                let (new, old) = (repack(frame, heap, contents, scene)?, current.take());
                (&*current.insert(new), old)
            }
        };

        let address = |allocation: Allocation| allocation.address(Some(buffer));
        scene.each_changed_group(|group| {
            let entry = &mut contents.groups[group.index];
            let own = entry.own.map(address);
            let animated = entry.animated.as_ref().filter(|_| group.is_animated()).map(|animated| AnimatedAddresses {
                motion: animated.motion.map(address),
                live: animated.live.map(address),
                derived: animated.derived.map(address),
            });
            let record = records::group(&group, &own, animated.as_ref(), blocks.of(group.index));
            contents.group_records.put(group.index, record);
            if let Some(animated) = &animated {
                contents.source_records.put(group.index, records::source(&group, &own, animated));
            }
            *reserved = *reserved + group.reserved() - std::mem::replace(&mut entry.reserved, group.reserved());
        });

        let source = old.as_ref().unwrap_or(buffer);
        let mut result = Ok(());
        contents.each_changed(scene, |set| {
            if result.is_ok() {
                result = set.transfer(frame, upload, source, buffer);
            }
        });
        let result = result.and_then(|()| upload.record(frame, source, buffer));
        if let Some(old) = old {
            frame.retire(old);
        }
        heap.settle();
        scene.clear_changed_groups();
        result
    }
}

/// Gives all streams and tables new ranges, side by side, and returns a buffer for them.
fn repack(
    frame: &FrameContext<'_>,
    heap: &mut Heap,
    contents: &mut Contents,
    scene: &mut SceneSync<'_>,
) -> Result<Buffer> {
    // Defragmenting and growth need a second range for a while. A heap that has shown that need keeps the room.
    let wanted = heap.end.min(heap.live * 2) * 9 / 8;
    let gpu = frame.commands.gpu();
    let words = wanted.min(gpu.info().max_buffer / 4).max(heap.live).max(SMALLEST_BUFFER);
    Error::check_limit("words in the sprite buffer", words as usize, u32::MAX as usize)?;
    profile::message(format_args!("resizing the sprite buffer to {} bytes", words * 4));

    *heap = Heap::default();
    scene.include_all_groups();
    contents.each_changed(scene, |set| set.move_to(heap));
    Buffer::new(gpu, "the sprite buffer", words * 4, Location::GpuOnly)
}
