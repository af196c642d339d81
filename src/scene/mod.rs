//! A scene: everything that is drawn, as the CPU keeps it. It needs no device.
//!
//! This file is the façade. `Scene`'s methods stand beside what they work on, in `store`, `assets`, `motion` and
//! `view`. A renderer sees a scene only through `sync`.

/// Defines builder methods, each of which sets one field and returns `self`.
macro_rules! builders {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $type:ty) => $($field:ident).+ = $value:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline]
            #[must_use]
            pub fn $name(mut self, $argument: $type) -> Self {
                self.$($field).+ = $value;
                self
            }
        )*
    };
}

mod assets;
mod bits;
pub(crate) mod color;
mod figures;
mod motion;
mod ramp;
pub mod skeleton;
mod store;
pub(crate) mod sync;
#[cfg(feature = "text")]
mod text;
mod view;

pub use assets::clips::{Bone, Flipbook, FlipbookId, Key, Play, Rig, RigId};
#[cfg(feature = "text")]
pub use assets::fonts::FontId;
pub use assets::images::{AtlasId, ImageId};
pub use assets::material::{Light, Material, MaterialMap};
pub use assets::materials::MaterialId;
pub use assets::meshes::{Mesh, MeshId, MeshMut, Vertex};
pub use assets::shapes::Shapes;
pub(crate) use assets::target_bytes;
pub use assets::targets::TargetReading;
pub use color::Color;
pub use figures::{
    BoneOverride, ClipId, ClipInfo, ClipNow, Figure, PosedFigure, PosedPart, SkeletonId, SkeletonInfo, SkinId, SkinInfo,
};
pub use motion::now::{Playing, SpriteNow};
pub use motion::{
    Agent, Compute, ComputeMut, Curve, Ease, Emitter, Field, Handle, NodeId, NodeMut, Parent, Reading, Spawn, Tween,
};
pub use ramp::Ramp;
pub use store::batch::{Batch, BatchId, BatchMut};
pub use store::edit::SpriteMut;
pub use store::fill::{Fill, Tiling};
pub use store::group::{Group, Order};
pub use store::groups::GroupId;
pub use store::handles::SpriteId;
pub(crate) use store::light_source::LightCounts;
pub use store::light_source::{LightShape, LightSource};
#[cfg(feature = "bevy")]
pub(crate) use store::ranks::Depths;
#[cfg(feature = "formats")]
pub(crate) use store::reserve::reserve;
pub use store::slices::{BatchSlices, LentSlice};
pub use store::sprite::{Blend, Facing, Pose, Sprite};
#[cfg(feature = "text")]
pub use text::{Text, TextMut};
pub use view::camera::{Camera, Perspective, Projection};
pub use view::effect::{Bloom, Effect};
pub use view::light_search::FoundLight;
pub use view::lighting::{DirectionalLight, Lighting, PassLighting};
pub(crate) use view::lut::Lattice;
pub use view::lut::Lut;
pub(crate) use view::matrices::CameraMatrices;
pub use view::pass::{Area, Clear, Pass, Raster, Selection};
pub use view::pass_handles::PassId;
pub use view::pick::{Found, GroupPick, Hit, Pick, Picking};
pub(crate) use view::sun_rays::SunRays;

use crate::Result;
use assets::clip_tables::Clips;
use assets::images::Images;
use assets::materials::Materials;
use assets::meshes::Meshes;
use motion::compute::RunningCompute;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;
use store::batch::BatchRange;
use store::groups::Groups;
use store::handles::SlotAddress;
use store::slab::Slab;
use store::translucency::TranslucencyHolds;
use view::pick::PendingPick;

/// Everything that is drawn: atlases, materials, groups, sprites and passes. A scene needs no device, and any renderer
/// can draw it. The renderer that drew it last uploads only what has changed since.
///
/// ```
/// use throng::{Atlas, Group, Scene, Sprite};
///
/// let mut scene = Scene::new();
/// let dot = scene.add_image(Atlas::from_rgba([1, 1], [255; 4])?)?;
/// let actors = scene.add_group(Group::new());
/// let hero = scene.add(actors, Sprite::new(dot).scale(8.0))?;
/// scene.edit(hero)?.at([10.0, 20.0]).flip_x(true);
/// scene.remove(hero)?;
/// assert!(scene.edit(hero).is_err());
/// # Ok::<(), throng::Error>(())
/// ```
pub struct Scene {
    /// The colour that shows where no sprite does. It is transparent at first.
    pub background: Color,
    /// The passes that a frame draws, in order. If the list is empty, a frame draws one [`Pass::new`].
    pub passes: Vec<Pass>,
    /// The post effects of each pass that draws to the screen and has [none of its own](Pass::effects), in order.
    pub effects: Vec<Effect>,
    /// The ambient and directional light of each pass that has [none of its own](Pass::lighting). While it is `None`,
    /// sprites have their own colours, and lights do nothing.
    pub lighting: Option<Lighting>,
    /// The time that animations and materials see, to 1/36,000 s. Set it to pause, advance or seek. `App` and
    /// `Workload` advance it.
    pub clock: Duration,
    materials: Materials,
    meshes: Meshes,
    skeletons: figures::Skeletons,
    sockets: figures::sockets::Sockets,
    shapes: Option<Shapes>,
    #[cfg(feature = "formats")]
    shared_atlases: assets::shared_atlases::SharedAtlases,
    #[cfg(feature = "text")]
    fonts: assets::fonts::Fonts,
    clips: Clips,
    emitters: motion::Emitters,
    nodes: motion::Nodes,
    lifetimes: motion::Lifetimes,
    computes: Vec<RunningCompute>,
    picks: Vec<PendingPick>,
    target_readings: Vec<assets::targets::PendingTargetReading>,
    /// The groups that have sprites from [`Self::add_once`].
    groups_with_once: Vec<GroupId>,
    groups: Groups,
    images: Images,
    sprites: Slab<SlotAddress>,
    batches: Slab<BatchRange>,
    /// The number of sprites in all groups. Nodes do not count.
    len: usize,
    translucency_holds: TranslucencyHolds,
    /// Names the frame that last made a renderer's copy equal to this scene.
    token: Option<sync::SyncToken>,
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("sprites", &self.len)
            .field("groups", &self.groups().len())
            .field("atlases", &self.atlases().count())
            .field("background", &self.background)
            .field("passes", &self.passes)
            .field("effects", &self.effects)
            .field("lighting", &self.lighting)
            .field("clock", &self.clock)
            .finish_non_exhaustive()
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        // The salt makes it unlikely that this scene accepts the handles of another.
        let salt = RandomState::new().hash_one(()) as u32;
        Self {
            background: Color::TRANSPARENT,
            passes: Vec::new(),
            effects: Vec::new(),
            lighting: None,
            clock: Duration::ZERO,
            materials: Materials::new(salt),
            meshes: Meshes::new(salt),
            skeletons: figures::Skeletons::new(salt),
            sockets: Default::default(),
            shapes: None,
            #[cfg(feature = "formats")]
            shared_atlases: Default::default(),
            #[cfg(feature = "text")]
            fonts: assets::fonts::Fonts::new(salt),
            clips: Clips::new(salt),
            emitters: Default::default(),
            nodes: motion::Nodes::new(salt),
            lifetimes: Default::default(),
            computes: Vec::new(),
            picks: Vec::new(),
            target_readings: Vec::new(),
            groups_with_once: Vec::new(),
            groups: Groups::new(salt),
            images: Images::new(salt),
            sprites: Slab::new(salt),
            batches: Slab::new(salt),
            len: 0,
            translucency_holds: 0..=u64::MAX,
            token: None,
        }
    }

    /// The number of sprites in the scene, including hidden ones and those of batches.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the scene has no sprites.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The clock in ticks, as shaders see it.
    fn ticks(&self) -> u64 {
        motion::time::ticks(self.clock)
    }

    /// Checks a sprite's image, mesh and material, and tells whether any may sample a target.
    #[inline]
    fn check_sprite(images: &Images, materials: &Materials, meshes: &Meshes, sprite: &Sprite) -> Result<bool> {
        if let Some(mesh) = sprite.mesh {
            meshes.record(mesh)?;
        }
        let shows_target = !sprite.is_bare_light() && images.record(sprite.image)?.is_target();
        sprite.material.map_or(Ok(shows_target), |id| materials.get(id).map(|_| true))
    }
}
