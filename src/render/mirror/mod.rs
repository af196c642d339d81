//! The device's copy of the scene. Nothing else in `render` can read a scene: the stages get addresses and counts from
//! here.

mod allocations;
pub mod blocks;
mod buffer;
mod draw_order;
pub mod feeds;
mod heap;
mod helpers;
mod layers;
mod materials;
pub mod outlook;
pub mod picks;
pub mod plans;
mod records;
pub mod simulations;
mod summaries;
mod sun_plans;
mod target_readings;
pub mod textures;
mod upload;

use super::context::FrameContext;
use super::plan::{PassPlan, Screen};
use super::programs::{Programs, WhenMissing};
use super::work::{PassContent, PassWork};
use crate::gpu::{Gpu, PipelineLayout};
pub use crate::scene::sync::SceneFacts;
use crate::scene::sync::{SceneSync, SyncToken};
use crate::{Camera, Result, Scene, abi, limits};
use std::sync::Arc;
use summaries::Demand;

/// A scene during one frame. Only this module can look inside.
pub struct SceneLink<'a>(SceneSync<'a>);

impl<'a> SceneLink<'a> {
    /// Borrows a scene as a frame would find it, without drawing one.
    pub fn preview(scene: &'a mut Scene, camera: &Camera, screen: Screen) -> Result<Self> {
        scene.lend(camera, screen.size).map(Self)
    }

    /// Lends a scene to `draw` for one frame, which counts as drawn if that succeeds.
    pub fn open<T>(
        scene: &mut Scene,
        camera: &Camera,
        screen: Screen,
        draw: impl FnOnce(SceneLink<'_>) -> Result<T>,
    ) -> Result<T> {
        scene.with_frame(camera, screen.size, |sync| draw(SceneLink(sync)))
    }

    pub fn facts(&self) -> SceneFacts {
        self.0.facts()
    }
}

/// What the animation stage has to do.
pub struct AnimationWork {
    pub args: abi::AnimateArgs,
    /// The slots of the group that `args.nodes` names, if the scene has nodes.
    pub node_slots: Option<u32>,
    /// The slots of all visible animated groups without blocks, together.
    pub sprite_slots: u32,
    /// Whether any visible group has tweens of its sprites' data.
    pub tweens_data: bool,
    /// Whether any node is at a bone of a figure.
    pub has_sockets: bool,
}

/// The device's copy of one scene.
pub struct Mirror {
    pub textures: textures::DeviceTextures,
    buffer: buffer::SpriteBuffer,
    pub blocks: blocks::Blocks,
    pub simulations: simulations::Simulations,
    pub feeds: feeds::Feeds,
    pub picks: picks::Picks,
    pub target_readings: target_readings::TargetReadings,
    materials: materials::DrawnMaterials,
    /// Equal to the scene's own while this is a copy of that scene.
    token: Option<SyncToken>,
}

impl Mirror {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            textures: textures::DeviceTextures::new(gpu)?,
            buffer: Default::default(),
            blocks: Default::default(),
            simulations: simulations::Simulations::new(gpu),
            feeds: Default::default(),
            picks: Default::default(),
            target_readings: Default::default(),
            materials: Default::default(),
            token: None,
        })
    }

    /// Names the last frame that was recorded whole, unless another has begun since.
    pub fn token(&self) -> Option<SyncToken> {
        self.token
    }

    /// Has the next frame upload the whole scene.
    pub fn distrust(&mut self) {
        self.token = None;
    }

    /// Begins a frame's upload, and returns whether this is a copy of that scene. If not, call [`Self::forget`].
    pub fn begin_upload(&mut self, scene: &mut SceneLink<'_>) -> bool {
        scene.0.begin_upload(self.token.take())
    }

    /// Declares that the frame is recorded whole. Until then neither side counts as in sync.
    pub fn finish_upload(&mut self, scene: &mut SceneLink<'_>) {
        self.token = Some(scene.0.finish_upload());
    }

    /// Drops the copy.
    pub fn forget(&mut self, frame: &mut FrameContext<'_>) {
        self.buffer.forget(frame);
        frame.retire(std::mem::take(&mut self.blocks));
        self.textures.forget(frame);
        self.simulations.forget(frame);
        self.picks.forget(frame.number);
        self.target_readings.forget(frame.number);
    }

    /// Fails if a compute step has more due than one frame may catch up with.
    pub fn check_catch_up(&self, SceneLink(scene): &SceneLink<'_>) -> Result<()> {
        self.simulations.check_catch_up(scene, scene.is_synced_with(self.token))
    }

    /// Settles which material shaders the next frame draws with, and makes the material table agree with those.
    pub fn follow_materials(
        &mut self,
        SceneLink(scene): &mut SceneLink<'_>,
        programs: &mut Programs,
        layout: &Arc<PipelineLayout>,
        when_missing: WhenMissing,
    ) -> Result<()> {
        programs.follow(layout, scene.material_shaders(), when_missing)?;
        match programs.old_materials() {
            Some(old) => self.materials.redirect(scene, old, scene.is_synced_with(self.token)),
            None => self.materials.remember(scene),
        }
        Ok(())
    }

    /// Notes that programs have been made for the scene's materials as they are.
    pub fn remember_materials(&mut self, SceneLink(scene): &SceneLink<'_>) {
        self.materials.remember(scene);
    }

    /// Records the uploads that make the copy equal to the scene.
    pub fn update(
        &mut self,
        frame: &mut FrameContext<'_>,
        SceneLink(scene): &mut SceneLink<'_>,
        plans: &[PassPlan],
    ) -> Result<()> {
        self.textures.upload(frame, scene)?;
        self.target_readings.prepare(frame, scene)?;
        self.blocks.update(frame, scene, &self.feeds)?;
        self.buffer.upload(frame, scene, &self.blocks, plans)?;
        for args in self.blocks.widenings.iter_mut().chain(&mut self.blocks.rebuilds) {
            *args = self.buffer.with_tables(*args);
        }
        self.simulations.prepare(frame, scene, &self.buffer)?;
        self.feeds.locate(scene, &self.buffer);
        Ok(())
    }

    /// Makes this frame answer the scene's new picks.
    pub fn take_picks(
        &mut self,
        frame: &mut FrameContext<'_>,
        SceneLink(scene): &mut SceneLink<'_>,
        programs: &mut Programs,
        plans: &[PassPlan],
        work: &[PassWork],
    ) -> Result<()> {
        self.picks.prepare(frame, scene, programs, plans, work)
    }

    /// What the plan at this index draws.
    pub fn content(&self, index: usize, plan: &PassPlan, facts: &SceneFacts) -> PassContent {
        let order = self.buffer.draw_order(index);
        // The two parts of a pass are shaded and blended as the whole would be, so effects change nothing else.
        let other = plan.part.other(index).map(|other| self.buffer.draw_order(other).demand).unwrap_or_default();
        // Shaders with layers need a table of them, which each part has for itself.
        let demand = order.demand.and(Demand { features: other.features & !abi::FEATURE_LAYERS, ..other });
        PassContent {
            record: self.buffer.pass_record(index, facts),
            sorting: order.sorting,
            blocks: order.blocks,
            layers: order.layers.usage,
            list_capacity: order.draw_index_count.min(facts.sprites as u32 + order.layers.usage.mask_draw_indices),
            mesh_pieces: order.mesh_pieces,
            sprites: demand.sprites,
            features: pass_features(plan, facts) | self.textures.features() | demand.features,
        }
    }

    /// `None` if no visible group is animated.
    pub fn animation(&self, facts: &SceneFacts) -> Option<AnimationWork> {
        self.buffer.animation(facts)
    }

    /// How many sprites the scratch memory must have room for: those there are, or those that are reserved.
    pub fn sprite_capacity(&self, facts: &SceneFacts) -> usize {
        facts.sprites.max(self.buffer.reserved().min(limits::SPRITES))
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.buffer.bytes() + self.blocks.bytes() + self.simulations.bytes()
    }

    /// Answers what was asked of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        self.simulations.finished(number);
        self.picks.finished(number);
        self.target_readings.finished(number);
    }
}

/// The `FEATURE_` bits that a pass needs whichever groups it draws, and however the device holds the textures.
fn pass_features(plan: &PassPlan, facts: &SceneFacts) -> u32 {
    // A target may hold added light and faint layers. The pass may sample any but its own.
    let may_sample_target = facts.target_count > usize::from(plan.texture.is_some());
    let lighting = match plan.lighting {
        Some(_) if plan.culls_lights() => abi::when(facts.has_normal_maps, abi::SUM_DIRECTIONS),
        Some(_) => abi::FEATURE_LIT | facts.features & abi::FEATURE_IMAGE_MAPS,
        None => 0,
    };
    abi::when(may_sample_target, abi::FEATURE_ADDS_LIGHT)
        | facts.features & !abi::FEATURE_IMAGE_MAPS
        | lighting
        | plan.matrices.features()
        | plan.features
}
