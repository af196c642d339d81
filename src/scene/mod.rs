//! Sprites, batches, groups and cameras, and the tracking of what the device lacks of them.

/// Defines methods that set one field and return the value.
macro_rules! builders {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $type:ty) => $field:ident = $value:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline]
            #[must_use]
            pub fn $name(mut self, $argument: $type) -> Self {
                self.$field = $value;
                self
            }
        )*
    };
}

mod batch;
mod camera;
mod color;
pub(crate) mod column;
pub(crate) mod columns;
mod dirty;
mod edit;
mod group;
pub(crate) mod groups;
mod handles;
pub(crate) mod images;
mod pages;
mod slab;
mod sprite;
pub(crate) mod survivors;

pub use batch::{Batch, BatchId, BatchMut};
pub use camera::Camera;
pub use color::Color;
pub use edit::SpriteMut;
pub use group::{Group, Order};
pub use groups::GroupId;
pub use handles::SpriteId;
pub use images::{AtlasId, ImageId};
pub use sprite::{Blend, Pose, Sprite};

use crate::{Atlas, Error, Result, limits};
use glam::Vec2;
use image::RgbaImage;
use slab::Slab;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

/// Atlases, groups and sprites. It needs no device, and any renderer can draw it; one that drew it last uploads only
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

    /// Adds an atlas.
    pub fn add_atlas(&mut self, atlas: Atlas) -> Result<AtlasId> {
        self.images.add(atlas)
    }

    /// Adds an atlas and returns its first image: for a lone image, the whole of it.
    pub fn add_image(&mut self, atlas: Atlas) -> Result<ImageId> {
        let atlas = self.add_atlas(atlas)?;
        Ok(self.images(atlas)?[0])
    }

    /// Adds a PNG file as a lone image with linear filtering.
    pub fn load_image(&mut self, path: impl AsRef<Path>) -> Result<ImageId> {
        self.add_image(Atlas::load(path)?)
    }

    /// Removes an atlas and returns it. Sprites that still show its images are skipped, and counted as invalid.
    pub fn remove_atlas(&mut self, atlas: AtlasId) -> Result<Atlas> {
        self.images.remove(atlas)
    }

    /// The atlas that an image belongs to.
    pub fn atlas_of(&self, image: ImageId) -> Result<AtlasId> {
        self.images.atlas_of(image)
    }

    /// An atlas's image by name.
    pub fn image(&self, atlas: AtlasId, name: &str) -> Result<ImageId> {
        let entry = self.images.entry(atlas)?;
        Ok(entry.images[entry.atlas.index_of(name)?])
    }

    /// An atlas's images, in the order of [`Atlas::names`].
    pub fn images(&self, atlas: AtlasId) -> Result<&[ImageId]> {
        Ok(&self.images.entry(atlas)?.images)
    }

    /// An image's width and height in pixels.
    pub fn image_size(&self, image: ImageId) -> Result<Vec2> {
        self.images.record(image).map(|record| Vec2::from_slice(&record.rect[2..]))
    }

    /// A copy of an image's texels, premultiplied, as the device samples them.
    pub fn image_texels(&self, image: ImageId) -> Result<RgbaImage> {
        self.images.texels(image)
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
        for (_, owner) in columns.owners.iter().enumerate().filter(|&(slot, _)| columns.is_alive(slot)) {
            if let Some(index) = owner.as_sprite() {
                self.sprites.remove(self.sprites.key(index));
            } else if let Some(index) = owner.as_batch() {
                self.batches.remove(self.batches.key(index));
            }
        }
        Ok(())
    }

    /// All groups, back to front.
    pub fn groups(&self) -> Vec<GroupId> {
        let mut ids = Vec::new();
        self.groups.back_to_front(&mut ids);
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

    /// Declares that the device has none of the scene.
    pub(crate) fn unsync(&mut self) {
        self.images.unsync();
        self.groups.touch_all();
        self.groups.each_changed(|_, entry| entry.columns.unsync());
    }
}
