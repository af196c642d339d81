//! Sprites, batches, groups and cameras, and the tracking of what the device lacks of them.

/// Defines methods that set one field and return the value.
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

mod atlases;
mod batch;
mod camera;
mod census;
pub(crate) mod color;
pub(crate) mod column;
pub(crate) mod columns;
mod dirty;
mod edit;
mod feedback;
mod fill;
#[cfg(feature = "text")]
mod fonts;
mod group;
pub(crate) mod groups;
mod handles;
pub(crate) mod images;
pub(crate) mod lens;
mod material;
pub(crate) mod materials;
pub(crate) mod motion;
mod once;
mod optional;
mod owner;
pub(crate) mod pages;
mod pass;
pub(crate) mod pick;
mod screen_targets;
mod shapes;
mod slab;
mod sprite;
mod steering;
pub(crate) mod survivors;
#[cfg(feature = "text")]
mod text;
pub(crate) mod textures;
mod translucency;

pub use batch::{Batch, BatchId, BatchMut};
pub use camera::{Camera, Perspective, Projection};
pub use color::Color;
pub use edit::SpriteMut;
pub use fill::{Fill, Tiling};
#[cfg(feature = "text")]
pub use fonts::FontId;
pub use group::{Group, Order};
pub use groups::GroupId;
pub use handles::SpriteId;
pub use images::{AtlasId, ImageId};
pub use material::{Light, Material, MaterialMap};
pub use materials::MaterialId;
pub use motion::{
    Agent, Bone, Compute, ComputeMut, Curve, Ease, Emitter, Field, Flipbook, FlipbookId, Handle, Key, NodeId, NodeMut,
    Parent, Play, Reading, Rig, RigId, Spawn, Tween,
};
pub use pass::{Area, Clear, Pass, Raster, Selection};
pub use pick::{Found, Hit, Pick, Picking};
pub use shapes::Shapes;
pub use sprite::{Blend, Facing, Pose, Sprite};
#[cfg(feature = "text")]
pub use text::{Text, TextMut};

use crate::{Error, Result, abi, limits};
use columns::Columns;
use slab::Slab;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// How many tables [`Scene::tables`] has.
pub(crate) const TABLES: usize = 10;

/// Atlases, materials, groups, sprites and passes. It needs no device, and any renderer can draw it; one that drew it last uploads only
/// what has changed since.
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
    /// What shows where no sprite does. Transparent at first.
    pub background: Color,
    /// What a frame draws, in order. With none, it draws one [`Pass::new`].
    pub passes: Vec<Pass>,
    /// The time that animations and materials see, to 1/36,000 s. Set it to pause, step or seek. `App` and
    /// `Workload` advance it.
    pub clock: Duration,
    pub(crate) materials: materials::Materials,
    shapes: Option<Shapes>,
    #[cfg(feature = "text")]
    fonts: fonts::Fonts,
    pub(crate) clips: motion::Clips,
    pub(crate) emitters: motion::Emitters,
    pub(crate) nodes: motion::Nodes,
    lifetimes: motion::Lifetimes,
    pub(crate) computes: Vec<motion::compute::Running>,
    pub(crate) picks: Vec<pick::Asked>,
    /// The groups that have sprites for one frame.
    with_once: Vec<GroupId>,
    pub(crate) groups: groups::Groups,
    pub(crate) images: images::Images,
    sprites: Slab<handles::Place>,
    batches: Slab<batch::Run>,
    len: usize,
    /// Names the upload that last made a renderer's copy equal to this scene, or is 0.
    pub(crate) synced_as: u64,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        let salt = RandomState::new().hash_one(()) as u32;
        Self {
            background: Color::TRANSPARENT,
            passes: Vec::new(),
            clock: Duration::ZERO,
            materials: materials::Materials::new(salt),
            shapes: None,
            #[cfg(feature = "text")]
            fonts: fonts::Fonts::new(salt),
            clips: motion::Clips::new(salt),
            emitters: Default::default(),
            nodes: motion::Nodes::new(salt),
            lifetimes: Default::default(),
            computes: Vec::new(),
            picks: Vec::new(),
            with_once: Vec::new(),
            groups: groups::Groups::new(salt),
            images: images::Images::new(salt),
            sprites: Slab::new(salt),
            batches: Slab::new(salt),
            len: 0,
            synced_as: 0,
        }
    }

    /// How many sprites it has, hidden ones and those of batches included.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no sprites.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a group, in front of the others of its layer. Past [`limits::GROUPS`] none is added, and every use of the
    /// handle fails with [`Error::Limit`].
    pub fn add_group(&mut self, group: Group) -> GroupId {
        self.groups.add(group)
    }

    /// A group's settings.
    pub fn group(&self, id: GroupId) -> Result<&Group> {
        Ok(&self.groups.get(id)?.group)
    }

    /// A group's settings, to edit. None of its sprites is uploaded again.
    pub fn edit_group(&mut self, id: GroupId) -> Result<&mut Group> {
        Ok(&mut self.groups.edit(id)?.group)
    }

    /// Removes a group with all its sprites and batches.
    pub fn remove_group(&mut self, id: GroupId) -> Result<()> {
        let columns = self.groups.remove(id)?.columns;
        self.len -= columns.live();
        for pass in &mut self.passes {
            if let Selection::Only(groups) | Selection::Except(groups) = &mut pass.groups {
                groups.retain(|&group| group != id);
            }
        }
        for owner in columns.live_owners() {
            if let Some(index) = owner.as_sprite() {
                self.sprites.remove(self.sprites.key(index));
            } else if let Some(index) = owner.as_batch() {
                self.emitters.free.extend(self.batches.remove(self.batches.key(index)).and_then(|run| run.emitter));
            }
        }
        Ok(())
    }

    /// Removes all of a group's sprites, batches, texts and emitters. The group keeps its handle, its settings, and its
    /// place in the order and in the passes. Nodes belong to no group, and stay.
    pub fn clear_group(&mut self, id: GroupId) -> Result<()> {
        self.remove_once(id);
        let owners = self.groups.get(id)?.columns.live_owners();
        let sprites = owners.filter_map(|owner| owner.as_sprite()).map(|index| SpriteId(self.sprites.key(index)));
        // An empty batch has no slot to find it by.
        let batches = self.batches.iter().filter(|(_, run)| run.group == id).map(|(key, _)| BatchId(key));
        let handles = Vec::from_iter(sprites.map(Handle::from).chain(batches.map(Handle::from)));
        handles.into_iter().try_for_each(|handle| self.remove_any(handle))
    }

    /// All groups, back to front.
    pub fn groups(&self) -> Vec<GroupId> {
        let mut ids = Vec::new();
        self.groups.back_to_front(&mut ids);
        ids.retain(|&id| Some(id) != self.nodes.group);
        ids
    }

    /// Copies of a group's sprites, in creation order.
    pub fn sprites(&self, group: GroupId) -> Result<impl Iterator<Item = Sprite>> {
        let columns = &self.groups.get(group)?.columns;
        Ok((0..columns.len()).filter(|&slot| columns.is_alive(slot)).map(|slot| columns.get(slot)))
    }

    /// Keeps room for `more` further sprites in a group, here and on the device, so that adding them grows nothing.
    pub fn reserve(&mut self, group: GroupId, more: usize) -> Result<()> {
        Error::check_limit("sprites", self.len.saturating_add(more), limits::SPRITES)?;
        let columns = &mut self.groups.edit(group)?.columns;
        columns.make_room(more);
        columns.reserved = columns.len() + more;
        self.sprites.reserve(more);
        Ok(())
    }

    /// The clock as shaders see it.
    pub(crate) fn ticks(&self) -> u64 {
        motion::ticks(self.clock)
    }

    /// Checks a sprite's image and material, and tells whether either may sample a target.
    #[inline]
    fn check(images: &images::Images, materials: &materials::Materials, sprite: &Sprite) -> Result<bool> {
        let target = images.record(sprite.image)?.texture & abi::TEXTURE_TARGET != 0;
        sprite.material.map_or(Ok(target), |id| materials.get(id).map(|_| true))
    }

    /// The tables that the device has copies of.
    pub(crate) fn tables(&mut self) -> [&mut dyn column::AnyColumn; TABLES] {
        let Self { images, materials, clips, emitters, .. } = self;
        [
            &mut images.records,
            &mut images.fields,
            &mut materials.records,
            &mut materials.params,
            &mut materials.maps,
            &mut clips.records,
            &mut clips.frames,
            &mut clips.bones,
            &mut clips.keys,
            &mut emitters.records,
        ]
    }

    /// Does what falls due before a frame.
    pub(crate) fn begin_frame(&mut self, camera: &Camera, screen: [u32; 2]) -> Result<()> {
        self.tidy_picks();
        self.expire();
        self.tidy_computes()?;
        self.size_screen_targets(camera, screen)?;
        self.materials.refresh(&self.images)
    }

    /// Declares that the device has none of the scene.
    pub(crate) fn unsync(&mut self) {
        self.images.textures.unsync();
        self.tables().into_iter().for_each(|table| table.words().dirty.truncate(0));
        // The frames that were to answer may never finish.
        self.picks.iter_mut().for_each(|asked| asked.sent = None);
        self.computes.iter_mut().flat_map(|running| &mut running.readings).for_each(|reading| reading.1 = false);
        self.groups.touch_all();
        self.groups.each_changed(|_, entry| entry.columns.unsync());
    }
}
