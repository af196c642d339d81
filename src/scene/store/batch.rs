//! Batches: consecutive sprites that are added and removed together, and edited through slices.

use super::owner::Owner;
use super::slab::SlabKey;
use super::streams::Columns;
use crate::scene::assets::clip_tables::Clips;
use crate::scene::assets::images::Images;
use crate::scene::assets::materials::Materials;
use crate::scene::{Color, GroupId, ImageId, NodeId, Pose, Scene, Sprite, SpriteMut};
use crate::{Error, Result, limits, profile};
use glam::{Vec2, Vec4};
use std::fmt;
use std::ops::Range;
use std::time::Duration;

/// The handle of a batch, from [`Scene::add_batch`]. Texts, emitters and figures are batches too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BatchId(pub(in crate::scene) SlabKey);

/// The slots that a batch occupies, and what else the scene knows of the batch.
#[derive(Clone, Copy)]
pub struct BatchRange {
    /// The whole handle is kept, because an empty batch has no slot by which its group's removal could find it.
    pub group: GroupId,
    /// The batch's index in the emitter table, if it is an emitter.
    pub emitter: Option<u32>,
    /// The node that the batch is attached to. Its slots' links say the same, but an empty batch has no slot.
    pub parent: Option<NodeId>,
    pub start: usize,
    pub len: usize,
    #[cfg(feature = "text")]
    pub text: Option<crate::scene::text::TextState>,
}

impl Default for BatchRange {
    fn default() -> Self {
        Self {
            group: GroupId(SlabKey::NONE),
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

/// A read-only view of a batch. Index `i` is always the `i`-th sprite that was given to [`Scene::add_batch`].
pub struct Batch<'a> {
    columns: &'a Columns,
    slots: Range<usize>,
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<'a> Batch<'a> {
    /// The number of sprites in the batch.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether the batch has no sprites.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// A copy of the sprite at `index`, or `None` if the index is out of range.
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

/// A mutable view of a batch, from [`Scene::edit_batch`]. Every slice that is borrowed is uploaded whole, so when
/// little changes, narrow the view with [`Self::range`] first, or use [`Self::sprite`]. The slices are ordinary ones,
/// and can be split between threads.
pub struct BatchMut<'a> {
    columns: &'a mut Columns,
    images: &'a Images,
    materials: &'a Materials,
    clips: &'a Clips,
    clock: Duration,
    slots: Range<usize>,
}

impl fmt::Debug for BatchMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchMut").field("len", &self.slots.len()).finish_non_exhaustive()
    }
}

impl BatchMut<'_> {
    /// Checks a range of indices into the batch, and converts it to slots of the group.
    fn slots_of(&self, indices: Range<usize>) -> Result<Range<usize>> {
        let len = self.slots.len();
        if indices.start > indices.end || indices.end > len {
            return Err(Error::OutOfBounds(format!("{indices:?} is out of range in a batch of {len} sprites")));
        }
        Ok(self.slots.start + indices.start..self.slots.start + indices.end)
    }

    /// A view of part of the batch, which is indexed from 0 again.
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

    /// Borrows the sprite at `index`, to edit any of its fields.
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

    /// Borrows [`Self::positions`] and [`Self::poses`] at the same time.
    pub fn positions_and_poses(&mut self) -> (&mut [Vec2], &mut [Pose]) {
        (self.columns.positions.edit_range(self.slots.clone()), self.columns.poses.edit_range(self.slots.clone()))
    }

    /// Every sprite's tint.
    pub fn tints(&mut self) -> &mut [Color] {
        self.columns.tints.edit_range(self.slots.clone())
    }

    /// Every sprite's image. A sprite that is given an image which the scene lacks is skipped, and counted as invalid.
    pub fn images(&mut self) -> &mut [ImageId] {
        self.columns.sampled.outdated = true;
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
    /// Adds sprites as one batch, in front of the group's other sprites. On failure none is added.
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

        let partial = PartialBatch { start: columns.len(), columns };
        let mut len = 0;
        sprites.try_for_each(|sprite| {
            len += 1;
            Error::check_limit("sprites", self.len + len, limits::SPRITES)?;
            partial.columns.sampled.outdated |= Self::check_sprite(&self.images, &self.materials, &sprite)?;
            partial.columns.push(&sprite, Owner::NONE);
            Result::<_>::Ok(())
        })?;
        let start = if len == 0 { 0 } else { partial.start };
        let key = self.batches.insert(BatchRange { group, start, len, ..BatchRange::default() });
        if len > 0 {
            partial.columns.owners[start] = Owner::batch(key.index);
        }
        // The batch is complete, so it must not be rolled back.
        std::mem::forget(partial);
        self.len += len;
        Ok(BatchId(key))
    }

    pub(in crate::scene) fn batch_range(&self, id: BatchId) -> Result<BatchRange> {
        self.batches
            .get(id.0)
            .copied()
            .filter(|range| self.groups.get(range.group).is_ok())
            .ok_or(Error::Stale("batch"))
    }

    /// Borrows a batch for reading.
    pub fn batch(&self, id: BatchId) -> Result<Batch<'_>> {
        let range = self.batch_range(id)?;
        Ok(Batch { columns: &self.groups.get(range.group)?.columns, slots: range.slots() })
    }

    /// Borrows a batch for editing.
    pub fn edit_batch(&mut self, id: BatchId) -> Result<BatchMut<'_>> {
        let range = self.batch_range(id)?;
        Ok(BatchMut {
            columns: &mut self.groups.edit(range.group)?.columns,
            images: &self.images,
            materials: &self.materials,
            clips: &self.clips,
            clock: self.clock,
            slots: range.slots(),
        })
    }

    /// Borrows the sprite at `index` of a batch for editing.
    pub fn edit_in_batch(&mut self, id: BatchId, index: usize) -> Result<SpriteMut<'_>> {
        let slot = self.edit_batch(id)?.slots_of(index..index.saturating_add(1))?.start;
        Ok(self.edit_slot(self.batch_range(id)?.group.0.index, slot))
    }

    /// Removes a batch with all its sprites.
    pub fn remove_batch(&mut self, id: BatchId) -> Result<()> {
        let range = self.batch_range(id)?;
        self.batches.remove(id.0);
        self.emitters.free.extend(range.emitter);
        #[cfg(feature = "text")]
        if range.text.is_some() {
            self.groups.touch(range.group.index()).columns.texts -= 1;
        }
        self.vacate(range.group.0.index, range.slots());
        Ok(())
    }
}

/// A guard that removes a half-added batch again, should its iterator fail or panic.
struct PartialBatch<'a> {
    columns: &'a mut Columns,
    start: usize,
}

impl Drop for PartialBatch<'_> {
    fn drop(&mut self) {
        self.columns.truncate(self.start);
    }
}
