//! Batches: consecutive sprites that have one handle, and are edited through slices.

use super::edit::forward_to_sprites;
use super::owner::Owner;
use super::slab::SlabKey;
use super::streams::Columns;
use crate::scene::assets::clip_tables::Clips;
use crate::scene::assets::images::Images;
use crate::scene::assets::materials::Materials;
use crate::scene::assets::meshes::Meshes;
use crate::scene::figures::Skeletons;
use crate::scene::motion::now::SpriteAt;
use crate::scene::{BatchSlices, Color, FlipbookId, GroupId, ImageId, Parent, Play, Pose, Scene};
use crate::scene::{Sprite, SpriteMut, SpriteNow, Tween};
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
    pub group: GroupId,
    /// The batch's index in the emitter table, if it is an emitter.
    pub emitter: Option<u32>,
    /// How the batch is attached to a node, which holds for the sprites that it gains too.
    pub parent: Option<Parent>,
    pub start: usize,
    pub len: usize,
    /// The slots after its sprites that are kept for it to grow into. An empty batch has one at least, which holds its
    /// place in the order.
    pub spare: usize,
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
            spare: 0,
            #[cfg(feature = "text")]
            text: None,
        }
    }
}

impl BatchRange {
    pub fn slots(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    pub fn spare_slots(&self) -> Range<usize> {
        self.slots().end..self.slots().end + self.spare
    }
}

/// A read-only view of a batch. Its indices follow those of a `Vec` that starts as the sprites which were given to
/// [`Scene::add_batch`], through each [`Scene::push`] and [`Scene::swap_remove`].
pub struct Batch<'a> {
    columns: &'a Columns,
    clips: &'a Clips,
    clock: Duration,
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

    /// The sprite at `index` as [`Scene::now`] gives it, or `None` if the index is out of range.
    pub fn now(&self, index: usize) -> Option<SpriteNow> {
        (index < self.len()).then(|| SpriteAt::new(self.columns, self.slots.start + index, self.clock).now(self.clips))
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
    meshes: &'a Meshes,
    skeletons: &'a mut Skeletons,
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
            meshes: self.meshes,
            skeletons: self.skeletons,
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
            meshes: self.meshes,
            skeletons: self.skeletons,
            clips: self.clips,
            clock: self.clock,
            slot,
        })
    }

    /// Lends all of the batch's slices at once. Only those that are then edited are uploaded.
    ///
    /// ```
    /// # use throng::{Color, Group, Scene};
    /// # let mut scene = Scene::new();
    /// # let (group, dot) = (scene.add_group(Group::new()), scene.shapes()?.disc(1.0));
    /// # let units = scene.add_batch(group, [dot; 10])?;
    /// let mut batch = scene.edit_batch(units)?;
    /// let slices = batch.slices();
    /// for (position, tint) in slices.positions.read().iter().zip(slices.tints.edit()) {
    ///     *tint = if position.x < 0.0 { Color::BLACK } else { Color::WHITE };
    /// }
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn slices(&mut self) -> BatchSlices<'_> {
        BatchSlices::new(self.columns, self.slots.clone())
    }

    /// Every sprite's position.
    pub fn positions(&mut self) -> &mut [Vec2] {
        self.slices().positions.edit()
    }

    /// Every sprite's scale, rotation and height.
    pub fn poses(&mut self) -> &mut [Pose] {
        self.slices().poses.edit()
    }

    /// Borrows [`Self::positions`] and [`Self::poses`] at the same time.
    pub fn positions_and_poses(&mut self) -> (&mut [Vec2], &mut [Pose]) {
        let BatchSlices { positions, poses, .. } = self.slices();
        (positions.edit(), poses.edit())
    }

    /// Every sprite's tint.
    pub fn tints(&mut self) -> &mut [Color] {
        self.slices().tints.edit()
    }

    /// Every sprite's image. A sprite that is given an image which the scene lacks is skipped, and counted as invalid.
    pub fn images(&mut self) -> &mut [ImageId] {
        self.slices().images.edit()
    }

    /// Every sprite's data for its material.
    pub fn data(&mut self) -> &mut [Vec4] {
        let [first, ..] = self.slices().data;
        first.edit()
    }

    /// Every sprite's depth.
    pub fn depths(&mut self) -> &mut [f32] {
        self.slices().depths.edit()
    }

    forward_to_sprites! {
        setters {
            launch(velocity: impl Into<Vec2> => Vec2, gravity: impl Into<Vec2> => Vec2);
            stop();
            selected(selected: bool => bool);
            lit(lit: bool => bool);
        }
        tweens {
            tween_position(impl Into<Vec2> => Vec2);
            tween_scale(impl Into<Vec2> => Vec2);
            tween_rotation(f32 => f32);
            tween_tint(Color => Color);
            tween_data(impl Into<Vec4> => Vec4);
        }
    }

    /// Applies [`SpriteMut::tween_data_at`] to the whole batch.
    pub fn tween_data_at(&mut self, place: usize, to: impl Into<Vec4>, tween: impl Into<Tween>) -> Result<&mut Self> {
        let (to, tween) = (to.into(), tween.into());
        self.try_each(|sprite| sprite.tween_data_at(place, to, tween).map(drop))
    }

    /// Applies [`SpriteMut::play`] to the whole batch, whose sprites then play in step.
    pub fn play(&mut self, play: impl Into<Play<FlipbookId>>) -> Result<&mut Self> {
        let play = play.into();
        self.try_each(|sprite| sprite.play(play).map(drop))
    }

    /// Edits the sprites in order, until one edit fails.
    pub(in crate::scene) fn try_each(
        &mut self,
        mut edit: impl FnMut(&mut SpriteMut<'_>) -> Result<()>,
    ) -> Result<&mut Self> {
        (0..self.slots.len()).try_for_each(|index| edit(&mut self.sprite(index)?))?;
        Ok(self)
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
            partial.columns.sampled.outdated |=
                Self::check_sprite(&self.images, &self.materials, &self.meshes, &sprite)?;
            partial.columns.push(&sprite, Owner::NONE);
            Result::<_>::Ok(())
        })?;
        let (start, spare) = (partial.start, usize::from(len == 0));
        let key = self.batches.insert(BatchRange { group, start, len, spare, ..BatchRange::default() });
        if len == 0 {
            partial.columns.push_spare(spare);
        }
        partial.columns.owners[start] = Owner::batch(key.index);
        // The batch is complete, so it must not be rolled back.
        std::mem::forget(partial);
        self.len += len;
        Ok(BatchId(key))
    }

    pub(in crate::scene) fn batch_range(&self, id: BatchId) -> Result<BatchRange> {
        self.batches.get(id.0).copied().ok_or(Error::Stale("batch"))
    }

    /// Borrows a batch for reading.
    pub fn batch(&self, id: BatchId) -> Result<Batch<'_>> {
        let range = self.batch_range(id)?;
        let columns = &self.groups.get(range.group)?.columns;
        Ok(Batch { columns, clips: &self.clips, clock: self.clock, slots: range.slots() })
    }

    /// Borrows a batch for editing.
    pub fn edit_batch(&mut self, id: BatchId) -> Result<BatchMut<'_>> {
        let range = self.batch_range(id)?;
        Ok(BatchMut {
            columns: &mut self.groups.edit(range.group)?.columns,
            images: &self.images,
            materials: &self.materials,
            meshes: &self.meshes,
            skeletons: &mut self.skeletons,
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
        self.groups.touch(range.group.index()).columns.release_spare(range.spare_slots());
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
