//! The one exchange between a scene and a renderer: what a frame may take from the scene, and the answers that it
//! hands back.
//!
//! [`Scene::with_frame`] lends a [`SceneSync`] for the length of one frame. Through it the renderer can mark changes as
//! uploaded and take questions on, and cannot change what the scene holds. Only `render/mirror` uses this module.

use super::assets::textures::Textures;
use super::motion::compute::RunningCompute;
use super::motion::time;
use super::store::groups::GroupEntry;
use super::store::streams::AnimatedGroup;
use super::view::pick::PendingPick;
use crate::abi::{self, AgentRecord, Stream};
use crate::atlas::page::Page;
use crate::named::named_set;
use crate::scene::{
    BatchId, Camera, Color, Group, GroupId, MaterialId, Order, Pass, Pick, Reading, Scene, TargetReading,
};
use crate::{Error, Result, Shader, StepShader};
use glam::Vec4;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use super::assets::materials::Branch;
pub use super::assets::targets::{TargetImage, TargetWrite};
pub use super::assets::textures::StaleRect;
pub use super::motion::ease::table as easing_table;
pub use super::store::column::{AnyColumn, Column, Words};
pub use super::store::live_mask::LiveMask;
pub use super::store::streams::{DerivedStreams, DeviceColumns, LiveStreams, MaybeColumn, MotionStreams, OwnStreams};
pub use super::view::effect::WorldEnd;
pub use super::view::lighting::PassLights;
pub use super::view::pick::PickAnswer;
pub use super::view::screen_targets::ShownTarget;

/// Names one complete frame. While a scene and a renderer hold the same token, the renderer's copy lacks only what the
/// scene has marked as changed.
#[derive(Clone, Copy, PartialEq)]
pub struct SyncToken(u64);

/// A scene, as a renderer may use it during one frame.
pub struct SceneSync<'a> {
    scene: &'a mut Scene,
}

impl Scene {
    /// Does what falls due before a frame, and lends the scene to `draw`. If that succeeds, the frame counts as drawn,
    /// and the sprites that last one frame are removed. `screen` is the size of what the frame is drawn to.
    pub(crate) fn with_frame<T>(
        &mut self,
        camera: &Camera,
        screen: [u32; 2],
        draw: impl FnOnce(SceneSync<'_>) -> Result<T>,
    ) -> Result<T> {
        let drawn = draw(self.lend(camera, screen)?)?;
        self.remove_all_once();
        Ok(drawn)
    }

    /// Does what falls due before a frame, and lends the scene without counting a frame as drawn.
    pub(crate) fn lend(&mut self, camera: &Camera, screen: [u32; 2]) -> Result<SceneSync<'_>> {
        self.check_effects(&self.effects)?;
        self.lighting.as_ref().map_or(Ok(()), crate::Lighting::check)?;
        self.groups.link_masks()?;
        self.tidy_picks();
        self.tidy_target_readings();
        self.expire();
        self.tidy_computes()?;
        self.update_proxies(camera);
        self.tidy_overrides();
        self.size_screen_targets(camera, screen)?;
        self.materials.refresh(&self.images)?;
        self.find_translucent();
        self.count_meshes();
        Ok(SceneSync { scene: self })
    }

    /// Lets a frame go by undrawn, as a minimised window does. Only the sprites that last one frame are lost.
    #[cfg(any(feature = "surface", feature = "wgpu"))]
    pub(crate) fn skip_frame(&mut self) {
        self.remove_all_once();
    }
}

/// What a frame needs to know of its scene as a whole.
#[derive(Clone, Copy)]
pub struct SceneFacts {
    pub sprites: usize,
    pub background: Color,
    /// The clock in ticks, low word first.
    pub clock: [u32; 2],
    /// The `FEATURE_` bits that every pass needs, whichever groups it draws.
    pub features: u32,
    /// How many textures are targets.
    pub target_count: usize,
    /// Whether any texture is filtered in linear light.
    pub has_srgb_textures: bool,
    pub image_count: u32,
    pub material_count: u32,
    pub mesh_count: u32,
    /// One more than the greatest index that a group has ever had.
    pub group_extent: usize,
    /// `None` until the scene has had a node.
    pub nodes: Option<NodeGroup>,
    /// Whether any node is at a bone of a figure.
    pub has_sockets: bool,
    /// Whether any image has a normal map, so that light maps need their directions.
    pub has_normal_maps: bool,
}

/// The hidden group whose slots are the scene's nodes.
#[derive(Clone, Copy)]
pub struct NodeGroup {
    pub index: u32,
    pub slots: u32,
}

named_set! {
    /// A value for each of the scene's tables that the device has a copy of.
    pub struct SceneTables {
        images, fields, masters, materials, params, maps, clips, frames, bones, keys, emitters,
        meshes, mesh_vertices, mesh_triangles, skeletons,
    }
}

/// The scene's textures by descriptor index, and what the device lacks of them.
pub struct TextureChanges<'a> {
    pub pages: &'a [Option<Arc<Page>>],
    /// Whether the device stores each page as half floats.
    pub fine: &'a [bool],
    /// The indices of the textures that were added, replaced or removed, each once.
    pub replaced: &'a [usize],
    /// The changed rectangles of the other textures, in order of their indices.
    pub stale: &'a [StaleRect],
    /// What is to be written into targets, in order.
    pub target_writes: &'a [TargetWrite],
}

/// A group that was added, edited or removed since the last frame. A removed one has no slots.
pub struct ChangedGroup<'a> {
    pub index: usize,
    /// Whether it is the hidden group whose slots are the nodes.
    pub holds_nodes: bool,
    entry: &'a mut GroupEntry,
}

impl ChangedGroup<'_> {
    pub fn settings(&self) -> &Group {
        &self.entry.group
    }

    /// A key that orders groups from back to front.
    pub fn draw_order(&self) -> (i32, u64) {
        self.entry.draw_order()
    }

    /// The index of its mask, unless it has none or that has been removed.
    pub fn mask(&self) -> Option<u32> {
        self.entry.mask_links.mask
    }

    pub fn is_mask(&self) -> bool {
        self.entry.mask_links.is_mask
    }

    /// Whether it is flattened into one picture before it is used.
    pub fn is_layer(&self) -> bool {
        self.is_mask() || self.settings().mask.is_some() || self.settings().clamped_opacity() < 1.0
    }

    /// How many slots it has, holes included.
    pub fn slots(&self) -> usize {
        self.entry.columns.len()
    }

    pub fn sprites(&self) -> usize {
        self.entry.columns.live()
    }

    /// How many slots it keeps room for.
    pub fn reserved(&self) -> usize {
        self.entry.columns.reserved
    }

    pub fn is_animated(&self) -> bool {
        self.entry.columns.motions.is_some()
    }

    /// The [bit](Stream::bit) of each stream that it has.
    pub fn stream_bits(&self) -> u32 {
        self.entry.columns.stream_bits()
    }

    pub fn has_sizes_in_pixels(&self) -> bool {
        self.entry.columns.feature_counts.features() & abi::FEATURE_IN_PIXELS != 0
    }

    /// How many of its sprites are lights.
    pub fn lights(&self) -> usize {
        self.entry.columns.feature_counts.lights().all as usize
    }

    pub fn casts_sun_shadows(&self) -> bool {
        self.entry.casts_sun_shadows()
    }

    fn mixes_tints(&self) -> bool {
        self.stream_bits() & abi::STREAMS_MIXING_TINTS != 0
    }

    pub fn tweens_data(&self) -> bool {
        self.stream_bits() & abi::STREAMS_TWEENING_DATA != 0
    }

    /// The most pieces that its mesh sprites together are drawn as.
    pub fn mesh_pieces(&self) -> u64 {
        self.entry.columns.mesh_uses.as_ref().map_or(0, |uses| uses.pieces)
    }

    /// Whether a mesh of its sprites has grown past its reach or has been removed since the last frame.
    pub fn has_reshaped_meshes(&self) -> bool {
        self.entry.columns.mesh_uses.as_ref().is_some_and(|uses| uses.are_reshaped)
    }

    /// The `FEATURE_` bits that a pass needs in order to draw it.
    pub fn features(&self) -> u32 {
        let GroupEntry { group, columns, .. } = &*self.entry;
        let placing_streams = Stream::links.bit() | Stream::plays.bit() | Stream::particles.bit();
        let needs_views = self.stream_bits() & placing_streams != 0
            || group.screen.is_some()
            || matches!(group.order, Order::View | Order::Distance);
        columns.feature_counts.features() & !abi::FEATURE_IN_PIXELS
            | columns.mesh_uses.as_ref().map_or(0, |uses| uses.features())
            | abi::when(group.material.is_some(), abi::FEATURE_MATERIALS | abi::FEATURE_STACKS)
            | abi::when(needs_views, abi::FEATURE_VIEWS)
            | abi::when(group.clip.is_some(), abi::FEATURE_CLIPS)
            | abi::when(self.is_layer(), abi::FEATURE_LAYERS)
            | abi::when(columns.tint_gains.exists(), abi::FEATURE_MIXED_TINTS)
            | abi::when(group.tint != Color::WHITE || self.mixes_tints(), abi::FEATURE_MIXED_TINTS)
            | abi::when(
                group.tint.a != 255 || columns.translucent_slot.is_some() || columns.texts > 0,
                abi::FEATURE_FAINT,
            )
    }

    /// The words that a slot takes in each stream that only the device has. Zero is a stream that the group lacks.
    pub fn device_only_widths(&self) -> (LiveStreams<u64>, DerivedStreams<u64>) {
        if !self.is_animated() {
            return Default::default();
        }
        let has_links = self.stream_bits() & Stream::links.bit() != 0;
        (
            LiveStreams::WIDTHS,
            DerivedStreams::widths(AnimatedGroup {
                has_links,
                has_meshes: self.stream_bits() & Stream::meshes.bit() != 0,
                mixes_tints: self.mixes_tints(),
                tweens_data: self.tweens_data(),
                holds_nodes: self.holds_nodes,
            }),
        )
    }

    pub fn columns(&mut self) -> DeviceColumns<'_> {
        self.entry.columns.device_columns()
    }
}

/// Where a batch's sprites lie.
pub struct BatchSlots {
    pub group: u32,
    pub slots: Range<usize>,
}

/// A compute step that the scene runs.
pub struct ComputeJob<'a> {
    /// The sprites before the first step. The renderer tells one start from another by this allocation.
    pub first: &'a Arc<Vec<AgentRecord>>,
    pub shader: &'a StepShader,
    pub params: &'a [Vec4],
    pub sums: usize,
    /// The `OWNS_` flags of the fields that the step writes.
    pub owns: u32,
    pub batch: BatchSlots,
    /// The length of one step, in seconds.
    pub seconds: f32,
    /// How many steps it has taken by the scene's clock, once it has caught up.
    pub steps_wanted: u64,
}

static ONLY_PASS: [Pass; 1] = [Pass::new()];

impl SceneSync<'_> {
    pub fn facts(&self) -> SceneFacts {
        let scene = &*self.scene;
        let node_group =
            |id: GroupId| NodeGroup { index: id.index(), slots: scene.groups.slab[id.index()].columns.len() as u32 };
        SceneFacts {
            sprites: scene.len(),
            background: scene.background,
            clock: time::words(scene.ticks()),
            features: scene.images.feature_counts.features()
                | abi::when(scene.materials.has_stacks, abi::FEATURE_STACKS)
                | abi::when(!scene.images.masters.is_empty(), abi::FEATURE_MASTERS)
                | abi::when(scene.fades_from_outside(), abi::FEATURE_FAINT),
            target_count: scene.images.target_count,
            has_srgb_textures: scene.images.srgb_count > 0,
            image_count: scene.images.records.len() as u32,
            material_count: scene.materials.records.len() as u32,
            mesh_count: scene.meshes.records.len() as u32,
            group_extent: scene.groups.slab.extent(),
            nodes: scene.nodes.group.map(node_group),
            has_sockets: !scene.sockets.is_empty(),
            has_normal_maps: scene.images.maps.normal_count > 0,
        }
    }

    // Whether the device's copy can be trusted.

    pub fn is_synced_with(&self, token: Option<SyncToken>) -> bool {
        token.is_some() && token == self.scene.token
    }

    /// Begins an upload to the copy that `token` names, and returns whether that copy is of this scene. If it is not,
    /// everything is marked as changed. No token is valid again until [`Self::finish_upload`].
    pub fn begin_upload(&mut self, token: Option<SyncToken>) -> bool {
        let is_synced = self.is_synced_with(token);
        self.scene.token = None;
        if !is_synced {
            for table in self.tables().values() {
                table.words().dirty.truncate(0);
            }
            let scene = &mut *self.scene;
            scene.images.textures.unsync();
            scene.groups.touch_all();
            scene.groups.each_changed(|_, entry| entry.columns.unsync());
            // The frames that were to answer these may never finish.
            scene.picks.iter_mut().for_each(PendingPick::mark_unsent);
            scene.target_readings.iter_mut().for_each(|pending| pending.is_sent = false);
            for pending in scene.computes.iter_mut().flat_map(|running| &mut running.readings) {
                pending.is_sent = false;
            }
        }
        is_synced
    }

    /// Declares that the frame is recorded whole, and returns its token.
    pub fn finish_upload(&mut self) -> SyncToken {
        static FRAMES: AtomicU64 = AtomicU64::new(0);
        self.scene.images.textures.target_writes.clear();
        *self.scene.token.insert(SyncToken(FRAMES.fetch_add(1, Ordering::Relaxed)))
    }

    // What the frame draws.

    /// The passes to draw: those of the scene, or the default one if it lists none.
    pub fn passes(&self) -> &[Pass] {
        if self.lists_passes() { &self.scene.passes } else { &ONLY_PASS }
    }

    pub fn lists_passes(&self) -> bool {
        !self.scene.passes.is_empty()
    }

    /// Checks the pass at this index, and returns its target unless that is the screen.
    pub fn check_pass(&mut self, index: usize) -> Result<Option<TargetImage>> {
        let listed = std::mem::take(&mut self.scene.passes);
        let checked = listed.get(index).map_or(Ok(()), |pass| self.scene.check_pass(pass));
        self.scene.passes = listed;
        checked?;
        self.passes()[index].target.map(|image| self.scene.target(image)).transpose()
    }

    /// The effects of the pass at this index, neutral ones included.
    pub fn effects(&self, pass: usize) -> &[crate::Effect] {
        self.scene.effects_of(&self.passes()[pass])
    }

    /// The lighting of the pass at this index.
    pub fn lighting(&self, pass: usize) -> Option<&crate::Lighting> {
        self.scene.lighting_of(&self.passes()[pass])
    }

    /// The lights of the pass at this index. Those of hidden groups count only if `with_hidden`.
    pub fn lights(&self, pass: usize, with_hidden: bool) -> PassLights {
        self.scene.lights_of(&self.passes()[pass], with_hidden)
    }

    /// The place in the drawing order of the frontmost group that casts sun shadows in the pass at this index.
    pub fn last_sun_casters(&self, pass: usize) -> Option<(i32, u64)> {
        self.scene.last_sun_casters(&self.passes()[pass])
    }

    /// Where the effects of the pass at this index come among its groups.
    pub fn world_end(&self, pass: usize) -> WorldEnd {
        self.scene.world_end(&self.passes()[pass].groups)
    }

    /// The different shaders of the materials, sorted.
    pub fn material_shaders(&self) -> &[Shader] {
        &self.scene.materials.shaders
    }

    /// Each material with its shader, in the order of the material table.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Shader)> {
        self.scene.materials.shaders_by_id()
    }

    /// For this frame only, has each material run the branch of `run_material` that `choose` gives it.
    pub fn redirect_materials(&mut self, choose: impl Fn(MaterialId, &Shader) -> Branch) {
        self.scene.materials.redirect(choose);
    }

    /// The textures by descriptor index.
    pub fn pages(&self) -> &[Option<Arc<Page>>] {
        &self.scene.images.textures.pages
    }

    /// Visits all groups that hold sprites or may come to, changed or not.
    pub fn each_group(&mut self, mut visit: impl FnMut(GroupId, ChangedGroup<'_>)) {
        let mut ids = Vec::new();
        self.groups_back_to_front(&mut ids);
        for id in ids.into_iter().filter(|&id| self.scene.nodes.group != Some(id)) {
            let entry = &mut self.scene.groups.slab[id.index()];
            visit(id, ChangedGroup { index: id.index() as usize, holds_nodes: false, entry });
        }
    }

    pub fn group(&self, index: u32) -> &Group {
        &self.scene.groups.slab[index].group
    }

    /// Fills `ids` with all groups, back to front.
    pub fn groups_back_to_front(&self, ids: &mut Vec<GroupId>) {
        self.scene.groups.back_to_front(ids);
    }

    /// Where a batch lies, or `None` if it has been removed.
    pub fn batch(&self, id: BatchId) -> Option<BatchSlots> {
        self.scene.batch_range(id).ok().map(|range| BatchSlots { group: range.group.index(), slots: range.slots() })
    }

    // What has changed.

    /// Has `upload` send the changes of the textures, which then count as sent.
    pub fn drain_textures(&mut self, upload: impl FnOnce(TextureChanges<'_>) -> Result<()>) -> Result<()> {
        let Textures { pages, fine, replaced, stale, target_writes, .. } = &mut self.scene.images.textures;
        replaced.sort_unstable();
        replaced.dedup();
        stale.retain(|stale| replaced.binary_search(&stale.texture).is_err());
        stale.sort_unstable();
        stale.dedup();
        upload(TextureChanges { pages, fine, replaced, stale, target_writes })?;
        replaced.clear();
        stale.clear();
        Ok(())
    }

    pub fn tables(&mut self) -> SceneTables<&mut dyn AnyColumn> {
        let Scene { skeletons, images, materials, meshes, clips, emitters, .. } = &mut *self.scene;
        SceneTables {
            images: &mut images.records,
            fields: &mut images.fields,
            masters: &mut images.masters,
            materials: &mut materials.records,
            params: &mut materials.params,
            maps: &mut materials.maps,
            clips: &mut clips.records,
            frames: &mut clips.frames,
            bones: &mut clips.bones,
            keys: &mut clips.keys,
            emitters: &mut emitters.records,
            skeletons: skeletons.table(),
            meshes: &mut meshes.records,
            mesh_vertices: &mut meshes.vertices.table,
            mesh_triangles: &mut meshes.triangles.table,
        }
    }

    pub fn each_changed_group(&mut self, mut visit: impl FnMut(ChangedGroup<'_>)) {
        let nodes = self.scene.nodes.group.map(|group| group.index() as usize);
        self.scene
            .groups
            .each_changed(|index, entry| visit(ChangedGroup { index, holds_nodes: nodes == Some(index), entry }));
    }

    /// Has a group count as changed in this frame, so that its record is made again.
    pub fn include_group(&mut self, index: u32) {
        self.scene.groups.touch(index);
    }

    /// Has every group count as changed in this frame, as it must when all move to a new buffer.
    pub fn include_all_groups(&mut self) {
        self.scene.groups.touch_all();
    }

    /// Declares that the changed groups have been sent.
    pub fn clear_changed_groups(&mut self) {
        self.scene.groups.clear_changes();
    }

    // Compute steps and picks, which the frame answers once it has finished.

    pub fn compute_count(&self) -> usize {
        self.scene.computes.len()
    }

    /// The compute step at this index. The list loses entries anywhere, and gains them only at its end.
    pub fn compute(&self, index: usize) -> Result<ComputeJob<'_>> {
        let RunningCompute { batch, compute, first, start, .. } = &self.scene.computes[index];
        let period = compute.check()?;
        Ok(ComputeJob {
            first,
            shader: &compute.shader,
            params: &compute.params,
            sums: compute.sums,
            owns: compute.owns,
            batch: self.batch(*batch).ok_or(Error::Stale("batch"))?,
            seconds: period as f32 / abi::TICKS_PER_SECOND as f32,
            steps_wanted: self.scene.ticks().saturating_sub(*start) / u64::from(period),
        })
    }

    /// Offers each new reading of the compute step at this index. If `take` succeeds, the frame must answer it.
    pub fn take_readings(&mut self, index: usize, mut take: impl FnMut(Reading) -> Result<()>) -> Result<()> {
        for pending in self.scene.computes[index].readings.iter_mut().filter(|pending| !pending.is_sent) {
            take(pending.reading.clone())?;
            pending.is_sent = true;
        }
        Ok(())
    }

    /// Offers each new reading of a target. If `take` succeeds, the frame must answer it.
    pub fn take_target_readings(
        &mut self,
        mut take: impl FnMut(TargetImage, TargetReading) -> Result<()>,
    ) -> Result<()> {
        for index in 0..self.scene.target_readings.len() {
            let pending = &self.scene.target_readings[index];
            if let Some(target) = self.scene.target(pending.image).ok().filter(|_| !pending.is_sent) {
                take(target, pending.reading.clone())?;
                self.scene.target_readings[index].is_sent = true;
            }
        }
        Ok(())
    }

    /// Offers each new pick, with a bit for each group index that it asks about, and the cell for its answer. If `take`
    /// succeeds, the frame must fill that cell.
    pub fn take_picks(
        &mut self,
        mut take: impl FnMut(&mut Self, Pick, &[u32], PickAnswer) -> Result<()>,
    ) -> Result<()> {
        for index in 0..self.scene.picks.len() {
            if !self.scene.picks[index].is_sent() {
                let answer = PickAnswer::default();
                let group_mask = self.scene.picks[index].group_mask(&self.scene.groups);
                take(self, self.scene.picks[index].pick, &group_mask, answer.clone())?;
                self.scene.picks[index].mark_sent(answer, self.scene.groups.added);
            }
        }
        Ok(())
    }

    /// Where the pass at this index shows screen targets through `camera`, front first.
    pub fn shown_targets(&mut self, pass: usize, camera: &Camera) -> Vec<ShownTarget> {
        self.scene.shown_targets(pass, camera)
    }
}
