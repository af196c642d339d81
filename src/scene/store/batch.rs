//! Runs of sprites that are added and removed together, and lend slices.

use super::columns::Columns;
use super::owner::Owner;
use super::slab::Key;
use crate::scene::assets::clip_tables::Clips;
use crate::scene::assets::images::Images;
use crate::scene::assets::materials::Materials;
use crate::scene::{Color, GroupId, ImageId, Pose, Scene, Sprite, SpriteMut};
use crate::{Error, Result, limits, profile};
use glam::{Vec2, Vec4};
use std::ops::Range;
use std::time::Duration;

/// A batch in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BatchId(pub(in crate::scene) Key);

/// Where a batch lies. The group's own handle is kept, because an empty batch has no slot by which its group's
/// removal could find it.
#[derive(Clone, Copy)]
pub struct BatchRange {
    pub group: GroupId,
    /// Its entry in the emitter table.
    pub(in crate::scene) emitter: Option<u32>,
    /// Kept here too, because an empty batch has no slot to tell it.
    pub(in crate::scene) parent: Option<crate::scene::NodeId>,
    pub(in crate::scene) start: usize,
    pub(in crate::scene) len: usize,
    #[cfg(feature = "text")]
    pub(in crate::scene) text: Option<crate::scene::text::State>,
}

impl Default for BatchRange {
    fn default() -> Self {
        Self {
            group: GroupId(Key::NONE),
            emitter: None,
            parent: None,
            start: 0,
            len: 0,
            #[cfg(feature = "text")]
            text: None,
        }
    }
}

impl BatchRange {
    pub fn slots(&self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

/// A batch to read. Index `i` is always the `i`-th sprite that was given to [`Scene::add_batch`].
pub struct Batch<'a> {
    columns: &'a Columns,
    slots: Range<usize>,
}

impl<'a> Batch<'a> {
    /// How many sprites it has.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// One sprite, if the index is in range.
    pub fn get(&self, index: usize) -> Option<Sprite> {
        (index < self.len()).then(|| self.columns.get(self.slots.start + index))
    }

    /// Every sprite's position.
    pub fn positions(&self) -> &'a [Vec2] {
        &self.columns.positions[self.slots.clone()]
    }

    /// Every sprite's scale, rotation and height.
    pub fn poses(&self) -> &'a [Pose] {
        &self.columns.poses[self.slots.clone()]
    }

    /// Every sprite's tint.
    pub fn tints(&self) -> &'a [Color] {
        &self.columns.tints[self.slots.clone()]
    }

    /// Every sprite's image.
    pub fn images(&self) -> &'a [ImageId] {
        &self.columns.images[self.slots.clone()]
    }
}

/// A batch to edit. All of a slice that is borrowed is uploaded, so narrow it with [`Self::range`] first, or use
/// [`Self::sprite`], when little changes. The slices are plain ones, which threads can share out.
pub struct BatchMut<'a> {
    columns: &'a mut Columns,
    images: &'a Images,
    materials: &'a Materials,
    clips: &'a Clips,
    clock: Duration,
    slots: Range<usize>,
}

impl BatchMut<'_> {
    fn slots_of(&self, indices: Range<usize>) -> Result<Range<usize>> {
        let len = self.slots.len();
        if indices.start > indices.end || indices.end > len {
            return Err(Error::OutOfBounds(format!("{indices:?} is out of range in a batch of {len} sprites")));
        }
        Ok(self.slots.start + indices.start..self.slots.start + indices.end)
    }

    /// Part of the batch, indexed from 0.
    pub fn range(&mut self, indices: Range<usize>) -> Result<BatchMut<'_>> {
        Ok(BatchMut {
            slots: self.slots_of(indices)?,
            columns: self.columns,
            images: self.images,
            materials: self.materials,
            clips: self.clips,
            clock: self.clock,
        })
    }

    /// One sprite, with all its fields.
    #[inline]
    pub fn sprite(&mut self, index: usize) -> Result<SpriteMut<'_>> {
        let slot = self.slots_of(index..index.saturating_add(1))?.start;
        Ok(SpriteMut {
            columns: self.columns,
            images: self.images,
            materials: self.materials,
            clips: self.clips,
            clock: self.clock,
            slot,
        })
    }

    /// Every sprite's position.
    pub fn positions(&mut self) -> &mut [Vec2] {
        self.columns.positions.edit_range(self.slots.clone())
    }

    /// Every sprite's scale, rotation and height.
    pub fn poses(&mut self) -> &mut [Pose] {
        self.columns.poses.edit_range(self.slots.clone())
    }

    /// [`Self::positions`] and [`Self::poses`] at once.
    pub fn positions_and_poses(&mut self) -> (&mut [Vec2], &mut [Pose]) {
        (self.columns.positions.edit_range(self.slots.clone()), self.columns.poses.edit_range(self.slots.clone()))
    }

    /// Every sprite's tint.
    pub fn tints(&mut self) -> &mut [Color] {
        self.columns.tints.edit_range(self.slots.clone())
    }

    /// Every sprite's image. A sprite given one that the scene lacks is skipped, and counted as invalid.
    pub fn images(&mut self) -> &mut [ImageId] {
        self.columns.reads.outdated = true;
        self.columns.images.edit_range(self.slots.clone())
    }

    /// Every sprite's data for its material.
    pub fn data(&mut self) -> &mut [Vec4] {
        self.columns.data.require(self.columns.states.len()).edit_range(self.slots.clone())
    }

    /// Every sprite's depth.
    pub fn depths(&mut self) -> &mut [f32] {
        self.columns.depths.require(self.columns.states.len()).edit_range(self.slots.clone())
    }
}

impl Scene {
    /// Adds sprites that stay together, in front of the group's others. On failure none is added.
    ///
    /// ```
    /// # use throng::{Atlas, Group, Scene, Sprite};
    /// # let mut scene = Scene::new();
    /// # let dot = scene.add_image(Atlas::from_rgba([1, 1], [255; 4])?)?;
    /// # let group = scene.add_group(Group::new());
    /// let rain = scene.add_batch(group, (0..1000).map(|i| Sprite::new(dot).at([i as f32, 0.0])))?;
    /// for position in scene.edit_batch(rain)?.positions() {
    ///     position.y += 4.0;
    /// }
    /// assert_eq!(scene.batch(rain)?.positions()[7].y, 4.0);
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn add_batch(&mut self, group: GroupId, sprites: impl IntoIterator<Item = Sprite>) -> Result<BatchId> {
        let _zone = profile::zone("add batch");
        let mut sprites = sprites.into_iter();
        let columns = &mut self.groups.edit(group)?.columns;
        Error::check_limit("sprites", self.len.saturating_add(sprites.size_hint().0), limits::SPRITES)?;
        columns.make_room(sprites.size_hint().0);

        let filling = Filling { start: columns.len(), columns };
        let mut len = 0;
        sprites.try_for_each(|sprite| {
            len += 1;
            Error::check_limit("sprites", self.len + len, limits::SPRITES)?;
            filling.columns.reads.outdated |= Self::check(&self.images, &self.materials, &sprite)?;
            filling.columns.push(&sprite, Owner::NONE);
            Result::<_>::Ok(())
        })?;
        let start = if len == 0 { 0 } else { filling.start };
        let key = self.batches.insert(BatchRange { group, start, len, ..BatchRange::default() });
        if len > 0 {
            filling.columns.owners[start] = Owner::batch(key.index);
        }
        std::mem::forget(filling);
        self.len += len;
        Ok(BatchId(key))
    }

    pub(in crate::scene) fn batch_range(&self, id: BatchId) -> Result<BatchRange> {
        self.batches.get(id.0).copied().filter(|run| self.groups.get(run.group).is_ok()).ok_or(Error::Stale("batch"))
    }

    /// A batch to read.
    pub fn batch(&self, id: BatchId) -> Result<Batch<'_>> {
        let run = self.batch_range(id)?;
        Ok(Batch { columns: &self.groups.get(run.group)?.columns, slots: run.slots() })
    }

    /// A batch to edit.
    pub fn edit_batch(&mut self, id: BatchId) -> Result<BatchMut<'_>> {
        let run = self.batch_range(id)?;
        Ok(BatchMut {
            columns: &mut self.groups.edit(run.group)?.columns,
            images: &self.images,
            materials: &self.materials,
            clips: &self.clips,
            clock: self.clock,
            slots: run.slots(),
        })
    }

    /// One sprite of a batch, to edit.
    pub fn edit_in_batch(&mut self, id: BatchId, index: usize) -> Result<SpriteMut<'_>> {
        let slot = self.edit_batch(id)?.slots_of(index..index.saturating_add(1))?.start;
        Ok(self.edit_slot(self.batch_range(id)?.group.0.index, slot))
    }

    /// Removes a batch's sprites.
    pub fn remove_batch(&mut self, id: BatchId) -> Result<()> {
        let run = self.batch_range(id)?;
        self.batches.remove(id.0);
        self.emitters.free.extend(run.emitter);
        #[cfg(feature = "text")]
        if run.text.is_some() {
            self.groups.touch(run.group.index()).columns.texts -= 1;
        }
        self.vacate(run.group.0.index, run.slots());
        Ok(())
    }
}

/// Takes a half-added batch back, should its iterator fail or panic.
struct Filling<'a> {
    columns: &'a mut Columns,
    start: usize,
}

impl Drop for Filling<'_> {
    fn drop(&mut self) {
        self.columns.truncate(self.start);
    }
}
